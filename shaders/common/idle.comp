#version 450
// Does nothing: see ks_cmd_use.
layout(local_size_x = 1) in;

void main() {
}
