/* What each stage of the trail pipeline leaves in its buffers, against a plain CPU twin. */
#include <stdlib.h>

#include "render/context.h"
#include "render/trails/batches.h"
#include "scene/track.h"
#include "support/chance.h"
#include "support/studio.h"

enum {
    TRAILS = 300,
    RING = 50,
};

#define SCRATCH (studio.context->renderer->scratch)

/* A copy of a device buffer, which lasts until the next picture or copy. */
static const void *read_back(const ks_buffer *buffer) {
    ks_context *context = studio.context;
    ks_cmd cmd;
    assert_ok(ks_context_reserve(context, buffer->size));
    assert_ok(ks_queue_begin(&context->queue, &cmd));
    ks_cmd_barrier(&cmd, KS_DEVICE, KS_TRANSFER);
    ks_cmd_copy(&cmd, ks_buffer_whole(buffer), &context->readback, 0);
    ks_cmd_barrier(&cmd, KS_TRANSFER, KS_HOST | KS_DEVICE);
    assert_ok(ks_context_finish(context, &cmd));
    return context->readback.memory.range.mapped;
}

static const ks_listed_batch *only_batch(void) {
    assert_int_equal(SCRATCH.batches.count, 1);
    return SCRATCH.batches.items;
}

static const vec4 *read_page(void) {
    const ks_mirror *mirror = studio.context->renderer->mirrors.all.items;
    while (mirror->serial != studio.scene->serial)
        mirror++;
    const ks_page *page = only_batch()->page;
    const vec4 *cells = read_back(&mirror->trails.arenas.items[page->arena].buffer);
    return cells + page->first_cell;
}

static double between(double low, double high) {
    return low + (high - low) * below(1 << 20) / (1 << 20);
}

static ks_trails add_pushed(double width) {
    ks_trails_desc desc = plain_trails();
    desc.count = TRAILS;
    desc.capacity = RING;
    desc.curve = KS_CURVE_LINEAR;
    desc.width = width;
    desc.lifetime = 30.5;
    return add_trails(desc);
}

/* Each trail goes round a circle of its own, at a speed of its own. With `unruly`, some skip the
 * push or break after it. */
static void push_circles(ks_trails trails, int step, bool unruly) {
    float positions[TRAILS][3] = {0};
    uint8_t flags[TRAILS] = {0};
    for (int i = 0; i < TRAILS; i++) {
        const float radius = 3 + (float)(i % 53), angle = (float)(i + step * (1 + i % 17)) / 100;
        positions[i][0] = radius * cosf(angle);
        positions[i][1] = radius * sinf(angle);
        if (unruly && one_in(8))
            flags[i] = one_in(2) ? KS_SAMPLE_SKIP : KS_SAMPLE_BREAK;
    }
    DEFAULTS(ks_samples, samples);
    samples.count = TRAILS;
    samples.positions = positions[0];
    samples.flags = flags;
    assert_ok(ks_trails_push(studio.scene, trails, step, &samples));
}

static void check_rings(void) {
    const vec4 *cells = read_page();
    const ks_page *page = only_batch()->page;
    const struct ks_track_record *records = (const void *)(cells + page->tracks);
    const struct ks_anchor *anchors = (const void *)(cells + page->anchors);
    const struct ks_knot *knots = (const void *)(cells + page->knots);
    for (uint32_t i = 0; i < TRAILS; i++) {
        const ks_track track = ks_track_at(only_batch()->set, i);
        assert_int_equal(records[i].count, track.count);
        for (uint32_t k = 0; k < track.count; k++) {
            const struct ks_knot *knot =
                &knots[i * track.ring + (records[i].oldest + k) % track.ring];
            assert_memory_equal(knot, &track.set->knots[ks_track_index(&track, k)], sizeof *knot);
            assert_memory_equal(anchors[i].place, track.emitter->anchor, sizeof anchors[i].place);
            const vec4 sphere = anchors[i].bounds;
            const vec3 center = {sphere.x, sphere.y, sphere.z};
            assert_between(vec3_distance(vec3_load_floats(knot->offset), center), 0,
                           sphere.w + 1e-3);
            assert_between(sphere.w, 0, 2 * (3 + i % 53));
        }
    }
}

/* The renderer falls behind by anything from one push to more than a ring. */
TEST(append_leaves_the_rings_as_the_scene_has_them) {
    chance_seed(1);
    const ks_trails trails = add_pushed(1);
    int step = 0;
    for (int round = 0; round < 24; round++) {
        const bool unruly = round >= 10;
        if (unruly && one_in(3))
            assert_ok(ks_trails_clear(studio.scene, trails, below(TRAILS - 20), 20));
        for (uint32_t pushes = one_in(4) ? 2 + below(2 * RING) : 2; pushes > 0; pushes--)
            push_circles(trails, step++, unruly);
        shoot(step - 1);
        check_rings();
    }
}

/* As trail/jobs.glsl packs them. */
typedef struct job {
    uint32_t spans : 8, start : 5, section : 19;
    uint32_t key : 12, batch : 20;
} job;

static uint32_t job_count(void) {
    return ((const struct ks_trail_work *)read_back(&SCRATCH.work))->small.w;
}

/* Counts each of the spans that were merged into the one from a knot, and checks that none of their
 * knots is far from where the merged span is at its time. */
static void count_merged(const ks_track *track, uint32_t knot, uint32_t spans, uint8_t *counts) {
    const vec3 from = ks_track_place(track, knot), to = ks_track_place(track, knot + spans);
    const double start = ks_track_time(track, knot), end = ks_track_time(track, knot + spans);
    for (uint32_t k = knot; k < knot + spans; k++) {
        const double along = (ks_track_time(track, k) - start) / (end - start);
        const vec3 merged = vec3_add_scaled(from, vec3_sub(to, from), along);
        const vec3 error = vec3_sub(merged, ks_track_place(track, k));
        assert_between(fmax(fabs(error.x), fabs(error.y)), 0, KS_NOISE_TOLERANCE + 1e-3);
        assert_false(ks_track_is_broken(track, k + 1));
        counts[k]++;
    }
}

TEST(select_lists_each_live_span_once_and_merges_within_the_tolerance) {
    chance_seed(2);
    const ks_trails trails = add_pushed(1);
    for (int step = 0; step < 80; step++)
        push_circles(trails, step, step > 70);
    const double now = 76.5;
    shoot(now);
    const ks_trail_set *set = only_batch()->set;
    const uint32_t count = job_count(), track_sections = KS_DIV_UP(set->ring, KS_SECTION);
    static uint32_t sections[TRAILS * KS_DIV_UP(RING + 4, KS_SECTION)][2];
    memcpy(sections, read_back(&SCRATCH.sections), sizeof *sections * TRAILS * track_sections);

    static uint8_t counts[TRAILS][RING + 4];
    memset(counts, 0, sizeof counts);
    uint32_t drawn = 0, live = 0;
    const job *jobs = read_back(&SCRATCH.jobs);
    for (const job *each = jobs; each < jobs + count; each++) {
        const ks_track track = ks_track_at(set, each->section / track_sections);
        const uint32_t first_slot = each->section % track_sections * KS_SECTION;
        const uint32_t steps = KS_MIN(KS_SECTION, track.ring - first_slot);
        for (uint32_t at = each->start, bits = each->spans, spans; bits; bits /= 2, at += spans) {
            for (spans = 1;
                 at + spans < steps && !(sections[each->section][0] >> (at + spans) & 1);)
                spans++;
            const uint32_t knot = (first_slot + at + track.ring - track.oldest) % track.ring;
            if (bits & 1)
                count_merged(&track, knot, spans, counts[each->section / track_sections]);
            drawn += bits & 1;
        }
    }
    for (uint32_t i = 0; i < TRAILS; i++) {
        const ks_track track = ks_track_at(set, i);
        for (uint32_t k = 0; k + 1 < track.count; k++) {
            const bool alive = !ks_track_is_broken(&track, k + 1) &&
                               set->epoch + ks_track_time(&track, k) < now &&
                               set->epoch + ks_track_time(&track, k + 1) > now - 30.5;
            assert_in_range(counts[i][k], alive, 1);
            live += alive;
        }
    }
    assert_in_range(drawn, TRAILS, live / 2);
}

static int by_key_and_bits(const void *a, const void *b) {
    const int keys = (int)((const job *)a)->key - (int)((const job *)b)->key;
    return keys ? keys : memcmp(a, b, sizeof(job));
}

TEST(sort_puts_the_same_jobs_in_order_of_key) {
    const ks_trails trails = add_pushed(1);
    for (int step = 0; step < 40; step++)
        push_circles(trails, step, false);
    shoot(39);
    const uint32_t count = job_count();
    const ks_page *page = only_batch()->page;
    const uint32_t room = page->knot_count / (uint32_t)studio.context->renderer->tuning.job_spans +
                          page->section_count;
    job *listed = malloc(2 * sizeof(job) * room), *sorted = listed + room;
    memcpy(listed, read_back(&SCRATCH.jobs), 2 * sizeof(job) * room);
    qsort(listed, count, sizeof(job), by_key_and_bits);
    assert_true(count >= TRAILS && listed[0].key < listed[count - 1].key);
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(sorted[i].key, listed[i].key);
    qsort(sorted, count, sizeof(job), by_key_and_bits);
    assert_memory_equal(listed, sorted, count * sizeof(job));
    free(listed);
}

/* Two cells of a stored segment, as trail/segment.glsl packs it. */
enum {
    BOX_CELL = 11
};
typedef struct box {
    float unused[2], axis[2], center[2], reach[2];
} box;

/* Whether the centre of any of a tile's pixels is in a box that has grown by a margin. */
static bool touches(const box *b, uint32_t tile, double margin) {
    for (uint32_t i = 0; i < KS_TILE * KS_TILE; i++) {
        const uint32_t column = tile % (SIDE / KS_TILE) * KS_TILE + i % KS_TILE;
        const uint32_t row = tile / (SIDE / KS_TILE) * KS_TILE + i / KS_TILE;
        const double x = column + 0.5 - b->center[0], y = row + 0.5 - b->center[1];
        if (fabs(x * b->axis[0] + y * b->axis[1]) < b->reach[0] + margin &&
            fabs(y * b->axis[0] - x * b->axis[1]) < b->reach[1] + margin)
            return true;
    }
    return false;
}

TEST(bin_lists_each_segment_once_in_each_tile_that_it_touches) {
    enum {
        ROOM = 1024,
        TILES = SIDE * SIDE / KS_TILE / KS_TILE,
        FIRST_CHUNK = TILES + ROOM,
        FIRST_ENTRY = FIRST_CHUNK + 2 * (TILES + ROOM * KS_SEGMENT_TILES / KS_CHUNK),
    };
    chance_seed(3);
    assert_ok(ks_renderer_set_tuning(studio.context->renderer, "most_segments", ROOM));
    const ks_trails trails = add_pushed(12);
    for (uint32_t i = 0; i < TRAILS; i++) {
        push(trails, i, 0, between(-5, 5), between(-5, 5), 0);
        push(trails, i, 1, between(-90, 90), between(-90, 90), 0);
    }
    shoot(1);
    static box boxes[TRAILS];
    const vec4 *cells = read_back(&SCRATCH.segments);
    for (size_t i = 0; i < TRAILS; i++)
        memcpy(&boxes[i], &cells[i * KS_SEGMENT_CELLS + BOX_CELL], sizeof(box));

    const struct ks_bins *bins = read_back(&SCRATCH.bins);
    const uint32_t *words = (const void *)(bins + 1);
    assert_int_equal(bins->list.w, TRAILS);
    static uint8_t counts[TILES][TRAILS];
    for (uint32_t i = 0; i < bins->chunks.w; i++) {
        const uint32_t *chunk = &words[FIRST_CHUNK + 2 * i];
        assert_in_range(chunk[1] & 255, 1, KS_CHUNK);
        for (uint32_t entry = 0; entry < (chunk[1] & 255); entry++)
            counts[chunk[0]][words[FIRST_ENTRY + (chunk[1] >> 8) + entry]]++;
    }
    for (uint32_t tile = 0; tile < TILES; tile++)
        for (uint32_t i = 0; i < TRAILS; i++)
            assert_in_range(counts[tile][i], touches(&boxes[i], tile, -1e-3),
                            touches(&boxes[i], tile, KS_TILE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(append_leaves_the_rings_as_the_scene_has_them),
        STUDIO_TEST(select_lists_each_live_span_once_and_merges_within_the_tolerance),
        STUDIO_TEST_WITH(select_lists_each_live_span_once_and_merges_within_the_tolerance,
                         KS_RASTER_COMPUTE),
        STUDIO_TEST_WITH(sort_puts_the_same_jobs_in_order_of_key, KS_RASTER_COMPUTE),
        STUDIO_TEST_WITH(bin_lists_each_segment_once_in_each_tile_that_it_touches,
                         KS_RASTER_COMPUTE),
    };
    return RUN_STUDIO_TESTS(tests);
}
