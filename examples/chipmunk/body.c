#include "body.h"

#include <stdlib.h>

static const double DEGREE = CP_PI / 180;

/* Each convex piece of the gear becomes one shape of the same body. */
static void add_piece(void *user, const double *outline, uint32_t count) {
    cpBody *body = user;
    cpVect *corners = malloc(count * sizeof *corners);
    if (!corners)
        abort(); /* as Chipmunk does */
    for (size_t i = 0; i < count; i++)
        corners[i] = cpv(outline[2 * i], outline[2 * i + 1]);
    cpShape *shape = cpPolyShapeNewRaw(body, (int)count, corners, 0);
    cpShapeSetFriction(shape, 0.3);
    cpSpaceAddShape(cpBodyGetSpace(body), shape);
    free(corners);
}

ks_result gear_body_create(ks_scene *scene, cpSpace *space, const ks_gear_desc *desc,
                           gear_body *made) {
    ks_gear_desc placed = *desc;
    ks_gear_mass mass;
    ks_gear_mass_init(&mass, sizeof mass);
    ks_result result = ks_gear_create(scene, desc, &made->gear);
    if (result == KS_OK)
        result = ks_gear_get_desc(scene, made->gear, &placed);
    if (result == KS_OK)
        result = ks_gear_get_mass(NULL, desc, &mass);
    if (result != KS_OK)
        return result;

    made->outer_radius = mass.outer_radius;
    made->body = cpSpaceAddBody(space, cpBodyNew(mass.volume, mass.inertia[2]));
    cpBodySetPosition(made->body, cpv(placed.position[0], placed.position[1]));
    cpBodySetAngle(made->body, placed.phase * DEGREE);
    return ks_gear_get_pieces(NULL, desc, add_piece, made->body);
}

static void free_shape(cpBody *body, cpShape *shape, void *space) {
    (void)body;
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

static void free_constraint(cpBody *body, cpConstraint *constraint, void *space) {
    (void)body;
    cpSpaceRemoveConstraint(space, constraint);
    cpConstraintFree(constraint);
}

void gear_body_destroy(cpSpace *space, gear_body *gear) {
    if (!gear->body)
        return;
    cpBodyEachShape(gear->body, free_shape, space);
    cpBodyEachConstraint(gear->body, free_constraint, space);
    cpSpaceRemoveBody(space, gear->body);
    cpBodyFree(gear->body);
}

ks_result gear_body_follow(ks_scene *scene, const gear_body *gear) {
    ks_gear_desc desc;
    ks_gear_desc_init(&desc, sizeof desc);
    const ks_result result = ks_gear_get_desc(scene, gear->gear, &desc);
    desc.mesh = (ks_gear){0};
    desc.position[0] = cpBodyGetPosition(gear->body).x;
    desc.position[1] = cpBodyGetPosition(gear->body).y;
    desc.phase = cpBodyGetAngle(gear->body) / DEGREE;
    return result ? result : ks_gear_update(scene, gear->gear, &desc);
}
