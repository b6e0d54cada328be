#include "render/batch.h"

#include "render/light.h"
#include "render/style.h"
#include "scene/texture.h"

enum {
    SPARE_PIECES = 1 << 15,
    PIECE_TILES = 32, /* room in the bins for each piece; any that find none are drawn singly */
    MOST_ENTRIES = 6 << 20,
};

static const ks_mirror *texture_of(const ks_shot *shot, const ks_trail_set *set) {
    const ks_texture_data *texture = ks_slots_find(&shot->scene->textures, set->desc.texture.id);
    return texture ? ks_mirror_find(&shot->renderer->mirrors, texture->serial) : NULL;
}

static uint32_t variant_of(const ks_shot *shot, const ks_trail_set *set, const ks_page *page,
                           bool heads) {
    const ks_trails_desc *desc = &set->desc;

    const uint32_t common = (uint32_t)ks_trail_set_curve(set) << KS_KIND_SHIFT |
                            ks_light_variant(&desc->gradient, &desc->width_curve) |
                            (page->colors.cells ? KS_TINTED : 0) |
                            (page->shapes.cells ? KS_SHAPED : 0);
    if (heads)
        return common | KS_HEADS | KS_SOFT;
    return common | (desc->softness > 0 ? KS_SOFT : 0) | (desc->sheen > 0 ? KS_SHEEN : 0) |
           (texture_of(shot, set) ? KS_TEXTURED : 0) |
           (desc->facing != KS_FACING_CAMERA ? KS_SHEET : 0) |
           (desc->facing == KS_FACING_FIXED ? KS_FIXED : 0) |
           (desc->facing == KS_FACING_TWIST && desc->twist > 0 ? KS_TWISTED : 0);
}

static void set_colors(const ks_shot *shot, const ks_trail_set *set, bool heads,
                       struct ks_batch *block) {
    static const ks_ramp no_ramp;
    const ks_trails_desc *desc = &set->desc;
    const double brightness = desc->intensity * shot->canvas->viewpoint.view.pre_exposure;
    const ks_light_desc light = {
        .color = vec3_scale(vec3_load(desc->color), brightness * (heads ? desc->head_glow : 1)),
        .opacity = desc->opacity,
        .softness = heads ? 1 : desc->softness,
        .weight_distance = desc->weight_distance,
        .soft_depth = desc->soft_depth,
        .gradient = &desc->gradient,
        .ramp = heads ? &no_ramp : &desc->width_curve,
        .ramp_scale = 1,
        .no_ramp = 1,
    };
    ks_light_fill(&light, &block->light);
    block->palette[0] = (vec4){1, 1, 1, 1};
    for (uint32_t i = 0; i < desc->palette.count; i++)
        block->palette[i] = ks_vec4(vec3_load_floats(desc->palette.colors[i]), 1);
    block->palette_count = KS_MAX(desc->palette.count, 1);
    if (desc->palette_blend && set->trail_count > 1)
        block->palette_step = (float)(block->palette_count - 1) / (float)(set->trail_count - 1);
    block->brightness_variation = (float)desc->brightness_variation;
    block->sheen = (float)desc->sheen;
    block->fade = (float)desc->fade;
    block->style_steps = (float)ks_style_steps(desc);
}

static void set_shape(const ks_trail_set *set, bool heads, struct ks_batch *block) {
    const ks_trails_desc *desc = &set->desc;
    const double head_width = desc->width * desc->head_size;
    block->half_width = (float)((heads ? head_width : desc->width) / 2);
    block->widest = (float)((heads ? head_width * set->widest : ks_trail_set_widest(set)) / 2);
    block->widening = block->widest > 0 ? block->widest / block->half_width / set->widest : 0;
    block->in_pixels = desc->width_units == KS_UNITS_PIXELS;
    block->width_variation = (float)desc->width_variation;
    block->round_caps = heads || desc->cap == KS_CAP_ROUND;
    block->side = ks_vec4(vec3_unit(vec3_load(desc->side)), 0);
    block->tiles = desc->texture_length > 0 ? (float)(1 / fmax(desc->texture_length, 1e-20)) : 0;
    block->twist = (float)ks_radians(desc->twist);
}

static void set_clock(const ks_trail_set *set, double time, struct ks_batch *block) {
    const ks_trails_desc *desc = &set->desc;
    const double cells = (time - set->epoch) / desc->twist_period;
    ks_split(ks_trail_set_clock(set, time), &block->now_high, &block->now_low);
    block->lifetime = (float)(set->period > 0 ? fmin(desc->lifetime, set->period) : desc->lifetime);
    block->interval = (float)set->interval;
    block->twist_rate = (float)(1 / desc->twist_period);
    block->twist_cell = (uint32_t)(uint64_t)(int64_t)floor(cells);
    block->twist_fraction = (float)ks_fract(cells);
}

/* The room for pieces depends on this page alone, so no other can change how it is drawn. */
static void set_work(const ks_shot *shot, ks_trail_batch *batch) {
    const ks_tuning *tuning = &shot->renderer->tuning;
    const ks_canvas *canvas = shot->canvas;
    const bool heads = batch->variant & KS_HEADS, long_spans = batch->set->interval > 0 && !heads;
    const bool all_hardware =
        canvas->hardware && canvas->viewpoint.view.raster == KS_RASTER_HARDWARE;
    struct ks_batch *block = &batch->block;
    block->ring = batch->set->ring;
    block->track_count = batch->page->track_count;
    block->lanes = long_spans ? tuning->lanes : 1;
    block->max_spans = heads ? batch->page->track_count : batch->page->knot_count;
    const uint32_t worst = block->max_spans * (heads ? 1 : KS_MAX_PIECES);
    const uint32_t usual = block->max_spans * (long_spans ? 64 : 8) + SPARE_PIECES;
    block->max_pieces = KS_MIN(KS_MIN(worst, usual), KS_ROUND_PIECES);
    block->max_entries = KS_MIN(block->max_pieces * PIECE_TILES, MOST_ENTRIES);
    block->fused_width = all_hardware ? -1 : tuning->fused_width;
    block->fused_area = tuning->fused_area;
    block->hardware = canvas->hardware;
}

void ks_batch_describe(const ks_shot *shot, const ks_trail_set *set, const ks_page *page,
                       bool heads, ks_trail_batch *batch) {
    *batch =
        (ks_trail_batch){.set = set, .page = page, .variant = variant_of(shot, set, page, heads)};
    set_colors(shot, set, heads, &batch->block);
    set_shape(set, heads, &batch->block);
    set_clock(set, shot->scene->time, &batch->block);
    set_work(shot, batch);
}

VkDeviceSize ks_batch_work_bytes(const ks_trail_batch *batch) {
    return sizeof(struct ks_batch_work) + 2 * sizeof(uint32_t) * batch->block.max_spans;
}

void ks_batch_bind(const ks_shot *shot, const ks_trail_batch *batch,
                   ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_mirror *texture = texture_of(shot, batch->set);
    bindings[KS_BIND_ITEM] =
        ks_uniform(ks_cmd_stage(shot->cmd, &batch->block, sizeof batch->block));
    bindings[KS_BIND_RECORDS] = ks_shot_store(shot, &batch->page->tracks);
    bindings[KS_BIND_KNOTS] = ks_shot_store(shot, &batch->page->knots);
    bindings[KS_BIND_COLORS] = ks_shot_store(shot, &batch->page->colors);
    bindings[KS_BIND_SHAPES] = ks_shot_store(shot, &batch->page->shapes);
    bindings[KS_BIND_TEXTURE] =
        ks_sampled(texture ? &texture->image : &shot->renderer->blanks.floats,
                   batch->block.tiles > 0 ? KS_SAMPLER_TILED : KS_SAMPLER_LINEAR);
}
