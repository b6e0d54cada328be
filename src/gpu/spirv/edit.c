#include "gpu/spirv/editor.h"

#define EACH_INSTRUCTION(e, op) \
    for (const uint32_t *op = (e)->first; (op) < (e)->end; (op) += spv_length(op)) /* NOLINT */

static uint32_t image_format(VkFormat format) {
    switch (format) {
    case VK_FORMAT_R32G32B32A32_SFLOAT:
        return 1;
    case VK_FORMAT_R16G16B16A16_SFLOAT:
        return 2;
    case VK_FORMAT_R8G8B8A8_UNORM:
        return 4;
    case VK_FORMAT_B10G11R11_UFLOAT_PACK32:
        return 8;
    case VK_FORMAT_R16G16B16A16_UNORM:
        return 10;
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
        return 11;
    default:
        return 0;
    }
}

bool ks_spirv_can_store(VkFormat format) {
    return image_format(format) != 0;
}

static void note_decoration(spv_editor *e, const uint32_t *op) {
    const ks_spirv_changes *changes = &e->changes;
    if (op[2] == SPV_BINDING && changes->unviewed && op[3] < KS_MAX_BINDINGS &&
        changes->unviewed[op[3]])
        e->notes[op[1]] = (spv_note){.variable = op[1], .words = changes->unviewed[op[3]]};
    if (op[2] == SPV_SPEC_ID && changes->constants && op[3] < 2)
        e->notes[op[1]] = (spv_note){.is_known = true, .value = changes->constants[op[3]]};
}

static void note_loop(spv_editor *e, const uint32_t *merge) {
    e->notes[e->block].loop_merge = merge;
    e->notes[e->block].body = e->next_id;
    e->next_id += 2;
}

static void take_note(spv_editor *e, const uint32_t *op) {
    const uint32_t code = spv_code(op);
    if (code == SPV_DECORATE)
        note_decoration(e, op);
    else if (code == SPV_CONSTANT && spv_length(op) == 4)
        e->notes[op[2]] = (spv_note){.is_known = true, .value = op[3]};
    else if (code == SPV_CONSTANT_TRUE || code == SPV_CONSTANT_FALSE)
        e->notes[op[2]] = (spv_note){.is_known = true, .value = code == SPV_CONSTANT_TRUE};
    else if (code == SPV_VARIABLE)
        e->notes[op[2]].is_output = op[3] == SPV_OUTPUT;
    else if (code == SPV_TYPE_VOID || code == SPV_TYPE_IMAGE || code == SPV_TYPE_SAMPLED_IMAGE)
        e->notes[op[1]].is_intangible = true;
    else if (code == SPV_TYPE_BOOL)
        e->notes[op[1]].is_bool = true;
    else if (code == SPV_TYPE_INT && op[2] == 32 && op[3] == 0)
        e->words[1] = op[1];
    else if (code == SPV_TYPE_VECTOR && op[2] == e->words[1] && op[3] <= 4)
        e->words[op[3]] = op[1];
    else if (code == SPV_TYPE_POINTER)
        e->notes[op[1]].is_in_buffer = op[2] == SPV_STORAGE_BUFFER;
    else if (code == SPV_ACCESS_CHAIN)
        e->notes[op[2]].is_in_buffer = e->notes[op[1]].is_in_buffer;
    else if (code == SPV_LABEL)
        e->notes[e->block = op[1]].label = op;
    else if (code == SPV_LOOP_MERGE)
        note_loop(e, op);
    else if (code == SPV_BRANCH)
        e->notes[op[1]].entries++;
    else if (code == SPV_BRANCH_CONDITIONAL)
        e->notes[op[2]].entries++, e->notes[op[3]].entries++;
}

static void declare_numbers(spv_editor *e) {
    if (!e->words[1])
        EMIT(e, SPV_TYPE_INT, e->words[1] = e->next_id++, 32, 0);
    EMIT(e, SPV_CONSTANT, e->words[1], e->zero = e->next_id++, 0);
    EMIT(e, SPV_CONSTANT, e->words[1], e->one = e->next_id++, 1);
}

bool ks_spirv_suit_swiftshader(spv_editor *e, const uint32_t *op) {
    return ks_spirv_shortcut(e, op) || ks_spirv_latch(e, op);
}

static void edit(spv_editor *e, const uint32_t *op) {
    const uint32_t code = spv_code(op);
    if (code == SPV_FUNCTION && !e->block)
        declare_numbers(e);
    e->block = code == SPV_LABEL ? op[1] : e->block;
    if (ks_spirv_unview(e, op) || (e->changes.constants && ks_spirv_specialise(e, op)) ||
        (e->changes.workaround && e->changes.workaround(e, op)))
        return;
    uint32_t *copy = spv_copy(e, op);
    if (code == SPV_DECORATE && op[2] == SPV_LOCATION && e->notes[op[1]].is_output &&
        e->changes.output)
        copy[3] = e->changes.output;
    if (code == SPV_TYPE_IMAGE && op[7] == SPV_WITHOUT_SAMPLER && op[2] != e->words[1] &&
        e->changes.stored)
        copy[8] = image_format(e->changes.stored);
}

static ks_result rewrite(ks_env *env, ks_shader *shader, ks_spirv_changes changes,
                         uint32_t **words) {
    /* No instruction becomes sixteen times as long, and what is declared once takes less than the
     * rest.
     */
    const size_t count = shader->bytes / sizeof **words, room = 16 * count + 256;
    const uint32_t ids = shader->words[SPV_BOUND];
    uint32_t *out = ks_alloc(env, room * sizeof *out + ids * sizeof(spv_note), 1);
    if (!out)
        return KS_ERROR_OUT_OF_MEMORY;
    spv_editor e = {.changes = changes,
                    .first = shader->words + SPV_HEADER,
                    .end = shader->words + count,
                    .notes = (spv_note *)(void *)(out + room),
                    .old_ids = ids,
                    .next_id = ids,
                    .out = out + SPV_HEADER};
    EACH_INSTRUCTION (&e, op)
        take_note(&e, op);
    e.block = 0;
    EACH_INSTRUCTION (&e, op)
        edit(&e, op);
    if (e.failed) {
        ks_free(env, out);
        return KS_FAIL(env, KS_ERROR_UNSUPPORTED,
                       "on this device, %s must be compiled with its functions inlined (-O)",
                       shader->name);
    }
    *words = memcpy(out, shader->words, SPV_HEADER * sizeof *out);
    shader->words = out;
    shader->bytes = (size_t)(e.out - out) * sizeof *out;
    out[SPV_BOUND] = e.next_id;
    return KS_OK;
}

ks_result ks_spirv_change(ks_env *env, ks_shader *shader, ks_spirv_changes changes,
                          uint32_t **owned) {
    static const uint8_t none[KS_MAX_BINDINGS];
    if (!changes.output && !changes.stored && !changes.constants && !changes.workaround &&
        (!changes.unviewed || memcmp(changes.unviewed, none, sizeof none) == 0))
        return KS_OK;
    uint32_t *old = *owned;
    const ks_result result = rewrite(env, shader, changes, owned);
    ks_free(env, old);
    return result;
}
