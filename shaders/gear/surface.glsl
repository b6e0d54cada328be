// What gear/metal.glsl needs to know about a point on a gear.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

// Vectors are along the view's right, up and back. Other lengths are in root radii.
struct Surface {
    vec3 position;
    vec3 normal;
    vec3 outward; // from the axis; zero on a wall
};

struct Finish {
    vec3 color;
    float roughness;
    float bore;
};

struct Tooth {
    float across; // from its middle, anticlockwise about the face's normal
    float half_width;
    float tip;
};

// What trails shine on it.
struct Spill {
    vec3 light;
    vec3 pull; // the way to its sources, in nodes; in the grid, times the sum of the channels
};

const Spill NO_SPILL = Spill(vec3(0.0), vec3(0.0));

#endif
