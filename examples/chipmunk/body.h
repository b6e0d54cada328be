/* A Kiseki gear as one rigid body in Chipmunk. */
#ifndef BODY_H
#define BODY_H

#include <chipmunk/chipmunk.h>
#include <kiseki/gears.h>

typedef struct gear_body {
    ks_gear gear;
    cpBody *body;
    double outer_radius;
} gear_body;

/* Adds a gear to both worlds. From then on the physics moves it, even if `desc` had it in mesh. */
ks_result gear_body_create(ks_scene *scene, cpSpace *space, const ks_gear_desc *desc,
                           gear_body *made);
void gear_body_destroy(cpSpace *space, gear_body *gear);

/* Puts the gear where its body is. */
ks_result gear_body_follow(ks_scene *scene, const gear_body *gear);

#endif
