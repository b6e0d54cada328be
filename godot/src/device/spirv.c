/* Godot passes every shader through an optimiser, re-spirv, which spoils some of ours and complains
 * of others. It leaves the code of a compute shader alone if that has a specialisation constant, so
 * each is given one. It still reads the code, and cannot follow one instruction and one kind of
 * loop. */
#include "device/device.h"
#include "gpu/spirv/editor.h"

enum {
    UNUSED_CONSTANT = 2 /* its SpecId */
};

/* Null if no instruction of that kind makes it. */
static const uint32_t *find(const spv_editor *e, uint32_t code, uint32_t id) {
    for (const uint32_t *op = e->first; op < e->end; op += spv_length(op))
        if (spv_code(op) == code && (!id || op[1] == id))
            return op;
    return NULL;
}

static uint32_t lanes_of(const spv_editor *e, uint32_t vector) {
    for (const uint32_t *op = e->first; op < e->end; op += spv_length(op)) {
        const bool may_make_it =
            spv_length(op) > 2 && op[2] == vector && spv_code(op) != SPV_TYPE_VECTOR;
        const uint32_t *type = may_make_it ? find(e, SPV_TYPE_VECTOR, op[1]) : NULL;
        if (type)
            return type[3];
    }
    return 0;
}

/* Takes every lane of the vector, and selects. */
static bool extract(spv_editor *e, const uint32_t *op) {
    const uint32_t *boolean = find(e, SPV_TYPE_BOOL, 0), lanes = lanes_of(e, op[3]);
    if (!boolean || !lanes)
        return false;
    uint32_t chosen = e->next_id++, number = e->zero;
    EMIT(e, SPV_COMPOSITE_EXTRACT, op[1], chosen, op[3], 0);
    for (uint32_t lane = 1; lane < lanes; lane++) {
        const uint32_t next = e->next_id, is_it = next + 1, value = next + 2,
                       result = lane + 1 == lanes ? op[2] : next + 3;
        e->next_id += 4;
        EMIT(e, SPV_ADD, e->words[1], next, number, e->one);
        EMIT(e, SPV_EQUAL, boolean[1], is_it, op[4], number = next);
        EMIT(e, SPV_COMPOSITE_EXTRACT, op[1], value, op[3], lane);
        EMIT(e, SPV_SELECT, op[1], result, is_it, value, chosen);
        chosen = result;
    }
    return true;
}

/* Gives where a branch names a block, or 0. */
static uint32_t place_of(const uint32_t *op, uint32_t block) {
    if (spv_code(op) == SPV_BRANCH_CONDITIONAL)
        return op[2] == block ? 2 : op[3] == block ? 3 : 0;
    return spv_code(op) == SPV_BRANCH && op[1] == block;
}

/* A loop must go back from its continue target, which `do ... while (a && b)` does not. Where that
 * target has one way in, its blocks can join the body, and a new one take its place. */
static void plan_loop(spv_editor *e, const uint32_t *label) {
    uint32_t block = 0, target = 0;
    for (const uint32_t *op = label; op < e->end && !place_of(op, label[1]); op += spv_length(op)) {
        block = spv_code(op) == SPV_LABEL ? op[1] : block;
        target = spv_code(op) == SPV_LOOP_MERGE && !target ? op[2] : target;
    }
    if (block == target || e->notes[target].entries != 1)
        return;
    e->notes[label[1]].last_block = block;
    e->notes[label[1]].new_last_block = e->next_id++;
}

static bool mend_loop(spv_editor *e, const uint32_t *op) {
    const spv_note *own = &e->notes[e->block];
    const uint32_t code = spv_code(op);
    if (code == SPV_LABEL && own->loop_merge)
        plan_loop(e, op);
    if (own->last_block && (code == SPV_PHI || code == SPV_LOOP_MERGE)) {
        uint32_t *copy = spv_copy(e, op);
        for (uint32_t i = 4; code == SPV_PHI && i < spv_length(op); i += 2)
            copy[i] = op[i] == own->last_block ? own->new_last_block : op[i];
        copy[2] = code == SPV_LOOP_MERGE ? own->new_last_block : op[2];
        return true;
    }
    for (uint32_t i = 1;
         (code == SPV_BRANCH || code == SPV_BRANCH_CONDITIONAL) && i < KS_MIN(spv_length(op), 4u);
         i++) {
        const spv_note *header = &e->notes[op[i]];
        if (header->last_block != e->block)
            continue;
        spv_copy(e, op)[i] = header->new_last_block;
        EMIT(e, SPV_LABEL, header->new_last_block);
        EMIT(e, SPV_BRANCH, op[i]);
        return true;
    }
    return false;
}

bool rd_suit_godot(spv_editor *e, const uint32_t *op) {
    if (spv_code(op) == SPV_DECORATE && !e->hidden_zero)
        EMIT(e, SPV_DECORATE, e->hidden_zero = e->next_id++, SPV_SPEC_ID, UNUSED_CONSTANT);
    if (spv_code(op) == SPV_FUNCTION && !e->block)
        EMIT(e, SPV_SPEC_CONSTANT, e->words[1], e->hidden_zero, 0);
    return spv_code(op) == SPV_VECTOR_EXTRACT_DYNAMIC ? extract(e, op) : mend_loop(e, op);
}
