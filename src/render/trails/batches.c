#include "render/trails/batches.h"

#include <stdlib.h>

#include "render/raster/planes.h"
#include "render/trails/style.h"

enum {
    LARGE_SET = 4096
};

static uint32_t array_at(const ks_page *page, uint32_t offset) {
    return offset ? page->first_cell + offset : 0;
}

static void put_space(struct ks_batch *batch, const ks_trail_set *set, vec3 eye) {
    const quat turn = quat_load(set->desc.orientation);
    double own[3];
    vec3_store(ks_trail_set_from_world(set, eye), own);
    batch->turn = (vec4){(float)turn.x, (float)turn.y, (float)turn.z, (float)turn.w};
    for (size_t i = 0; i < 3; i++)
        ks_split(own[i], &batch->eye_high[i], &batch->eye_low[i]);
}

static void put_strand_phase(float phase[3], const ks_trail_set *set, vec3 eye) {
    static const double axes[9] = {KS_STRAND_AXES};
    const vec3 place =
        vec3_scale(ks_trail_set_from_world(set, eye), ks_style_strand_frequency(&set->desc) / 3.0);
    for (size_t i = 0; i < 3; i++)
        phase[i] = (float)ks_fract(vec3_dot((vec3){axes[i], axes[3 + i], axes[6 + i]}, place));
}

struct ks_batch ks_batch_of(const ks_recorder *rec, const ks_trail_set *set,
                            const ks_set_mirror *own, const ks_page *page, bool heads) {
    const ks_trails_desc *desc = &set->desc;
    const double time = ks_trail_set_time(set, rec->scene->time);
    const double epoch = desc->fed ? own->history.epoch : set->epoch;
    const double angles = (time - epoch) / desc->twist_period;
    const ks_viewpoint *viewpoint = &rec->targets->viewpoint;
    const uint32_t flags =
        ks_style_flags(set, heads) | (own->sharp && !heads ? KS_SHARP | KS_SOFT : 0);
    const bool detailed = flags & KS_NEEDS || viewpoint->look.aperture > 0;
    struct ks_batch batch = {
        .flags = flags | ks_viewpoint_needs(viewpoint) | (detailed ? KS_DETAILED : 0),
        .ring = ks_trail_set_is_stored(set) ? page->section_count : page->ring,
        .track_count = page->track_count,
        .style = page->first_cell + (heads ? own->heads_style : 0),
        .anchors = array_at(page, page->anchors),
        .tracks = array_at(page, page->tracks),
        .knots = array_at(page, page->knots),
        .colors = array_at(page, page->colors),
        .shapes = array_at(page, page->shapes),
        .handles = array_at(page, page->handles),
        .time_rests = array_at(page, page->time_rests),
        .twist_angle = (uint32_t)(uint64_t)(int64_t)floor(angles),
        .twist_phase = (float)ks_fract(angles),
        .velocities = array_at(page, page->velocities),
        .data = array_at(page, page->data),
        .scroll = (float)ks_fract(time * desc->texture_scroll),
        .eddy_phase = (float)ks_fract(time * ks_style_eddy_rate(desc)),
    };
    put_space(&batch, set, viewpoint->eye);
    if (desc->strands > 1)
        put_strand_phase(batch.strand_phase, set, viewpoint->eye);
    double now = desc->fed ? time - epoch : ks_trail_set_clock(set, time);
    if (set->source == KS_PATH_GENERATED) {
        const ks_window window = own->window;
        batch.oldest = ks_generated_slot(set, window.first);
        batch.first_late =
            window.first_late - (uint32_t)KS_MIN(window.first_late, page->first_track);
        now -= (double)window.first * set->interval;
    }
    ks_split(now, &batch.now_high, &batch.now_low);
    return batch;
}

/* A splat pays for the needs of its whole pass. So a large set that is only coloured stays out of a
 * pass that may have textures, tubes or quads. */
static uint32_t kind_of(const ks_trail_set *set, uint32_t variant, uint32_t flags) {
    const bool large = (double)set->trail_count * set->desc.strands >= LARGE_SET;
    return (flags & KS_HEAD) | (large && variant & KS_RICH && !(flags & KS_RICH_NEEDS));
}

static void list_set(const ks_recorder *rec, const ks_trail_set *set, const ks_set_mirror *own,
                     bool heads) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const uint32_t variant = ks_style_variant(set, heads);
    const size_t count = own->pages.count;
    if (!KS_STEP(rec->cmd,
                 KS_RESERVE(&rec->renderer->env, scratch->batches, scratch->batches.count + count)))
        return;
    for (size_t i = 0; i < count; i++) {
        const ks_page *page = &own->pages.items[ks_recorder_order(rec, i, count)];
        if (set->desc.fed && !own->history.is_fed && rec->cmd->handle)
            continue;
        const struct ks_batch record = ks_batch_of(rec, set, own, page, heads);
        scratch->batches.items[scratch->batches.count] = (ks_listed_batch){
            .variant = variant,
            .order = (uint32_t)scratch->batches.count,
            .kind = kind_of(set, variant, record.flags),
            .set = set,
            .own = own,
            .page = page,
            .record = record,
        };
        scratch->batches.count++;
    }
}

static int by_pass(const void *left, const void *right) {
    const ks_listed_batch *a = left, *b = right;
    const uint32_t keys[][2] = {{a->variant, b->variant},
                                {a->kind, b->kind},
                                {a->page->arena, b->page->arena},
                                {a->order, b->order}};
    for (size_t i = 0; i < KS_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

void ks_list_batches(const ks_recorder *rec, bool with_heads) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const size_t slots = rec->mirror->trails.sets.count;
    scratch->batches.count = 0;
    for (size_t i = 0; i < slots; i++) {
        const size_t slot = ks_recorder_order(rec, i, slots);
        const ks_trail_set *set = ks_slots_at(&rec->scene->trail_sets, slot);
        const ks_set_mirror *own = &rec->mirror->trails.sets.items[slot];
        if (!set || !own->visible)
            continue;
        list_set(rec, set, own, false);
        if (own->heads_style && with_heads)
            list_set(rec, set, own, true);
    }
    ks_listed_batch *batches = scratch->batches.items;
    bool in_order = true;
    for (size_t i = 1; i < scratch->batches.count && in_order; i++)
        in_order = by_pass(&batches[i - 1], &batches[i]) < 0;
    if (!in_order)
        qsort(batches, scratch->batches.count, sizeof *batches, by_pass);
}
