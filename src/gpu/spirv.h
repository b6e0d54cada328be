/* Small changes to compiled shaders, for what a specialisation constant cannot say. So each shader
 * is compiled and shipped once, whatever the device and the host's formats. */
#ifndef KS_GPU_SPIRV_H
#define KS_GPU_SPIRV_H

#include "gpu/gpu.h"

/* See spirv/editor.h. */
struct spv_editor;
typedef bool ks_spirv_step(struct spv_editor *editor, const uint32_t *instruction);

/* Workarounds, for code that needs no other change but its constants. */
ks_spirv_step ks_spirv_suit_swiftshader, ks_spirv_empty_headers;

typedef struct ks_spirv_changes {
    uint32_t output; /* if not 0, the location of the shader's one output */
    VkFormat stored; /* if not undefined, the format of its one storage image of floats */
    /* If not null, for each of KS_MAX_BINDINGS: the words in a texel, if a storage buffer is bound
     * in place of the shader's texel buffer, and else 0. Each fetch then becomes a load. */
    const uint8_t *unviewed;
    uint32_t writable; /* a bit for each of those that is not to be declared read-only */
    /* If not null, the two specialisation constants. They and what is worked out from them become
     * plain constants, for a compiler that would otherwise keep every variant's code. */
    const uint32_t *constants;
    ks_spirv_step *workaround; /* if not null, for the faults of one compiler */
} ks_spirv_changes;

/* Whether `stored` may be this. */
bool ks_spirv_can_store(VkFormat format);

/* If anything needs to change, points `shader` at new code, which takes the place of `owned`. That
 * starts as null, and the caller frees it unless this fails. */
ks_result ks_spirv_change(ks_env *env, ks_shader *shader, ks_spirv_changes changes,
                          uint32_t **owned);

#endif
