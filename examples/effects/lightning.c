/* Lightning. Each fork is a straight beam of two points, and bolt.glsl draws the arc in it. */
#include "bolt.h"
#include "effect.h"

#define PERIOD 1.3 /* seconds from one strike to the next */
#define WIDTH 1.5f /* as in bolt.glsl */

static const struct fork {
    float ends[2][3], brightness[2];
} forks[] = {
    {{{-6.4f, 7.5f, -3}, {-5.7f, 3.9f, -3}}, {1, 1}},
    {{{-5.7f, 3.9f, -3}, {-6.3f, 1.5f, -3}}, {0.9f, 1}},
    {{{-5.7f, 3.9f, -3}, {-4.2f, 2.5f, -3}}, {0.55f, 0}},
    {{{-6.4f, 7.5f, -3}, {-8.1f, 4.4f, -3}}, {0.5f, 0}},
};

enum {
    FORKS = sizeof forks / sizeof *forks
};

static ks_trails bolts;

static void create(game *g) {
    ks_trails_desc style = style_of(FORKS, 1);
    style.width = WIDTH;
    style.fade = 0;
    memcpy(style.color, (double[]){0.35, 0.45, 1}, sizeof style.color);
    MUST(ks_material_create(g->scene, bolt, sizeof bolt, &style.material));
    MUST(ks_trails_create(g->scene, &style, &bolts));
}

/* A strike flickers as it dies, and takes a new way now and then. */
static void step(game *g) {
    const float since = (float)fmod(g->time, PERIOD);
    const float flash = fmaxf(1 - since / 0.55f, 0) * (0.75f + 0.25f * cosf(47 * since));
    const float seed = FORKS * floorf((float)fmod(9 * g->time, 1000));
    g->lights[FLASH] = (point_light){{-5.8f, 3, -2.5f}, {10 * flash, 12 * flash, 25 * flash}};
    float ends[FORKS][2][3], data[FORKS][2][4];
    for (int i = 0; i < 2 * FORKS; i++) {
        const int fork = i / 2, end = i % 2;
        const float *from = forks[fork].ends[0], *to = forks[fork].ends[1];
        const float length = hypotf(to[0] - from[0], to[1] - from[1]);
        const float along = end ? length + WIDTH / 2 : -WIDTH / 2; /* with room for the glow */
        for (int k = 0; k < 3; k++)
            ends[fork][end][k] = from[k] + (to[k] - from[k]) * along / length;
        const float own[] = {seed + (float)fork, flash * forks[fork].brightness[end], along,
                             length};
        memcpy(data[fork][end], own, sizeof own);
    }
    ks_samples samples = samples_of(FORKS, ends[0][0]);
    samples.point_count = 2;
    samples.data = data[0][0];
    MUST(flash > 0 ? ks_trails_push(g->scene, bolts, g->time, &samples)
                   : ks_trails_clear(g->scene, bolts, 0, FORKS));
}

static void draw(game *g) {
    draw_box(g, (box){{-6.3f, 0.75f, -3}, {0.04f, 0.75f, 0.04f}, {0.3f, 0.3f, 0.33f}, {0}});
}

const effect lightning = {.create = create, .step = step, .draw = draw};
