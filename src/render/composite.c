/* Resolves the sums, grades them and lays them into the host's target. */
#include "render/passes.h"
#include "render/targets.h"

static struct ks_grade grade_of(const ks_viewpoint *viewpoint, float dither) {
    const ks_look *look = &viewpoint->look;
    const vec3 background = look->transparent ? (vec3){0} : vec3_load(look->background);
    /* A light background is left as it was given. */
    const double brightest = fmax(fmax(background.x, background.y), background.z) * look->exposure;
    return (struct ks_grade){
        .background = ks_vec4(background, 0),
        .exposure = (float)look->exposure,
        .bloom = (float)look->bloom,
        .knee = (float)brightest,
        .dither = dither,
        .x = viewpoint->frame.host_x,
        .y = viewpoint->frame.host_y,
        .width = viewpoint->view.width,
        .height = viewpoint->view.height,
        .stride = viewpoint->frame.stride,
    };
}

static ks_binding sums_of(const ks_recorder *rec, ks_blend blend, const ks_buffer *plane) {
    const bool used = rec->targets->modes >> blend & 1 && plane->handle;
    return ks_texels_of(used ? plane : &rec->renderer->blanks.cells);
}

static void bind_sums(const ks_recorder *rec, ks_binding *bindings) {
    const ks_targets *targets = rec->targets;
    ks_binding *next = &bindings[KS_BIND_SUMS];
    for (ks_blend blend = KS_BLEND_ADD; blend <= KS_BLEND_WEIGHTED; blend++)
        *next++ = sums_of(rec, blend, &targets->planes[blend].low);
    for (ks_blend blend = KS_BLEND_ADD; blend <= KS_BLEND_OVER; blend++)
        *next++ = sums_of(rec, blend, &targets->planes[blend].high);
    for (ks_blend blend = KS_BLEND_ADD; blend <= KS_BLEND_SCREEN; blend++) {
        const bool drawn = targets->modes >> blend & 1 && ks_targets_use_hardware(targets, blend);
        *next++ = ks_sampled(drawn ? &targets->planes[blend].drawn : &rec->renderer->blanks.floats,
                             KS_SAMPLER_NEAREST);
    }
    bindings[KS_BIND_LAYERS] = sums_of(rec, KS_BLEND_OVER, &targets->layers);
}

void ks_draw_resolved(const ks_recorder *rec, ks_program program, const ks_gpu_image *glow,
                      float dither) {
    const ks_targets *targets = rec->targets;
    const struct ks_grade grade = grade_of(&targets->viewpoint, dither);
    ks_binding bindings[KS_MAX_BINDINGS] = {
        [KS_BIND_FRAME] = ks_uniform(targets->uniform),
        [KS_BIND_PASS] = ks_uniform(ks_cmd_stage(rec->cmd, &grade, sizeof grade)),
        [KS_BIND_GLOW] = ks_sampled(glow ? glow : &rec->renderer->blanks.floats, KS_SAMPLER_LINEAR),
    };
    bind_sums(rec, bindings);
    ks_recorder_bind_either(rec, targets->gears ? &targets->gear_color : NULL,
                            &bindings[KS_BIND_GEAR_COLOR]);
    const ks_set set = ks_cmd_set(rec->cmd, bindings, KS_MAX_BINDINGS);
    program.vertex = SHADER_POST_RESOLVE_VERT;
    program.variant |= targets->modes | ks_gear_variant(targets);
    if (!targets->modes) {
        ks_recorder_cover(rec, program, &set);
        return;
    }

    /* accumulate/decide.comp has enabled one of these. */
    const uint32_t reads[] = {rec->renderer->packed ? KS_READ_LOW : KS_READ_HIGH,
                              targets->hardware ? KS_READ_DRAWN : 0, KS_READ_HIGH};
    for (size_t i = 0; i < KS_COUNT(reads); i++) {
        program.variant |= reads[i];
        ks_recorder_cover_if(rec, program, &set,
                             offsetof(struct ks_counters, resolve) + i * sizeof(uvec4));
    }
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
static ks_mix mix_for(const ks_recorder *rec, bool encoded) {
    const ks_targets *targets = rec->targets;
    if (!ks_composite_blends(rec))
        return KS_MIX_REPLACE;
    if (encoded)
        return targets->gears || targets->modes & ~(1u << KS_BLEND_ADD) ? KS_MIX_ADD
                                                                        : KS_MIX_SCREEN;
    return targets->modes >> KS_BLEND_SCREEN & 1 ? KS_MIX_ADD : KS_MIX_OVER;
}

bool ks_composite_blends(const ks_recorder *rec) {
    return rec->targets->viewpoint.look.transparent && !rec->renderer->empty_targets;
}

void ks_draw_composite(const ks_recorder *rec, const ks_attachments *target) {
    const ks_look *look = &rec->targets->viewpoint.look;
    const ks_gpu_image *glow = look->bloom > 0 ? &rec->targets->rising[0] : NULL;
    const encoding e = encoding_of(target->color_format);
    const bool encoded = e.normalised && !target->linear;
    ks_program program = {
        .fragment = SHADER_POST_COMPOSITE_FRAG,
        .variant = (look->transparent ? KS_TRANSPARENT : 0) | (glow ? KS_BLOOM : 0) |
                   (look->tone_map ? KS_TONE_MAP : 0) | (encoded ? KS_ENCODE : 0),
        .mix = mix_for(rec, encoded),
        .output = target->color_index,
    };
    if (program.mix == KS_MIX_ADD) {
        const ks_program transmit = {.fragment = program.fragment,
                                     .variant = program.variant | KS_TRANSMIT,
                                     .mix = KS_MIX_MULTIPLY,
                                     .output = program.output};
        ks_draw_resolved(rec, transmit, glow, 0);
    }
    program.variant |= e.encodes && look->dither ? KS_ENCODE | KS_DECODE : 0;
    ks_draw_resolved(rec, program, glow, look->dither ? e.step : 0);
    if (target->coverage_index != VK_ATTACHMENT_UNUSED)
        ks_draw_resolved(rec,
                         (ks_program){.fragment = program.fragment,
                                      .variant = KS_COVERAGE,
                                      .mix = KS_MIX_SCREEN,
                                      .output = target->coverage_index},
                         NULL, 0);
}
