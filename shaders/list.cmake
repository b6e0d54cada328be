# The library's shaders. "path+NAME" is compiled with NAME defined.
set(shaders
  common/idle.comp common/copy.comp
  gear/cull.comp gear/list.comp gear/gear.vert gear/gear.frag gear/gear.frag+BEHIND_HOST
  gear/traced.vert gear/traced.frag gear/traced.frag+BEHIND_HOST
  spill/gather.comp spill/spread.comp occlusion/horizon.frag occlusion/darken.frag
  trail/append.comp trail/strips.comp
  trail/collect.comp trail/feed.comp trail/move.comp trail/reframe.comp
  trail/select.comp trail/coarsen.comp trail/list.comp trail/sort.comp
  trail/flatten.comp trail/flatten.comp+SPLAT trail/flatten.comp+PACKED
  trail/heads.comp trail/heads.comp+SPLAT trail/heads.comp+PACKED
  raster/mark.comp raster/join.comp raster/bin.comp raster/allot.comp raster/tile.comp raster/settle.comp
  raster/tile.comp+MATERIALS trail/flatten.comp+SPLAT_MATERIALS trail/flatten.comp+PACKED_MATERIALS
  spiral/sort.comp spiral/draw.comp+SPLAT spiral/draw.comp+PACKED
  gear/export.comp trail/export.comp spiral/export.comp
  post/screen.vert post/screen.vert+MULTIVIEW post/blocks.vert post/blocks.vert+MULTIVIEW
  post/occlude.frag post/depth.frag post/gather.frag post/blur.frag post/composite.frag
  post/occlude.comp post/gather.comp post/blur.comp post/composite.comp)
