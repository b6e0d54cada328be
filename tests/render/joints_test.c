/* Ribbons seen along their length, out of focus, and at their ends. */
#include "render/paths.h"

static double lit_pixels(const picture *p) {
    double count = 0;
    EACH_PIXEL(x, y)
    count += p->at[y][x][0] > 0.05;
    return count;
}

static double greatest_step(const picture *p) {
    double most = 0;
    EACH_PIXEL(x, y)
    if (x > 0 && y > 0)
        most = fmax(most, fmax(fabs((double)p->at[y][x][0] - p->at[y][x - 1][0]),
                               fabs((double)p->at[y][x][0] - p->at[y - 1][x][0])));
    return most;
}

/* Its nearer end is half a unit across and one away, and so 32 pixels. */
TEST(a_tube_that_points_at_the_eye_is_a_disc_from_either_side) {
    look_from((vec3){0}, (vec3){0, 0, -1});
    ks_trails_desc desc = ribbon_of(0.5);
    desc.cap = KS_CAP_ROUND;
    desc.blend = KS_BLEND_OVER;
    desc.opacity = desc.lighting = 1;
    for (int side = -1; side <= 1; side++) {
        empty_the_scene();
        ADD_KEYED(desc, {0, side * 0.001, 0, -10}, {1, side * 0.001, 0, -1});
        const picture *p = glance(1);
        assert_near(lit_pixels(p) / (KS_PI * 16 * 16), 1, 0.08);
        assert_between(brightest(p), 0.5, 1.01);
    }
}

TEST(a_soft_trail_seen_from_behind_is_smooth_and_steady) {
    static double rows[61][4];
    for (int i = 0; i <= 60; i++)
        memcpy(rows[i], (double[]){i / 30.0, 0.1 * sin(i / 9.0), 0.1 * cos(i / 13.0), -1 - i / 6.0},
               sizeof rows[i]);
    ks_trails_desc desc = ribbon_of(1);
    desc.softness = desc.fade = 1;
    desc.opacity = 0.8;
    desc.lifetime = 1;
    add_keyed(desc, rows[0], KS_COUNT(rows));
    look_from((vec3){0}, (vec3){0, 0, -1});
    const picture *before = shoot(1.1);
    for (int frame = 1; frame < 40; frame++) {
        const picture *p = shoot(1.1 + frame / 300.0);
        assert_true(brightest(p) > 0.2);
        assert_between(greatest_step(p), 0, 0.2);
        assert_between(greatest_difference(before, p), 0, 0.1);
        before = p;
    }
}

/* It coils as it recedes, so its small far end lies over its large near one. */
TEST(a_coil_of_smoke_seen_from_behind_has_no_edge_with_or_without_a_texture) {
    static double rows[121][4];
    static uint8_t pixels[8][16][4];
    for (int i = 0; i <= 120; i++)
        memcpy(rows[i],
               (double[]){i / 60.0, 0.5 * sin(i / 20.0), 0.3 * cos(i / 30.0), 2 - i / 12.0},
               sizeof rows[i]);
    memset(pixels, 255, sizeof pixels);
    for (int i = 0; i < 8 * 16; i++)
        pixels[i / 16][i % 16][3] = (uint8_t)(170 + 80 * sin(i * KS_PI / 8));
    look_from((vec3){0.6, 0.4, 6}, (vec3){-0.9, -0.2, -4});
    studio.view.projection[0] *= 20;
    studio.view.projection[5] *= 20;
    for (int textured = 0; textured < 2; textured++) {
        ks_trails_desc desc = ribbon_of(1.2);
        desc.softness = desc.fade = 1;
        desc.lifetime = 2;
        desc.opacity = 0.6;
        desc.width_curve = (ks_ramp){3, {{0, 0}, {0.15f, 0.6f}, {1, 1}}};
        desc.texture_length = 2;
        empty_the_scene();
        if (textured)
            assert_ok(ks_texture_create(studio.scene, 16, 8, pixels[0][0], &desc.texture));
        add_keyed(desc, rows[0], KS_COUNT(rows));
        const picture *p = glance(2);
        assert_true(brightest(p) > 0.1);
        assert_between(greatest_step(p), 0, 0.03);
    }
}

/* It rises from one place. Just then, its newest span becomes long enough to have a direction. */
TEST(the_end_of_smoke_does_not_snap_round) {
    static double rows[61][4];
    for (int i = 0; i <= 60; i++)
        rows[i][0] = i / 60.0;
    ks_trails_desc desc = ribbon_of(0.8);
    desc.opacity = desc.turbulence = 0.5;
    desc.lifetime = 0.6;
    desc.velocity[1] = 1;
    add_keyed(desc, rows[0], KS_COUNT(rows));
    look_flat((vec3){0}, 2);
    double before = total_light(glance(0.7));
    for (int i = 1; i <= 40; i++) {
        const double light = total_light(glance(0.7 + i * 5e-5));
        assert_near(light / before, 1, 0.02);
        before = light;
    }
}

TEST(blur_adds_no_light_to_noise_and_no_bead_to_a_corner) {
    look_from((vec3){0, 0, 64}, (vec3){0});
    studio.view.focus = 40;
    for (int noisy = 0; noisy < 2; noisy++) {
        show_path(ribbon_of(8), &(path){on_corner, 80, 0.3, noisy ? 0 : 2},
                  (sampling){noisy ? 0.25 : 2, noisy, .seed = 1});
        studio.look.aperture = 0;
        const double sharp = total_light(glance(200));
        studio.look.aperture = 10;
        const picture *p = glance(200);
        assert_near(total_light(p) / sharp, 1, 0.06);
        assert_between(brightest(p), 0, 1.05 * OPACITY);
    }
}

TEST(strands_and_thin_ribbons_cover_a_corner_and_noise_once) {
    for (int kind = 0; kind < 4; kind++) {
        ks_trails_desc desc = ribbon_of(kind / 2 ? 10 : 2.5);
        desc.strands = kind / 2 ? 2 : 1;
        desc.strand_spread = desc.strand_variation = desc.strand_hue = 0;
        show_path(desc, &(path){on_corner, 80, 0.3, 0}, (sampling){40, .seed = 1});
        const double straight = brightest(glance(200));
        show_path(desc, &(path){on_corner, 80, 0.3, kind % 2 ? 0 : 2.2},
                  (sampling){kind % 2 ? 0.4 : 2, 0.6 * (kind % 2), .seed = 1});
        assert_near(brightest(glance(200)) / straight, 1, 0.1);
    }
}

/* Only the other set's segments have details. It is too thin to light anything. */
TEST(plain_trails_seen_from_behind_take_nothing_from_another_set) {
    DEFAULTS(ks_wander, wander);
    wander.count = 100;
    wander.speed = 4;
    look_from((vec3){0, 1, 4}, (vec3){0});
    const picture *pictures[2];
    for (int fade = 0; fade < 2; fade++) {
        ks_trails_desc desc = ribbon_of(1e-9);
        desc.softness = 1;
        desc.fade = fade;
        desc.lifetime = 2;
        empty_the_scene();
        ADD_KEYED(desc, {3, -0.1, 0, 0}, {5, 0, 0, 0});
        desc.wander = &wander;
        desc.softness = 0;
        desc.fade = 1;
        desc.opacity = 0.02;
        desc.width = 1.5;
        add_trails(desc);
        pictures[fade] = shoot(5);
    }
    assert_same_bytes(pictures[0], pictures[1]);
}

/* A loop of this `turn`, in pixels across, on a hairpin. */
static vec3 on_loop(const path *self, double time) {
    const double t = 3 * (time / self->length - 0.5);
    const vec3 way = along(self->heading, 40 * t * t - 45),
               across = along(self->heading + KS_PI / 2, 14 * t * t * t - self->turn * t);
    return vec3_add(way, across);
}

TEST(a_tight_loop_looks_the_same_wherever_the_tiles_fall) {
    for (int i = 0; i < 12; i++) {
        show_path(ribbon_of(20), &(path){on_loop, 100, 0.55 * i, 1.5 * i},
                  (sampling){2, .seed = 1});
        look_flat((vec3){0}, SIDE);
        const picture *first = shoot(200);
        look_flat((vec3){3, -3, 0}, SIDE);
        const picture *moved = glance(200);
        EACH_PIXEL(x, y)
        if (x >= 3 && y >= 3)
            assert_near(moved->at[y - 3][x - 3][0], first->at[y][x][0], 0.1 * OPACITY);
    }
}

/* An orbit seen almost edge-on looks so. Alone, the newer arm is a straight ribbon. */
TEST(the_dim_arm_of_a_fold_does_not_cut_into_the_bright_one) {
    ks_trails_desc desc = ribbon_of(20);
    desc.lifetime = 110;
    desc.fade = 2;
    for (int i = 0; i < 8; i++) {
        desc.softness = i % 2 * 0.75;
        const path fold = {on_corner, 110, 0.8 * i, KS_PI - 0.05 - 0.07 * i};
        show_path(desc, &fold, (sampling){55, .seed = 1});
        look_flat((vec3){0}, SIDE);
        const picture *both = shoot(110);
        empty_the_scene();
        const vec3 head = on_corner(&fold, 110);
        ADD_KEYED(desc, {55, 0, 0, 0}, {110, head.x, head.y, 0});
        const picture *alone = glance(110);
        EACH_PIXEL(x, y) {
            const vec3 place = {x + 0.5 - SIDE / 2.0, SIDE / 2.0 - y - 0.5, 0};
            if (vec3_length(vec3_cross(place, vec3_unit(head))) < 5 && vec3_dot(place, head) > 0)
                assert_true(both->at[y][x][0] >= 0.7 * alone->at[y][x][0]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_EACH_TUNING(a_tube_that_points_at_the_eye_is_a_disc_from_either_side),
        STUDIO_TEST(a_soft_trail_seen_from_behind_is_smooth_and_steady),
        STUDIO_TEST(a_coil_of_smoke_seen_from_behind_has_no_edge_with_or_without_a_texture),
        STUDIO_TEST(a_tight_loop_looks_the_same_wherever_the_tiles_fall),
        WITH_EACH_TUNING(the_dim_arm_of_a_fold_does_not_cut_into_the_bright_one),
        STUDIO_TEST(plain_trails_seen_from_behind_take_nothing_from_another_set),
        STUDIO_TEST(the_end_of_smoke_does_not_snap_round),
        STUDIO_TEST(blur_adds_no_light_to_noise_and_no_bead_to_a_corner),
        STUDIO_TEST(strands_and_thin_ribbons_cover_a_corner_and_noise_once),
    };
    return RUN_STUDIO_TESTS(tests);
}
