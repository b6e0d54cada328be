/* What reading and linking materials need of the SPIR-V specification, beyond gpu/spirv/words.h. */
#ifndef KS_MATERIAL_SPIRV_H
#define KS_MATERIAL_SPIRV_H

#include <stdbool.h>

#include "gpu/spirv/words.h"

/* clang-format off */
enum { /* opcodes */
    SPV_NAME = 5, SPV_IMPORT_SET = 11, SPV_ENTRY_POINT = 15, SPV_CAPABILITY = 17,
    SPV_TYPE_FUNCTION = 33, SPV_SPEC_CONSTANT_TRUE = 48, SPV_FUNCTION_END = 56,
    SPV_SIGNED_AT_MOST = 179, SPV_RETURN = 253,
};

enum { SPV_SHADER = 1 };                 /* a capability; the one before it is older still */
enum { SPV_NO_CONTRACTION = 42 };        /* a decoration */
enum { SPV_LOCAL = 7 };                  /* a storage class */
/* clang-format on */

#define SPV_STANDARD_SET "GLSL.std.450"

/* Whether the words of an instruction from `first` on spell this. */
static inline bool spv_has_text(const uint32_t *op, uint32_t first, const char *text) {
    return spv_length(op) == first + strlen(text) / 4 + 1 &&
           memcmp(op + first, text, strlen(text) + 1) == 0;
}

static inline bool spv_is_name(const uint32_t *op, const char *name) {
    return spv_code(op) == SPV_NAME && spv_has_text(op, 2, name);
}

#endif
