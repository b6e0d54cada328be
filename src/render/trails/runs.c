#include "render/trails/runs.h"

#include <stdlib.h>

enum {
    WORD = sizeof(uint32_t),
    ALIGNMENT = 256, /* for any binding */
    RICH = KS_RULE_ATTRIBUTES | KS_RULE_POINTS,
    FULL = RICH | KS_RULE_FRAMED,
};

/* Of trail/feed.comp, from the cheapest. */
static const uint32_t levels[] = {0, KS_RULE_ATTRIBUTES, RICH, FULL};

VkDeviceSize ks_runs_room(const ks_gpu *gpu) {
    return KS_MIN(gpu->properties.limits.maxStorageBufferRange, 1u << 27) / 2;
}

ks_listed_run *ks_runs_add(const ks_recorder *rec, const ks_trail_set *set, const ks_page *page,
                           uint32_t first, uint32_t end) {
    ks_scratch *scratch = &rec->renderer->scratch;
    if (!KS_STEP(rec->cmd, KS_RESERVE(&rec->renderer->env, scratch->runs, scratch->runs.count + 1)))
        return NULL;
    ks_listed_run *run = &scratch->runs.items[scratch->runs.count];
    *run = (ks_listed_run){
        .arena = page->arena,
        .number = (uint32_t)scratch->runs.count++,
        .record = {.count = end - first,
                   .first_trail = first,
                   .rules = ks_trail_set_rules(set, page->ring),
                   .rings = ks_page_rings(page, first)},
    };
    return run;
}

void ks_runs_add_source(const ks_recorder *rec, ks_run_source source) {
    ks_scratch *scratch = &rec->renderer->scratch;
    source.run = (uint32_t)scratch->runs.count - 1;
    if (KS_STEP(rec->cmd,
                KS_RESERVE(&rec->renderer->env, scratch->sources, scratch->sources.count + 1)))
        scratch->sources.items[scratch->sources.count++] = source;
}

void ks_runs_clear(const ks_recorder *rec) {
    rec->renderer->scratch.runs.count = rec->renderer->scratch.sources.count = 0;
}

/* Sources ---------------------------------------------------------------------------------------
 */

static int by_place(const void *left, const void *right) {
    const ks_run_source *a = left, *b = right;
    const int order = memcmp(&a->buffer, &b->buffer, sizeof(VkBuffer));
    return order ? order : (a->start > b->start) - (a->start < b->start);
}

/* Sources that one binding reaches, and the part of the scratch that they are packed into. */
typedef struct window {
    size_t first, end;
    ks_range range;
    VkDeviceSize target, packed;
    uint32_t groups;
} window;

/* Goes on to the next. False past the last. */
static bool next_window(const ks_recorder *rec, window *w) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    if (w->end == scratch->sources.count)
        return false;
    const ks_run_source *first = &scratch->sources.items[w->end];
    *w = (window){
        .first = w->end,
        .end = w->end,
        .range = {.buffer = first->buffer, .offset = first->start / ALIGNMENT * ALIGNMENT},
        .target = KS_DIV_UP(w->target + w->packed, ALIGNMENT) * ALIGNMENT,
    };
    for (; w->end < scratch->sources.count; w->end++) {
        const ks_run_source *own = &scratch->sources.items[w->end];
        const VkDeviceSize size =
            own->start + (own->count - 1) * own->stride + own->item_bytes - w->range.offset;
        if (own->buffer != first->buffer ||
            size > rec->cmd->gpu->properties.limits.maxStorageBufferRange)
            break;
        w->range.size = KS_MAX(w->range.size, size);
        w->packed += (VkDeviceSize)own->count * own->item_bytes;
        w->groups += KS_DIV_UP(own->count, KS_GROUP);
    }
    return true;
}

/* Tells each run where it will find the sources of a window: where they are, or else where the
 * records that this writes will have them packed. */
static void place_sources(ks_scratch *scratch, const window *w, struct ks_collected *records) {
    uint32_t groups = 0, target = 0;
    for (size_t i = w->first; i < w->end; i++) {
        const ks_run_source *own = &scratch->sources.items[i];
        const struct ks_collected array = {
            .first_group = groups,
            .count = own->count,
            .item_words = own->item_bytes / WORD,
            .start = (uint32_t)((own->start - w->range.offset) / WORD),
            .stride = (uint32_t)(own->stride / WORD),
            .target = target,
        };
        struct ks_fed_run *run = &scratch->runs.items[own->run].record;
        run->starts[own->array] = records ? (uint32_t)(w->target / WORD) + target : array.start;
        run->strides[own->array] = records ? array.item_words : array.stride;
        if (records)
            memcpy(&records[i], &array, sizeof array);
        groups += KS_DIV_UP(own->count, KS_GROUP);
        target += own->count * array.item_words;
    }
}

/* Dispatches ------------------------------------------------------------------------------------
 */

static void dispatch(const ks_recorder *rec, ks_shader_id shader, uint32_t variant,
                     ks_binding bindings[KS_MAX_BINDINGS], struct ks_fed_range range,
                     uint32_t groups) {
    bindings[KS_BIND_TABLE] = ks_texels_of(&rec->renderer->scratch.table);
    ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
    KS_PUSH(&set, range);
    ks_cmd_dispatch(rec->cmd, shader, variant, &set, KS_GROUPS_ACROSS(groups),
                    KS_GROUPS_DOWN(groups));
}

/* The table has the runs, and then `more` cells. */
static vec4 *reserve_table(const ks_recorder *rec, size_t more) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const size_t cells = scratch->runs.count * KS_FED_RUN_CELLS;
    if (!KS_STEP(rec->cmd, KS_RESERVE(&rec->renderer->env, scratch->cells, cells + more)))
        return NULL;
    scratch->cells.count = cells + more;
    return scratch->cells.items + cells;
}

static int by_arena(const void *left, const void *right) {
    const ks_listed_run *a = left, *b = right;
    const uint32_t keys[] = {a->arena == b->arena ? a->number : a->arena,
                             a->arena == b->arena ? b->number : b->arena};
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

static uint32_t groups_through(const ks_listed_run *run) {
    return run->record.first_group + KS_DIV_UP(run->record.count, KS_GROUP);
}

/* After a barrier for all earlier work. */
static void send_table(const ks_recorder *rec) {
    ks_scratch *scratch = &rec->renderer->scratch;
    ks_listed_run *runs = scratch->runs.items;
    qsort(runs, scratch->runs.count, sizeof *runs, by_arena);
    for (size_t i = 0; i < scratch->runs.count; i++) {
        if (i > 0 && runs[i].arena == runs[i - 1].arena)
            runs[i].record.first_group = groups_through(&runs[i - 1]);
        memcpy(&scratch->cells.items[i * KS_FED_RUN_CELLS], &runs[i].record, sizeof runs->record);
    }
    ks_recorder_table(rec, &scratch->table, scratch->cells.items, scratch->cells.count);
    ks_cmd_barrier(rec->cmd, KS_TRANSFER, KS_COMPUTE);
}

/* One dispatch for each arena, and a barrier after it. */
static void dispatch_runs(const ks_recorder *rec, const ks_trail_mirror *mirror,
                          ks_shader_id shader, ks_binding bindings[KS_MAX_BINDINGS],
                          uint32_t first_knot) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const ks_listed_run *runs = scratch->runs.items;
    for (uint32_t first = 0, end = 0; first < scratch->runs.count; first = end) {
        uint32_t needs = shader == SHADER_TRAIL_REFRAME_COMP ? FULL : 0;
        for (; end < scratch->runs.count && runs[end].arena == runs[first].arena; end++)
            needs |= runs[end].record.rules.flags & FULL;
        const uint32_t *variant = levels;
        while (needs & ~*variant)
            variant++;
        bindings[KS_BIND_OUTPUT] =
            ks_storage(ks_buffer_whole(&mirror->arenas.items[runs[first].arena].buffer));
        dispatch(rec, shader, *variant, bindings,
                 (struct ks_fed_range){first * KS_FED_RUN_CELLS, end - first, first_knot},
                 groups_through(&runs[end - 1]));
        ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_DEVICE | KS_HOST);
    }
}

/* Of the runs that have points and frames. */
static void dispatch_frames(const ks_recorder *rec, const ks_trail_mirror *mirror) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    uint32_t most = 0;
    for (size_t i = 0; i < scratch->runs.count; i++) {
        const struct ks_fed_run *run = &scratch->runs.items[i].record;
        most = KS_MAX(most, run->rules.flags & KS_RULE_FRAMED ? run->points : 0);
    }
    ks_binding bindings[KS_MAX_BINDINGS] = {0};
    for (uint32_t knot = 0; knot < most; knot += KS_REFRAMED_KNOTS)
        dispatch_runs(rec, mirror, SHADER_TRAIL_REFRAME_COMP, bindings, knot);
}

/* Packs the sources into the buffer of sections, which only a view uses otherwise. */
static ks_range collect(const ks_recorder *rec, VkDeviceSize bytes) {
    ks_scratch *scratch = &rec->renderer->scratch;
    if (!ks_recorder_reserve(rec, &scratch->sections, "kiseki sections", bytes, KS_TEXELS_4))
        return (ks_range){0};
    for (window w = {0}; next_window(rec, &w);) {
        ks_binding bindings[KS_MAX_BINDINGS] = {
            [KS_BIND_SOURCE] = ks_storage(w.range),
            [KS_BIND_OUTPUT] = ks_storage(ks_buffer_range(&scratch->sections, w.target, w.packed)),
        };
        const size_t first = scratch->runs.count * KS_FED_RUN_CELLS + w.first * KS_COLLECTED_CELLS;
        dispatch(rec, SHADER_TRAIL_COLLECT_COMP, 0, bindings,
                 (struct ks_fed_range){(uint32_t)first, (uint32_t)(w.end - w.first), 0}, w.groups);
    }
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
    return ks_buffer_range(&scratch->sections, 0, bytes);
}

const struct ks_fed_report *ks_runs_feed(const ks_recorder *rec, const ks_trail_mirror *mirror) {
    ks_scratch *scratch = &rec->renderer->scratch;
    const size_t sources = scratch->sources.count;
    qsort(scratch->sources.items, sources, sizeof *scratch->sources.items, by_place);
    window w = {0};
    const bool direct = next_window(rec, &w) && w.end == sources;
    void *records = reserve_table(rec, direct ? 0 : sources * KS_COLLECTED_CELLS);
    const ks_range reports =
        ks_cmd_stage(rec->cmd, NULL, scratch->runs.count * sizeof(struct ks_fed_report));
    if (!records || !reports.data)
        return NULL;
    memset(reports.data, 0, reports.size);
    do
        place_sources(scratch, &w, direct ? NULL : records);
    while (next_window(rec, &w));

    send_table(rec);
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_SOURCE] = ks_storage(direct ? w.range : collect(rec, w.target + w.packed)),
        [KS_BIND_COUNTERS] = ks_storage(reports),
    };
    dispatch_runs(rec, mirror, SHADER_TRAIL_FEED_COMP, bindings, 0);
    dispatch_frames(rec, mirror);
    return reports.data;
}

void ks_runs_reframe(const ks_recorder *rec, const ks_trail_mirror *mirror) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    if (scratch->runs.count == 0 || !reserve_table(rec, 0))
        return;
    for (size_t i = 0; i < scratch->runs.count; i++)
        scratch->runs.items[i].record.points = scratch->runs.items[i].record.rings.slots;
    send_table(rec);
    dispatch_frames(rec, mirror);
}

void ks_runs_rehearse(const ks_recorder *rec) {
    const ks_binding any = ks_storage(ks_buffer_whole(&rec->renderer->blanks.storage));
    const struct ks_fed_range none = {0};
    ks_recorder_reserve(rec, &rec->renderer->scratch.table, "kiseki table", KS_CELL_BYTES,
                        KS_TEXELS_4);
    ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_OUTPUT] = any};
    dispatch(rec, SHADER_TRAIL_REFRAME_COMP, FULL, bindings, none, 0);
    bindings[KS_BIND_SOURCE] = any;
    dispatch(rec, SHADER_TRAIL_COLLECT_COMP, 0, bindings, none, 0);
    bindings[KS_BIND_COUNTERS] = any;
    for (size_t i = 0; i < KS_COUNT(levels); i++)
        dispatch(rec, SHADER_TRAIL_FEED_COMP, levels[i], bindings, none, 0);
}
