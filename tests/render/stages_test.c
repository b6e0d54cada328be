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
            const struct ks_knot *knot = &knots[(records[i].oldest + k) % track.ring * TRAILS + i];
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
    const uint32_t track_sections = KS_DIV_UP(set->ring, KS_SECTION);
    const struct ks_section *sections = read_back(&SCRATCH.sections);

    static uint8_t counts[TRAILS][RING + 4];
    memset(counts, 0, sizeof counts);
    uint32_t drawn = 0, live = 0;
    for (uint32_t i = 0; i < TRAILS * track_sections; i++) {
        const ks_track track = ks_track_at(set, i / track_sections);
        const uint32_t first_slot = i % track_sections * KS_SECTION;
        const uint32_t steps = KS_MIN(KS_SECTION, track.ring - first_slot);
        for (uint32_t at = 0, spans; at < steps; at += spans) {
            for (spans = 1; at + spans < steps && !(sections[i].kept >> (at + spans) & 1);)
                spans++;
            const uint32_t knot = (first_slot + at + track.ring - track.oldest) % track.ring;
            if (sections[i].drawn >> at & 1)
                count_merged(&track, knot, spans, counts[i / track_sections]);
            drawn += sections[i].drawn >> at & 1;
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

enum {
    BENDS = 3,
    PIECES = TRAILS * BENDS,
    TILES = SIDE * SIDE / KS_TILE / KS_TILE,
};

/* The twin of a flattened segment. Its ribs lean by the tangents in `tilts`. */
typedef struct piece {
    vec3 start, end;
    double radii[2], lights[2], tilts[2];
} piece;

static piece pieces[TRAILS][BENDS];

/* Gentle bends of three spans each, which fade and are as wide as their samples say. Their bounds
 * reach every side of the view, so the picture is the whole of it. */
static void add_bends(void) {
    ks_trails_desc desc = plain_trails();
    desc.count = TRAILS;
    desc.capacity = BENDS + 1;
    desc.curve = KS_CURVE_LINEAR;
    desc.opacity = 0.25;
    desc.lifetime = 8;
    desc.fade = 1;
    const ks_trails trails = add_trails(desc);
    for (uint32_t i = 0; i < TRAILS; i++) {
        const double heading = between(0, 2 * KS_PI), turn = between(0.15, 0.3) * (i % 2 ? 1 : -1);
        vec3 place = {between(-24, 24), between(-24, 24), 0};
        for (int k = 0; k <= BENDS; k++) {
            const float width = (float)(0.5 + i % 9);
            DEFAULTS(ks_samples, samples);
            samples.first = i;
            samples.count = 1;
            samples.positions = (const float[3]){(float)place.x, (float)place.y, 0};
            samples.widths = &width;
            assert_ok(ks_trails_push(studio.scene, trails, k, &samples));
            const vec3 way = {cos(heading + k * turn), sin(heading + k * turn), 0};
            const vec3 next = vec3_add_scaled(place, way, 12);
            if (k < BENDS) /* the screen's y goes down */
                pieces[i][k] = (piece){
                    project(place),
                    project(next),
                    {width / 2, width / 2},
                    {0.25 * (1 - (BENDS - k) / 8.0), 0.25 * (1 - (BENDS - k - 1) / 8.0)},
                    {k > 0 ? tan(turn / 2) : 0, k < BENDS - 1 ? -tan(turn / 2) : 0},
                };
            place = next;
        }
    }
}

static struct ks_segment segments[PIECES];
static struct ks_link links[PIECES];

static const picture *draw_bends(void) {
    chance_seed(3);
    add_bends();
    const picture *p = shoot(BENDS);
    assert_int_equal(last_stats().segments, PIECES);
    memcpy(segments, read_back(&SCRATCH.segments), sizeof segments);
    memcpy(links, read_back(&SCRATCH.links), sizeof links);
    return p;
}

static uint32_t segment_of(const piece *twin) {
    for (uint32_t i = 0; i < PIECES; i++)
        if (hypot(segments[i].x0 - twin->start.x, segments[i].y0 - twin->start.y) < 1e-3)
            return i;
    fail_msg("no segment starts at %g, %g", twin->start.x, twin->start.y);
    return 0;
}

static double red_of(uint32_t red_green) {
    float red;
    memcpy(&red, &(uint32_t){red_green & ~0x3ffu}, sizeof red);
    return red;
}

static double half_of(uint32_t bits) {
    const int exponent = bits >> 10 & 31;
    const double size = ldexp((bits & 1023) + (exponent ? 1024 : 0), KS_MAX(exponent, 1) - 25);
    return bits & 0x8000 ? -size : size;
}

TEST(flatten_makes_each_span_a_segment_that_is_linked_and_mitred_to_the_next) {
    draw_bends();
    for (uint32_t i = 0; i < PIECES; i++) {
        const piece *twin = &pieces[i / BENDS][i % BENDS];
        const bool first = i % BENDS == 0, last = i % BENDS == BENDS - 1;
        const struct ks_segment *own = &segments[segment_of(twin)];
        const struct ks_link *link = &links[own - segments];
        assert_near(hypot(own->x1 - twin->end.x, own->y1 - twin->end.y), 0, 1e-3);
        assert_near(own->radius0, twin->radii[0], 1e-3);
        assert_near(own->radius1, twin->radii[1], 1e-3);
        assert_near(own->distance0, twin->start.z, 1e-3);
        assert_near(red_of(own->red_green0), twin->lights[0], 1e-4);
        assert_near(red_of(own->red_green1), twin->lights[1], 1e-4);
        assert_near(half_of(link->tilts & 0xffff), twin->tilts[0], 1e-3);
        assert_near(half_of(link->tilts >> 16), twin->tilts[1], 1e-3);
        assert_int_equal(link->flags & (KS_NEEDS | KS_FIRST | KS_LAST),
                         (first ? KS_FIRST : 0) | (last ? KS_LAST : 0));
        assert_int_equal(link->next, last ? KS_NONE : segment_of(twin + 1));
    }
}

/* How much of a pixel lies between two parallel lines, from how far its centre is inside each. The
 * filter is one pixel of the minor axis wide. */
static double share_inside(double first, double second) {
    return fmax(fmin(first, 0.5) + fmin(second, 0.5), 0);
}

static double inside_by(vec3 offset, vec3 normal) {
    return vec3_dot(offset, normal) / fmax(fabs(normal.x), fabs(normal.y));
}

/* A cut inside the trail is eight times as sharp. */
static double light_from(const piece *twin, double x, double y) {
    const ptrdiff_t bend = (twin - pieces[0]) % BENDS;
    const vec3 chord = vec3_sub(twin->end, twin->start),
               axis = vec3_scale(chord, 1 / vec3_length(chord));
    const vec3 side = {-axis.y, axis.x, 0}, offset = {x - twin->start.x, y - twin->start.y, 0};
    const double along = vec3_dot(offset, axis) / vec3_length(chord),
                 across = inside_by(offset, side);
    const double radius = inside_by(vec3_scale(side, twin->radii[0]), side);
    const double past_start = inside_by(offset, vec3_add_scaled(axis, side, twin->tilts[0]));
    const double past_end =
        inside_by(vec3_sub(offset, chord), vec3_add_scaled(axis, side, twin->tilts[1]));
    return share_inside(radius + across, radius - across) *
           share_inside(past_start * (bend == 0 ? 1 : 8), -past_end * (bend == BENDS - 1 ? 1 : 8)) *
           (twin->lights[0] + (twin->lights[1] - twin->lights[0]) * along);
}

TEST(a_tile_sums_the_light_of_its_strips) {
    const picture *p = draw_bends();
    assert_true(brightest(p) > 2);
    EACH_PIXEL(x, y) {
        double sum = 0;
        for (uint32_t i = 0; i < PIECES; i++)
            sum += light_from(&pieces[i / BENDS][i % BENDS], x + 0.5, y + 0.5);
        assert_near(p->at[y][x][0], sum, 0.002);
    }
}

/* Whether it lights a pixel of a tile that has grown by a margin. */
static bool lights(const piece *twin, int tile, int margin) {
    const int side = (int)KS_TILE, left = tile % (SIDE / side) * side,
              top = tile / (SIDE / side) * side;
    for (int y = top - margin; y < top + side + margin; y++)
        for (int x = left - margin; x < left + side + margin; x++)
            if (light_from(twin, x + 0.5, y + 0.5) > 1e-4)
                return true;
    return false;
}

TEST(bin_lists_each_segment_once_in_each_tile_that_it_lights) {
    draw_bends();
    static struct ks_bin bins[TILES];
    static uint8_t counts[TILES][PIECES];
    memcpy(bins, read_back(&SCRATCH.bins), sizeof bins);
    const uint32_t *entries = read_back(&SCRATCH.entries);
    for (int tile = 0; tile < TILES; tile++)
        for (uint32_t i = 0; i < bins[tile].counts.x; i++)
            counts[tile][entries[bins[tile].first + i]]++;
    for (uint32_t i = 0; i < PIECES; i++) {
        const piece *twin = &pieces[i / BENDS][i % BENDS];
        const uint32_t own = segment_of(twin);
        for (int tile = 0; tile < TILES; tile++)
            assert_in_range(counts[tile][own], lights(twin, tile, 0),
                            !counts[tile][own] || lights(twin, tile, 6));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(append_leaves_the_rings_as_the_scene_has_them),
        STUDIO_TEST(select_lists_each_live_span_once_and_merges_within_the_tolerance),
        WITH_EACH_TUNING(flatten_makes_each_span_a_segment_that_is_linked_and_mitred_to_the_next),
        STUDIO_TEST(bin_lists_each_segment_once_in_each_tile_that_it_lights),
        WITH_EACH_TUNING(a_tile_sums_the_light_of_its_strips),
    };
    return RUN_STUDIO_TESTS(tests);
}
