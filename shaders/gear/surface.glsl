// What gear.vert hands to gear.frag. Vectors are along the view's right, up and back.
struct Surface {
    vec3 position;
    vec3 normal;
    vec3 outward; // from the axis, in root radii; zero on a wall
};

struct Finish {
    vec3 color;
    float roughness;
    float hub; // the radius of the raised ring around the bore, in root radii
};
