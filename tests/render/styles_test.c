/* Each part of a trail's style, on a straight ribbon 100 pixels long whose head is on the right. */
#include "support/studio.h"

static ks_trails_desc band(void) {
    ks_trails_desc desc = plain_trails();
    desc.width = 20;
    desc.lifetime = 1;
    return desc;
}

static const picture *shoot_band(ks_trails_desc desc) {
    ADD_KEYED(desc, {0, -50, 0, 0}, {1, 50, 0, 0});
    return shoot(1);
}

static double age_at(int x) {
    return (114 - (x + 0.5)) / 100;
}

static double column_light(const picture *p, int x) {
    double sum = 0;
    for (int y = 0; y < SIDE; y++)
        sum += p->at[y][x][0];
    return sum;
}

TEST(fade_and_gradient_follow_age) {
    ks_trails_desc desc = band();
    desc.fade = 1.5;
    desc.gradient = (ks_gradient){2, {{0.2f, 1, 0, 0, 1}, {0.7f, 0, 1, 0, 0.5f}}};
    const picture *p = shoot_band(desc);
    for (int x = 14; x < 114; x++) {
        const double mix = ks_clamp((age_at(x) - 0.2) / 0.5, 0, 1);
        const double alpha = (1 - mix / 2) * pow(1 - age_at(x), 1.5);
        assert_near(p->at[64][x][0], (1 - mix) * alpha, 0.015);
        assert_near(p->at[64][x][1], mix * alpha, 0.015);
    }
}

TEST(a_width_curve_may_have_many_stops) {
    ks_trails_desc desc = band();
    desc.width_curve.count = KS_MAX_STOPS;
    for (int i = 0; i < KS_MAX_STOPS; i++) {
        desc.width_curve.stops[i][0] = (float)i / 15;
        desc.width_curve.stops[i][1] = (float)(i * i) / 100;
    }
    const picture *p = shoot_band(desc);
    for (int x = 14; x < 114; x++)
        assert_near(column_light(p, x), 20 * 2.25 * age_at(x) * age_at(x), 0.2);
}

TEST(a_width_in_pixels_ignores_distance) {
    ks_trails_desc desc = plain_trails();
    desc.width = 5;
    desc.width_units = KS_UNITS_PIXELS;
    ADD_KEYED(desc, {0, -1, 0, -2}, {1, 30, 0, -60});
    look_from((vec3){0}, (vec3){0, 0, -1});
    const picture *p = shoot(1);
    for (int x = 33; x < 95; x++)
        assert_near(column_light(p, x), 5, 0.01);
}

TEST(softness_falls_from_the_middle) {
    ks_trails_desc desc = band();
    desc.softness = 1;
    const picture *p = shoot_band(desc);
    for (int y = 50; y < 78; y++) {
        const double t = fmax(1 - fabs(y + 0.5 - 64) / 10, 0);
        assert_near(p->at[y][64][0], t * t * (3 - 2 * t), 0.004);
    }
}

TEST(sheen_brightens_the_edges_and_a_slanted_ribbon) {
    ks_trails_desc desc = band();
    desc.sheen = 1;
    desc.facing = KS_FACING_FIXED;
    const picture *square = shoot_band(desc);
    assert_true(square->at[54][64][0] > 3 * square->at[64][64][0]);
    empty_the_scene();
    vec3_store((vec3){0, 0.5, sqrt(0.75)}, desc.side);
    assert_near(total_light(shoot_band(desc)) / total_light(square), 0.5 * sqrt(1.03 / 0.28), 0.02);
}

/* Tiles that hold only quads have a pipeline of their own. */
TEST(a_plain_stroke_adds_its_light_to_a_sheet_that_it_crosses) {
    ks_trails_desc desc = band();
    desc.facing = KS_FACING_FIXED;
    const double sheet = total_light(shoot_band(desc));
    ADD_KEYED(plain_trails(), {0, 3, -40, 0}, {0.5, 3, 40, 0});
    assert_near(total_light(shoot(1)), sheet + 80, 0.5);
}

TEST(round_caps_add_a_disc_and_a_head_glows) {
    for (int sheet = 0; sheet < 2; sheet++) {
        ks_trails_desc desc = band();
        desc.cap = KS_CAP_ROUND;
        desc.facing = sheet ? KS_FACING_FIXED : KS_FACING_CAMERA;
        empty_the_scene();
        assert_near(total_light(shoot_band(desc)) - 2000, 100 * KS_PI, 5);
    }
    ks_trails_desc desc = band();
    desc.width = 2;
    desc.head_glow = 3;
    desc.head_size = 10;
    empty_the_scene();
    const picture *p = shoot_band(desc);
    assert_near(total_light(p) - 200, 3 * 0.3 * 100 * KS_PI, 5); /* 0.3: the mean of a soft disc */
    assert_near(light_at(p, (vec3){50.5, 0.5, 0}), 3, 0.1);
}

TEST(a_texture_is_stretched_or_tiled_by_distance) {
    uint8_t pixels[32][4];
    for (int i = 0; i < 32; i++)
        memcpy(pixels[i], (uint8_t[]){i < 16 ? 255 : 0, i < 16 ? 0 : 255, 0, 255}, 4);
    for (int tiled = 0; tiled < 2; tiled++) {
        ks_trails_desc desc = band();
        desc.texture_length = tiled ? 40 : 0;
        empty_the_scene();
        assert_ok(ks_texture_create(studio.scene, 32, 1, pixels[0], &desc.texture));
        const picture *p = shoot_band(desc);
        for (int along = 5; along < 100; along += 10) {
            const bool red = tiled ? along % 40 < 20 : along < 50;
            assert_near(p->at[64][14 + along][0], red, 0.01);
            assert_near(p->at[64][14 + along][1], !red, 0.01);
        }
    }
}

TEST(gears_hide_ribbons_and_soft_depth_fades_them) {
    DEFAULTS(ks_gear_desc, gear);
    gear.body_radius = 60;
    gear.tooth_height = gear.tooth_width = gear.tooth_gap = 3;
    gear.position[2] = -gear.thickness;
    assert_ok(ks_gear_create(studio.scene, &gear, &(ks_gear){0}));
    const picture *bare = shoot(1);
    ks_trails_desc desc = band();
    const ks_trails trails = ADD_KEYED(desc, {0, -50, 0, -50}, {1, 50, 0, 50});
    for (int soft = 0; soft <= 20; soft += 20) {
        desc.soft_depth = soft;
        assert_ok(ks_trails_update(studio.scene, trails, &desc));
        const picture *p = shoot(1);
        for (int x = 14; x < 114; x++)
            assert_near(p->at[64][x][0] - bare->at[64][x][0],
                        ks_clamp((x + 0.5 - 64) / (soft + 1e-9), 0, 1), 0.002);
    }
}

TEST(one_strided_push_gives_each_trail_its_colour_and_width) {
    struct particle {
        float position[3], color[4], width;
        uint8_t flags;
    } particles[3];
    ks_trails_desc desc = band();
    desc.count = 3;
    desc.palette = (ks_palette){2, {{1, 1, 0}, {0.5f, 0, 1}}};
    const ks_trails trails = add_trails(desc);
    DEFAULTS(ks_samples, samples);
    samples.count = 3;
    samples.positions = particles[0].position;
    samples.colors = particles[0].color;
    samples.widths = &particles[0].width;
    samples.flags = &particles[0].flags;
    samples.position_stride = samples.color_stride = samples.width_stride = samples.flag_stride =
        sizeof *particles;
    for (int time = 0; time < 2; time++) {
        for (int i = 0; i < 3; i++)
            particles[i] = (struct particle){{time ? 50.0f : -50.0f, 40.0f - 40.0f * (float)i, 0},
                                             {1, 1, 1, (float)time},
                                             i ? 0.5f : 1,
                                             i == 2 && time ? KS_SAMPLE_SKIP : 0};
        assert_ok(ks_trails_push(studio.scene, trails, time, &samples));
    }
    const picture *p = shoot(1);
    const double alpha = 1 - age_at(90);
    assert_near(p->at[24][90][1], alpha, 0.005);
    assert_near(p->at[64][90][2], alpha, 0.005);
    assert_near(column_light(p, 90), alpha * (20 + 10 * 0.5), 0.1);

    assert_ok(ks_trails_clear(studio.scene, trails, 0, 1));
    assert_near(column_light(shoot(1), 90), alpha * 10 * 0.5, 0.1);
    assert_ok(ks_trails_destroy(studio.scene, trails));
    assert_near(total_light(shoot(1)), 0, 0);
    assert_fails(try_push(trails, 0, 2, (vec3){0}), KS_ERROR_STALE_ID, "set of trails");
}

TEST(variation_dims_and_narrows_within_its_range) {
    ks_trails_desc desc = plain_trails();
    desc.count = 16;
    desc.width = 6;
    desc.width_variation = 0.5;
    desc.brightness_variation = 0.8;
    const ks_trails trails = add_trails(desc);
    for (uint32_t i = 0; i < 32; i++)
        push(trails, i % 16, i >> 4, i < 16 ? -50 : 50, 60.0 - 8 * (i % 16), 0);
    const picture *p = shoot(1);
    double least = 1, most = 0;
    for (int middle = 4; middle < SIDE; middle += 8) {
        double sum = 0, level = p->at[middle][64][0];
        for (int y = middle - 4; y < middle + 4; y++)
            sum += p->at[y][64][0];
        assert_between(level, 0.2, 1);
        assert_between(sum / level, 3, 6);
        least = fmin(least, level);
        most = fmax(most, level);
    }
    assert_true(most - least > 0.5);
}

TEST(a_near_sample_moves_the_head_and_keeps_the_history) {
    ks_trails_desc desc = plain_trails();
    desc.capacity = 16;
    desc.min_distance = 10;
    const ks_trails trails = add_trails(desc);
    for (int i = 0; i <= 205; i++)
        push(trails, 0, i * 0.01, i * 0.5 - 50, 0, 0);
    assert_near(total_light(shoot(3)), 102.5, 0.01);
}

TEST(twist_narrows_a_ribbon_and_never_widens_it) {
    ks_trails_desc desc = band();
    desc.facing = KS_FACING_TWIST;
    desc.twist = 360;
    desc.twist_period = 0.3;
    const picture *p = shoot_band(desc);
    double least = 20, most = 0;
    for (int x = 14; x < 113; x++) {
        assert_near(column_light(p, x), column_light(p, x + 1), 5);
        least = fmin(least, column_light(p, x));
        most = fmax(most, column_light(p, x));
    }
    assert_between(least, 0, 2);
    assert_between(most, 19, 20.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(fade_and_gradient_follow_age),
        STUDIO_TEST(a_width_curve_may_have_many_stops),
        WITH_EACH_TUNING(a_width_in_pixels_ignores_distance),
        STUDIO_TEST(softness_falls_from_the_middle),
        STUDIO_TEST(sheen_brightens_the_edges_and_a_slanted_ribbon),
        WITH_EACH_TUNING(a_plain_stroke_adds_its_light_to_a_sheet_that_it_crosses),
        WITH_EACH_TUNING(round_caps_add_a_disc_and_a_head_glows),
        WITH_EACH_TUNING(a_texture_is_stretched_or_tiled_by_distance),
        WITH_EACH_TUNING(gears_hide_ribbons_and_soft_depth_fades_them),
        STUDIO_TEST(one_strided_push_gives_each_trail_its_colour_and_width),
        STUDIO_TEST(variation_dims_and_narrows_within_its_range),
        STUDIO_TEST(a_near_sample_moves_the_head_and_keeps_the_history),
        STUDIO_TEST(twist_narrows_a_ribbon_and_never_widens_it),
    };
    return RUN_STUDIO_TESTS(tests);
}
