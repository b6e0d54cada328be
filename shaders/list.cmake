# The library's shaders. "path+NAME" is compiled with NAME defined.
set(shaders
  common/idle.comp common/copy.comp
  gear/cull.comp gear/list.comp gear/gear.vert gear/gear.frag gear/gear.frag+BEHIND_HOST
  gear/traced.vert gear/traced.frag gear/traced.frag+BEHIND_HOST
  spill/gather.comp spill/spread.comp occlusion/horizon.frag occlusion/darken.frag
  trail/append.comp trail/feed.comp trail/strips.comp
  trail/select.comp trail/scan.comp trail/sort.comp
  trail/small.comp trail/small.comp+PACKED trail/expand.comp trail/expand.comp+PACKED
  trail/coarsen.comp trail/untangle.comp trail/untangle.comp+PACKED
  trail/bin.comp trail/allot.comp trail/tile.comp trail/tile.comp+PACKED
  trail/segment.vert trail/segment.frag
  spiral/sort.comp spiral/draw.comp spiral/draw.comp+PACKED
  gear/export.comp trail/export.comp spiral/export.comp
  accumulate/wipe.comp accumulate/erase.frag accumulate/decide.comp
  post/screen.vert post/screen.vert+MULTIVIEW post/occlude.frag post/depth.frag
  post/resolve.vert post/resolve.vert+MULTIVIEW
  post/gather.frag post/blur.frag post/composite.frag)
