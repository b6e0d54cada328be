/* A banner that silk.glsl lights with the game's own point lights. */
#include "effect.h"
#include "silk.h"

static ks_trails cloth;

static void create(game *g) {
    ks_trails_desc style = style_of(1, 1.7);
    style.blend = KS_BLEND_OVER;
    style.curve = KS_CURVE_SMOOTH;
    style.facing = KS_FACING_TWIST;
    style.twist = 70;
    style.twist_period = 0.45;
    style.width = 0.55;
    style.width_curve = (ks_ramp){
        7, {{0, 0}, {0.03f, 0.4f}, {0.07f, 0.72f}, {0.12f, 0.92f}, {0.2f, 1}, {0.75f, 1}, {1, 0}}};
    style.fade = 0;
    memcpy(style.color, (double[]){0.8, 0.8, 0.85}, sizeof style.color);
    MUST(ks_material_create(g->scene, silk, sizeof silk, &style.material));
    MUST(ks_trails_create(g->scene, &style, &cloth));
    g->lights[LAMP] = (point_light){{-1.6f, 4.2f, 1.2f}, {0.1f, 1.1f, 1.4f}};
    g->lights[LAMP + 1] = (point_light){{1.3f, 3.6f, 1.2f}, {1.7f, 0.15f, 0.6f}};
}

static void step(game *g) {
    const double angle = 2.7 * g->time;
    const float hand[3] = {(float)(2.1 * sin(angle)), (float)(4.2 + 0.6 * sin(2 * angle)),
                           (float)(0.6 * cos(angle))};
    const ks_samples samples = samples_of(1, hand);
    MUST(ks_trails_push(g->scene, cloth, g->time, &samples));
}

static void prepare(game *g) {
    ks_trails_desc style = style_of(1, 1);
    MUST(ks_trails_get_desc(g->scene, cloth, &style));
    memcpy(style.material_parameters, g->lights, sizeof g->lights);
    MUST(ks_trails_update(g->scene, cloth, &style));
}

static void draw(game *g) {
    for (const point_light *lamp = &g->lights[LAMP]; lamp < &g->lights[LIGHTS]; lamp++)
        draw_box(g, (box){{lamp->place[0], lamp->place[1], lamp->place[2]},
                          {0.05f, 0.05f, 0.05f},
                          {lamp->color[0], lamp->color[1], lamp->color[2]},
                          {0}});
}

const effect banner = {create, step, prepare, draw, NULL};
