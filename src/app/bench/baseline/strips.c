/* Ribbons as triangle strips that the CPU builds, straight into mapped memory. */
#include "app/bench/baseline/ribbons.h"

enum {
    BATCH_VERTICES = 1 << 18
};

typedef struct rib_style {
    float light[3], half_width;
} rib_style;

/* What all the trails of a set share in one frame. Ribs count from the tail. */
typedef struct profile {
    uint32_t ribs, tail_slot;
    float cut;
    const rib_style *styles;
    float eye[3], forward[3];
    float perspective, half_pixel; /* the latter in world units, where clip w is 1 */
    bool in_pixels;
} profile;

void strips_create(ribbons *all, ks_cmd *cmd) {
    ks_env *env = cmd->gpu->env;
    const size_t most_ribs = all->sets.items[all->sets.count - 1].ribs;
    all->history = ks_alloc(env, all->place_count, sizeof *all->history);
    all->tints = ks_alloc(env, all->trail_count, sizeof *all->tints);
    all->path = ks_alloc(env, most_ribs + 2, sizeof *all->path);
    all->rib_styles = ks_alloc(env, most_ribs, sizeof *all->rib_styles);
    all->strip = ks_alloc(env, 2 * most_ribs + 2, sizeof *all->strip);
    if (!all->history || !all->tints || !all->path || !all->rib_styles || !all->strip) {
        ks_cmd_check(cmd, KS_ERROR_OUT_OF_MEMORY);
        return;
    }
    for (const ribbon_set *set = all->sets.items; set < all->sets.items + all->sets.count; set++)
        for (uint32_t trail = 0; trail < set->style.count; trail++)
            vec3_store_floats(ribbons_tint(all, set, trail), all->tints[set->first_trail + trail]);
}

static void advance_history(ribbons *all, ribbon_set *set, const shot *frame) {
    const place_range lacking = ribbons_advance(set, frame);
    for (int64_t number = lacking.first; number < lacking.end; number++) {
        float(*slot)[3] = &all->history[set->first_place + ribbons_slot(set, number)];
        for (uint32_t trail = 0; trail < set->style.count; trail++)
            vec3_store_floats(ribbons_place(all, set, trail, number, frame),
                              slot[(size_t)trail * set->ribs]);
    }
}

static profile make_profile(ribbons *all, const ribbon_set *set, const shot *frame) {
    const ks_trails_desc *style = &set->style;
    profile made = {
        .ribs = set->ribs,
        .tail_slot = ribbons_slot(set, set->first_held),
        .cut = set->cut,
        .styles = all->rib_styles,
        .perspective = view_has_perspective(frame->view),
        .half_pixel = (float)(0.5 / view_focal(frame->view)),
        .in_pixels = style->width_units == KS_UNITS_PIXELS,
    };
    vec3_store_floats(vec3_sub(view_eye(frame->view), frame->origin), made.eye);
    vec3_store_floats(view_forward(frame->view), made.forward);
    for (uint32_t rib = 0; rib < set->ribs; rib++) {
        const double age = ks_clamp(1 - ((double)rib - set->cut) / (set->ribs - 2), 0, 1);
        vec3_store_floats(trail_fade(style, age), all->rib_styles[rib].light);
        all->rib_styles[rib].half_width =
            (float)(style->width / 2 * ramp_value(&style->width_curve, age, 1));
    }
    return made;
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
    const float *place = path[rib + 1], *light = shape->styles[rib].light;
    float along[3], sight[3];
    for (int k = 0; k < 3; k++) {
        along[k] = path[rib + 2][k] - path[rib][k];
        sight[k] = shape->perspective != 0 ? place[k] - shape->eye[k] : shape->forward[k];
    }
    const float side[3] = {along[1] * sight[2] - along[2] * sight[1],
                           along[2] * sight[0] - along[0] * sight[2],
                           along[0] * sight[1] - along[1] * sight[0]};
    const float half_pixel = shape->half_pixel * fabsf(dot(sight, shape->forward)) + 1e-30f;
    const float wanted = shape->styles[rib].half_width * (shape->in_pixels ? 2 * half_pixel : 1);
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
static void build_strip(const ribbons *all, const ribbon_set *set, const profile *shape,
                        uint32_t trail, lit_vertex *out) {
    const size_t last = (size_t)2 * shape->ribs + 1;
    lit_vertex *restrict strip = all->strip;
    const float *tint = all->tints[set->first_trail + trail];
    unroll(shape, &all->history[set->first_place + (size_t)trail * shape->ribs], all->path);
    for (uint32_t rib = 0; rib < shape->ribs; rib++)
        build_rib(shape, rib, all->path, tint, &strip[2 * rib + 1]);
    strip[0] = strip[1];
    strip[last] = strip[last - 1];
    memcpy(out, strip, (last + 1) * sizeof *strip);
}

/* Sets that can share a draw do, in batches that keep the staging memory small. */
static void draw_together(ribbons *all, ribbon_set *set, const ribbon_set *end, ks_cmd *cmd,
                          const shot *frame) {
    static const ks_vertex_input input = LIT_VERTICES(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);
    const struct baseline_item item = ribbons_item(all, set, frame);
    const ks_program program = {
        .vertex = SHADER_BENCH_BASELINE_STRIP_VERT,
        .fragment = SHADER_BENCH_BASELINE_STRIP_FRAG,
        .variant = set->style.softness > 0 ? BASELINE_SOFT : 0,
        .input = &input,
    };
    const size_t vertices = 2 * set->ribs + 2;
    size_t left = end[-1].first_trail + end[-1].style.count - set->first_trail, room = 0, used = 0;
    ks_range range = {0};
    for (; set < end; set++) {
        advance_history(all, set, frame);
        const profile shape = make_profile(all, set, frame);
        for (uint32_t trail = 0; trail < set->style.count; trail++, left--) {
            if (used == room) {
                room = KS_MIN(left, BATCH_VERTICES / vertices);
                used = 0;
                range = ks_cmd_stage(cmd, NULL, sizeof(lit_vertex) * room * vertices);
            }
            if (!range.data)
                return;
            build_strip(all, set, &shape, trail, (lit_vertex *)range.data + used++ * vertices);
            if (used == room)
                draw_lit(cmd, frame, program, &item, range);
        }
    }
}

void strips_draw(ribbons *all, ks_cmd *cmd, const shot *frame) {
    ribbon_set *sets = all->sets.items;
    for (size_t first = 0, end; first < all->sets.count; first = end) {
        end = (size_t)(ribbons_draw_end(all, &sets[first]) - sets);
        draw_together(all, &sets[first], &sets[end], cmd, frame);
    }
}
