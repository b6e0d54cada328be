#include "render/trails/batches.h"

#include <stdlib.h>

#include "render/trails/style.h"

static uint32_t array_at(const ks_page *page, uint32_t offset) {
    return offset ? page->first_cell + offset : 0;
}

static void put_space(struct ks_batch *batch, const ks_trail_set *set, vec3 eye) {
    const quat turn = quat_load(set->desc.orientation);
    batch->turn = (vec4){(float)turn.x, (float)turn.y, (float)turn.z, (float)turn.w};
    ks_split_vector(ks_trail_set_from_world(set, eye), &batch->eye_high, &batch->eye_low);
}

static vec4 strand_phase(const ks_trail_set *set, vec3 eye) {
    static const double axes[9] = {KS_STRAND_AXES};
    const vec3 place =
        vec3_scale(ks_trail_set_from_world(set, eye), ks_style_strand_frequency(&set->desc) / 3.0);
    float phase[3];
    for (size_t i = 0; i < 3; i++)
        phase[i] = (float)ks_fract(vec3_dot((vec3){axes[i], axes[3 + i], axes[6 + i]}, place));
    return (vec4){phase[0], phase[1], phase[2], 0};
}

struct ks_batch ks_batch_of(const ks_recorder *rec, const ks_trail_set *set,
                            const ks_set_mirror *own, const ks_page *page, bool heads) {
    const ks_trails_desc *desc = &set->desc;
    const double time = rec->scene->time, epoch = desc->fed ? own->epoch : set->epoch;
    const double angles = (time - epoch) / desc->twist_period;
    const double frames = desc->texture_columns * desc->texture_rows;
    struct ks_batch batch = {
        .ring = set->ring,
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
        .scroll = (float)ks_fract(time * desc->texture_scroll),
        .frame = desc->texture_rate > 0
                     ? (float)(frames * ks_fract(time * desc->texture_rate / frames))
                     : -1,
        .eddy_phase = (float)ks_fract(time * ks_style_eddy_rate(desc)),
    };
    if (ks_trail_set_is_moved(set))
        put_space(&batch, set, rec->targets->viewpoint.eye);
    if (desc->strands > 1)
        batch.strand_phase = strand_phase(set, rec->targets->viewpoint.eye);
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

static void list_set(const ks_recorder *rec, const ks_trail_set *set, const ks_set_mirror *own,
                     bool heads) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const uint64_t texture = set->desc.texture.id;
    const bool textured = !heads && ks_slots_find(&rec->scene->textures, texture);
    const size_t count = own->pages.count;
    if (!KS_STEP(rec->cmd,
                 KS_RESERVE(&rec->renderer->env, scratch->batches, scratch->batches.count + count)))
        return;
    for (size_t i = 0; i < count; i++) {
        const ks_page *page = &own->pages.items[ks_recorder_order(rec, i, count)];
        if (set->desc.fed && !page->fed && rec->cmd->handle)
            continue;
        scratch->batches.items[scratch->batches.count] = (ks_listed_batch){
            .variant = ks_style_variant(set, textured, heads),
            .texture = textured ? ks_slot_index(texture) + 1 : 0,
            .tiled = textured && ks_style_repeats(&set->desc),
            .order = (uint32_t)scratch->batches.count,
            .set = set,
            .page = page,
            .record = ks_batch_of(rec, set, own, page, heads),
        };
        scratch->batches.count++;
    }
}

static int by_class(const void *left, const void *right) {
    const ks_listed_batch *a = left, *b = right;
    const uint64_t keys[][2] = {{a->variant, b->variant},
                                {a->texture, b->texture},
                                {a->tiled, b->tiled},
                                {a->page->arena, b->page->arena},
                                {a->order, b->order}};
    for (size_t i = 0; i < KS_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* These bits only add work, so if any set needs one then all get it, and they split no class. */
static uint32_t shared_bits(const ks_recorder *rec, const ks_trail_set *set,
                            const ks_set_mirror *own) {
    const double peak = own->peak * rec->targets->viewpoint.view.pre_exposure;
    return (ks_stops_vary(&set->desc.gradient, &set->desc.width_curve) ? KS_RAMPED : 0) |
           (own->sharp ? KS_SHARP : 0) | (peak < KS_DIM_LIGHT ? 0 : KS_BRIGHT);
}

void ks_list_batches(const ks_recorder *rec, bool with_heads) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const size_t slots = rec->mirror->trails.sets.count;
    uint32_t shared = 0;
    scratch->batches.count = 0;
    for (size_t i = 0; i < slots; i++) {
        const size_t slot = ks_recorder_order(rec, i, slots);
        const ks_trail_set *set = ks_slots_at(&rec->scene->trail_sets, slot);
        const ks_set_mirror *own = &rec->mirror->trails.sets.items[slot];
        shared |= set ? shared_bits(rec, set, own) : 0;
        if (!set || !own->visible || !ks_recorder_draws(rec, set->desc.blend, set->desc.layers))
            continue;
        list_set(rec, set, own, false);
        if (own->heads_style && with_heads)
            list_set(rec, set, own, true);
    }
    ks_listed_batch *batches = scratch->batches.items;
    bool in_order = true;
    for (size_t i = 0; i < scratch->batches.count; i++) {
        batches[i].variant |= shared;
        in_order = in_order && (i == 0 || by_class(&batches[i - 1], &batches[i]) < 0);
    }
    if (!in_order)
        qsort(batches, scratch->batches.count, sizeof *batches, by_class);
}
