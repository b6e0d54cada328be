/* SwiftShader goes on computing for a lane that has left a loop, while any other is still in it.
 * Arithmetic then gives that lane what it had, but a load gives it zero, and so spoils what it
 * carries out. This passes each load from a buffer in a loop through a variable of its own, which
 * only active lanes write. It is written at an index that the optimiser cannot see to be 0.
 *
 * In a shader that is not inlined, whatever a call gives may have been loaded. */
#include "gpu/spirv/editor.h"

static bool gives_value(const uint32_t *op) {
    return spv_code(op) == SPV_LOAD || spv_code(op) == SPV_FUNCTION_CALL;
}

/* They come after all other declarations, since they are of those types. */
static void declare_latches(spv_editor *e, const uint32_t *op) {
    uint32_t loop_end = 0;  /* of the outermost */
    bool returning = false; /* a call is followed by loads and stores of its out parameters */
    EMIT(e, SPV_SPEC_CONSTANT, e->words[1], e->hidden_zero = e->next_id++, 0);
    for (; op < e->end; op += spv_length(op)) {
        if (spv_code(op) == SPV_LABEL && (!loop_end || op[1] == loop_end))
            loop_end = e->notes[op[1]].loop_merge ? e->notes[op[1]].loop_merge[1] : 0;
        returning = spv_code(op) == SPV_FUNCTION_CALL ||
                    (returning && (spv_code(op) == SPV_LOAD || spv_code(op) == SPV_STORE));
        if (!loop_end || !gives_value(op) || e->notes[op[1]].is_intangible ||
            !(returning || e->notes[op[3]].is_in_buffer))
            continue;
        const uint32_t latch = e->notes[op[2]].latch = e->next_id, pointer = latch + 1,
                       array = latch + 2, array_pointer = latch + 3;
        e->next_id += 4;
        EMIT(e, SPV_TYPE_POINTER, pointer, SPV_PRIVATE, op[1]);
        EMIT(e, SPV_TYPE_ARRAY, array, op[1], e->one);
        EMIT(e, SPV_TYPE_POINTER, array_pointer, SPV_PRIVATE, array);
        EMIT(e, SPV_VARIABLE, array_pointer, latch, SPV_PRIVATE);
    }
}

bool ks_spirv_latch(spv_editor *e, const uint32_t *op) {
    if (spv_code(op) == SPV_FUNCTION && !e->block)
        declare_latches(e, op);
    const uint32_t latch = gives_value(op) ? e->notes[op[2]].latch : 0;
    if (!latch)
        return false;
    const uint32_t pointer = latch + 1, loaded = e->next_id, to = loaded + 1, from = loaded + 2;
    e->next_id += 3;
    spv_copy(e, op)[2] = loaded;
    EMIT(e, SPV_ACCESS_CHAIN, pointer, to, latch, e->hidden_zero);
    EMIT(e, SPV_STORE, to, loaded);
    EMIT(e, SPV_ACCESS_CHAIN, pointer, from, latch, e->zero);
    EMIT(e, SPV_LOAD, op[1], op[2], from);
    return true;
}
