# The program's own shaders, under this folder. "path+NAME" is compiled with NAME defined.
set(shaders
  view/canvas.vert view/canvas.frag
)
