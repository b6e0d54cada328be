// What traced.vert hands to traced.frag. The gear's own frame is in root radii here.
struct Ray {
    vec3 origin; // on the quad
    vec3 direction;
};

struct Solid {
    mat3 to_view;
    vec3 place; // in the view's frame
    vec3 size;  // the radius of the tips, the thickness, the number of teeth
    vec3 flank; // half a tooth's angle in half pitches, as a polynomial in the share of its height
};
