/* One pass over a shader. Each kind of change is a step, which is offered every instruction in
 * turn: it may write others in its place, and then says so. */
#ifndef KS_GPU_SPIRV_EDITOR_H
#define KS_GPU_SPIRV_EDITOR_H

#include "gpu/spirv.h"
#include "gpu/spirv/words.h"

/* What is known of an id. */
typedef struct spv_note {
    const uint32_t *label;               /* where it is, if it is one */
    uint32_t entries;                    /* the branches that lead there */
    uint32_t shortcut;                   /* the block that has been given one more, */
    uint32_t undefined;                  /* and the first of the values that it brings */
    const uint32_t *loop_merge;          /* if it heads a loop, */
    uint32_t body;                       /* and then two ids for new blocks */
    uint32_t last_block, new_last_block; /* of that loop, if Godot needs it to have another */
    uint32_t latch;                      /* the variable that it passes through, if it is loaded */
    uint32_t variable; /* the texel buffer that it is, or that it was loaded from */
    uint32_t value;    /* if it is a constant of one word that `is_known` */
    uint8_t words;     /* in a texel of that buffer */
    bool is_known, is_output, is_bool;
    bool is_intangible; /* it is a type that no variable of ours can hold */
    bool is_in_buffer;  /* it points there, or is the type of what does */
} spv_note;

typedef struct spv_editor {
    ks_spirv_changes changes;
    const uint32_t *first, *end; /* instructions */
    spv_note *notes;
    uint32_t old_ids, next_id;
    uint32_t *out;
    uint32_t block;       /* the label of the one that is being read, or 0 before any function */
    uint32_t words[5];    /* the unsigned type of so many words, if there is one */
    uint32_t zero, one;   /* of one word */
    uint32_t hidden_zero; /* a specialisation constant that nothing sets */
    struct spv_buffer_types {
        uint32_t texel_pointer, array, block, block_pointer;
    } buffers[5];             /* that stand in for texel buffers, by the words in a texel */
    const uint32_t *replaced; /* an instruction that went with the one before */
    bool failed;
} spv_editor;

#define EMIT(e, ...) ((e)->out = SPV_WRITE((e)->out, __VA_ARGS__))

static inline uint32_t *spv_copy(spv_editor *e, const uint32_t *op) {
    uint32_t *copy = memcpy(e->out, op, spv_length(op) * sizeof *op);
    e->out += spv_length(op);
    return copy;
}

bool ks_spirv_unview(spv_editor *e, const uint32_t *op);     /* texels.c */
bool ks_spirv_specialise(spv_editor *e, const uint32_t *op); /* constants.c */
bool ks_spirv_shortcut(spv_editor *e, const uint32_t *op);   /* shortcuts.c */
bool ks_spirv_latch(spv_editor *e, const uint32_t *op);      /* latches.c */

#endif
