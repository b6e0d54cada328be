/* Gears in a physics engine: chipmunk-example [OUT.png]
 *
 * A motor turns one gear, whose teeth push another round against a brake. Nothing else joins the
 * two. More gears drop to the floor. It prints how they ended up, and draws the last moment. */
#include <stdio.h>
#include <string.h>

#include <kiseki/io.h>
#include <kiseki/kiseki.h>

#include "body.h"

enum {
    WIDTH = 800,
    HEIGHT = 450,
    SECONDS = 4,
    RATE = 500, /* steps a second: a tooth must move much less than its own width in one */
    DRIVER = 0,
    DRIVEN = 1,
    DROPPED = 2, /* and the rest */
    GEARS = 6,
};

static const struct {
    uint32_t teeth;
    double position[3], color[3];
} layout[GEARS] = {
    [DRIVER] = {12, {-1.45, 2.9}, {0.9, 0.6, 0.2}},
    [DRIVEN] = {30, {0}, {0.6, 0.65, 0.7}},
    {18, {-3.6, 3}, {0.9, 0.4, 0.25}},
    {10, {-1.2, 1.2}, {0.6, 0.65, 0.7}},
    {9, {1.9, 0.8}, {0.9, 0.4, 0.25}},
    {15, {3.7, 4}, {0.9, 0.6, 0.2}},
};

static void print(void *user, ks_log_level level, const char *message) {
    (void)user;
    (void)level;
    fprintf(stderr, "%s\n", message);
}

static const ks_host host = {.struct_size = sizeof host, .log = print};

static ks_result add_gears(ks_scene *scene, cpSpace *space, gear_body gears[GEARS]) {
    ks_result result = KS_OK;
    for (int i = 0; i < GEARS && result == KS_OK; i++) {
        ks_gear_desc desc;
        ks_gear_desc_init(&desc, sizeof desc);
        desc.profile = KS_PROFILE_INVOLUTE;
        desc.teeth = layout[i].teeth;
        desc.module = 0.1;
        desc.backlash = 0.01;
        desc.thickness = 0.3;
        desc.bore_radius = 0.012 * desc.teeth;
        memcpy(desc.position, layout[i].position, sizeof desc.position);
        memcpy(desc.color, layout[i].color, sizeof desc.color);
        if (i == DRIVEN) /* only to start with its teeth between the driver's */
            desc.mesh = gears[DRIVER].gear;
        result = gear_body_create(scene, space, &desc, &gears[i]);
    }
    return result;
}

/* Pins a body by its centre, and urges it towards a speed with at most the given torque. */
static void mount(cpSpace *space, cpBody *body, double radians_a_second, double torque) {
    cpBody *wall = cpSpaceGetStaticBody(space);
    cpSpaceAddConstraint(space, cpPivotJointNew(body, wall, cpBodyGetPosition(body)));
    cpConstraint *motor = cpSimpleMotorNew(body, wall, radians_a_second);
    cpConstraintSetMaxForce(cpSpaceAddConstraint(space, motor), torque);
}

static void simulate(cpSpace *space, const gear_body gears[GEARS]) {
    cpShape *ground = cpBoxShapeNew2(cpSpaceGetStaticBody(space), cpBBNew(-20, -1, 20, 0), 0);
    cpShapeSetFriction(cpSpaceAddShape(space, ground), 1);
    cpSpaceSetGravity(space, cpv(0, -9.8));
    cpSpaceSetCollisionSlop(space, 0.001);
    mount(space, gears[DRIVER].body, 3, 100);
    mount(space, gears[DRIVEN].body, 0, 2);

    const double driver_start = cpBodyGetAngle(gears[DRIVER].body);
    const double driven_start = cpBodyGetAngle(gears[DRIVEN].body);
    for (int step = 0; step < SECONDS * RATE; step++)
        cpSpaceStep(space, 1.0 / RATE);

    printf("speed ratio %.4f with %u and %u teeth\n",
           (cpBodyGetAngle(gears[DRIVEN].body) - driven_start) /
               (cpBodyGetAngle(gears[DRIVER].body) - driver_start),
           layout[DRIVER].teeth, layout[DRIVEN].teeth);
    for (int i = DROPPED; i < GEARS; i++)
        printf("dropped to %.4f with radius %.4f\n", cpBodyGetPosition(gears[i].body).y,
               gears[i].outer_radius);
    cpSpaceRemoveShape(space, ground);
    cpShapeFree(ground);
}

/* The floor is a ribbon that lies flat and never fades. */
static ks_result add_floor(ks_scene *scene) {
    ks_keys keys;
    ks_keys_init(&keys, sizeof keys);
    keys.rows = (const double[]){-1, -20, 0, 0.15, 0, 20, 0, 0.15};
    keys.row_count = 2;
    keys.trail_count = 1;
    ks_trails_desc desc;
    ks_trails_desc_init(&desc, sizeof desc);
    desc.keys = &keys;
    desc.fade = 0;
    desc.width = 3;
    desc.softness = 1;
    desc.facing = KS_FACING_FIXED;
    memcpy(desc.side, (double[]){0, 0, 1}, sizeof desc.side);
    memcpy(desc.color, (double[]){0.04, 0.07, 0.12}, sizeof desc.color);
    ks_trails ribbon;
    return ks_trails_create(scene, &desc, &ribbon);
}

static bool save_picture(const ks_scene *scene, const char *path) {
    ks_look look;
    ks_look_init(&look, sizeof look);
    memcpy(look.background, (double[]){0.004, 0.006, 0.012}, sizeof look.background);
    ks_pose pose;
    ks_pose_init(&pose, sizeof pose);
    memcpy(pose.eye, (double[]){2, 4, 12}, sizeof pose.eye);
    memcpy(pose.forward, (double[]){-2, -2, -12}, sizeof pose.forward);
    pose.fov = 28;

    static uint8_t pixels[HEIGHT][WIDTH][4];
    ks_view view;
    ks_image image;
    ks_view_init(&view, sizeof view);
    ks_image_init(&image, sizeof image);
    view.width = image.width = WIDTH;
    view.height = image.height = HEIGHT;
    view.look = &look;
    image.pixels = pixels;

    ks_context *context = NULL;
    const bool failed = ks_view_set_pose(&host, &view, &pose) ||
                        ks_context_create(&host, NULL, &context) ||
                        ks_context_render(context, scene, &view, KS_PIXELS_SRGB8, pixels) ||
                        ks_png_write(&host, path, &image);
    ks_context_destroy(context);
    return !failed;
}

int main(int argc, char **argv) {
    cpSpace *space = cpSpaceNew();
    ks_scene *scene = NULL;
    gear_body gears[GEARS] = {0};
    bool ok =
        !ks_scene_create(&host, &scene) && !add_floor(scene) && !add_gears(scene, space, gears);
    if (ok)
        simulate(space, gears);
    for (int i = 0; i < GEARS; i++) {
        ok = ok && !gear_body_follow(scene, &gears[i]);
        gear_body_destroy(space, &gears[i]);
    }
    ok = ok && save_picture(scene, argc > 1 ? argv[1] : "chipmunk.png");
    ks_scene_destroy(scene);
    cpSpaceFree(space);
    return !ok;
}
