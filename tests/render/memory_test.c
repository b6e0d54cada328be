/* What pushed trails cost, as the statistics report it. */
#include <stdlib.h>

#include "support/studio.h"

typedef struct cost {
    double bytes;
    uint64_t allocations, upload;
} cost;

static cost cost_so_far(void) {
    DEFAULTS(ks_scene_info, info);
    assert_ok(ks_scene_get_info(studio.scene, &info));
    const ks_stats stats = last_stats();
    return (cost){(double)(info.host_bytes + stats.host_bytes + stats.device_bytes),
                  info.allocations + stats.allocations, stats.upload_bytes};
}

/* Fills a set whose trails lie in rows a pixel apart, so that few are in view, and gives the cost
 * of its last frames. */
static cost steady_cost(uint32_t count, uint32_t capacity) {
    ks_trails_desc desc = plain_trails();
    desc.count = count;
    desc.capacity = capacity;
    empty_the_scene();
    const ks_trails trails = add_trails(desc);
    float(*positions)[3] = calloc(count, sizeof *positions);
    for (uint32_t i = 0; i < count; i++)
        positions[i][1] = (float)(count - i) - 64.5f;
    DEFAULTS(ks_samples, samples);
    samples.count = count;
    samples.positions = positions[0];
    cost warm = {0};
    for (uint32_t frame = 0; frame < capacity + 6; frame++) {
        samples.origin[0] = (frame - 5.0) * 31 / (capacity - 1);
        assert_ok(ks_trails_push(studio.scene, trails, frame * 0.01, &samples));
        if (frame >= capacity)
            assert_near(total_light(shoot(frame * 0.01)), 31 * SIDE, 1);
        if (frame == capacity + 3)
            warm = cost_so_far();
    }
    free(positions);
    cost steady = cost_so_far();
    steady.allocations -= warm.allocations;
    return steady;
}

TEST(a_steady_frame_allocates_nothing_and_uploads_only_new_samples) {
    const cost brief = steady_cost(1000, 32), lasting = steady_cost(1000, 256);
    assert_int_equal(brief.allocations + lasting.allocations, 0);
    assert_between((double)brief.upload, 12 * 1000, 13 * 1000);
    assert_int_equal(lasting.upload, brief.upload);
}

TEST(a_million_trails_of_32_samples_take_under_42_bytes_a_sample) {
    const cost million = steady_cost(1000000, 32);
    assert_between(million.bytes / 32e6, 32, 42);
    assert_int_equal(million.allocations, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_steady_frame_allocates_nothing_and_uploads_only_new_samples),
        STUDIO_TEST(a_million_trails_of_32_samples_take_under_42_bytes_a_sample),
    };
    return RUN_STUDIO_TESTS(tests);
}
