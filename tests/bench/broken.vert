#version 450
// Stands in for the hardware rasteriser's vertex shader, and puts every vertex out of view.
void main() {
    gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
}
