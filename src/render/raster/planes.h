/* The planes that points and the hairlines of a crowd are splatted into, before the tiles are
 * drawn.
 */
#ifndef KS_RENDER_RASTER_PLANES_H
#define KS_RENDER_RASTER_PLANES_H

#include "render/raster/footprint.h"
#include "render/recorder.h"

static inline bool ks_spiral_shows(const ks_recorder *rec, const ks_spiral_desc *desc) {
    const ks_viewpoint *viewpoint = &rec->targets->viewpoint;
    return desc->layers & viewpoint->view.layers &&
           (ks_recorder_rehearses(rec) || !ks_area_is_empty(ks_area_of_spiral(viewpoint, desc)));
}

/* Puts planes for some blend modes into the view's plan, whose `layered` is set. */
void ks_planes_plan(const ks_recorder *rec, ks_area area, uint32_t modes);

/* What a tile needs to resolve them, as needs_of_planes in raster/planes.glsl has it. */
uint32_t ks_planes_needs(const struct ks_raster_plan *plan);

/* Readies the plan's bands by transfers, and decides whether the view is `summed`. */
void ks_planes_clear(const ks_recorder *rec);

/* After the splats: see shaders/raster/settle.comp. */
void ks_planes_settle(const ks_recorder *rec);

#define KS_RICH_NEEDS (KS_SHADED | KS_ORIENTED | KS_TEXTURED | KS_PAINTED)

/* A kind of pipeline that splats. */
typedef struct ks_splatter {
    uint32_t variant;
    bool packed;
} ks_splatter;

enum {
    KS_MOST_SPLATTERS = 9
};

/* Lists the one that can draw what has these needs, or none if a survey has nothing to do with it.
 * A rehearsal gets all that the `possible` needs could ask for. */
size_t ks_list_splatters(const ks_recorder *rec, uint32_t needs, uint32_t possible, bool surveying,
                         ks_splatter splatters[KS_MOST_SPLATTERS]);

/* What shaders/raster/splat.glsl needs for a band, and its rows. */
struct ks_step ks_bind_band(const ks_recorder *rec, size_t band, ks_splatter splatter,
                            ks_binding bindings[KS_MAX_BINDINGS]);

/* What earlier stages have left in the work. */
static inline ks_binding ks_totals(const ks_recorder *rec) {
    return ks_uniform(
        ks_buffer_range(&rec->renderer->scratch.work, 0, sizeof(struct ks_raster_work)));
}

/* The plan, the counters and the occluder, which tiles need too. */
void ks_bind_raster(const ks_recorder *rec, ks_binding bindings[KS_MAX_BINDINGS]);

#endif
