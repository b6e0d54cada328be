/* A set's scale, clock and greatest length, and trails that are replaced whole. */
#include "support/device.h"
#include "support/studio.h"

enum {
    KEYED,
    PUSHED,
    FED,
    SOURCES,
    STEPS = 40,
};

static vec3 wave(double time) {
    return (vec3){50 * time * time - 45, 12 * sin(6 * time), 5 * time};
}

/* It speeds up, and has gone 100 t^2 - 50. */
static vec3 dash(double time) {
    return (vec3){100 * time * time - 50, 0.5, 0};
}

static void give(ks_trails set, bool fed, double time, const ks_samples *samples) {
    assert_ok(fed ? device_feed(studio.context, studio.scene, set, time, samples)
                  : ks_trails_push(studio.scene, set, time, samples));
}

static ks_texture stripes(void) {
    static const uint8_t pixels[] = {255, 255, 255, 255, 60, 60, 60, 255};
    ks_texture texture;
    assert_ok(ks_texture_create(studio.scene, 2, 1, pixels, &texture));
    return texture;
}

/* Over one second, and `size` times as large. With a gap, the span at 0.75 s is left out. */
static void lay(ks_trails_desc desc, int source, vec3 (*path)(double), double size, bool gap) {
    double rows[STEPS + 1][4];
    uint8_t breaks[STEPS + 1] = {[31] = gap ? KS_SAMPLE_BREAK : 0};
    for (int i = 0; i <= STEPS; i++) {
        rows[i][0] = (double)i / STEPS;
        vec3_store(vec3_scale(path(rows[i][0]), size), &rows[i][1]);
    }
    DEFAULTS(ks_keys, keys);
    keys.rows = rows[0];
    keys.row_count = STEPS + 1;
    keys.breaks = breaks;
    desc.keys = source == KEYED ? &keys : NULL;
    desc.fed = source == FED;
    empty_the_scene();
    desc.texture = desc.texture_length > 0 ? stripes() : desc.texture;
    const ks_trails set = add_trails(desc);
    for (int i = 0; source != KEYED && i <= STEPS; i++) {
        DEFAULTS(ks_samples, samples);
        samples.count = 1;
        samples.positions = (const float[3]){0};
        samples.flags = &breaks[i];
        memcpy(samples.origin, &rows[i][1], sizeof samples.origin);
        give(set, source == FED, rows[i][0], &samples);
    }
}

/* With a length of each kind. */
static ks_trails_desc busy_style(double size) {
    ks_trails_desc desc = plain_trails();
    desc.lifetime = 0.9;
    desc.opacity = 0.2;
    desc.width = 3 * size;
    desc.head_glow = 1;
    desc.max_length = 60 * size;
    desc.texture_length = 16 * size;
    desc.texture_scroll = 0.7;
    desc.velocity[1] = 8 * size;
    desc.turbulence = 4 * size;
    desc.turbulence_size = 32 * size;
    desc.strands = 2;
    desc.strand_spread = 2 * size;
    desc.strand_wavelength = 50 * size;
    return desc;
}

TEST(a_scale_and_a_clock_give_what_larger_and_later_samples_would) {
    look_from((vec3){10, 20, 60}, (vec3){0});
    for (int source = 0; source < SOURCES; source++) {
        ks_trails_desc desc = busy_style(1);
        lay(desc, source, wave, 1, false);
        const picture *expected = shoot(0.95);
        assert_true(total_light(expected) > 15);

        desc = busy_style(1.0 / 8);
        desc.scale = 8;
        desc.clock_rate = 0.1;
        desc.clock_offset = -4;
        lay(desc, source, wave, 1.0 / 8, false);
        assert_near(greatest_difference(expected, glance(49.5)), 0, 0.005);
    }
}

TEST(what_the_scene_tells_is_in_the_worlds_space_and_time) {
    ks_trails_desc desc = plain_trails();
    desc.scale = 3;
    desc.clock_rate = 2;
    desc.clock_offset = -10;
    const ks_trails set = ADD_KEYED(desc, {0, 0, 0, 0}, {4, 8, 0, 0});
    DEFAULTS(ks_scene_info, info);
    double head[3];
    assert_ok(ks_scene_get_info(studio.scene, &info));
    assert_ok(ks_trails_position(studio.scene, set, 0, 6, head));
    assert_near(head[0], 12, 1e-9);
    assert_near(info.bounds[1][0], 24, 1e-9);
    assert_near(info.margin, 1.5, 1e-9);
    assert_near(info.time_range[0], 5, 1e-9);
    assert_near(info.time_range[1], 7, 1e-9);
    assert_near(total_light(glance(6)), 12 * 3, 0.05);
}

TEST(a_trail_keeps_within_its_greatest_length_and_fades_over_that) {
    for (int source = 0; source < SOURCES; source++) {
        ks_trails_desc desc = plain_trails();
        desc.lifetime = 0.4;
        desc.max_length = 30;
        lay(desc, source, dash, 1, true);
        assert_near(total_light(glance(0.3)), 9, 0.35);
        assert_near(total_light(glance(0.5)), 24, 0.35); /* by its lifetime */
        assert_near(total_light(glance(0.7)), 30, 0.35);
        assert_near(total_light(glance(0.85)), 30, 0.35); /* in two pieces */
        assert_near(total_light(glance(1.1)), 30, 0.35);
        assert_near(total_light(glance(1.3)), 19, 0.35);

        desc.fade = 1;
        lay(desc, source, dash, 1, false);
        assert_near(total_light(glance(1)), 15.4, 0.3);
        assert_between(light_at(glance(1), (vec3){20.5, 0.5, 0}), 0, 0.04);
    }
}

/* The world's origin jumps twice, far, while the trail is laid. The host then has only places from
 * the new one, and the total by which it has moved. */
TEST(a_history_stays_in_place_while_the_origin_shifts) {
    const vec3 eye = {10, 20, 60};
    for (int source = PUSHED; source < SOURCES; source++) {
        look_from(eye, (vec3){0});
        ks_trails_desc desc = busy_style(1);
        lay(desc, source, wave, 1, false);
        const picture *expected = shoot(1);

        empty_the_scene();
        desc.fed = source == FED;
        desc.texture = stripes();
        const ks_trails set = add_trails(desc);
        vec3 total = {0};
        for (int i = 0; i <= STEPS; i++) {
            const double time = (double)i / STEPS;
            if (i == 20 || i == 33) {
                (void)glance(time);
                total = vec3_add(total, (vec3){1024, -300, 77});
                vec3_store(vec3_scale(total, -1), desc.position);
                assert_ok(ks_trails_update(studio.scene, set, &desc));
            }
            float place[3];
            vec3_store_floats(vec3_sub(wave(time), total), place);
            ks_samples samples = {sizeof samples, .count = 1, .positions = place};
            vec3_store(total, samples.origin);
            give(set, desc.fed, time, &samples);
        }
        look_from(vec3_sub(eye, total), vec3_scale(total, -1));
        assert_near(greatest_difference(expected, glance(1)), 0, 0.005);
    }
}

enum {
    BEAMS = 2,
    POINTS = 200,
};

/* Two zigzags, whose odd points are skipped in the second. */
static void replace(ks_trails set, bool fed, double time, double height) {
    static float places[BEAMS][POINTS][3];
    static uint8_t flags[BEAMS][POINTS];
    for (int i = 0; i < BEAMS * POINTS; i++) {
        const int beam = i / POINTS, point = i % POINTS;
        vec3_store_floats((vec3){point / 2.0 - 50, height * fabs(point % 40 - 20.0) - 30 * beam, 0},
                          places[beam][point]);
        flags[beam][point] = beam && point % 2 ? KS_SAMPLE_SKIP : 0;
    }
    DEFAULTS(ks_samples, samples);
    samples.first = 1;
    samples.count = BEAMS;
    samples.point_count = POINTS;
    samples.positions = places[0][0];
    samples.flags = flags[0];
    give(set, fed, time, &samples);
}

static uint64_t allocations(void) {
    DEFAULTS(ks_scene_info, info);
    assert_ok(ks_scene_get_info(studio.scene, &info));
    return info.allocations + last_stats().allocations;
}

TEST(points_replace_a_trail_as_keys_would_and_allocate_nothing) {
    ks_trails_desc desc = plain_trails();
    desc.lifetime = 2;
    desc.fade = 1;
    desc.width = 2;
    desc.texture = stripes();
    desc.texture_length = 9;
    for (int beam = 0; beam < BEAMS; beam++) {
        double rows[POINTS][4];
        const int count = POINTS / (beam + 1);
        for (int i = 0, point = 0; i < count; i++, point += beam + 1)
            memcpy(rows[i],
                   (double[4]){3 + 2.0 * i / (count - 1), point / 2.0 - 50,
                               0.5 * fabs(point % 40 - 20.0) - 30 * beam, 0},
                   sizeof *rows);
        add_keyed(desc, rows[0], (size_t)count);
    }
    const picture *expected = shoot(5);
    assert_true(total_light(expected) > 100);
    desc.count = 1 + BEAMS;
    for (desc.fed = 0; desc.fed < 2; desc.fed++) {
        empty_the_scene();
        desc.texture = stripes();
        const ks_trails set = add_trails(desc);
        uint64_t before = 0;
        for (int frame = 0; frame < 6; frame++) {
            before = allocations();
            replace(set, desc.fed, 10 - frame, frame == 5 ? 0.5 : 0.1 * frame);
            (void)glance(10 - frame);
        }
        assert_int_equal(allocations(), before);
        assert_near(greatest_difference(expected, glance(5)), 0, 0.05);
    }
}

TEST(points_past_the_capacity_are_refused) {
    ks_trails_desc desc = plain_trails();
    DEFAULTS(ks_samples, samples);
    samples.count = 1;
    samples.point_count = desc.capacity = 4;
    samples.positions = (const float[15]){[3] = 9, [6] = 9, [7] = 9, [10] = NAN};
    const ks_trails pushed = add_trails(desc);
    assert_invalid(ks_trails_push(studio.scene, pushed, 0, &samples), "finite");
    desc.fed = KS_FED_POSITIONS;
    const ks_trails fed = add_trails(desc);
    give(fed, true, 0, &samples);
    assert_near(total_light(glance(0)), 18, 0.5);
    samples.point_count = 5;
    assert_invalid(ks_trails_push(studio.scene, pushed, 0, &samples), "capacity is 4");
    assert_invalid(device_feed(studio.context, studio.scene, fed, 0, &samples), "capacity is 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_scale_and_a_clock_give_what_larger_and_later_samples_would),
        STUDIO_TEST(what_the_scene_tells_is_in_the_worlds_space_and_time),
        STUDIO_TEST(a_trail_keeps_within_its_greatest_length_and_fades_over_that),
        STUDIO_TEST(a_history_stays_in_place_while_the_origin_shifts),
        STUDIO_TEST(points_replace_a_trail_as_keys_would_and_allocate_nothing),
        STUDIO_TEST(points_past_the_capacity_are_refused),
    };
    return RUN_STUDIO_TESTS(tests);
}
