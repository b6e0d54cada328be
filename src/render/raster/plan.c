/* Only the device knows how much a view will draw, and nothing is read back. So its room is decided
 * here, from the scene and the view alone: no earlier frame can change a picture. What does not fit
 * is cut more coarsely or splatted, again by the frame's own counts. */
#include "render/raster/planes.h"
#include "render/raster/raster.h"
#include "render/targets.h"
#include "render/trails/selection.h"

enum {
    SPARE_SEGMENTS = 1 << 15, /* that a few trails may use as they like */
    LEAST_BUDGET = 1 << 16,
    MOST_BUDGET = 1 << 20,
    CROWD_TRACKS = 2048,
    CROWD_STRANDS = 256,
    CROWD_PIXELS = 32, /* of planes, which cost about as much as one segment in the lists */
    VAST = 8,          /* budgets of segments, past which only the widest few trails are stored */
    SEGMENT_ENTRIES = 10, /* room in the bins' lists, for each segment */
    RADIUS_ENTRIES = 4,   /* more for each pixel of its radius, up to this many budgets */
    MOST_WIDE_ENTRIES = 16,
    LEAST_TILE_ENTRIES = 16, /* and for each tile: one for each trail, within these */
    MOST_TILE_ENTRIES = 128,
    SLICE_TILES = 16384, /* of a large segment, for each workgroup */
    MOST_LARGE_GROUPS = 1 << 18,
};

/* Segments: as many as there can be spans; as those are expected to need; as the ones that are
 * alive at once are; and as styles may add. */
typedef struct demand {
    double spans, expected, alive, styled;
} demand;

/* What is in view. */
typedef struct contents {
    ks_area trails, points;
    uint32_t trail_modes, point_modes;
    bool mixes[KS_NEEDS + 1]; /* whether a tile may have each set of needs */
    bool hairlines;           /* may be among the trails */
    uint32_t flags;           /* of all batches */
    double tracks, strands;   /* the first with the second */
    double most_bias;
    double radii;       /* about the sum of those of the segments that are alive, in pixels */
    demand every, wide; /* of all trails, and of those that may be more than hairlines */
} contents;

static void allow_needs(contents *all, uint32_t needs) {
    if (all->mixes[needs])
        return;
    for (uint32_t mix = 0; mix <= KS_NEEDS; mix++)
        all->mixes[mix | needs] |= all->mixes[mix];
    all->mixes[needs] = true;
}

static void add_demand(const ks_recorder *rec, demand *sum, const ks_listed_batch *batch) {
    const ks_trail_set *set = batch->set;
    const bool heads = batch->record.flags & KS_HEAD;
    const double spans = ks_batch_spans(batch) * set->desc.strands;
    const double expected = spans * ks_batch_cost(rec, batch) / 16;
    const double seconds = ks_trail_set_is_stored(set) ? set->last_time - set->first_time : 0;
    sum->spans += spans;
    sum->expected += expected;
    sum->alive +=
        expected * (seconds > set->desc.lifetime && !heads ? set->desc.lifetime / seconds : 1);
    sum->styled +=
        heads ? 0 : (double)batch->page->track_count * set->desc.strands * batch->own->steps;
}

/* Bounds on the radii that width_class in trail/select.comp may find. */
typedef struct radii {
    double least, most;
} radii;

static radii radii_of(const ks_viewpoint *viewpoint, const ks_listed_batch *batch, box3 bounds) {
    const ks_trail_set *set = batch->set;
    if (batch->record.flags & KS_HEAD || set->desc.fed & KS_FED_SHAPES)
        return (radii){0, INFINITY};
    const double radius = 0.5 * ks_trail_set_widest(set), blur = 0.25 * viewpoint->frame.most_blur;
    if (set->desc.width_units == KS_UNITS_PIXELS)
        return (radii){radius, radius + blur};
    const vec3 way = viewpoint->to_clip[2].normal,
               reach = vec3_sub(bounds.high, box3_center(bounds)),
               center = vec3_sub(box3_center(bounds), viewpoint->eye);
    const double depth = fabs(way.x) * reach.x + fabs(way.y) * reach.y + fabs(way.z) * reach.z;
    return (radii){radius / ks_viewpoint_pixel_size(viewpoint, center, depth),
                   radius / ks_viewpoint_pixel_size(viewpoint, center, -depth) + blur};
}

static void note_batch(const ks_recorder *rec, contents *all, const ks_listed_batch *batch) {
    const ks_viewpoint *viewpoint = &rec->targets->viewpoint;
    const ks_trail_set *set = batch->set;
    const uint32_t flags = batch->record.flags;
    const ks_area view = ks_area_of_view(viewpoint);
    const box3 bounds = ks_drawn_bounds(set, viewpoint);
    if (memcmp(&all->trails, &view, sizeof view) != 0)
        all->trails = ks_area_union(all->trails, ks_area_of_box(viewpoint, bounds, 0));
    all->trail_modes |= 1u << set->desc.blend;
    all->flags |= flags;
    all->most_bias = fmax(all->most_bias, set->desc.depth_bias);
    allow_needs(all, flags & KS_NEEDS);
    allow_needs(all, (flags & KS_NEEDS) | (flags & KS_HEAD ? 0 : KS_TANGLED));
    if (viewpoint->frame.perspective) /* which may be steep */
        allow_needs(all, (flags & KS_NEEDS) | KS_SOFT);

    const double tracks = (double)batch->page->track_count * set->desc.strands;
    all->tracks += tracks;
    all->strands += set->desc.strands > 1 ? tracks : 0;
    const radii own = radii_of(viewpoint, batch, bounds);
    const double others = all->every.alive;
    add_demand(rec, &all->every, batch);
    all->radii += (all->every.alive - others) * fmin(own.most, 2 * own.least);
    all->hairlines |= ks_recorder_rehearses(rec) || own.least <= 1.001;
    if (ks_recorder_rehearses(rec) || own.most >= 0.999)
        add_demand(rec, &all->wide, batch);
}

static contents survey_view(const ks_recorder *rec) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    contents all = {0};
    for (size_t i = 0; i < scratch->batches.count; i++)
        note_batch(rec, &all, &scratch->batches.items[i]);
    for (size_t i = 0; i < rec->scene->spirals.slots.count; i++) {
        const ks_spiral_desc *desc = ks_slots_at(&rec->scene->spirals, i);
        if (desc && ks_spiral_shows(rec, desc)) {
            all.points =
                ks_area_union(all.points, ks_area_of_spiral(&rec->targets->viewpoint, desc));
            all.point_modes |= 1u << desc->blend;
        }
    }
    /* A rehearsal draws what is not in view yet. */
    const ks_area some = {0, 0, KS_BLOCK, KS_BLOCK};
    if (ks_recorder_rehearses(rec) && all.trail_modes && ks_area_is_empty(all.trails))
        all.trails = ks_area_of_view(&rec->targets->viewpoint);
    if (all.point_modes && ks_area_is_empty(all.points))
        all.points = some;
    return all;
}

static void plan_room(const ks_recorder *rec, const contents *all, struct ks_raster_plan *plan) {
    const ks_renderer *renderer = rec->renderer;
    const ks_view *view = &rec->targets->viewpoint.view;
    const double usual = ks_clamp(0.5 * view->width * view->height, LEAST_BUDGET, MOST_BUDGET);
    const double budget = renderer->most_segments ? renderer->most_segments : usual;
    const double tiles = (double)plan->columns * plan->rows;
    /* Lists do not pay for a crowd of hairlines, unless those are layers. */
    const bool many = (all->tracks >= CROWD_TRACKS || all->strands >= CROWD_STRANDS) &&
                      CROWD_PIXELS * all->every.expected >= (double)view->width * view->height;
    plan->thinnest = many && all->hairlines && !plan->layered ? KS_HAIRLINE : 0;
    const demand stored = plan->thinnest ? all->wide : all->every;
    rec->targets->crowd = stored.expected > budget || plan->thinnest;
    plan->segment_room =
        (uint32_t)(stored.alive > VAST * budget ? ceil(budget / VAST)
                   : stored.spans ? fmin(SPARE_SEGMENTS + stored.expected + stored.styled, budget)
                                  : 0);
    const double entries = (double)SEGMENT_ENTRIES * plan->segment_room +
                           fmin(RADIUS_ENTRIES * all->radii, MOST_WIDE_ENTRIES * usual) +
                           ks_clamp(all->tracks, LEAST_TILE_ENTRIES, MOST_TILE_ENTRIES) * tiles;
    const double most =
        (double)ks_gpu_binding_limit(&renderer->gpu, KS_TEXELS_1) / sizeof(uint32_t);
    plan->entry_room =
        (uint32_t)fmin(renderer->most_entries ? renderer->most_entries : entries, most);
    plan->large_slices = (uint32_t)ceil(tiles / SLICE_TILES);
    plan->large_room = KS_MIN(plan->segment_room, MOST_LARGE_GROUPS / plan->large_slices);
}

/* The bit of the first that meets some needs, for any mix of strokes and quads. */
static uint32_t tier_for(uint32_t needs) {
    uint32_t tier = 0;
    while (needs & ~ks_tiers[tier] || tier == KS_FLAT_TIER)
        tier++;
    return 1u << tier;
}

/* Lavapipe runs all of a scene's materials for each fragment, and allows only so many turns. */
static uint32_t painted_crowd(const ks_recorder *rec) {
    const bool is_cpu = rec->renderer->gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const uint32_t most_turns = 12000, turns = is_cpu ? rec->scene->material_turns : 0;
    return KS_MIN(KS_CROWD / 4, most_turns / (turns + 1));
}

static void plan_tiers(const ks_recorder *rec, const contents *all, struct ks_raster_plan *plan) {
    plan->painted_crowd = painted_crowd(rec);
    const uint32_t crowded = all->every.spans > 2.0 * plan->painted_crowd ? KS_CROWDED : 0;
    const uint32_t possible = rec->scene->materials.live ? KS_NEEDS : KS_BUILT_IN;
    plan->tiers = plan->sum_cells ? 1u << KS_BARE_TIER : 0;
    for (uint32_t needs = 0; needs <= KS_NEEDS && plan->segment_room; needs++)
        if (all->mixes[needs] || (ks_recorder_rehearses(rec) && needs <= possible)) {
            const bool flat = needs & KS_ORIENTED && !(needs & ~ks_tiers[KS_FLAT_TIER]);
            plan->tiers |=
                tier_for(needs) | tier_for(needs | crowded) | (uint32_t)flat << KS_FLAT_TIER;
        }
    uint32_t lanes[KS_TIERS];
    for (uint32_t tier = 0; tier < KS_TIERS; tier++)
        lanes[tier] = KS_TILE * KS_TILE / ks_tier_pixels(rec, tier);
    memcpy(plan->lanes, lanes, sizeof lanes);
}

static void plan_view(const ks_recorder *rec, contents *all) {
    ks_targets *targets = rec->targets;
    struct ks_raster_plan *plan = &targets->plan;
    const ks_area area = ks_area_union(all->trails, all->points);
    targets->modes = all->trail_modes | all->point_modes;
    plan->left = area.left;
    plan->top = area.top;
    plan->columns = (area.right - area.left) / KS_TILE;
    plan->rows = (area.bottom - area.top) / KS_TILE;
    plan->points = all->point_modes != 0;
    plan->layered = targets->modes >> KS_BLEND_OVER & 1;
    plan->most_bias = (float)all->most_bias;
    plan->veiled = (targets->modes & ~(1u << KS_BLEND_ADD)) != 0;
    plan_room(rec, all, plan);

    const uint32_t splatted = all->point_modes | (targets->crowd ? all->trail_modes : 0);
    ks_planes_plan(rec, targets->crowd ? area : all->points, splatted);
    if (splatted)
        allow_needs(all, ks_planes_needs(plan));
    plan_tiers(rec, all, plan);
}

/* Reserves `size` bytes of zeros, and `more` after them. */
static void zero(const ks_recorder *rec, ks_buffer *buffer, const char *name, VkDeviceSize size,
                 VkDeviceSize more, ks_texels texels) {
    if (ks_recorder_reserve(rec, buffer, name, size + more, texels))
        ks_cmd_zero(rec->cmd, ks_buffer_range(buffer, 0, size));
}

static void reserve_room(const ks_recorder *rec, uint32_t flags) {
    ks_scratch *scratch = &rec->renderer->scratch;
    ks_targets *targets = rec->targets;
    const struct ks_raster_plan *plan = &targets->plan;
    const VkDeviceSize segments = plan->segment_room,
                       tiles = (VkDeviceSize)plan->columns * plan->rows;
    const VkDeviceSize word = sizeof(uint32_t);
    ks_recorder_reserve(rec, &scratch->segments, "kiseki segments",
                        segments * sizeof(struct ks_segment), KS_TEXELS_4);
    ks_recorder_reserve(rec, &scratch->links, "kiseki links", segments * sizeof(struct ks_link),
                        KS_TEXELS_4);
    ks_recorder_reserve(rec, &scratch->joints, "kiseki joints", segments * sizeof(struct ks_joint),
                        KS_TEXELS_4);
    if (flags & KS_DETAILED)
        ks_recorder_reserve(rec, &scratch->details, "kiseki details",
                            segments * (sizeof(struct ks_detail) +
                                        (flags & KS_PAINTED ? sizeof(struct ks_extra) : 0)),
                            KS_TEXELS_4);
    ks_recorder_reserve(rec, &scratch->entries, "kiseki entries",
                        segments ? plan->entry_room * word : 0, KS_TEXELS_1);
    VkDeviceSize tiers = 1; /* the bare one may take a tile that no other will */
    for (uint32_t tier = 0; tier < KS_BARE_TIER; tier++)
        tiers += plan->tiers >> tier & 1;
    ks_recorder_reserve(rec, &scratch->queues, "kiseki queues",
                        (segments + plan->large_room + tiers * tiles) * word, KS_TEXELS_NONE);
    zero(rec, &scratch->work, "kiseki work",
         sizeof(struct ks_raster_work) + plan->passes * sizeof(struct ks_pass_work), 0,
         KS_TEXELS_4);
    if (targets->crowd)
        zero(rec, &scratch->sort_keys, "kiseki sort keys",
             plan->passes * sizeof(struct ks_sort_keys), 0, KS_TEXELS_NONE);
    const VkDeviceSize bins = segments ? tiles : 1;
    zero(rec, &scratch->bins, "kiseki bins", bins * sizeof(struct ks_bin),
         bins * KS_CURSOR_CELLS * KS_CELL_BYTES, KS_TEXELS_4);
    zero(rec, &targets->blocks, "kiseki blocks", sizeof(struct ks_block_list),
         2 * tiles / KS_BLOCK_TILES * word, KS_TEXELS_1);

    const ks_view *view = &targets->viewpoint.view;
    const ks_image_desc desc = {
        .name = "kiseki picture",
        .format = VK_FORMAT_R32G32_UINT,
        .extent = {KS_STRIPE, plan->rows * KS_TILE},
        .layers = KS_DIV_UP(plan->columns * KS_TILE, KS_STRIPE) << plan->veiled,
        .role = KS_IMAGE_STORAGE,
    };
    const VkExtent2D most = {KS_STRIPE, KS_DIV_UP(view->height, KS_BLOCK) * KS_BLOCK};
    if (ks_raster_has_tiles(rec) &&
        KS_STEP(rec->cmd, ks_image_fit(rec->cmd->gpu, &desc, most, &targets->picture)))
        ks_cmd_init_layout(rec->cmd, &targets->picture);
}

void ks_raster_begin(const ks_recorder *rec) {
    ks_scratch *scratch = &rec->renderer->scratch;
    ks_targets *targets = rec->targets;
    struct ks_raster_plan *plan = &targets->plan;
    *plan = (struct ks_raster_plan){0};
    targets->modes = 0;
    targets->crowd = false;
    targets->gears = rec->scene->gears.live > 0;
    ks_targets_reserve_counters(rec);
    ks_list_batches(rec, true);
    contents all = survey_view(rec);
    /* Trails that are only near the view may still light its gears. */
    if (all.trail_modes && ks_area_is_empty(all.trails))
        all.trails = (ks_area){0, 0, KS_BLOCK, KS_BLOCK};
    if (all.trail_modes || all.point_modes)
        plan_view(rec, &all);
    ks_list_passes(rec);
    plan->passes = (uint32_t)scratch->passes.count;
    plan->first_pass = (uint32_t)scratch->batches.count * KS_BATCH_CELLS;
    ks_planes_clear(rec);
    if (plan->columns) {
        targets->plan_uniform = ks_cmd_stage(rec->cmd, plan, sizeof *plan);
        reserve_room(rec, all.flags);
    } else if (rec->scene->trail_sets.live || rec->scene->spirals.live) {
        ks_targets_keep(rec);
    }
    ks_cmd_zero(rec->cmd, ks_buffer_whole(&scratch->counters));
    ks_cmd_barrier(rec->cmd, KS_TRANSFER | KS_COMPUTE, KS_COMPUTE); /* for the uploads too */
}
