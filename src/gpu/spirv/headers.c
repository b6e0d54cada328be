/* To check an access to a buffer, the GPU-assisted validation of SDK 1.3.239 splits its block,
 * which breaks the shader if that block heads a loop. So this leaves each header only its phis, and
 * moves the rest to a block of its own. A loop of one block also gets an empty one to continue
 * through. */
#include "gpu/spirv/editor.h"

static bool is_one_block(const spv_editor *e, uint32_t header) {
    return e->notes[header].loop_merge[2] == header;
}

static void redirect_phi(spv_editor *e, const uint32_t *op) {
    uint32_t *copy = spv_copy(e, op);
    for (uint32_t i = 4; i < spv_length(op); i += 2)
        if (e->notes[op[i]].loop_merge)
            copy[i] = e->notes[op[i]].body + (op[i] == e->block);
}

static void end_header(spv_editor *e, const spv_note *header) {
    spv_copy(e, header->loop_merge)[2] =
        is_one_block(e, e->block) ? header->body + 1 : header->loop_merge[2];
    EMIT(e, SPV_BRANCH, header->body);
    EMIT(e, SPV_LABEL, header->body);
}

static void close_loop(spv_editor *e, const uint32_t *branch, uint32_t last) {
    uint32_t *copy = spv_copy(e, branch);
    for (uint32_t i = 1; i < KS_MIN(spv_length(branch), 4u); i++)
        copy[i] = branch[i] == e->block ? last : branch[i];
    EMIT(e, SPV_LABEL, last);
    EMIT(e, SPV_BRANCH, e->block);
}

bool ks_spirv_empty_headers(spv_editor *e, const uint32_t *op) {
    const spv_note *block = &e->notes[e->block];
    const uint32_t code = spv_code(op), *merge = block->loop_merge;
    if (code == SPV_PHI)
        redirect_phi(e, op);
    else if (merge && code == SPV_LABEL)
        spv_copy(e, op);
    else if (merge && op == merge + spv_length(merge) && is_one_block(e, e->block))
        close_loop(e, op, block->body + 1);
    else
        return op == merge;
    if (merge && op < merge && spv_code(op + spv_length(op)) != SPV_PHI)
        end_header(e, block);
    return true;
}
