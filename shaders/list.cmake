# The library's shaders. "path+NAME" is compiled with NAME defined.
set(shaders
  common/idle.comp common/scatter.comp common/wipe.comp
  gear/cull.comp gear/list.comp gear/gear.vert gear/gear.frag gear/gear.frag+BEHIND_HOST
  gear/traced.vert gear/traced.frag gear/traced.frag+BEHIND_HOST
  trail/cull.comp trail/scan.comp trail/place.comp trail/fuse.comp trail/fuse.comp+PACKED trail/expand.comp
  trail/bin.comp trail/allot.comp trail/tile.comp trail/tile.comp+PACKED
  trail/piece.vert trail/piece.frag trail/piece.frag+TWO_PLANES
  spiral/sort.comp spiral/draw.comp spiral/draw.comp+PACKED
  gear/export.comp trail/export.comp spiral/export.comp
  post/screen.vert post/occlude.frag post/depth.frag post/decide.comp post/erase.frag
  post/resolve.vert post/gather.frag post/blur.frag post/composite.frag)
