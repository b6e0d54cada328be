/* Most frames touch neither the high plane nor the hardware's, and clearing them would cost as much
 * as drawing. So each is cleared by an indirect command, which the frame that dirtied it enabled.
 */
#include "render/canvas.h"

#include <kiseki/spirals.h>

#include "scene/trail_set.h"

enum {
    LOW_BYTES = 8,
    HIGH_BYTES = 16,
};

static uint32_t plane_count(ks_blend blend) {
    return blend == KS_BLEND_WEIGHTED ? 2 : 1;
}

/* Words of sums in one row. */
static VkDeviceSize row_sums(const ks_canvas *canvas, ks_blend blend) {
    return (VkDeviceSize)canvas->viewpoint.frame.stride * plane_count(blend);
}

static uint32_t stored_rows(const ks_canvas *canvas) {
    return KS_DIV_UP(canvas->viewpoint.view.height, KS_STRIP) * KS_STRIP;
}

static uint32_t band_rows(const ks_shot *shot, ks_blend blend) {
    const uint32_t most = shot->renderer->gpu.properties.limits.maxStorageBufferRange;
    return (uint32_t)(most / (row_sums(shot->canvas, blend) * HIGH_BYTES * KS_STRIP)) * KS_STRIP;
}

uint32_t ks_canvas_bands(const ks_shot *shot, ks_blend blend) {
    return KS_DIV_UP(stored_rows(shot->canvas), band_rows(shot, blend));
}

static ks_range band_of(const ks_shot *shot, ks_blend blend, uint32_t band, bool high) {
    const ks_planes *planes = &shot->canvas->planes[blend];
    const VkDeviceSize row = row_sums(shot->canvas, blend) * (high ? HIGH_BYTES : LOW_BYTES);
    const uint32_t rows = band_rows(shot, blend), top = band * rows;
    return ks_buffer_range(high ? &planes->high : &planes->low, top * row,
                           KS_MIN(rows, stored_rows(shot->canvas) - top) * row);
}

static bool is_occluded(const ks_shot *shot) {
    return shot->canvas->gears || shot->depth.samples;
}

ks_set ks_canvas_set(const ks_shot *shot, ks_blend blend, uint32_t band,
                     ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_canvas *canvas = shot->canvas;
    bindings[KS_BIND_FRAME] = ks_uniform(canvas->uniform);
    bindings[KS_BIND_TALLY] = ks_storage(ks_buffer_whole(&canvas->tally));
    bindings[KS_BIND_HIGH] = ks_storage(band_of(shot, blend, band, true));
    if (shot->renderer->packed)
        bindings[KS_BIND_LOW] = ks_storage(band_of(shot, blend, band, false));
    bindings[KS_BIND_OCCLUDER] = ks_sampled(
        is_occluded(shot) ? &canvas->occluder : &shot->renderer->blanks.words, KS_SAMPLER_NEAREST);
    ks_set set = ks_cmd_set(shot->cmd, bindings, KS_MAX_BINDINGS);
    ((uint32_t *)(void *)set.push)[0] = band * band_rows(shot, blend);
    ((uint32_t *)(void *)set.push)[1] = KS_MIN(
        ((uint32_t *)(void *)set.push)[0] + band_rows(shot, blend), canvas->viewpoint.view.height);
    return set;
}

uint32_t ks_canvas_variant(const ks_shot *shot, ks_blend blend) {
    return blend | (is_occluded(shot) ? KS_OCCLUDED : 0) |
           (shot->canvas->viewpoint.look.fog > 0 ? KS_FOGGED : 0);
}

static uint32_t trail_modes(const ks_scene *scene) {
    uint32_t modes = 0;
    for (size_t i = 0; i < scene->trail_sets.slots.count; i++) {
        const ks_trail_set *set = ks_slots_at(&scene->trail_sets, i);
        modes |= set && set->pages.count ? 1u << set->desc.blend : 0;
    }
    return modes;
}

static uint32_t spiral_modes(const ks_scene *scene) {
    uint32_t modes = 0;
    for (size_t i = 0; i < scene->spirals.slots.count; i++) {
        const ks_spiral_desc *spiral = ks_slots_at(&scene->spirals, i);
        modes |= spiral ? 1u << spiral->blend : 0;
    }
    return modes;
}

static void reserve_plane(const ks_shot *shot, ks_buffer *plane, VkDeviceSize sums, bool high) {
    const ks_buffer_desc desc = {
        .name = high ? "kiseki high sums" : "kiseki low sums",
        .size = sums * (high ? HIGH_BYTES : LOW_BYTES),
        .texels = high ? KS_TEXELS_4 : KS_TEXELS_2,
    };
    if (plane->size == desc.size)
        return;
    shot->canvas->tracked = false;
    ks_buffer_destroy(shot->cmd->gpu, plane);
    (void)KS_STEP(shot->cmd, ks_buffer_create(shot->cmd->gpu, &desc, plane));
}

static void reserve_planes(const ks_shot *shot, ks_blend blend) {
    ks_canvas *canvas = shot->canvas;
    ks_planes *planes = &canvas->planes[blend];
    const VkDeviceSize sums = row_sums(canvas, blend) * stored_rows(canvas);
    for (uint32_t i = 0; canvas->hardware && i < plane_count(blend); i++) {
        VkImage old = planes->drawn[i].handle;
        ks_shot_reserve_image(shot, &planes->drawn[i], "kiseki drawn sums",
                              VK_FORMAT_R32G32B32A32_SFLOAT, 1);
        canvas->tracked &= planes->drawn[i].handle == old;
    }
    reserve_plane(shot, &planes->high, sums, true);
    if (shot->renderer->packed)
        reserve_plane(shot, &planes->low, sums, false);
}

void ks_canvas_reserve_tally(const ks_shot *shot) {
    ks_shot_reserve(shot, &shot->canvas->tally, "kiseki tally", sizeof(struct ks_tally),
                    KS_TEXELS_NONE);
}

static void reserve(const ks_shot *shot) {
    ks_canvas *canvas = shot->canvas;
    const uint32_t trails = trail_modes(shot->scene), modes = trails | spiral_modes(shot->scene);
    const ks_raster raster = canvas->viewpoint.view.raster;
    const bool hardware =
        trails && shot->renderer->blends_sums &&
        (raster == KS_RASTER_AUTO ? shot->renderer->tuning.hardware : raster == KS_RASTER_HARDWARE);
    canvas->tracked &= modes == canvas->modes && hardware == canvas->hardware;
    canvas->modes = modes;
    canvas->hardware = hardware;
    canvas->gears = shot->scene->gears.live > 0;

    const ks_buffer_desc reports = {"kiseki reports", KS_MAX_FRAMES * sizeof(struct ks_tally),
                                    KS_PLACE_READBACK, KS_TEXELS_NONE};
    ks_canvas_reserve_tally(shot);
    (void)KS_STEP(shot->cmd, ks_buffer_reserve(shot->cmd->gpu, &reports, &canvas->reports));
    for (ks_blend blend = 0; blend < (ks_blend)KS_BLEND_MODES; blend++)
        if (modes >> blend & 1)
            reserve_planes(shot, blend);
}

static void clear_drawn(const ks_shot *shot, const ks_gpu_image *image) {
    const bool tracked = shot->canvas->tracked;
    ks_rendering pass = {.colors = {image}, .load = tracked ? KS_LOAD_KEEP : KS_LOAD_CLEAR};
    ks_cmd_begin_pass(shot->cmd, &pass);
    if (tracked || !shot->cmd->handle) {
        const ks_set set = ks_cmd_set(shot->cmd, NULL, 0);
        ks_shot_cover_if(shot, (ks_program){.fragment = SHADER_POST_ERASE_FRAG}, &set,
                         offsetof(struct ks_tally, drawn));
    }
    ks_cmd_end_pass(shot->cmd, &pass);
}

static void clear_planes(const ks_shot *shot, ks_blend blend) {
    ks_cmd *cmd = shot->cmd;
    const ks_canvas *canvas = shot->canvas;
    const ks_planes *planes = &canvas->planes[blend];
    const bool packed = shot->renderer->packed;
    for (uint32_t i = 0; canvas->hardware && i < plane_count(blend); i++)
        clear_drawn(shot, &planes->drawn[i]);
    if (packed)
        ks_cmd_zero(cmd, ks_buffer_whole(&planes->low));
    if (!packed || (!canvas->tracked && cmd->handle)) {
        ks_cmd_zero(cmd, ks_buffer_whole(&planes->high));
        return;
    }
    for (uint32_t band = 0; band < ks_canvas_bands(shot, blend); band++) {
        const ks_binding plane = ks_storage(band_of(shot, blend, band, true));
        const ks_set set = ks_cmd_set(cmd, &plane, 1);
        ks_cmd_dispatch_indirect(cmd, SHADER_COMMON_WIPE_COMP, 0, &set, &canvas->tally,
                                 offsetof(struct ks_tally, wipe) + blend * sizeof(uvec4));
    }
}

void ks_canvas_clear(const ks_shot *shot) {
    ks_canvas *canvas = shot->canvas;
    reserve(shot);
    for (ks_blend blend = 0; shot->cmd->result == KS_OK && blend < (ks_blend)KS_BLEND_MODES;
         blend++)
        if (canvas->modes >> blend & 1)
            clear_planes(shot, blend);
    ks_cmd_barrier(shot->cmd, KS_COMPUTE | KS_DRAW, KS_TRANSFER);
    ks_cmd_zero(shot->cmd, ks_buffer_whole(&canvas->tally));
    ks_cmd_barrier(shot->cmd, KS_TRANSFER | KS_COMPUTE, KS_COMPUTE);
}

void ks_canvas_close(const ks_shot *shot) {
    ks_cmd *cmd = shot->cmd;
    ks_canvas *canvas = shot->canvas;
    const ks_binding bindings[] = {[KS_BIND_TALLY] = ks_storage(ks_buffer_whole(&canvas->tally))};
    const ks_set set = ks_cmd_set(cmd, bindings, KS_COUNT(bindings));
    const size_t slot = ks_gpu_slot(cmd->gpu), bytes = sizeof(struct ks_tally);
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_COMPUTE);
    ks_cmd_dispatch(cmd, SHADER_POST_DECIDE_COMP, 0, &set, 1, 1);
    ks_cmd_barrier(cmd, KS_TRANSFER | KS_COMPUTE, KS_DEVICE);
    ks_cmd_copy(cmd, ks_buffer_range(&canvas->tally, 0, bytes), &canvas->reports, slot * bytes);
    ks_cmd_barrier(cmd, KS_TRANSFER, KS_HOST);
    if (ks_cmd_is_recording(cmd))
        canvas->tracked = canvas->reported[slot] = true;
}

void ks_canvases_report(ks_canvas canvases[KS_MAX_VIEWS], const ks_gpu *gpu, ks_stats *stats) {
    const size_t slot = ks_gpu_slot(gpu);
    uint64_t sums[KS_TALLY_COLUMNS] = {0};
    bool any = false;
    for (ks_canvas *canvas = canvases; canvas < canvases + KS_MAX_VIEWS; canvas++) {
        const struct ks_tally *tallies = canvas->reports.memory.range.mapped;
        for (size_t i = 0; canvas->reported[slot] && i < KS_COUNT(tallies->counts); i++)
            sums[i % KS_TALLY_COLUMNS] += tallies[slot].counts[i];
        any |= canvas->reported[slot];
        canvas->reported[slot] = false;
    }
    if (!any)
        return;
    stats->spans = sums[KS_COUNT_SPANS];
    stats->segments = sums[KS_COUNT_SEGMENTS];
    stats->coarsened = sums[KS_COUNT_COARSENED];
    stats->points = sums[KS_COUNT_POINTS];
    stats->pixel_adds = sums[KS_COUNT_PIXEL_ADDS];
    stats->gears = sums[KS_COUNT_GEARS];
}

void ks_canvas_destroy(ks_canvas *canvas, ks_gpu *gpu) {
    for (ks_planes *planes = canvas->planes; planes < canvas->planes + KS_BLEND_MODES; planes++) {
        ks_buffer_destroy(gpu, &planes->low);
        ks_buffer_destroy(gpu, &planes->high);
        ks_image_destroy(gpu, &planes->drawn[0]);
        ks_image_destroy(gpu, &planes->drawn[1]);
    }
    for (size_t i = 0; i < KS_BLOOM_LEVELS; i++) {
        ks_image_destroy(gpu, &canvas->falling[i]);
        ks_image_destroy(gpu, &canvas->rising[i]);
    }
    ks_image_destroy(gpu, &canvas->gear_color);
    ks_image_destroy(gpu, &canvas->gear_depth);
    ks_image_destroy(gpu, &canvas->occluder);
    ks_buffer_destroy(gpu, &canvas->tally);
    ks_buffer_destroy(gpu, &canvas->reports);
    *canvas = (ks_canvas){0};
}
