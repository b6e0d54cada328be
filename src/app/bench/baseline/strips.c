/* Ribbons as triangle strips that the CPU builds. Each trail keeps a ring of its past places, so a
 * frame asks the scene only for those that are new, and writes straight into mapped memory. */
#include <string.h>

#include "app/bench/baseline/parts.h"

enum {
    SHORT_SEGMENTS = 64,
    LONG_SEGMENTS = 256, /* for trails longer than LONG_TRAIL */
    BATCH_VERTICES = 1 << 18,
};

#define LONG_TRAIL (2.0 / 3) /* of the view's height */
#define NOTHING_HELD INT64_MIN

/* What all the trails of a set share in one frame. Ribs count from the tail. */
typedef struct profile {
    uint32_t ribs, tail_slot;
    float cut; /* how far the tail is into the first interval, and the head into the last */
    float half_widths[LONG_SEGMENTS + 1], lights[LONG_SEGMENTS + 1][3];
    float eye[3], forward[3];
    float perspective, half_pixel; /* the latter in world units, where clip w is 1 */
    bool in_pixels;
} profile;

static vec3 place_at(const strips *set, ks_cmd *cmd, const ks_scene *scene, uint32_t trail,
                     double time) {
    double place[3] = {0};
    (void)KS_STEP(cmd, ks_trails_position(scene, set->trails, trail, time, place));
    return vec3_load(place);
}

/* The mean length of a few trails, in pixels. */
static double typical_length(const strips *set, ks_cmd *cmd, const ks_scene *scene,
                             const shot *frame) {
    const uint32_t trails = KS_MIN(set->style.count, 16), steps = 32;
    double length = 0;
    for (uint32_t trail = 0; trail < trails; trail++) {
        vec3 last = place_at(set, cmd, scene, trail, frame->time);
        for (uint32_t i = 1; i <= steps; i++) {
            const vec3 place =
                place_at(set, cmd, scene, trail, frame->time - set->style.lifetime * i / steps);
            length += vec3_distance(place, last) * view_pixels_per_unit(frame->view, place);
            last = place;
        }
    }
    return length / KS_MAX(trails, 1);
}

void strips_create(strips *set, ks_cmd *cmd, const ks_scene *scene, ks_trails trails,
                   const shot *frame) {
    *set = (strips){.trails = trails, .first_held = NOTHING_HELD};
    ks_trails_desc_init(&set->style, sizeof set->style);
    if (!KS_STEP(cmd, ks_trails_get_desc(scene, trails, &set->style)))
        return;
    const bool is_long = typical_length(set, cmd, scene, frame) > LONG_TRAIL * frame->view->height;
    set->segments = is_long ? LONG_SEGMENTS : SHORT_SEGMENTS;

    const size_t count = set->style.count;
    set->tints = ks_alloc(cmd->gpu->env, count, sizeof *set->tints);
    set->history = ks_alloc(cmd->gpu->env, count * (set->segments + 1), sizeof *set->history);
    if (!set->tints || !set->history) {
        ks_cmd_check(cmd, KS_ERROR_OUT_OF_MEMORY);
        return;
    }
    for (uint32_t trail = 0; trail < count; trail++)
        vec3_store_floats(trail_tint(&set->style, trail), set->tints[trail]);
}

void strips_destroy(strips *set, ks_gpu *gpu) {
    ks_free(gpu->env, set->tints);
    ks_free(gpu->env, set->history);
}

/* Seconds between places. A lifetime starts part of the way into an interval, so it needs one more
 * than it is long. */
static double interval_of(const strips *set) {
    return set->style.lifetime / (set->segments - 1);
}

static uint32_t slot_of(const strips *set, int64_t number) {
    const int64_t ribs = set->segments + 1;
    return (uint32_t)((number % ribs + ribs) % ribs);
}

static void advance_history(strips *set, ks_cmd *cmd, const ks_scene *scene, const shot *frame,
                            int64_t first) {
    for (int64_t number = first; number <= first + set->segments; number++) {
        if (number >= set->first_held && number <= set->first_held + set->segments)
            continue;
        const double time = frame->first_time + (double)number * interval_of(set);
        float(*slot)[3] = &set->history[slot_of(set, number)];
        for (uint32_t trail = 0; trail < set->style.count; trail++)
            vec3_store_floats(vec3_sub(place_at(set, cmd, scene, trail, time), frame->origin),
                              slot[(size_t)trail * (set->segments + 1)]);
    }
    set->first_held = first;
}

static void make_profile(const strips *set, const shot *frame, double cut, profile *made) {
    const ks_trails_desc *style = &set->style;
    *made = (profile){
        .ribs = set->segments + 1,
        .tail_slot = slot_of(set, set->first_held),
        .cut = (float)cut,
        .perspective = view_has_perspective(frame->view),
        .half_pixel = (float)(0.5 / view_focal(frame->view)),
        .in_pixels = style->width_units == KS_UNITS_PIXELS,
    };
    vec3_store_floats(vec3_sub(view_eye(frame->view), frame->origin), made->eye);
    vec3_store_floats(view_forward(frame->view), made->forward);
    for (uint32_t rib = 0; rib < made->ribs; rib++) {
        const double age = ks_clamp(1 - (rib - cut) / (set->segments - 1), 0, 1);
        vec3_store_floats(trail_fade(style, age), made->lights[rib]);
        made->half_widths[rib] =
            (float)(style->width / 2 * ramp_value(&style->width_curve, age, 1));
    }
}

/* A trail's places from tail to head, with each end given twice. */
static void unroll(const profile *shape, float (*ring)[3], float (*path)[3]) {
    const uint32_t ribs = shape->ribs, wrapped = shape->tail_slot;
    memcpy(path + 1, ring + wrapped, (ribs - wrapped) * sizeof *path);
    memcpy(path + 1 + ribs - wrapped, ring, wrapped * sizeof *path);
    for (int k = 0; k < 3; k++) {
        path[0][k] = path[1][k];
        path[ribs + 1][k] = path[ribs][k];
        path[1][k] += (path[2][k] - path[1][k]) * shape->cut;
        path[ribs][k] = path[ribs - 1][k] + (path[ribs][k] - path[ribs - 1][k]) * shape->cut;
    }
}

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* A ribbon thinner than a pixel is drawn a pixel wide and dimmer, so that it does not break up. */
static inline void build_rib(const profile *shape, uint32_t rib, float (*path)[3],
                             const float tint[3], lit_vertex pair[2]) {
    const float *place = path[rib + 1], *light = shape->lights[rib];
    float along[3], sight[3];
    for (int k = 0; k < 3; k++) {
        along[k] = path[rib + 2][k] - path[rib][k];
        sight[k] = shape->perspective != 0 ? place[k] - shape->eye[k] : shape->forward[k];
    }
    const float side[3] = {along[1] * sight[2] - along[2] * sight[1],
                           along[2] * sight[0] - along[0] * sight[2],
                           along[0] * sight[1] - along[1] * sight[0]};
    const float half_pixel = shape->half_pixel * fabsf(dot(sight, shape->forward)) + 1e-30f;
    const float wanted = shape->half_widths[rib] * (shape->in_pixels ? 2 * half_pixel : 1);
    const float drawn = KS_MAX(wanted, half_pixel), alpha = wanted / drawn;
    const float reach = drawn / sqrtf(dot(side, side) + 1e-30f);
    const uint32_t color = pack_color(light[0] * tint[0] * alpha, light[1] * tint[1] * alpha,
                                      light[2] * tint[2] * alpha);
    for (int k = 0; k < 3; k++) {
        pair[0].position[k] = place[k] - side[k] * reach;
        pair[1].position[k] = place[k] + side[k] * reach;
    }
    pair[0].color = pair[1].color = color;
}

/* The first and the last vertex are repeated, which joins trails by triangles with no area. Mapped
 * memory may be slow to read, so the strip is built aside. */
static void build_strip(const strips *set, const profile *shape, uint32_t trail, lit_vertex *out) {
    const size_t last = (size_t)2 * shape->ribs + 1;
    float path[LONG_SEGMENTS + 3][3];
    lit_vertex strip[2 * LONG_SEGMENTS + 4];
    unroll(shape, &set->history[(size_t)trail * shape->ribs], path);
    for (uint32_t rib = 0; rib < shape->ribs; rib++)
        build_rib(shape, rib, path, set->tints[trail], &strip[2 * rib + 1]);
    strip[0] = strip[1];
    strip[last] = strip[last - 1];
    memcpy(out, strip, (last + 1) * sizeof *strip);
}

void strips_draw(strips *set, ks_cmd *cmd, const ks_scene *scene, const shot *frame) {
    const ks_trails_desc *style = &set->style;
    const double tail = (frame->time - frame->first_time - style->lifetime) / interval_of(set);
    profile shape;
    advance_history(set, cmd, scene, frame, (int64_t)floor(tail));
    make_profile(set, frame, ks_fract(tail), &shape);

    struct baseline_item item = item_at(frame, frame->origin, (quat){0, 0, 0, 1});
    item.color = item_color(trail_peak(style));
    item.softness = (float)style->softness;
    const ks_program program = {
        .vertex = "bench/baseline/strip.vert",
        .fragment = "bench/baseline/strip.frag",
        .variant = style->softness > 0 ? BASELINE_SOFT : 0,
        .strip = true,
    };
    const uint32_t vertices = 2 * shape.ribs + 2, batch = BATCH_VERTICES / vertices;
    for (uint32_t first = 0; first < style->count; first += batch) {
        const uint32_t count = KS_MIN(batch, style->count - first);
        const ks_range range = ks_cmd_stage(cmd, NULL, sizeof(lit_vertex) * count * vertices);
        for (uint32_t i = 0; range.data && i < count; i++)
            build_strip(set, &shape, first + i, (lit_vertex *)range.data + (size_t)i * vertices);
        draw_lit(cmd, frame, program, &item, range);
    }
}
