/* The governor, on a made-up device whose frames cost so much for their pixels and their trails. */
#include "app/saver/governor.h"
#include "app/window/pacer.h"
#include "support/check.h"

#define BUDGET (1.0 / 30)

/* Plays some frames of a 720-line window, and gives the quality that they end at. */
static saver_quality play(saver_governor *governor, int frames, double pixels, double trails) {
    saver_quality q = {0};
    for (int i = 0; i < frames; i++) {
        q = governor_quality(governor->level, 720);
        const double stall = i % 7 == 0 ? 1 : 0; /* as when a shader is compiled */
        const double cost = pixels * q.resolution * q.resolution + trails * q.density + stall;
        governor_observe(governor, (saver_cost){cost, cost}, (saver_budget){BUDGET, 0, 720});
    }
    return q;
}

TEST(a_fast_device_keeps_everything) {
    const saver_quality q = play(&(saver_governor){0}, 1000, 0.01, 0.02);
    assert_true(q.resolution == 1 && q.density == 1);
}

TEST(resolution_goes_first_and_then_density) {
    saver_quality q = play(&(saver_governor){0}, 1000, 0.04, 0.005);
    assert_true(720 * q.resolution == 540 && q.density == 1);
    q = play(&(saver_governor){0}, 1000, 0.02, 0.05);
    assert_near(720 * q.resolution, 540, 0);
    assert_between(0.02 * 0.75 * 0.75 + 0.05 * q.density, 0.5 * BUDGET, BUDGET);
}

TEST(it_stays_at_540_lines_while_that_gives_20_frames_a_second) {
    assert_near(720 * play(&(saver_governor){0}, 1000, 0.085, 0).resolution, 540, 0);
    assert_between(720 * play(&(saver_governor){0}, 1000, 0.095, 0).resolution, 400, 410);
    assert_between(720 * play(&(saver_governor){0}, 1000, 9, 9).resolution, 200, 270);
}

TEST(a_second_of_slowness_does_not_blur_it) {
    saver_governor governor = {0};
    play(&governor, 100, 0.07, 0);
    const saver_quality q = play(&governor, 30, 0.1, 0);
    assert_true(720 * q.resolution == 540 && !q.antialias);
}

TEST(a_passing_load_does_not_leave_it_blurred) {
    saver_governor governor = {0};
    play(&governor, 100, 9, 9);
    assert_near(720 * play(&governor, 1000, 0.085, 0).resolution, 540, 0);
}

TEST(it_settles_and_comes_back_when_the_load_lifts) {
    saver_governor governor = {0};
    play(&governor, 100, 0.05, 0.05);
    const int level = governor.level;
    for (int i = 0; i < 20; i++) {
        play(&governor, 45, 0.05, 0.05);
        assert_int_equal(governor.level, level);
    }
    const saver_quality q = play(&governor, 600, 0.005, 0.005);
    assert_true(level > 1 && q.resolution == 1 && q.density == 1);
}

/* A GPU behind FIFO: every frame waits for the display, whatever its work. */
typedef struct fast_device {
    double seconds; /* of work at level 0, of which half grows with the strands */
    double effects; /* the factor that they cost */
    double noise, spare;
    uint64_t seed;
} fast_device;

static double work_at(const fast_device *device, int level) {
    const saver_quality q = governor_quality(level, 1080);
    return device->seconds * (1 + q.strands * q.density) / 2 * (q.effects ? device->effects : 1);
}

/* Gives the number of times that the level changed. */
static int play_fast(saver_governor *governor, fast_device *device, int seconds) {
    int changes = 0;
    for (int i = 0; i < 30 * seconds; i++) {
        const int level = governor->level;
        const double jitter = device->noise * (2 * ks_random(&device->seed) - 1);
        const double busy = work_at(device, level) * (1 + jitter) + (i % 50 == 0 ? 0.3 : 0);
        governor_observe(governor, (saver_cost){fmax(busy, 1.0 / 60), busy},
                         (saver_budget){BUDGET, device->spare, 1080});
        changes += governor->level != level;
    }
    return changes;
}

TEST(a_fast_device_climbs_and_settles_within_its_share) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        fast_device device = {.seed = ks_hash(seed), .spare = GOVERNOR_SHARE * BUDGET};
        device.seconds = 1e-5 * pow(300, ks_random(&device.seed));
        device.effects = ks_random_between(&device.seed, 1, 6);
        device.noise = ks_random_between(&device.seed, 0, 0.2);
        saver_governor governor = {0};
        assert_true(play_fast(&governor, &device, 15) >= 1);
        /* One that is on the edge of a level may take that one step late. */
        assert_between(play_fast(&governor, &device, 600), 0, 1);
        assert_between(work_at(&device, governor.level) / device.spare, 0, 1.1);
        assert_true(governor.level == GOVERNOR_RICHEST ||
                    work_at(&device, governor.level - 1) > 0.45 * device.spare);
    }
}

TEST(it_follows_a_load_down_and_up_again) {
    fast_device device = {.seconds = 1e-4, .effects = 2, .spare = GOVERNOR_SHARE * BUDGET};
    saver_governor governor = {0};
    play_fast(&governor, &device, 20);
    const int settled = governor.level;
    assert_true(governor_quality(settled, 1080).strands > 10);
    device.seconds *= 8;
    play_fast(&governor, &device, 20);
    assert_true(governor.level < 0 && work_at(&device, governor.level) <= device.spare);
    device.seconds /= 8;
    play_fast(&governor, &device, 20);
    assert_int_equal(governor.level, settled);
}

TEST(with_no_time_to_spare_it_stays_modest) {
    fast_device device = {.seconds = 1e-4, .effects = 2, .spare = GOVERNOR_SHARE * BUDGET};
    saver_governor governor = {0};
    play_fast(&governor, &device, 20);
    device.spare = 0;
    assert_int_equal(play_fast(&governor, &device, 60), 1);
    assert_int_equal(governor.level, 0);
}

TEST(with_no_cap_it_keeps_the_starting_quality) {
    for (int start = -1; start <= 1; start++) {
        saver_governor governor = {.level = start};
        for (int i = 0; i < 200; i++)
            governor_observe(&governor, (saver_cost){0.5, 0.5}, (saver_budget){.side = 720});
        assert_int_equal(governor.level, 0);
    }
}

TEST(a_cpu_starts_a_large_window_at_540_lines) {
    assert_int_equal(governor_level_for_a_cpu(400), 0);
    for (uint32_t side = 720; side <= 2160; side += 360) {
        const saver_quality q = governor_quality(governor_level_for_a_cpu(side), side);
        assert_between(side * q.resolution, 539.9, 594);
        assert_true(q.density == 0.6 * 0.6 && !q.antialias);
    }
}

TEST(the_pacer_keeps_its_beat_and_forgets_a_suspend) {
    app_pacer pacer = pacer_start(10, 0);
    assert_near(pacer_tick(&pacer, 0), 0, 0);
    assert_near(pacer_tick(&pacer, 0.13), 0.13, 1e-12);
    assert_near(pacer_delay(&pacer, 0.15), 0.05, 1e-12);
    assert_near(pacer_tick(&pacer, 86400), 0.1, 1e-12);
    assert_near(pacer_delay(&pacer, 86400), 0.1, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_device_keeps_everything),
        cmocka_unit_test(resolution_goes_first_and_then_density),
        cmocka_unit_test(it_stays_at_540_lines_while_that_gives_20_frames_a_second),
        cmocka_unit_test(a_second_of_slowness_does_not_blur_it),
        cmocka_unit_test(a_passing_load_does_not_leave_it_blurred),
        cmocka_unit_test(it_settles_and_comes_back_when_the_load_lifts),
        cmocka_unit_test(a_fast_device_climbs_and_settles_within_its_share),
        cmocka_unit_test(it_follows_a_load_down_and_up_again),
        cmocka_unit_test(with_no_time_to_spare_it_stays_modest),
        cmocka_unit_test(with_no_cap_it_keeps_the_starting_quality),
        cmocka_unit_test(a_cpu_starts_a_large_window_at_540_lines),
        cmocka_unit_test(the_pacer_keeps_its_beat_and_forgets_a_suspend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
