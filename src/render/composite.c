/* Grades the picture of the tiles, and lays it into the host's target. */
#include "render/passes.h"
#include "render/raster/raster.h"

ks_variants ks_bind_picture(const ks_recorder *rec, uint32_t variant, const ks_gpu_image *glow,
                            ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_targets *targets = rec->targets;
    const ks_blanks *blanks = &rec->renderer->blanks;
    bindings[KS_BIND_GLOW] = ks_sampled(glow ? glow : &blanks->floats, KS_SAMPLER_LINEAR);
    bindings[KS_BIND_PICTURE] =
        ks_stored(ks_raster_has_tiles(rec) ? &targets->picture : &blanks->word_layers);
    bindings[KS_BIND_PACKED] =
        ks_recorder_texels(rec, targets->summed ? &targets->sums : NULL, KS_TEXELS_2);
    ks_recorder_bind_either(rec, targets->gears ? &targets->gear_color : NULL,
                            &bindings[KS_BIND_GEAR_COLOR]);
    variant |= ks_gear_variant(targets);
    return (ks_variants){{targets->summed ? (variant & ~KS_VEILED) | KS_SUMMED : variant, variant},
                         targets->summed && ks_recorder_rehearses(rec) ? 2 : 1};
}

static void cover_picture(const ks_recorder *rec, ks_program program, struct ks_grade grade,
                          const ks_gpu_image *glow, ks_binding bindings[KS_MAX_BINDINGS]) {
    const ks_variants variants = ks_bind_picture(rec, (uint32_t)program.variant, glow, bindings);
    for (size_t i = 0; i < variants.count; i++) {
        program.variant = variants.items[i];
        ks_recorder_cover_blocks(rec, program, grade, bindings);
    }
}

void ks_draw_picture(const ks_recorder *rec, ks_program program, struct ks_grade grade,
                     const ks_gpu_image *glow) {
    cover_picture(rec, program, grade, glow, (ks_binding[KS_MAX_BINDINGS]){0});
}

/* How a format stores light. Any that is not listed holds it linearly, with no need of dither. */
typedef struct encoding {
    bool encodes, normalised; /* to sRGB by itself; as plain fractions */
    float step;
} encoding;

static encoding encoding_of(VkFormat format) {
    switch (format) {
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_B8G8R8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
        return (encoding){.encodes = true, .step = 1.0f / 255};
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
        return (encoding){.normalised = true, .step = 1.0f / 255};
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
        return (encoding){.normalised = true, .step = 1.0f / 1023};
    case VK_FORMAT_R5G6B5_UNORM_PACK16:
    case VK_FORMAT_B5G6R5_UNORM_PACK16:
    case VK_FORMAT_A1R5G5B5_UNORM_PACK16:
        return (encoding){.normalised = true, .step = 1.0f / 31};
    case VK_FORMAT_R16G16B16A16_UNORM:
        return (encoding){.normalised = true};
    default:
        return (encoding){0};
    }
}

/* Alpha can say how much of the target passes only if that is the same for each channel, and the
 * target is blended in linear light. Otherwise a first draw scales the target, and a second adds.
 * For added light alone, screening an encoded target comes to the same in one. */
static ks_mix mix_for(const ks_recorder *rec, uint32_t modes, bool encoded) {
    const ks_targets *targets = rec->targets;
    if (!ks_composite_blends(rec))
        return KS_MIX_REPLACE;
    if (encoded)
        return targets->gears || modes & ~(1u << KS_BLEND_ADD) ? KS_MIX_ADD : KS_MIX_SCREEN;
    return modes >> KS_BLEND_SCREEN & 1 ? KS_MIX_ADD : KS_MIX_OVER;
}

bool ks_composite_blends(const ks_recorder *rec) {
    return rec->targets->viewpoint.look.transparent && !rec->renderer->empty_targets;
}

/* What a target is given for some light, in the middle of one of its steps. */
static float value_in(encoding e, bool encoded, double light) {
    const bool curved = encoded || e.encodes;
    double value = !curved              ? light
                   : light <= 0.0031308 ? 12.92 * light
                                        : 1.055 * pow(light, 1 / 2.4) - 0.055;
    value = e.step > 0 ? round(value / e.step) * e.step : value;
    return (float)(!e.encodes         ? value
                   : value <= 0.04045 ? value / 12.92
                                      : pow((value + 0.055) / 1.055, 2.4));
}

/* Only busy blocks are drawn, unless there is something to draw in the others. A clear would reach
 * all the layers of a multiview pass. */
static struct ks_grade grade_of(const ks_recorder *rec, encoding e, bool encoded) {
    const ks_look *look = &rec->targets->viewpoint.look;
    const vec3 background = look->transparent ? (vec3){0} : vec3_load(look->background);
    const vec3 exposed = vec3_scale(background, look->exposure);
    const double brightest = fmax(fmax(exposed.x, exposed.y), exposed.z);
    struct ks_grade grade = ks_recorder_grade(rec);
    grade.background = ks_vec4(background, 0);
    grade.blank = (vec4){value_in(e, encoded, exposed.x), value_in(e, encoded, exposed.y),
                         value_in(e, encoded, exposed.z), !look->transparent};
    grade.exposure = (float)look->exposure;
    grade.bloom = (float)look->bloom;
    grade.knee = (float)brightest; /* so that a light background is left as it was given */
    grade.dither = look->dither ? e.step : 0;
    grade.whole = rec->targets->gears || look->bloom > 0 || brightest > 1 ||
                  (rec->cmd->surface.view_mask && !ks_composite_blends(rec));
    return grade;
}

static uint32_t variant_of(const ks_look *look, bool encoded) {
    return (look->transparent ? KS_TRANSPARENT : 0) | (look->bloom > 0 ? KS_BLOOM : 0) |
           (look->tone_map ? KS_TONE_MAP : 0) | (encoded ? KS_ENCODE : 0);
}

static void draw_for_modes(const ks_recorder *rec, const ks_attachments *target, uint32_t modes) {
    const ks_view *view = &rec->targets->viewpoint.view;
    const ks_look *look = &rec->targets->viewpoint.look;
    const ks_gpu_image *glow = look->bloom > 0 ? &rec->targets->rising[0] : NULL;
    const encoding e = encoding_of(target->color_format);
    const bool encoded = e.normalised && !target->linear;
    const struct ks_grade grade = grade_of(rec, e, encoded);
    const uint32_t veiled = modes & ~(1u << KS_BLEND_ADD) ? KS_VEILED : 0;
    ks_program program = {
        .fragment = SHADER_POST_COMPOSITE_FRAG,
        .variant = veiled | variant_of(look, encoded),
        .mix = mix_for(rec, modes, encoded),
        .output = target->color_index,
    };
    const VkRect2D area = {{view->x, view->y}, {view->width, view->height}};
    if (program.mix == KS_MIX_REPLACE && !grade.whole)
        ks_cmd_clear(rec->cmd, program.output, area,
                     (float[]){grade.blank.x, grade.blank.y, grade.blank.z, grade.blank.w});
    if (program.mix == KS_MIX_ADD) {
        const ks_program transmit = {.fragment = program.fragment,
                                     .variant = program.variant | KS_TRANSMIT,
                                     .mix = KS_MIX_MULTIPLY,
                                     .output = program.output};
        ks_draw_picture(rec, transmit, grade, glow);
    }
    program.variant |= e.encodes && look->dither ? KS_ENCODE | KS_DECODE : 0;
    ks_draw_picture(rec, program, grade, glow);
    if (target->coverage_index != VK_ATTACHMENT_UNUSED)
        ks_draw_picture(rec,
                        (ks_program){.fragment = program.fragment,
                                     .variant = veiled | KS_COVERAGE,
                                     .mix = KS_MIX_SCREEN,
                                     .output = target->coverage_index},
                        grade, NULL);
}

void ks_draw_composite(const ks_recorder *rec, const ks_attachments *target) {
    if (!ks_recorder_rehearses(rec))
        draw_for_modes(rec, target, rec->targets->modes);
    for (ks_blend blend = 0; ks_recorder_rehearses(rec) && blend < (ks_blend)KS_BLEND_MODES;
         blend++)
        draw_for_modes(rec, target, 1u << blend);
}

void ks_compute_composite(const ks_recorder *rec, const ks_storage_image *target) {
    const ks_look *look = &rec->targets->viewpoint.look;
    const encoding e = encoding_of(target->format);
    const bool encoded = e.normalised && !target->linear;
    struct ks_grade grade = grade_of(rec, e, encoded);
    grade.whole |= !look->transparent;
    const ks_gpu_image image = {.view = target->view, .rest = VK_IMAGE_LAYOUT_GENERAL};
    ks_binding bindings[KS_MAX_BINDINGS] = {[KS_BIND_TARGET] = ks_stored(&image)};
    const ks_program program = {
        .compute = SHADER_POST_COMPOSITE_COMP,
        .variant = KS_VEILED | variant_of(look, encoded),
        .stored = target->format,
    };
    cover_picture(rec, program, grade, look->bloom > 0 ? &rec->targets->rising[0] : NULL, bindings);
}
