/* Most frames touch neither the high plane nor the hardware's, and clearing them would cost as much
 * as drawing. So each is cleared by an indirect command, which the frame that dirtied it enabled.
 */
#include "render/targets.h"

#include <kiseki/spirals.h>

#include "scene/trail_set.h"

enum {
    LOW_BYTES = 8,
    HIGH_BYTES = 16,
};

/* Words of sums in one row. */
static VkDeviceSize row_sums(const ks_targets *targets, ks_blend blend) {
    return (VkDeviceSize)targets->viewpoint.frame.stride * ks_targets_cells(targets, blend);
}

/* The sums of `over` cannot carry, and are the same words with either size of atomic. */
static bool has_low_plane(const ks_recorder *rec, ks_blend blend) {
    return rec->renderer->packed && blend != KS_BLEND_OVER;
}

static uint32_t stored_rows(const ks_targets *targets) {
    return KS_DIV_UP(targets->viewpoint.view.height, KS_STRIP) * KS_STRIP;
}

static uint32_t band_rows(const ks_recorder *rec, ks_blend blend) {
    const uint32_t most = rec->renderer->gpu.properties.limits.maxStorageBufferRange;
    return (uint32_t)(most / (row_sums(rec->targets, blend) * HIGH_BYTES * KS_STRIP)) * KS_STRIP;
}

uint32_t ks_targets_bands(const ks_recorder *rec, ks_blend blend) {
    return KS_DIV_UP(stored_rows(rec->targets), band_rows(rec, blend));
}

static ks_range band_of(const ks_recorder *rec, ks_blend blend, uint32_t band, bool high) {
    const ks_planes *planes = &rec->targets->planes[blend];
    const ks_buffer *plane = rec->surveying ? &rec->targets->layers
                             : high         ? &planes->high
                                            : &planes->low;
    const VkDeviceSize row = row_sums(rec->targets, blend) * (high ? HIGH_BYTES : LOW_BYTES);
    const uint32_t rows = band_rows(rec, blend), top = band * rows;
    return ks_buffer_range(plane, top * row, KS_MIN(rows, stored_rows(rec->targets) - top) * row);
}

static bool is_occluded(const ks_recorder *rec) {
    return rec->targets->gears || rec->depth.samples;
}

ks_band ks_targets_band(const ks_recorder *rec, ks_blend blend, uint32_t band,
                        ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_targets *targets = rec->targets;
    bindings[KS_BIND_FRAME] = ks_uniform(targets->uniform);
    bindings[KS_BIND_COUNTERS] = ks_storage(ks_buffer_whole(&targets->counters));
    bindings[KS_BIND_HIGH] = ks_storage(band_of(rec, blend, band, true));
    if (rec->renderer->packed)
        bindings[KS_BIND_LOW] = ks_storage(band_of(rec, blend, band, !has_low_plane(rec, blend)));
    const bool surveyed = ks_targets_are_layered(targets) && !rec->surveying;
    bindings[KS_BIND_LAYERS] =
        ks_texels_of(surveyed ? &targets->layers : &rec->renderer->blanks.cells);
    bindings[KS_BIND_OCCLUDER] = ks_sampled(
        is_occluded(rec) ? &targets->occluder : &rec->renderer->blanks.words, KS_SAMPLER_NEAREST);
    const uint32_t top = band * band_rows(rec, blend);
    return (ks_band){ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS),
                     {top, KS_MIN(top + band_rows(rec, blend), targets->viewpoint.view.height), 0}};
}

ks_set ks_band_part(ks_band band, uint32_t part) {
    band.step.part = part;
    KS_PUSH(&band.set, band.step);
    return band.set;
}

uint64_t ks_targets_variant(const ks_recorder *rec, ks_blend blend) {
    const bool dimmed = blend != KS_BLEND_OVER && ks_targets_are_layered(rec->targets);
    return blend | (rec->surveying ? KS_SURVEY : 0) | (dimmed ? KS_DIMMED : 0) |
           (rec->targets->viewpoint.oblique ? KS_OBLIQUE : 0) |
           (is_occluded(rec) ? KS_OCCLUDED : 0) | ks_viewpoint_variant(&rec->targets->viewpoint) |
           (rec->targets->viewpoint.look.fog > 0 ? KS_FOGGED : 0);
}

static uint32_t trail_modes(const ks_scene *scene, uint32_t layers) {
    uint32_t modes = 0;
    for (size_t i = 0; i < scene->trail_sets.slots.count; i++) {
        const ks_trail_set *set = ks_slots_at(&scene->trail_sets, i);
        modes |= set && set->desc.layers & layers && ks_trail_set_tracks(set)
                     ? 1u << set->desc.blend
                     : 0;
    }
    return modes;
}

static uint32_t spiral_modes(const ks_scene *scene, uint32_t layers) {
    uint32_t modes = 0;
    for (size_t i = 0; i < scene->spirals.slots.count; i++) {
        const ks_spiral_desc *spiral = ks_slots_at(&scene->spirals, i);
        modes |= spiral && spiral->layers & layers ? 1u << spiral->blend : 0;
    }
    return modes;
}

static void reserve_plane(const ks_recorder *rec, ks_buffer *plane, VkDeviceSize sums, bool high) {
    const ks_buffer_desc desc = {
        .name = high ? "kiseki high sums" : "kiseki low sums",
        .size = sums * (high ? HIGH_BYTES : LOW_BYTES),
        .texels = high ? KS_TEXELS_4 : KS_TEXELS_2,
    };
    if (plane->size == desc.size)
        return;
    rec->targets->tracked = false;
    ks_buffer_destroy(rec->cmd->gpu, plane);
    (void)KS_STEP(rec->cmd, ks_buffer_create(rec->cmd->gpu, &desc, plane));
}

static void reserve_planes(const ks_recorder *rec, ks_blend blend) {
    ks_targets *targets = rec->targets;
    ks_planes *planes = &targets->planes[blend];
    const VkDeviceSize sums = row_sums(targets, blend) * stored_rows(targets);
    if (ks_targets_use_hardware(targets, blend)) {
        VkImage old = planes->drawn.handle;
        ks_recorder_reserve_image(rec, &planes->drawn, "kiseki drawn sums",
                                  VK_FORMAT_R32G32B32A32_SFLOAT, 1);
        targets->tracked &= planes->drawn.handle == old;
    }
    reserve_plane(rec, &planes->high, sums, true);
    if (has_low_plane(rec, blend))
        reserve_plane(rec, &planes->low, sums, false);
    if (blend == KS_BLEND_OVER)
        reserve_plane(rec, &targets->layers, sums, true);
}

void ks_targets_reserve_counters(const ks_recorder *rec) {
    ks_recorder_reserve(rec, &rec->targets->counters, "kiseki counters", sizeof(struct ks_counters),
                        KS_TEXELS_NONE);
}

static void reserve(const ks_recorder *rec) {
    ks_targets *targets = rec->targets;
    const uint32_t layers = targets->viewpoint.view.layers;
    const uint32_t trails = trail_modes(rec->scene, layers),
                   modes = trails | spiral_modes(rec->scene, layers);
    const ks_raster raster = targets->viewpoint.view.raster;
    const bool hardware = trails && rec->renderer->blends_sums &&
                          (raster == KS_RASTER_AUTO ? rec->renderer->tuning.hardware > 0
                                                    : raster == KS_RASTER_HARDWARE);
    targets->tracked &= modes == targets->modes && hardware == targets->hardware;
    targets->modes = modes;
    targets->hardware = hardware;
    targets->gears = rec->scene->gears.live > 0;

    const ks_buffer_desc reports = {"kiseki reports", KS_MAX_FRAMES * sizeof(struct ks_counters),
                                    KS_PLACE_READBACK, KS_TEXELS_NONE};
    ks_targets_reserve_counters(rec);
    (void)KS_STEP(rec->cmd, ks_buffer_reserve(rec->cmd->gpu, &reports, &targets->reports));
    for (ks_blend blend = 0; blend < (ks_blend)KS_BLEND_MODES; blend++)
        if (modes >> blend & 1)
            reserve_planes(rec, blend);
}

static void clear_drawn(const ks_recorder *rec, const ks_gpu_image *image) {
    const bool tracked = rec->targets->tracked;
    ks_rendering pass = {.color = image, .load = tracked ? KS_LOAD_KEEP : KS_LOAD_CLEAR};
    ks_cmd_begin_pass(rec->cmd, &pass);
    if (tracked || !rec->cmd->handle) {
        const ks_set set = ks_cmd_set(rec->cmd, NULL, 0);
        ks_recorder_cover_if(rec, (ks_program){.fragment = SHADER_ACCUMULATE_ERASE_FRAG}, &set,
                             offsetof(struct ks_counters, drawn));
    }
    ks_cmd_end_pass(rec->cmd, &pass);
}

static void clear_planes(const ks_recorder *rec, ks_blend blend) {
    ks_cmd *cmd = rec->cmd;
    const ks_targets *targets = rec->targets;
    const ks_planes *planes = &targets->planes[blend];
    const bool packed = has_low_plane(rec, blend);
    if (blend == KS_BLEND_OVER)
        ks_cmd_zero(cmd, ks_buffer_whole(&targets->layers));
    if (ks_targets_use_hardware(targets, blend))
        clear_drawn(rec, &planes->drawn);
    if (packed)
        ks_cmd_zero(cmd, ks_buffer_whole(&planes->low));
    if (!packed || (!targets->tracked && cmd->handle)) {
        ks_cmd_zero(cmd, ks_buffer_whole(&planes->high));
        return;
    }
    for (uint32_t band = 0; band < ks_targets_bands(rec, blend); band++) {
        const ks_binding plane = ks_storage(band_of(rec, blend, band, true));
        const ks_set set = ks_cmd_set(cmd, &plane, 1);
        ks_cmd_dispatch_indirect(cmd, SHADER_ACCUMULATE_WIPE_COMP, 0, &set, &targets->counters,
                                 offsetof(struct ks_counters, wipe) + blend * sizeof(uvec4));
    }
}

void ks_targets_clear(const ks_recorder *rec) {
    ks_targets *targets = rec->targets;
    reserve(rec);
    for (ks_blend blend = 0; rec->cmd->result == KS_OK && blend < (ks_blend)KS_BLEND_MODES; blend++)
        if (targets->modes >> blend & 1)
            clear_planes(rec, blend);
    ks_cmd_barrier(rec->cmd, KS_COMPUTE | KS_DRAW, KS_TRANSFER);
    ks_cmd_zero(rec->cmd, ks_buffer_whole(&targets->counters));
    ks_cmd_barrier(rec->cmd, KS_TRANSFER | KS_COMPUTE, KS_COMPUTE); /* for the uploads too */
}

void ks_targets_close(const ks_recorder *rec) {
    ks_cmd *cmd = rec->cmd;
    ks_targets *targets = rec->targets;
    const ks_binding bindings[] = {[KS_BIND_COUNTERS] =
                                       ks_storage(ks_buffer_whole(&targets->counters))};
    const ks_set set = ks_cmd_set(cmd, bindings, KS_COUNT(bindings));
    const size_t slot = ks_gpu_slot(cmd->gpu), bytes = sizeof(struct ks_counters);
    ks_cmd_dispatch(cmd, SHADER_ACCUMULATE_DECIDE_COMP, 0, &set, 1, 1);
    ks_cmd_barrier(cmd, KS_TRANSFER | KS_COMPUTE, KS_DEVICE);
    ks_cmd_copy(cmd, ks_buffer_range(&targets->counters, 0, bytes), &targets->reports,
                slot * bytes);
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_HOST);
    if (ks_cmd_is_recording(cmd))
        targets->tracked = targets->reported[slot] = true;
}

void ks_targets_report(ks_renderer *renderer) {
    ks_targets *views = renderer->views;
    ks_stats *stats = &renderer->stats;
    const size_t slot = ks_gpu_slot(&renderer->gpu);
    uint64_t sums[KS_COUNTER_COLUMNS] = {0};
    bool any = false;
    for (ks_targets *targets = views; targets < views + KS_MAX_VIEWS; targets++) {
        const struct ks_counters *reports = targets->reports.memory.range.mapped;
        for (size_t i = 0; targets->reported[slot] && i < KS_COUNT(reports->counts); i++)
            if (i % KS_COUNTER_COLUMNS == KS_MOST_SEGMENTS)
                renderer->segments_wanted =
                    KS_MAX(renderer->segments_wanted, reports[slot].counts[i]);
            else
                sums[i % KS_COUNTER_COLUMNS] += reports[slot].counts[i];
        any |= targets->reported[slot];
        targets->reported[slot] = false;
    }
    if (!any)
        return;
    stats->spans = sums[KS_COUNT_SPANS];
    stats->segments = sums[KS_COUNT_SEGMENTS];
    stats->points = sums[KS_COUNT_POINTS];
    stats->pixel_adds = sums[KS_COUNT_PIXEL_ADDS];
    stats->gears = sums[KS_COUNT_GEARS];
}

void ks_targets_destroy(ks_targets *targets, ks_gpu *gpu) {
    for (ks_planes *planes = targets->planes; planes < targets->planes + KS_BLEND_MODES; planes++) {
        ks_buffer_destroy(gpu, &planes->low);
        ks_buffer_destroy(gpu, &planes->high);
        ks_image_destroy(gpu, &planes->drawn);
    }
    for (size_t i = 0; i < KS_BLOOM_LEVELS; i++) {
        ks_image_destroy(gpu, &targets->falling[i]);
        ks_image_destroy(gpu, &targets->rising[i]);
    }
    ks_image_destroy(gpu, &targets->gear_color);
    ks_image_destroy(gpu, &targets->gear_depth);
    ks_image_destroy(gpu, &targets->horizons);
    ks_image_destroy(gpu, &targets->occluder);
    ks_buffer_destroy(gpu, &targets->layers);
    ks_buffer_destroy(gpu, &targets->counters);
    ks_buffer_destroy(gpu, &targets->reports);
    *targets = (ks_targets){0};
}
