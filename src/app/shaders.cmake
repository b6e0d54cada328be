# The program's own shaders, under this folder. "path+NAME" is compiled with NAME defined.
set(shaders
  circles.comp canvas/shape.vert canvas/shape.frag
  saver/blend.vert saver/blend.frag saver/blend.frag+FADING
  bench/baseline/strip.vert bench/baseline/strip.frag bench/baseline/point.vert
  bench/baseline/point.frag bench/baseline/gear.vert bench/baseline/show.frag
  bench/baseline/gear.frag bench/baseline/pulled.vert ../../shaders/post/screen.vert
)
