/* Trails whose samples the host pushes into rings. Old samples are never removed by age: the GPU
 * draws only the part of a ring that the time covers. */
#include "scene/track.h"

/* A ring is anchored anew when its offsets would lose precision: beyond this many units and steps
 * from the anchor, or between one and two times this many lifetimes. */
#define FAR_UNITS 1024.0
#define FAR_STEPS 4096.0
#define FAR_LIFETIMES 256.0

enum {
    AHEAD = 16 /* trails between a prefetch and its use */
};

typedef struct float_box {
    float low[3], high[3];
} float_box;

typedef struct ks_emitter {
    double last_time;
    /* `bounds` holds the whole ring. When as many samples have been added as the ring has slots,
     * `recent` holds it too, more tightly, and takes over. */
    float_box bounds, recent;
    uint16_t added;
    bool broken;      /* the next sample starts a new piece */
    bool provisional; /* the head is near the sample before it, and may be replaced */
} ks_emitter;

void ks_samples_init(ks_samples *samples, size_t struct_size) {
    ks_struct_init(samples, struct_size, NULL);
}

ks_result ks_pushed_build(ks_trail_set *set, ks_env *env) {
    set->source = KS_SOURCE_PUSHED;
    set->trail_count = set->desc.count;
    set->ring = set->desc.capacity;
    KS_TRY(ks_trail_set_add_rings(set, env));
    set->emitters = ks_alloc(env, set->trail_count, sizeof *set->emitters);
    return set->emitters ? KS_OK : KS_ERROR_OUT_OF_MEMORY;
}

static float_box box_of(const float p[3]) {
    return (float_box){{p[0], p[1], p[2]}, {p[0], p[1], p[2]}};
}

static void box_add(float_box *box, const float p[3]) {
    for (int i = 0; i < 3; i++) {
        box->low[i] = KS_MIN(box->low[i], p[i]);
        box->high[i] = KS_MAX(box->high[i], p[i]);
    }
}

static void reanchor(ks_track *track, ks_emitter *emitter, vec3 position, double time) {
    const ks_track old = *track;
    ks_track_set_anchor(track, position, time);
    const vec3 shift = vec3_sub(old.anchor, track->anchor);
    emitter->bounds = box_of(ks_knot_pack(vec3_sub(position, track->anchor), 0, false).f);
    for (uint32_t i = 0; i < track->count; i++) {
        ks_cell *knot = ks_store_edit(&track->page->knots, ks_track_slot(track, i));
        *knot =
            ks_knot_pack(vec3_add(vec3_load_floats(knot->f), shift),
                         ks_knot_time(*knot) + (old.time - track->time), ks_knot_is_broken(knot));
        box_add(&emitter->bounds, knot->f);
    }
    emitter->recent = emitter->bounds;
}

static bool is_far_from_anchor(const ks_track *track, vec3 offset, double age, double square_step) {
    const double stagger = 1 + (track->index % 256) / 256.0; /* spreads the uploads over frames */
    const double square = vec3_dot(offset, offset);
    return (square > FAR_UNITS * FAR_UNITS && square > FAR_STEPS * FAR_STEPS * square_step) ||
           age > FAR_LIFETIMES * stagger * track->set->desc.lifetime;
}

/* Offsets are compared as they are stored, so that a repeated place is at no distance. */
static inline double square_distance(const ks_track *track, uint32_t knot, ks_cell offset) {
    const float *other = ks_track_knot(track, knot)->f;
    const vec3 step = {offset.f[0] - other[0], offset.f[1] - other[1], offset.f[2] - other[2]};
    return vec3_dot(step, step);
}

static void note_bounds(const ks_track *track, ks_emitter *emitter, const float offset[3]) {
    box_add(&emitter->bounds, offset);
    box_add(&emitter->recent, offset);
    if (emitter->added >= track->set->ring) {
        emitter->bounds = emitter->recent;
        emitter->recent = box_of(offset);
        emitter->added = 0;
    }
    const float *low = emitter->bounds.low, *high = emitter->bounds.high;
    const float x = (high[0] - low[0]) / 2, y = (high[1] - low[1]) / 2, z = (high[2] - low[2]) / 2;
    *ks_track_edit(track, KS_TRACK_SPHERE) =
        (ks_cell){{low[0] + x, low[1] + y, low[2] + z, sqrtf(x * x + y * y + z * z)}};
}

static void push_one(ks_track *track, ks_emitter *emitter, vec3 position, double time) {
    const ks_trail_set *set = track->set;
    const ks_trails_desc *desc = &set->desc;
    const bool empty = track->count == 0;
    const vec3 offset = vec3_sub(position, track->anchor);
    ks_cell knot = ks_knot_pack(offset, 0, false);
    const double step = empty ? 0 : square_distance(track, track->count - 1, knot);
    const double least = desc->min_distance * desc->min_distance,
                 most = desc->max_jump * desc->max_jump;
    const bool broken = empty || emitter->broken || (most > 0 && step > most) ||
                        (desc->max_gap > 0 && time - emitter->last_time > desc->max_gap);
    const bool near = !broken && step <= least;
    if (near && emitter->provisional) {
        emitter->provisional = square_distance(track, track->count - 2, knot) <= least;
        track->count--;
    } else {
        emitter->provisional = near;
        emitter->added++;
    }
    emitter->broken = false;
    emitter->last_time = time;

    time -= set->epoch;
    if (empty || is_far_from_anchor(track, offset, time - track->time, broken ? 0 : step))
        reanchor(track, emitter, position, time);
    if (track->count < set->ring)
        track->count++;
    else
        track->oldest = track->oldest + 1 < set->ring ? track->oldest + 1 : 0;
    knot = ks_knot_pack(vec3_sub(position, track->anchor), time - track->time, broken);
    *ks_store_edit(&track->page->knots, ks_track_slot(track, track->count - 1)) = knot;
    note_bounds(track, emitter, knot.f);
    ks_track_save_ring(track);
}

/* A new head changes the tangent at the knot before it, which may be a pause's second. */
static void update_frames(const ks_track *track) {
    if (track->count == 1) {
        ks_cell *shape = ks_store_edit(&track->page->shapes, ks_track_slot(track, 0));
        shape->u[1] = shape->u[3] = 0;
    }
    ks_track_carry_frames(track, KS_MAX(track->count, 4) - 4);
}

static const void *strided(const void *array, size_t stride, size_t packed, uint32_t index) {
    return array ? (const char *)array + index * (stride ? stride : packed) : NULL;
}

static uint8_t flags_of(const ks_samples *s, uint32_t i) {
    return s->flags ? *(const uint8_t *)strided(s->flags, s->flag_stride, 1, i) : 0;
}

static vec3 position_of(const ks_samples *s, uint32_t i) {
    const float *offset = strided(s->positions, s->position_stride, 3 * sizeof(float), i);
    return vec3_add(vec3_load(s->origin), vec3_load_floats(offset));
}

static ks_attributes attributes_of(const ks_samples *s, uint32_t i) {
    return (ks_attributes){
        .color = strided(s->colors, s->color_stride, 4 * sizeof(float), i),
        .width = strided(s->widths, s->width_stride, sizeof(float), i),
        .side = strided(s->sides, s->side_stride, 3 * sizeof(float), i),
    };
}

static ks_result check_range(const ks_trail_set *set, const ks_env *env, uint32_t first,
                             uint32_t count) {
    if (set->source != KS_SOURCE_PUSHED)
        return KS_INVALID(env, "the set has paths of its own, and takes no samples");
    if (first > set->trail_count || count > set->trail_count - first)
        return KS_INVALID(env, "%u trails from trail %u do not fit a set of %u", count, first,
                          set->trail_count);
    return KS_OK;
}

static ks_result check_samples(const ks_trail_set *set, const ks_env *env, double time,
                               const ks_samples *s) {
    KS_TRY(check_range(set, env, s->first, s->count));
    if (!ks_in_range(time))
        return KS_INVALID(env, "the time of a push is %g; it must be within %g", time, KS_HUGE);
    if (!vec3_in_range(vec3_load(s->origin)))
        return KS_INVALID(env, "ks_samples: the origin must be finite, and within %g", KS_HUGE);
    if (s->count && !s->positions)
        return KS_INVALID(env, "ks_samples: positions is null");
    if ((s->position_stride | s->color_stride | s->width_stride | s->side_stride) % sizeof(float))
        return KS_INVALID(env, "ks_samples: the strides of floats must be multiples of 4");

    const bool has_attributes = s->colors || s->widths || s->sides;
    for (uint32_t i = 0; i < s->count; i++) {
        if (flags_of(s, i) & KS_SAMPLE_SKIP)
            continue;
        const uint32_t trail = s->first + i;
        const char *fault = has_attributes ? ks_attributes_fault(attributes_of(s, i)) : NULL;
        if (!vec3_in_range(position_of(s, i)))
            fault = "its position must be finite, and within 1e12";
        if (fault)
            return KS_INVALID(env, "the sample for trail %u: %s", trail, fault);
        if (time < set->last_time && time < set->emitters[trail].last_time &&
            ks_track_of_trail(set, trail).count)
            return KS_INVALID(env, "time runs backward on trail %u: %.17g follows %.17g", trail,
                              time, set->emitters[trail].last_time);
    }
    return KS_OK;
}

/* The knot that a track's next push overwrites. */
static const ks_cell *next_knot(const ks_trail_set *set, ks_page *page, uint32_t index) {
    const ks_track track = ks_track_load(set, page, KS_MIN(index, page->track_count - 1));
    return &page->knots.cells[ks_track_slot(&track, track.count)];
}

ks_result ks_trails_push(ks_scene *scene, ks_trails trails, double time,
                         const ks_samples *samples) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    ks_samples s = {.struct_size = sizeof s};
    KS_TRY(ks_struct_read(&scene->env, "ks_samples", samples, &s));
    KS_TRY(check_samples(set, &scene->env, time, &s));
    KS_TRY(ks_trail_set_add_attributes(set, &scene->env, s.colors, s.widths || s.sides));
    if (set->last_time == -HUGE_VAL)
        set->epoch = time;
    set->last_time = KS_MAX(set->last_time, time);

    const bool needs_frames = ks_style_needs_frames(&set->desc);
    const uint32_t per_page = KS_PAGE_KNOTS / set->ring;
    size_t page = s.first / per_page;
    for (uint32_t i = 0, index = s.first % per_page; i < s.count; i++, index++) {
        if (index == per_page) {
            page++;
            index = 0;
        }
        ks_emitter *emitter = &set->emitters[s.first + i];
        const uint8_t flags = flags_of(&s, i);
        emitter->broken |= (flags & KS_SAMPLE_BREAK) != 0;
        if (flags & KS_SAMPLE_SKIP)
            continue;
        /* Each ring is in cache lines of its own, and waiting for those is half of a push. */
        const ks_cell *coming = next_knot(set, &set->pages.items[page], index + AHEAD);
        KS_PREFETCH(coming);
        KS_PREFETCH(coming - (coming > set->pages.items[page].knots.cells));
        ks_track track = ks_track_load(set, &set->pages.items[page], index);
        push_one(&track, emitter, position_of(&s, i), time);
        if (track.page->colors.cells || track.page->shapes.cells) {
            const ks_attributes attributes = attributes_of(&s, i);
            ks_track_put_attributes(&track, track.count - 1, attributes);
            set->widest = KS_MAX(set->widest, attributes.width ? *attributes.width : 0);
        }
        if (needs_frames)
            update_frames(&track);
    }
    return KS_OK;
}

ks_result ks_trails_break(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    KS_TRY(check_range(set, &scene->env, first, count));
    for (uint32_t i = 0; i < count; i++)
        set->emitters[first + i].broken = true;
    return KS_OK;
}

ks_result ks_trails_clear(ks_scene *scene, ks_trails trails, uint32_t first, uint32_t count) {
    KS_FIND(ks_trail_set, set, scene, trail_sets, trails.id, "set of trails");
    KS_TRY(check_range(set, &scene->env, first, count));
    for (uint32_t i = 0; i < count; i++) {
        ks_track track = ks_track_of_trail(set, first + i);
        track.count = 0;
        ks_track_save_ring(&track);
        set->emitters[first + i] = (ks_emitter){0};
    }
    return KS_OK;
}

void ks_pushed_survey(const ks_trail_set *set, ks_survey *survey) {
    for (uint32_t trail = 0; trail < set->trail_count; trail++) {
        const ks_track track = ks_track_of_trail(set, trail);
        if (track.count == 0)
            continue;
        const double first = set->epoch + track.time + ks_knot_time(*ks_track_knot(&track, 0));
        survey->first_time = KS_MIN(survey->first_time, first);
        survey->last_time = KS_MAX(survey->last_time, set->emitters[trail].last_time);
        survey->info->samples += track.count;
        survey->info->spans += track.count - 1;
        for (uint32_t i = 0; i < track.count; i++) {
            const vec3 offset = vec3_load_floats(ks_track_knot(&track, i)->f);
            survey->bounds = box3_with(survey->bounds, vec3_add(track.anchor, offset));
        }
    }
}
