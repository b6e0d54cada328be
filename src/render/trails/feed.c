/* Samples from a host's device buffers. The CPU describes each page, and never touches a trail. */
#include "render/trails/history.h"
#include "render/trails/runs.h"

enum {
    MOST_STRIDE = 2048,
    WORD = sizeof(uint32_t),
    SOURCE_PADDING = 256, /* at most, when it is packed */
};

/* In the order of ks_device_samples. */
static const struct array_kind {
    const char *name;
    size_t offset;
    uint32_t bytes;
    uint32_t needs; /* of the set's KS_FED_ bits */
    const char *need;
} kinds[KS_FED_ARRAYS] = {
#define KIND(name, words, needs) \
    { #name, offsetof(ks_device_samples, name), WORD *(words), needs, #needs }
    KIND(positions, 3, 0),
    KIND(colors, 4, KS_FED_COLORS),
    KIND(widths, 1, KS_FED_SHAPES),
    KIND(sides, 3, KS_FED_SHAPES),
    KIND(velocities, 3, KS_FED_VELOCITIES),
    KIND(lifetimes, 1, 0),
    KIND(flags, 1, 0),
    KIND(data, 4, KS_FED_DATA),
#undef KIND
};

void ks_device_samples_init(ks_device_samples *samples, size_t struct_size) {
    ks_struct_init(samples, struct_size, NULL);
}

static ks_device_array array_of(const ks_device_samples *samples, size_t kind) {
    ks_device_array array;
    memcpy(&array, (const char *)samples + kinds[kind].offset, sizeof array);
    array.stride = array.stride ? array.stride : kinds[kind].bytes;
    return array;
}

static ks_result check_samples(const ks_env *env, const ks_trail_set *set, double time,
                               const ks_device_samples *s) {
    if (set->source != KS_PATH_FED)
        return KS_INVALID(env, "the set was not made with fed, and takes no samples from a device");
    if (s->first > set->trail_count || s->count > set->trail_count - s->first)
        return KS_INVALID(env, "%u trails from trail %u do not fit a set of %u", s->count, s->first,
                          set->trail_count);
    KS_TRY(ks_trail_set_check_points(set, env, s->point_count));
    if (!ks_in_range(time))
        return KS_INVALID(env, "the time of a feed is %g; it must be within %g", time, KS_HUGE);
    if (!vec3_in_range(vec3_load(s->origin)))
        return KS_INVALID(env, "ks_device_samples: the origin must be finite, and within %g",
                          KS_HUGE);
    if (!s->positions.buffer)
        return KS_INVALID(env, "ks_device_samples: positions has no buffer");
    for (size_t i = 0; i < KS_FED_ARRAYS; i++) {
        const ks_device_array array = array_of(s, i);
        if (array.buffer && ((array.offset | array.stride) % WORD || array.stride > MOST_STRIDE))
            return KS_INVALID(env,
                              "ks_device_samples: the offset and stride of %s must be multiples of "
                              "4, and the stride at most %d",
                              kinds[i].name, MOST_STRIDE);
        if (array.buffer && kinds[i].needs & ~set->desc.fed)
            return KS_INVALID(env, "ks_device_samples: %s needs a set that was made with %s",
                              kinds[i].name, kinds[i].need);
    }
    return KS_OK;
}

/* One feed, with all that it names. */
typedef struct feed {
    const ks_trail_set *set;
    size_t slot;
    double time;
    ks_device_samples samples;
} feed;

static ks_result read_feed(const ks_env *env, const ks_scene *scene, const ks_feed *given,
                           feed *own) {
    *own = (feed){ks_slots_find(&scene->trail_sets, given->trails.id),
                  ks_slot_index(given->trails.id),
                  given->time,
                  {.struct_size = sizeof own->samples}};
    if (!own->set)
        return KS_FAIL(env, KS_ERROR_STALE_ID,
                       "the set of trails was destroyed, or is not of this scene");
    KS_TRY(ks_struct_read(env, "ks_device_samples", given->samples, &own->samples));
    return check_samples(env, own->set, own->time, &own->samples);
}

/* Runs are fed in waves. A wave ends when it would feed a ring twice, or has no room. */
typedef struct feeder {
    const ks_recorder *rec;
    ks_mirror *mirror;
    ks_awaited_list *awaited;
    uint64_t wave;
    VkDeviceSize bytes; /* of its sources */
} feeder;

static void end_wave(feeder *f) {
    const ks_scratch *scratch = &f->rec->renderer->scratch;
    const size_t count = f->rec->cmd->result == KS_OK ? scratch->runs.count : 0;
    const struct ks_fed_report *reports = count ? ks_runs_feed(f->rec, &f->mirror->trails) : NULL;
    for (size_t i = 0; reports && i < count; i++)
        f->awaited->items[f->awaited->count + scratch->runs.items[i].number].report = &reports[i];
    f->awaited->count += reports ? count : 0;
    ks_runs_clear(f->rec);
    f->wave = ks_next_serial();
    f->bytes = 0;
}

static void add_sources(feeder *f, const ks_device_samples *samples, uint32_t first, uint32_t end) {
    const uint32_t each = KS_MAX(samples->point_count, 1u), items = (end - first) * each;
    for (uint32_t i = 0; i < KS_FED_ARRAYS; i++) {
        const ks_device_array array = array_of(samples, i);
        if (!array.buffer)
            continue;
        ks_runs_add_source(
            f->rec, (ks_run_source){
                        .buffer = array.buffer,
                        .start = array.offset + (first - samples->first) * array.stride * each,
                        .stride = array.stride,
                        .item_bytes = kinds[i].bytes,
                        .count = items,
                        .array = i,
                    });
        f->bytes += (VkDeviceSize)items * kinds[i].bytes + SOURCE_PADDING;
    }
}

static void add_run(feeder *f, const feed *own, const ks_page *page, uint32_t first, uint32_t end) {
    const ks_recorder *rec = f->rec;
    ks_history *history = &f->mirror->trails.sets.items[own->slot].history;
    if ((history->wave == f->wave && first < history->wave_end) ||
        f->bytes > ks_runs_room(rec->cmd->gpu))
        end_wave(f);
    history->wave = f->wave;
    history->wave_end = end;
    ks_listed_run *run = ks_runs_add(rec, own->set, page, first, end);
    if (!run || !KS_STEP(rec->cmd, KS_RESERVE(&rec->renderer->env, *f->awaited,
                                              f->awaited->count + run->number + 1)))
        return;
    struct ks_fed_run *record = &run->record;
    record->points = own->samples.point_count;
    if (record->points)
        record->rules = ks_rules_for_points(record->rules);
    else
        record->watched = ks_history_watched(history, own->set, page->ring);
    ks_split_vector(vec3_load(own->samples.origin), &record->high, &record->low);
    ks_split(own->time - history->epoch, &record->high.w, &record->low.w);
    f->awaited->items[f->awaited->count + run->number] = (ks_awaited){
        .scene = rec->scene->serial,
        .lineage = own->set->lineage,
        .slot = own->slot,
        .feeds = history->feeds,
        .ring = page->ring,
        .watched = record->watched,
        .lifetime = own->set->desc.lifetime,
    };
    add_sources(f, &own->samples, first, end);
}

static void add_feed(feeder *f, const feed *own) {
    const ks_device_samples *samples = &own->samples;
    const ks_pages *pages = &f->mirror->trails.sets.items[own->slot].pages;
    VkDeviceSize stride = 0, packed = 0;
    for (size_t i = 0; i < KS_FED_ARRAYS; i++)
        if (array_of(samples, i).buffer) {
            stride = KS_MAX(stride, array_of(samples, i).stride);
            packed += kinds[i].bytes;
        }
    const uint32_t most = (uint32_t)(ks_runs_room(f->rec->cmd->gpu) /
                                     ((stride + packed + 1) * KS_MAX(samples->point_count, 1u)));
    for (size_t i = 0; i < pages->count; i++) {
        const ks_page *page = &pages->items[i];
        const uint32_t start = (uint32_t)page->first_track;
        const uint32_t end = KS_MIN(start + page->track_count, samples->first + samples->count);
        for (uint32_t first = KS_MAX(start, samples->first); first < end; first += most)
            add_run(f, own, page, first, KS_MIN(first + most, end));
    }
}

/* Gives whether its rings must grow first. */
static bool expect(ks_renderer *renderer, ks_history *history, const feed *own) {
    const ks_device_samples *samples = &own->samples;
    if (samples->count == 0) {
        if (!history->warned_empty)
            ks_log(&renderer->env, KS_LOG_WARNING,
                   "ks_device_samples: count is 0, so nothing was fed; ks_stats counts any more");
        history->warned_empty = true;
        renderer->stats.empty_feeds++;
        return false;
    }
    history->epoch = history->is_fed ? history->epoch : own->time;
    history->is_fed = true;
    if (samples->point_count)
        return ks_history_expect_points(history, own->set, samples->point_count);
    return ks_history_expect(history, own->set, own->time, samples->first,
                             samples->first + samples->count);
}

/* The feeds have been checked. */
static void record_feeds(const ks_recorder *rec, const ks_feed *feeds, uint32_t count) {
    ks_renderer *renderer = rec->renderer;
    ks_mirror *mirror = ks_mirrors_place(&renderer->mirrors, rec->cmd, rec->scene);
    if (!mirror || !KS_STEP(rec->cmd, ks_mirror_watch(mirror, &renderer->env, rec->scene)))
        return;
    ks_history_settle(rec, &mirror->trails);
    feed own;
    bool grows = false;
    for (uint32_t i = 0;
         i < count && KS_STEP(rec->cmd, read_feed(NULL, rec->scene, &feeds[i], &own)); i++)
        grows |= expect(renderer, &mirror->trails.sets.items[own.slot].history, &own);
    if (grows && ks_mirrors_place(&renderer->mirrors, rec->cmd, rec->scene))
        ks_history_settle(rec, &mirror->trails);

    feeder f = {rec, mirror, &renderer->awaited[ks_gpu_slot(&renderer->gpu)], ks_next_serial(), 0};
    ks_runs_clear(rec);
    for (uint32_t i = 0;
         i < count && KS_STEP(rec->cmd, read_feed(NULL, rec->scene, &feeds[i], &own)); i++)
        add_feed(&f, &own);
    end_wave(&f);
}

ks_result ks_renderer_feed_sets(ks_renderer *renderer, VkCommandBuffer commands,
                                const ks_scene *scene, const ks_feed *feeds, uint32_t count) {
    KS_TRY(ks_renderer_check(renderer));
    const ks_env *env = &renderer->env;
    KS_REQUIRE(env, commands);
    KS_REQUIRE(env, scene);
    KS_TRY(ks_renderer_check_begun(renderer));
    if (count == 0)
        return KS_OK;
    KS_REQUIRE(env, feeds);
    for (uint32_t i = 0; i < count; i++)
        KS_TRY(read_feed(env, scene, &feeds[i], &(feed){0}));

    ks_cmd cmd = {.gpu = &renderer->gpu, .handle = commands};
    const ks_recorder rec = {.renderer = renderer, .cmd = &cmd, .scene = scene};
    ks_timer_arm(&renderer->timer, &cmd);
    ks_recorder_enter(&rec, KS_PASS_UPLOAD);
    record_feeds(&rec, feeds, count);
    ks_recorder_leave(&rec);
    return ks_recorder_end(&rec);
}

ks_result ks_renderer_feed(ks_renderer *renderer, VkCommandBuffer commands, const ks_scene *scene,
                           ks_trails trails, double time, const ks_device_samples *samples) {
    return ks_renderer_feed_sets(renderer, commands, scene, &(ks_feed){trails, time, samples}, 1);
}
