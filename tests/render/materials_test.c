/* A host's materials: what they are told, and what becomes of what they give. */
#include "counted.h"
#include "material/material.h"
#include "probe.h"
#include "render/effects.h"
#include "same.h"
#include "scene/scene.h"
#include "support/device.h"

#define RENDERER (studio.context->renderer)

enum input {
    PATTERN,
    POSITION,
    NORMAL,
    TANGENT,
    DATA,
    CLOCK,
    TEXTURES,
    LAST,
    FROM_EYE,
    LOOPED,
    PALETTE,
    SPOILT = -1
};

static ks_material identity, prober;

/* Every test has the same two, so that all share their pipelines. */
static void add_materials(void) {
    assert_ok(ks_material_create(studio.scene, same, sizeof same, &identity));
    assert_ok(ks_material_create(studio.scene, probe, sizeof probe, &prober));
}

/* A ribbon that shows an input, brought into the range of light. */
static ks_trails_desc probing(enum input input, float scale, float offset) {
    ks_trails_desc desc = plain_trails();
    desc.width = 40;
    desc.lifetime = 1;
    desc.material = prober;
    desc.material_parameters[0][0] = (float)input;
    for (int i = 0; i < 3; i++) {
        desc.material_parameters[1][i] = scale;
        desc.material_parameters[2][i] = offset;
    }
    return desc;
}

static const picture *show(ks_trails_desc desc) {
    const ks_trails set = ADD_KEYED(desc, {0, -50, 0, 0}, {1, 50, 0, 0});
    const picture *p = shoot(1);
    assert_ok(ks_trails_destroy(studio.scene, set));
    return p;
}

static vec3 color_at(const picture *p, vec3 point) {
    const vec3 place = project(point);
    return vec3_load_floats(p->at[(int)place.y][(int)place.x]);
}

TEST(a_material_that_returns_the_style_s_colour_gives_the_plain_picture) {
    add_materials();
    look_from((vec3){0, 0, 9}, (vec3){0});
    studio.view.pre_exposure = 0.5;
    for (int i = 0; i < 4; i++) {
        ks_trails_desc desc = plain_trails();
        desc.blend = (ks_blend)i;
        desc.facing = i == 2 ? KS_FACING_TWIST : KS_FACING_CAMERA;
        desc.cap = i % 2 ? KS_CAP_ROUND : KS_CAP_BUTT;
        desc.softness = desc.lighting = 0.3;
        desc.opacity = 0.6;
        desc.fade = 1;
        desc.color[1] = 0.25;
        const ks_trails set = add_wanderers(desc, 12, 5);
        const picture *plain = shoot(3);
        assert_ok(ks_trails_get_desc(studio.scene, set, &desc));
        desc.material = identity;
        assert_ok(ks_trails_update(studio.scene, set, &desc));
        assert_true(total_light(plain) > 100);
        /* A tail that has faded away gets a true cap only if a material might show it. */
        assert_near(greatest_difference(plain, glance(3)), 0, i % 2 ? 0.01 : 1e-4);
        assert_ok(ks_trails_destroy(studio.scene, set));
    }
}

TEST(it_is_told_where_each_fragment_is) {
    add_materials();
    const vec3 place = {20.5, 9.5, 0};
    const vec3 pattern = color_at(show(probing(PATTERN, 1, 0)), place);
    assert_near(pattern.x, 0.705, 0.002);
    assert_near(fabs(pattern.y - 0.5), 9.5 / 40, 0.002);
    assert_near(pattern.z, 0.295, 0.002);
    assert_near_vec3(color_at(show(probing(TANGENT, 0.5f, 0.5f)), place), ((vec3){1, 0.5, 0.5}),
                     0.002);
    const vec3 round = {0.5, 0.5 + 9.5 / 40, 0.5 + 0.5 * sqrt(1 - 9.5 * 9.5 / 400)};
    assert_near_vec3(color_at(show(probing(NORMAL, 0.5f, 0.5f)), place), round, 0.002);

    ks_trails_desc flat = probing(NORMAL, 0.5f, 0.5f);
    flat.facing = KS_FACING_FIXED;
    vec3_store((vec3){0, 0.8, 0.6}, flat.side);
    assert_near_vec3(color_at(show(flat), place), ((vec3){0.5, 0.2, 0.9}), 0.002);

    /* In the world, wherever the set and the eye are. */
    ks_trails_desc turned = probing(POSITION, 0.005f, 0.5f);
    turned.position[2] = -20;
    memcpy(turned.orientation, (double[]){0, 0, sqrt(0.5), sqrt(0.5)}, sizeof turned.orientation);
    look_from((vec3){5, 7, 44}, (vec3){5, 7, 0});
    const vec3 point = {5.5, 30.5, -20};
    assert_near_vec3(color_at(show(turned), point), ((vec3){0.5275, 0.6525, 0.4}), 0.001);
    turned.material_parameters[0][0] = FROM_EYE;
    assert_near_vec3(color_at(show(turned), point), ((vec3){0.5025, 0.6175, 0.18}), 0.001);
    turned.material_parameters[0][0] = TANGENT;
    assert_near_vec3(color_at(show(turned), point), ((vec3){0.5, 0.505, 0.5}), 0.0003);
}

TEST(it_is_told_the_time_the_trail_and_the_distance_to_the_solid_behind) {
    add_materials();
    ks_trails_desc desc = probing(CLOCK, 0.01f, 0);
    desc.count = 8;
    const ks_trails set = add_trails(desc);
    push(set, 7, 7211, -50, 0, 30);
    push(set, 7, 7212, 50, 0, 30);
    DEFAULTS(ks_gear_desc, gear);
    gear.body_radius = 30;
    gear.thickness = 10;
    assert_ok(ks_gear_create(studio.scene, &gear, &(ks_gear){0}));
    const picture *bare = shoot(0), *p = shoot(7212);
    const vec3 rim = {24.5, 0.5, 0};
    assert_near_vec3(vec3_sub(color_at(p, rim), color_at(bare, rim)), ((vec3){0.12, 0.07, 0.2}),
                     0.002);
    assert_true(color_at(p, (vec3){45, 0, 0}).z > 1000);
}

TEST(it_reads_its_set_s_textures_and_parameters) {
    add_materials();
    ks_trails_desc desc = probing(TEXTURES, 1, 0);
    assert_ok(ks_texture_create(studio.scene, 2, 1, (uint8_t[]){255, 0, 0, 51, 0, 0, 255, 51},
                                &desc.material_textures[3]));
    const picture *p = show(desc);
    assert_near_vec3(color_at(p, (vec3){-25, 0, 0}), ((vec3){1, 0, 0}), 0.03);
    assert_near_vec3(color_at(p, (vec3){25, 0, 0}), ((vec3){0, 0, 1}), 0.03);
    desc = probing(LAST, 1, 0);
    desc.material_parameters[KS_MAX_MATERIAL_PARAMETERS - 1][1] = 0.75f;
    assert_near_vec3(color_at(show(desc), (vec3){0}), ((vec3){0, 0.75, 0}), 0.001);
}

/* The path is straight and even, so only the data keeps its samples from being dropped or merged.
 */
TEST(data_goes_with_each_sample_or_point_whether_keyed_pushed_or_fed) {
    enum {
        COUNT = 401
    };
    static double rows[COUNT][4];
    static float data[COUNT][4], places[COUNT][3];
    for (int i = 0; i < COUNT; i++) {
        rows[i][0] = i / (COUNT - 1.0);
        rows[i][1] = places[i][0] = (float)i / 4 - 50;
        memcpy(data[i], (float[]){fabsf(places[i][0] - 13) / 100, 0.5f, 0, 0.125f}, sizeof *data);
    }
    add_materials();
    for (int way = 0; way < 5; way++) {
        const bool fed = way && way % 2 == 0, whole = way > 2;
        ks_trails_desc desc = probing(DATA, 1, 0);
        const ks_keys keys = {sizeof keys, rows[0], COUNT, .trail_count = 1, .data = data[0]};
        desc.keys = way == 0 ? &keys : NULL;
        desc.fed = fed ? KS_FED_POSITIONS | KS_FED_DATA : 0;
        desc.capacity = 0;
        const ks_trails set = add_trails(desc);
        for (int i = 0; way && i < COUNT; i += whole ? COUNT : 4) {
            const ks_samples s = {sizeof s, .count = 1, .positions = places[i], .data = data[i],
                                  .point_count = whole ? COUNT : 0};
            const double time = whole ? 1 : rows[i][0];
            assert_ok(fed ? device_feed(studio.context, studio.scene, set, time, &s)
                          : ks_trails_push(studio.scene, set, time, &s));
        }
        const picture *p = glance(1);
        for (int x = -45; x < 45; x++)
            assert_near_vec3(color_at(p, (vec3){x + 0.5, 0, 0}),
                             ((vec3){fabs(x - 12.5) / 100 + 0.125, 0.625, 0.125}), 0.006);
        assert_ok(ks_trails_destroy(studio.scene, set));
    }
    const ks_samples bad = {sizeof bad, .count = 1, .positions = places[0],
                            .data = (float[]){0, 0, 0, NAN}};
    assert_invalid(ks_trails_push(studio.scene, add_trails(plain_trails()), 0, &bad), "its data");
}

TEST(a_bad_value_harms_only_its_own_fragment) {
    add_materials();
    for (ks_blend blend = 0; blend <= KS_BLEND_OVER; blend++) {
        ks_trails_desc desc = plain_trails();
        desc.blend = blend;
        desc.width = 100;
        desc.opacity = 0.5;
        const ks_trails good = ADD_KEYED(desc, {0, 0, -50, -5}, {1, 0, 50, -5});
        const picture *alone = shoot(1);
        desc = probing(SPOILT, 0, 0);
        desc.blend = blend;
        assert_near(greatest_difference(alone, show(desc)), 0, 1e-4);
        assert_ok(ks_trails_destroy(studio.scene, good));
    }
}

static void add_mixture(uint32_t count, double width, bool layered) {
    look_from((vec3){0, 0, 9}, (vec3){0});
    for (int i = 0; i < 3; i++) {
        ks_trails_desc desc = probing(NORMAL, 0.1f, 0.1f);
        desc.material = i == 0 ? prober : i == 1 ? identity : (ks_material){0};
        desc.blend = layered && i < 2 ? KS_BLEND_OVER : KS_BLEND_ADD;
        desc.opacity = 0.1;
        desc.width = width;
        add_wanderers(desc, count, 4 + i);
    }
}

TEST(order_changes_no_byte) {
    add_materials();
    add_mixture(10, 0.7, true);
    assert_exact(3);
}

TEST(long_loops_lose_no_fragment_of_many) {
    add_materials();
    ks_trails_desc desc = probing(LOOPED, 1.0f / 1024, 0);
    desc.material_parameters[3][0] = 256;
    for (int i = 0; i < 3; i++)
        desc.material_parameters[5][i] = 1;
    assert_near(color_at(show(desc), (vec3){0.5, 0.5, 0}).x, 1.0 / 1024, 1e-5);
    assert_near(color_at(show(desc), (vec3){0.5, 1.5, 0}).x, 1.0 / 1024, 1e-5);
    desc.width = 4;
    for (int i = 0; i < 512; i++)
        ADD_KEYED(desc, {0, -4, 0, 0}, {1, 4, 0, 0});
    const picture *p = shoot(1);
    assert_near(color_at(p, (vec3){0.5, 0.5, 0}).x, 0.5, 0.01);
    assert_near(color_at(p, (vec3){0.5, -0.5, 0}).x, 0.5, 0.01);
}

/* Long loops send a tile of few segments to a pipeline that is far slower on lavapipe. */
TEST(a_loop_that_counts_to_a_small_constant_is_known_to_be_short) {
    ks_material material;
    assert_ok(ks_material_create(studio.scene, counted, sizeof counted, &material));
    assert_in_range(studio.scene->material_turns, 128 + 4, 128 + 16);
}

TEST(a_palette_holds_when_it_is_seen_end_on) {
    add_materials();
    ks_trails_desc desc = probing(PALETTE, 1, 0);
    const uint8_t red_and_green[] = {255, 0, 0, 255, 0, 255, 0, 255};
    assert_ok(ks_texture_create(studio.scene, 2, 1, red_and_green, &desc.material_textures[0]));
    desc.cap = KS_CAP_ROUND;
    ADD_KEYED(desc, {0, 0, 0, -5}, {1, 0, 0, 0});
    const vec3 color = color_at(shoot(1), (vec3){3, 3, 0});
    assert_true(color.x > 0.9 && color.y < 0.01);
}

TEST(the_hairlines_of_a_crowd_are_painted_too) {
    add_materials();
    add_mixture(40, 0.1, false);
    const picture *listed = shoot(3);
    RENDERER->most_segments = 8;
    const picture *splatted = shoot(3);
    assert_near(total_light(splatted) / total_light(listed), 1, 0.02);
    studio.view.shuffle = 1;
    assert_same_bytes(splatted, glance(3));
}

TEST(a_set_whose_material_is_destroyed_is_drawn_without_it) {
    add_materials();
    ks_trails_desc desc = probing(LAST, 0, 0.25f);
    const ks_trails set = ADD_KEYED(desc, {0, -50, 0, 0}, {1, 50, 0, 0});
    assert_near(light_at(glance(1), (vec3){0}), 0.25, 0.001);
    const size_t pipelines = RENDERER->gpu.pipelines.count;
    assert_ok(ks_material_destroy(studio.scene, prober));
    assert_ok(ks_material_create(studio.scene, probe, sizeof probe, &prober));
    assert_near(light_at(glance(1), (vec3){0}), 1, 0.001);
    assert_int_equal(RENDERER->gpu.pipelines.count, pipelines);
    assert_ok(ks_trails_update(studio.scene, set, &desc));
    assert_fails(ks_trails_create(studio.scene, &desc, &(ks_trails){0}), KS_ERROR_STALE_ID,
                 "material");
    desc.material_parameters[5][2] = INFINITY;
    assert_invalid(ks_trails_update(studio.scene, set, &desc), "material_parameters[5]");
}

static ks_result try_material(const uint32_t *words, size_t bytes) {
    ks_material made;
    KS_TRY(ks_material_create(studio.scene, words, bytes, &made));
    uint32_t *linked = NULL;
    const ks_shader *tile = &ks_shaders[SHADER_RASTER_TILE_COMP_MATERIALS - 1];
    assert_ok(ks_materials_link(&RENDERER->env, tile->words, tile->bytes, &studio.scene->materials,
                                &linked, &bytes));
    ks_free(&RENDERER->env, linked);
    return ks_material_destroy(studio.scene, made);
}

TEST(what_is_no_material_is_refused_with_the_cause) {
    const ks_shader *idle = &ks_shaders[SHADER_COMMON_IDLE_COMP - 1],
                    *copy = &ks_shaders[SHADER_COMMON_COPY_COMP - 1];
    assert_invalid(try_material((const uint32_t[8]){0}, 32), "SPIR-V");
    assert_invalid(try_material(idle->words, idle->bytes), "<kiseki/material.glsl>");
    assert_invalid(try_material(copy->words, copy->bytes), "no bindings");
    assert_invalid(try_material(same, sizeof same - 4), "cut short");

    /* Whatever is accepted can be linked within its memory. */
    uint64_t random = 1;
    size_t accepted = 0;
    for (int i = 0; i < 600; i++) {
        static uint32_t words[KS_COUNT(probe)];
        memcpy(words, probe, sizeof probe);
        words[(size_t)(ks_random(&random) * (i % 2 ? 600 : KS_COUNT(probe)))] ^=
            1u << (int)(ks_random(&random) * 20);
        accepted += try_material(words, sizeof words) == KS_OK;
    }
    assert_in_range(accepted, 100, 550);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_material_that_returns_the_style_s_colour_gives_the_plain_picture),
        STUDIO_TEST(it_is_told_where_each_fragment_is),
        STUDIO_TEST(it_is_told_the_time_the_trail_and_the_distance_to_the_solid_behind),
        STUDIO_TEST(it_reads_its_set_s_textures_and_parameters),
        STUDIO_TEST(data_goes_with_each_sample_or_point_whether_keyed_pushed_or_fed),
        STUDIO_TEST(a_bad_value_harms_only_its_own_fragment),
        STUDIO_TEST(order_changes_no_byte),
        STUDIO_TEST(a_loop_that_counts_to_a_small_constant_is_known_to_be_short),
        STUDIO_TEST(long_loops_lose_no_fragment_of_many),
        STUDIO_TEST(a_palette_holds_when_it_is_seen_end_on),
        STUDIO_TEST(the_hairlines_of_a_crowd_are_painted_too),
        STUDIO_TEST(a_set_whose_material_is_destroyed_is_drawn_without_it),
        STUDIO_TEST(what_is_no_material_is_refused_with_the_cause),
    };
    return RUN_STUDIO_TESTS(tests);
}
