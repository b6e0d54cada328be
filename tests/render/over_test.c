/* Blending in depth order, against layers that are sorted in doubles. */
#include <stdlib.h>

#include <kiseki/spirals.h>

#include "base/hash.h"
#include "render/context.h"
#include "render/state.h"
#include "support/studio.h"

enum {
    CELLS = 16, /* along each side of the picture: a stack of layers in each */
    CELL = SIDE / CELLS,
    MOST_LAYERS = 300,
};

typedef struct layer {
    float color[4];
    double distance;
} layer;

static const double BACKGROUND[3] = {0.9, 0.2, 0.5};
static uint64_t seed;

static double between(double low, double high) {
    return ks_random_between(&seed, low, high);
}

static layer any_layer(double least_alpha, double most_alpha, double distance) {
    layer l = {.distance = distance};
    for (int c = 0; c < 4; c++)
        l.color[c] = (float)(c < 3 ? between(0, 1) : between(least_alpha, most_alpha));
    return l;
}

static int by_distance(const void *left, const void *right) {
    const layer *a = left, *b = right;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

static double sorted(layer *layers, size_t count, int channel) {
    qsort(layers, count, sizeof *layers, by_distance);
    double light = studio.look.background[channel];
    while (count--)
        light += (layers[count].color[channel] - light) * layers[count].color[3];
    return light;
}

static ks_trails add_bars(ks_blend blend, uint32_t count, double width) {
    ks_trails_desc desc = plain_trails();
    desc.count = count;
    desc.capacity = 2;
    desc.width = width;
    desc.width_units = KS_UNITS_PIXELS;
    desc.blend = blend;
    return add_trails(desc);
}

static void push_bar(ks_trails bars, uint32_t index, const float color[4], vec3 from, vec3 to) {
    DEFAULTS(ks_samples, samples);
    samples.first = index;
    samples.count = 1;
    samples.colors = color;
    for (int end = 0; end < 2; end++) {
        const vec3 place = end ? to : from;
        samples.positions = (const float[3]){(float)place.x, (float)place.y, (float)place.z};
        assert_ok(ks_trails_push(studio.scene, bars, end, &samples));
    }
}

/* Through the middle of a cell, for an eye at the origin. */
static void lay(ks_trails bars, uint32_t index, const layer *l, uint32_t cell) {
    const double pixel = 2 * l->distance / SIDE, x = (cell % CELLS + 0.5) * CELL - SIDE / 2.0;
    const double y = SIDE / 2.0 - (floor((double)cell / CELLS) + 0.5) * CELL;
    push_bar(bars, index, l->color, (vec3){(x - 3) * pixel, y * pixel, -l->distance},
             (vec3){(x + 3) * pixel, y * pixel, -l->distance});
}

static const float *middle_of(const picture *p, uint32_t cell) {
    return p->at[cell / CELLS * CELL + CELL / 2][cell % CELLS * CELL + CELL / 2];
}

static void begin_stacks(void) {
    empty_the_scene();
    look_from((vec3){0}, (vec3){0, 0, -1});
    memcpy(studio.look.background, BACKGROUND, sizeof BACKGROUND);
}

typedef struct pile {
    uint32_t count;
    double least_alpha, most_alpha;
    double apart; /* if not 0, the distance from each layer to the next */
    double most_error;
} pile;

static double mean_error(pile kind, double width) {
    static layer layers[CELLS * CELLS][MOST_LAYERS];
    begin_stacks();
    const ks_trails bars = add_bars(KS_BLEND_OVER, CELLS * CELLS * kind.count, width);
    for (uint32_t cell = 0; cell < CELLS * CELLS; cell++) {
        const double first = between(10, 40);
        for (uint32_t i = 0; i < kind.count; i++) {
            layers[cell][i] = any_layer(kind.least_alpha, kind.most_alpha,
                                        kind.apart > 0 ? first + i * kind.apart : between(10, 40));
            lay(bars, cell * kind.count + i, &layers[cell][i], cell);
        }
    }
    const picture *p = glance(1);
    double error = 0;
    for (uint32_t cell = 0; cell < CELLS * CELLS; cell++)
        for (int c = 0; c < 3; c++)
            error += fabs(middle_of(p, cell)[c] - sorted(layers[cell], kind.count, c));
    return error / (3 * CELLS * CELLS);
}

TEST(piles_of_layers_match_sorted_blending) {
    const pile piles[] = {
        {1, 0.02, 1, 0, 0.0002},     {2, 0.3, 0.95, 0, 0.002},    {3, 0.3, 0.95, 1e-4, 0.002},
        {4, 0.3, 0.95, 1e-4, 0.002}, {6, 0.3, 0.95, 0, 0.002},    {40, 0.3, 0.95, 0, 0.002},
        {40, 0.02, 0.15, 0, 0.01},   {300, 0.02, 0.15, 0, 0.035},
    };
    for (size_t i = 0; i < KS_COUNT(piles); i++)
        for (int wide = 0; wide < 2; wide++) {
            const double error = mean_error(piles[i], wide ? 6 : 3);
            print_message("%u layers: mean error %.4f\n", piles[i].count, error);
            assert_between(error, 0, piles[i].most_error);
        }
}

TEST(a_veil_of_many_layers_stays_in_front_of_a_dense_cloud) {
    layer layers[60];
    begin_stacks();
    const ks_trails bars = add_bars(KS_BLEND_OVER, KS_COUNT(layers), 3);
    for (uint32_t i = 0; i < KS_COUNT(layers); i++) {
        layers[i] = i < 12 ? (layer){{1, 1, 1, 0.08f}, between(10, 10.5)}
                           : (layer){{0, 0, 0, 0.4f}, between(30, 31)};
        lay(bars, i, &layers[i], 0);
    }
    assert_near(middle_of(shoot(1), 0)[0], sorted(layers, KS_COUNT(layers), 0), 0.02);
}

TEST(solid_layers_keep_their_order_behind_haze) {
    layer layers[12];
    begin_stacks();
    const ks_trails bars = add_bars(KS_BLEND_OVER, KS_COUNT(layers), 3);
    for (uint32_t i = 0; i < KS_COUNT(layers); i++) {
        layers[i] = i < 9 ? (layer){{0, 1, 0, 0.05f}, 10 + 0.1 * i}
                          : (layer){{i == 9, 0, i > 9, 1}, 13 + 0.05 * i};
        lay(bars, i, &layers[i], 0);
    }
    const picture *p = shoot(1);
    for (int c = 0; c < 3; c++)
        assert_near(middle_of(p, 0)[c], sorted(layers, KS_COUNT(layers), c), 0.03);
}

TEST(a_distant_set_that_is_out_of_view_does_not_mix_near_layers) {
    layer layers[] = {{{1, 0, 0, 1}, 10}, {{0, 0, 1, 1}, 10.01}};
    begin_stacks();
    const ks_trails bars = add_bars(KS_BLEND_OVER, 2, 3);
    lay(bars, 0, &layers[0], 0);
    lay(bars, 1, &layers[1], 0);
    push_bar(add_bars(KS_BLEND_OVER, 1, 3), 0, layers[1].color, (vec3){1e5, 0, -1e5},
             (vec3){1e5, 1, -1e5});
    assert_near(middle_of(shoot(1), 0)[0], 1, 0.003);
}

TEST(tied_layers_mix_and_keep_their_colour_in_any_number) {
    const uint32_t counts[] = {2, 4, 6, 100, 100000};
    for (size_t k = 0; k < KS_COUNT(counts); k++) {
        begin_stacks();
        const ks_trails bars = add_bars(KS_BLEND_OVER, counts[k] + 1, 3);
        const layer front = {{0, 0, 1, 0.5f}, 10},
                    tied[] = {{{1, 0, 0, 0.6f}, 20}, {{0, 0.5f, 0, 0.6f}, 20}};
        for (uint32_t i = 0; i <= counts[k]; i++)
            lay(bars, i, i < counts[k] ? &tied[i % 2] : &front, 0);
        layer mixed[] = {front, {{0.5f, 0.25f, 0, (float)(1 - pow(0.4, counts[k]))}, 20}};
        const picture *p = glance(1);
        for (int c = 0; c < 3; c++)
            assert_near(middle_of(p, 0)[c], sorted(mixed, 2, c), 0.006);
    }
}

/* The light of another mode lies in front of some smoke, behind it, and within it. */
static void check_dimming(ks_blend blend, uint32_t count, float alpha) {
    const double places[] = {5, 20, 35};
    const layer glow = {{0.2f, 1, 0.6f, 0.7f}, 0};
    begin_stacks();
    const ks_trails smoke = add_bars(KS_BLEND_OVER, 3 * count, 6), other = add_bars(blend, 3, 6);
    for (uint32_t cell = 0; cell < 3; cell++) {
        layer l = glow;
        l.distance = places[cell];
        lay(other, cell, &l, cell);
        for (uint32_t i = 0; i < count; i++)
            lay(smoke, cell * count + i,
                &(layer){{0.4f, 0.4f, 0.4f, alpha}, 10 + 20.0 * i / (count - 1)}, cell);
    }
    const picture *p = glance(1);
    for (uint32_t cell = 0; cell < 3; cell++)
        for (int c = 0; c < 3; c++) {
            const double before = pow(1.0 - alpha, count * cell / 2.0);
            const double behind = pow(1.0 - alpha, count * (2 - cell) / 2.0);
            const double under = 0.4 + (BACKGROUND[c] - 0.4) * behind,
                         light = glow.color[c] * glow.color[3];
            const double with = blend == KS_BLEND_ADD      ? under + light
                                : blend == KS_BLEND_SCREEN ? under + light * (1 - under)
                                                           : light + under * (1.0 - glow.color[3]);
            assert_near(middle_of(p, cell)[c], 0.4 + (with - 0.4) * before,
                        count > 2 ? 0.015 : 0.006);
        }
}

TEST(layers_dim_only_the_light_behind_them) {
    for (ks_blend blend = KS_BLEND_ADD; blend <= KS_BLEND_WEIGHTED; blend++) {
        check_dimming(blend, 2, 0.5f);
        check_dimming(blend, 2, 1);
        check_dimming(blend, 20, 0.08f);
    }
}

TEST(opaque_smoke_hides_the_brightest_fire) {
    begin_stacks();
    lay(add_bars(KS_BLEND_OVER, 1, 6), 0, &(layer){{0, 0, 0, 1}, 10}, 0);
    lay(add_bars(KS_BLEND_ADD, 1, 6), 0, &(layer){{50, 0, 0, 1}, 32}, 0);
    assert_near(middle_of(shoot(1), 0)[0], 0, 0.002);
}

/* Tiles skip what is hidden, but a tube bulges towards the eye, and a bias brings a ribbon nearer.
 */
TEST(only_what_is_wholly_behind_an_opaque_layer_is_left_out) {
    ks_trails_desc desc = plain_trails();
    desc.blend = KS_BLEND_OVER;
    desc.width = 100;
    vec3_store((vec3){0, 1, 0}, desc.color);
    ADD_KEYED(desc, {0, -50, 0, 0}, {1, 50, 0, 0});
    desc.width = 10;
    vec3_store((vec3){1000, 0, 0}, desc.color);
    ADD_KEYED(desc, {0, -40, 30, -2}, {1, 40, 30, -2});
    assert_near(brightest(glance(1)), 0, 0);

    desc.depth_bias = 30;
    ADD_KEYED(desc, {0, -40, 0, -20}, {1, 40, 0, -20});
    assert_near(light_at(glance(1), (vec3){0.5, 0.5, 0}), 1000, 2);
    empty_the_scene();
    desc.depth_bias = 0;
    desc.lighting = 1;
    ADD_KEYED(desc, {0, -40, 0, -2}, {1, 40, 0, -2});
    const double lit = light_at(glance(1), (vec3){0.5, 0.5, 0});
    assert_true(lit > 100);
    desc.lighting = 0;
    desc.width = 100;
    desc.color[0] = 0;
    ADD_KEYED(desc, {0, -50, 0, 0}, {1, 50, 0, 0});
    assert_near(light_at(glance(1), (vec3){0.5, 0.5, 0}), lit, 0.002 * lit);
}

TEST(crossing_ribbons_change_places_where_they_meet) {
    const ks_trails bars = add_bars(KS_BLEND_OVER, 2, 6);
    push_bar(bars, 0, (const float[4]){1, 0, 0, 0.8f}, (vec3){-60, 0, -0.1}, (vec3){60, 0, 0.1});
    push_bar(bars, 1, (const float[4]){0, 1, 0, 0.8f}, (vec3){-60, 0, 0}, (vec3){60, 0, 0});
    const picture *p = shoot(1);
    for (int x = 5; x < SIDE - 5; x++)
        assert_near(p->at[64][x][0], x < 64 ? 0.16 : 0.8, 0.004);
}

/* Three cross the whole view in the plane z = 0, with their joints in the same places. */
static void add_flat_ribbons(double apart) {
    enum {
        KEYS = 23
    };
    for (int i = 0; i < 3; i++) {
        ks_trails_desc desc = plain_trails();
        desc.blend = KS_BLEND_OVER;
        desc.facing = KS_FACING_FIXED;
        desc.width = 40 + 3 * i;
        desc.opacity = 0.5;
        desc.color[i] = 0;
        double rows[KEYS][4];
        for (int k = 0; k < KEYS; k++)
            memcpy(rows[k], (double[4]){k, (k - 11) * 21.3, (k - 11) * 3.1, apart * i},
                   sizeof *rows);
        add_keyed(desc, rows[0], KEYS);
    }
}

static void assert_even(const picture *p, vec3 color) {
    for (int x = -60; x < 60; x++)
        for (int y = -25; y < 25; y++) {
            const vec3 at = project((vec3){x * 0.5, (y + x * 3.1 / 21.3) * 0.5, 0});
            assert_near(vec3_distance(vec3_load_floats(p->at[(int)at.y][(int)at.x]), color), 0,
                        0.01);
        }
}

TEST(joints_leave_no_seam_and_ribbons_in_one_plane_do_not_fight) {
    add_flat_ribbons(0.01);
    look_from((vec3){15, 23, 50}, (vec3){0});
    assert_even(shoot(30), (vec3){0.75, 0.625, 0.375});
    empty_the_scene();
    add_flat_ribbons(0);
    assert_even(shoot(30), vec3_scale((vec3){1, 1, 1}, 0.875 * 2 / 3));
}

static void add_crowd(int number) {
    seed = ks_hash((uint64_t)number);
    const ks_blend blends[] = {KS_BLEND_OVER, KS_BLEND_OVER, KS_BLEND_ADD, KS_BLEND_OVER};
    const ks_trails bars = add_bars(blends[number], 400, number == 1 ? 12 : 2.5);
    for (uint32_t i = 0; i < 400; i++) {
        const double z = floor(between(0, 4)),
                     rise = i % 2 ? between(-3, 3) : 0; /* half are tied */
        push_bar(bars, i, any_layer(0.02, 1, 0).color, (vec3){between(-60, 0), between(-60, 60), z},
                 (vec3){between(0, 60), between(-60, 60), z + rise});
    }
}

TEST(neither_order_nor_the_size_of_atomics_changes_a_byte) {
    ks_renderer *renderer = studio.context->renderer;
    for (int i = 0; i < 4; i++)
        add_crowd(i);
    const picture *first = shoot(1);
    const bool can_pack = renderer->packed; /* as lavapipe can, and SwiftShader cannot */
    assert_true(can_pack || renderer->gpu.properties.vendorID != VK_VENDOR_ID_MESA);
    assert_true(total_light(first) > 0.3 * SIDE * SIDE);
    for (uint32_t turn = 1; turn < 7; turn++) {
        studio.view.shuffle = turn * 7919;
        renderer->packed = can_pack && turn % 3 == 0;
        empty_the_scene();
        for (int i = 0; i < 4; i++)
            add_crowd((i + (int)turn) % 4);
        assert_same_bytes(first, glance(1));
    }
}

TEST(spirals_of_points_of_any_size_are_layers_too) {
    for (uint32_t count = 300; count < 100000000; count *= 50) {
        DEFAULTS(ks_spiral_desc, desc);
        desc.count = count;
        desc.spacing = 90 / sqrt(count / KS_PI);
        desc.size = 2 * desc.spacing;
        desc.blend = KS_BLEND_OVER;
        quat_store(quat_about((vec3){1, 0, 0}, KS_PI / 2), desc.orientation);
        empty_the_scene();
        vec3_store((vec3){1, 0, 0}, desc.color);
        assert_ok(ks_spiral_create(studio.scene, &desc, &(ks_spiral){0}));
        const picture *alone = shoot(0);
        desc.position[2] = -0.5;
        vec3_store((vec3){0, 1, 0}, desc.color);
        assert_ok(ks_spiral_create(studio.scene, &desc, &(ks_spiral){0}));
        const picture *both = shoot(0);
        double error = 0;
        EACH_PIXEL(x, y) {
            const double alpha = alone->at[y][x][0];
            error +=
                fabs(both->at[y][x][0] - alpha) + fabs(both->at[y][x][1] - alpha * (1 - alpha));
        }
        assert_between(total_light(alone) / (SIDE * SIDE), 0.9, 1);
        assert_between(error / (SIDE * SIDE), 0, 0.02);
        studio.view.shuffle = 77;
        assert_same_bytes(both, glance(0));
        studio.view.shuffle = 0;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(solid_layers_keep_their_order_behind_haze),
        STUDIO_TEST(a_distant_set_that_is_out_of_view_does_not_mix_near_layers),
        STUDIO_TEST(piles_of_layers_match_sorted_blending),
        STUDIO_TEST(a_veil_of_many_layers_stays_in_front_of_a_dense_cloud),
        STUDIO_TEST(tied_layers_mix_and_keep_their_colour_in_any_number),
        WITH_EACH_TUNING(layers_dim_only_the_light_behind_them),
        STUDIO_TEST(opaque_smoke_hides_the_brightest_fire),
        WITH_EACH_TUNING(only_what_is_wholly_behind_an_opaque_layer_is_left_out),
        WITH_EACH_TUNING(crossing_ribbons_change_places_where_they_meet),
        STUDIO_TEST(joints_leave_no_seam_and_ribbons_in_one_plane_do_not_fight),
        WITH_EACH_TUNING(neither_order_nor_the_size_of_atomics_changes_a_byte),
        STUDIO_TEST(spirals_of_points_of_any_size_are_layers_too),
    };
    return RUN_STUDIO_TESTS(tests);
}
