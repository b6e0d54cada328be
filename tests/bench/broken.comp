#version 450
// Stands in for a stage of the compute rasteriser, and draws nothing.
layout(local_size_x = 1) in;

void main() {
}
