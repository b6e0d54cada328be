#include "render/trails/large.h"

enum {
    LEAST_ROOM = 1 << 14, /* segments */
    MOST_GUESSED = 1 << 19,
    CURVE_SEGMENTS = 24, /* a guess, for a span of a wandering trail */
    MOST_ENTRIES = 12 << 20,
    SLICE_TILES =
        16384, /* of the screen, for each workgroup that shares a job that found no room */
};

/* The variants of trail/bin.comp. */
enum {
    COUNTING,
    LISTING,
};

static uint32_t tile_count(const ks_recorder *rec) {
    const ks_view *view = &rec->targets->viewpoint.view;
    return KS_DIV_UP(view->width, KS_TILE) * KS_DIV_UP(view->height, KS_TILE);
}

/* Room follows what earlier frames wanted. A first frame or a single picture has only this guess:
 * all the spans of the sets that look wide, or may be blurred. */
static double guess_segments(const ks_recorder *rec, double small_width) {
    const ks_scratch *scratch = &rec->renderer->scratch;
    const ks_viewpoint *viewpoint = &rec->targets->viewpoint;
    double segments = 0;
    for (size_t i = 0; i < scratch->batches.count; i++) {
        const ks_trail_set *set = scratch->batches.items[i].set;
        const vec3 center =
            vec3_sub(ks_trail_set_to_world(set, box3_center(set->bounds)), viewpoint->eye);
        const double pixel =
            set->desc.width_units == KS_UNITS_PIXELS || box3_is_empty(set->bounds)
                ? 1
                : ks_viewpoint_pixel_size(viewpoint, center, box3_radius(set->bounds) / 2);
        if (ks_trail_set_widest(set) > small_width * pixel || viewpoint->look.aperture > 0)
            segments += (double)scratch->batches.items[i].page->knot_count * set->desc.strands *
                        (set->source == KS_PATH_GENERATED ? CURVE_SEGMENTS : 1.0);
    }
    return fmin(segments, MOST_GUESSED);
}

static uint32_t segment_room(const ks_recorder *rec, double small_width) {
    const ks_renderer *renderer = rec->renderer;
    const VkPhysicalDeviceLimits *limits = &renderer->gpu.properties.limits;
    const uint32_t cells =
        KS_MIN(limits->maxTexelBufferElements, limits->maxStorageBufferRange / KS_CELL_BYTES);
    const double wanted = fmax(renderer->segments_wanted, guess_segments(rec, small_width));
    uint32_t room = LEAST_ROOM;
    while (room < wanted)
        room *= 2;
    room = KS_MAX(room,
                  (uint32_t)(renderer->scratch.segments.size / KS_CELL_BYTES / KS_SEGMENT_CELLS));
    return KS_MIN(KS_MIN(room, cells / KS_SEGMENT_CELLS), (uint32_t)renderer->tuning.most_segments);
}

/* As trail/bins.glsl lays them out. */
static VkDeviceSize bin_words(const ks_recorder *rec, const struct ks_trail_pass *pass) {
    const VkDeviceSize tiles = tile_count(rec), chunks = tiles + pass->entry_room / KS_CHUNK;
    const bool binned = !rec->targets->hardware || rec->targets->modes >> KS_BLEND_WEIGHTED;
    return !binned ? 1 : tiles + pass->segment_room + 2 * chunks + pass->entry_room;
}

void ks_large_reserve(const ks_recorder *rec, struct ks_trail_pass *pass) {
    ks_scratch *scratch = &rec->renderer->scratch;
    pass->segment_room = segment_room(rec, pass->small_width);
    pass->entry_room = KS_MIN(pass->segment_room * KS_SEGMENT_TILES, MOST_ENTRIES);
    pass->overflow_slices = KS_DIV_UP(tile_count(rec), SLICE_TILES);
    const ks_buffer_desc segments = {
        "kiseki segments", (VkDeviceSize)pass->segment_room * KS_SEGMENT_CELLS * KS_CELL_BYTES,
        KS_PLACE_DEVICE, KS_TEXELS_4};
    const ks_buffer_desc bins = {"kiseki bins",
                                 sizeof(struct ks_bins) + sizeof(uint32_t) * bin_words(rec, pass),
                                 KS_PLACE_DEVICE, KS_TEXELS_4};
    (void)KS_STEP(rec->cmd, ks_buffer_reserve(rec->cmd->gpu, &segments, &scratch->segments));
    (void)KS_STEP(rec->cmd, ks_buffer_reserve(rec->cmd->gpu, &bins, &scratch->bins));
}

void ks_large_clear(const ks_recorder *rec, ks_blend blend) {
    const VkDeviceSize counts =
        ks_targets_use_hardware(rec->targets, blend) ? 0 : tile_count(rec) * sizeof(uint32_t);
    ks_cmd_zero(rec->cmd,
                ks_buffer_range(&rec->renderer->scratch.bins, 0, sizeof(struct ks_bins) + counts));
}

static void draw_in_hardware(const ks_recorder *rec, uint64_t variant, ks_band band) {
    ks_cmd *cmd = rec->cmd;
    const ks_blend blend = (ks_blend)(variant & KS_BLEND_BITS);
    const ks_program program = {
        .vertex = SHADER_TRAIL_SEGMENT_VERT,
        .fragment = SHADER_TRAIL_SEGMENT_FRAG,
        .variant = variant,
        .mix = KS_MIX_ADD,
    };
    ks_rendering pass = {.color = &rec->targets->planes[blend].drawn};
    ks_cmd_barrier(cmd, KS_COMPUTE, KS_DRAW);
    ks_cmd_begin_pass(cmd, &pass);
    ks_cmd_use(cmd, &program, &band.set);
    ks_cmd_draw_indirect(cmd, &rec->renderer->scratch.bins, offsetof(struct ks_bins, draw));
    ks_cmd_end_pass(cmd, &pass);
}

static void run(const ks_recorder *rec, ks_shader_id shader, uint64_t variant, ks_set set,
                size_t arguments) {
    ks_cmd_dispatch_indirect(rec->cmd, shader, variant, &set, &rec->renderer->scratch.bins,
                             arguments);
    ks_cmd_barrier(rec->cmd, KS_COMPUTE, KS_COMPUTE);
}

void ks_large_draw(const ks_recorder *rec, uint64_t variant, ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_blend blend = (ks_blend)(variant & KS_BLEND_BITS);
    const ks_band first = ks_targets_band(rec, blend, 0, bindings);
    variant &= KS_PIXEL_BITS;
    if (ks_targets_use_hardware(rec->targets, blend)) {
        draw_in_hardware(rec, variant, first);
        return;
    }
    run(rec, SHADER_TRAIL_BIN_COMP, COUNTING, first.set, offsetof(struct ks_bins, count));
    run(rec, SHADER_TRAIL_ALLOT_COMP, 0, first.set, offsetof(struct ks_bins, allot));
    run(rec, SHADER_TRAIL_BIN_COMP, LISTING, first.set, offsetof(struct ks_bins, list));
    const ks_shader_id tile =
        rec->renderer->packed ? SHADER_TRAIL_TILE_COMP_PACKED : SHADER_TRAIL_TILE_COMP;
    for (uint32_t i = 0; i < ks_targets_bands(rec, blend); i++) {
        const ks_band band = i ? ks_targets_band(rec, blend, i, bindings) : first;
        run(rec, tile, variant, ks_band_part(band, 0), offsetof(struct ks_bins, chunks));
        run(rec, tile, variant, ks_band_part(band, 1), offsetof(struct ks_bins, loose));
    }
}
