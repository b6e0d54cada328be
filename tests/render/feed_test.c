/* Samples from a device buffer, against the same ones pushed from the CPU. */
#include <stdlib.h>

#include "base/hash.h"
#include "support/device.h"
#include "support/studio.h"

enum {
    TRAILS = 12,
    PUSHED = 1, /* layers */
    FED = 2,
};

typedef struct twins {
    ks_trails pushed, fed;
} twins;

static twins add_twins(ks_trails_desc desc, uint32_t kinds) {
    const ks_trails pushed = add_trails(desc);
    desc.fed = kinds;
    desc.layers = FED;
    return (twins){pushed, add_trails(desc)};
}

static void give(twins t, double time, const ks_samples *samples) {
    assert_ok(ks_trails_push(studio.scene, t.pushed, time, samples));
    assert_ok(device_feed(studio.context, studio.scene, t.fed, time, samples));
}

static void assert_alike(double time, double tolerance) {
    studio.view.layers = PUSHED;
    const picture *pushed = shoot(time);
    studio.view.layers = FED;
    assert_true(total_light(pushed) > 20);
    assert_near(greatest_difference(pushed, glance(time)), 0, tolerance);
}

static ks_trails_desc ring_style(uint32_t count, uint32_t capacity) {
    ks_trails_desc desc = plain_trails();
    desc.count = count;
    desc.capacity = capacity;
    desc.lifetime = 0.5;
    desc.opacity = 0.5;
    desc.width = 2;
    return desc;
}

/* Each trail runs round a circle of its own. */
static ks_samples circling(double time, uint32_t count, float positions[][3]) {
    for (uint32_t i = 0; i < count; i++) {
        const double angle = 5 * time + i, radius = 8 + 4.3 * i;
        vec3_store_floats((vec3){radius * cos(angle), radius * sin(angle), 3 * sin(2 * angle)},
                          positions[i]);
    }
    DEFAULTS(ks_samples, samples);
    samples.count = count;
    samples.positions = positions[0];
    return samples;
}

TEST(every_attribute_flag_and_rule_gives_the_same_picture) {
    const vec3 origin = {5e6, -3e6, 0};
    const double epoch = 1e9;
    ks_trails_desc desc = ring_style(TRAILS, 16);
    desc.hold_lifetime = true;
    desc.min_distance = 1.5;
    desc.max_jump = 25;
    desc.facing = KS_FACING_FIXED;
    desc.drag = 2;
    const twins t = add_twins(desc, 15);
    look_flat(origin, SIDE);
    uint64_t seed = 5;
    for (int step = 0; step < 90; step++) {
        float positions[TRAILS][3], colors[TRAILS][4], widths[TRAILS], sides[TRAILS][3],
            velocities[TRAILS][3], lifetimes[TRAILS];
        uint8_t flags[TRAILS];
        const double time = step / 61.0;
        ks_samples s = circling(time, TRAILS, positions);
        for (int i = 0; i < TRAILS; i++) {
            flags[i] = ks_random(&seed) < 0.06 ? (uint8_t)ks_random_between(&seed, 1, 8) : 0;
            positions[i][0] += ks_random(&seed) < 0.02 ? 40 : 0;
            widths[i] = (float)ks_random_between(&seed, 1, 2);
            lifetimes[i] = i % 2 ? 1 : 0.6f;
            for (int c = 0; c < 4; c++)
                colors[i][c] = (float)ks_random_between(&seed, 0.5, 1);
            memcpy(sides[i], positions[i], sizeof *sides);
            vec3_store_floats((vec3){i, -9, 0}, velocities[i]);
        }
        vec3_store(origin, s.origin);
        s.colors = colors[0];
        s.widths = widths;
        s.sides = sides[0];
        s.velocities = velocities[0];
        s.lifetimes = lifetimes;
        s.flags = flags;
        give(t, epoch + time, &s);
        if (step % 15 == 14)
            assert_alike(epoch + time, 0.01);
    }
}

TEST(frames_and_textures_are_carried_alike) {
    const uint8_t stripes[] = {255, 255, 255, 255, 60, 60, 60, 255};
    ks_trails_desc desc = ring_style(TRAILS, 40);
    desc.facing = KS_FACING_TRANSPORT;
    desc.texture_length = 17;
    assert_ok(ks_texture_create(studio.scene, 2, 1, stripes, &desc.texture));
    const twins t = add_twins(desc, KS_FED_POSITIONS);
    for (int step = 0; step <= 45; step++) {
        float positions[TRAILS][3];
        const ks_samples s = circling(step / 30.0, TRAILS, positions);
        give(t, step / 30.0, &s);
    }
    assert_alike(1.5, 0.02);
}

static void run(twins t, uint32_t count, int first, int last) {
    for (int step = first; step <= last; step++) {
        float positions[TRAILS][3];
        const ks_samples s = circling(step / 30.0, count, positions);
        give(t, step / 30.0, &s);
    }
}

static void resize(ks_trails set, uint32_t count) {
    DEFAULTS(ks_trails_desc, desc);
    assert_ok(ks_trails_get_desc(studio.scene, set, &desc));
    desc.count = count;
    desc.gradient = (ks_gradient){16, {{0, 1, 1, 1, 1}}};
    for (int i = 1; i < 16; i++)
        memcpy(desc.gradient.stops[i], (float[5]){(float)i / 16, 1, 1, 1, 1 - (float)(i % 2) / 50},
               sizeof(float[5]));
    assert_ok(ks_trails_update(studio.scene, set, &desc));
}

TEST(history_outlives_growth_restyling_rewinding_and_a_long_way) {
    const twins t = add_twins(ring_style(4, 20), KS_FED_POSITIONS);
    run(t, 4, 0, 25);
    resize(t.pushed, TRAILS);
    resize(t.fed, TRAILS);
    assert_alike(25 / 30.0, 0.002);
    run(t, TRAILS, 26, 35);
    assert_alike(35 / 30.0, 0.002);
    assert_ok(ks_trails_rewind(studio.scene, t.pushed, 0, TRAILS, 30 / 30.0));
    run(t, TRAILS, 30, 32);
    assert_alike(34 / 30.0, 0.002);
    run(t, TRAILS, 3835, 3850); /* past 256 lifetimes, so the rings are anchored anew */
    assert_alike(3850 / 30.0, 0.004);
}

TEST(a_bad_value_breaks_its_own_trail_and_no_other) {
    const float bad[] = {NAN, INFINITY, -INFINITY, 3e38f, -2e12f};
    const twins t = add_twins(ring_style(TRAILS, 20), KS_FED_POSITIONS);
    for (int step = 0; step < 15; step++) {
        float positions[TRAILS][3], lifetimes[TRAILS];
        uint8_t flags[TRAILS] = {0};
        ks_samples s = circling(step / 30.0, TRAILS, positions);
        for (int i = 0; i < TRAILS; i++)
            lifetimes[i] = 1;
        *(step % 3 ? &positions[step % TRAILS][step % 3] : &lifetimes[step % TRAILS]) =
            bad[step % 5];
        s.lifetimes = lifetimes;
        assert_ok(device_feed(studio.context, studio.scene, t.fed, step / 30.0, &s));
        flags[step % TRAILS] = KS_SAMPLE_SKIP | KS_SAMPLE_BREAK;
        s.flags = flags;
        assert_ok(ks_trails_push(studio.scene, t.pushed, step / 30.0, &s));
    }
    assert_alike(14 / 30.0, 0.002);
}

TEST(a_set_of_many_pages_is_fed_with_no_upload_for_each_trail) {
    enum {
        MANY = 700
    };
    const twins t = add_twins(ring_style(MANY, 8192), KS_FED_POSITIONS);
    static float positions[MANY][3];
    DEFAULTS(ks_samples, s);
    s.first = 3;
    s.count = MANY - 5;
    s.positions = positions[0];
    for (int step = 0; step < 2; step++) {
        for (int i = 0; i < MANY; i++)
            vec3_store_floats((vec3){i % 20 * 6 - 60 + 4 * step, floor(i / 20.0) * 3.5 - 60, 0},
                              positions[i]);
        give(t, 0.1 * step, &s);
    }
    assert_true(last_stats().upload_bytes < 4096);
    assert_alike(0.1, 0.002);
}

TEST(what_needs_the_history_on_the_cpu_is_refused_by_name) {
    const twins t = add_twins(ring_style(TRAILS, 4), KS_FED_POSITIONS);
    float positions[TRAILS][3];
    double place[3];
    ks_samples s = circling(0, TRAILS, positions);
    assert_invalid(ks_trails_push(studio.scene, t.fed, 0, &s), "ks_renderer_feed");
    assert_invalid(ks_trails_clear(studio.scene, t.fed, 0, 1), "ks_renderer_feed");
    assert_fails(ks_trails_position(studio.scene, t.fed, 0, 0, place), KS_ERROR_NOT_FOUND,
                 "device");
    assert_invalid(device_feed(studio.context, studio.scene, t.pushed, 0, &s), "fed");
    assert_invalid(device_feed(studio.context, studio.scene, t.fed, NAN, &s), "time");
    s.first = 1;
    assert_invalid(device_feed(studio.context, studio.scene, t.fed, 0, &s), "do not fit");
    s.first = 0;
    s.velocities = positions[0];
    assert_invalid(device_feed(studio.context, studio.scene, t.fed, 0, &s), "KS_FED_VELOCITIES");
    assert_near(total_light(shoot(0)), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(every_attribute_flag_and_rule_gives_the_same_picture),
        STUDIO_TEST(frames_and_textures_are_carried_alike),
        STUDIO_TEST(history_outlives_growth_restyling_rewinding_and_a_long_way),
        STUDIO_TEST(a_bad_value_breaks_its_own_trail_and_no_other),
        STUDIO_TEST(a_set_of_many_pages_is_fed_with_no_upload_for_each_trail),
        STUDIO_TEST(what_needs_the_history_on_the_cpu_is_refused_by_name),
    };
    return RUN_STUDIO_TESTS(tests);
}
