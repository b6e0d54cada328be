#include "material/material.h"
#include "material/spirv.h"

enum {
    MAGIC = 0x07230203,
    LATEST_VERSION = 0x10300, /* that Vulkan 1.1 takes */
    MOST_WORDS = 1 << 18,
    LOOP_TURNS = 128, /* unless it counts up to a smaller constant */
    LOOP_TEST = 4,    /* instructions from the head of such a loop to its comparison */
    TEXTURE_TURNS = 2,
    TEXTURE = 3, /* among the imports */
};

const char *const ks_imports[KS_IMPORTS] = {"ks_output(vf4;", "ks_input(u1;", "ks_parameter(u1;",
                                            "ks_texture(u1;vf2;vf2;"};

/* The opcodes of plain arithmetic and control flow. Each operand is an id or a literal, and the
 * last kind goes on. Those in capitals must be there. With no kinds, it is dropped. */
static const struct syntax {
    uint16_t first, last;
    const char *kinds;
} syntaxes[] = {
    {0, 0, ""},        {1, 1, "II"},     {2, 8, ""},        {10, 11, ""},       {12, 12, "IIILi"},
    {14, 17, ""},      {19, 20, "I"},    {21, 22, "IL"},    {23, 24, "IIL"},    {28, 28, "I"},
    {30, 30, "I"},     {32, 32, "ILI"},  {33, 33, "I"},     {41, 42, "II"},     {43, 43, "IIL"},
    {44, 44, "II"},    {46, 46, "II"},   {54, 54, "IILI"},  {55, 56, "i"},      {57, 57, "III"},
    {59, 59, "IILi"},  {61, 61, "IIIl"}, {62, 63, "IIl"},   {65, 66, "III"},    {71, 71, "IL"},
    {72, 72, ""},      {77, 78, "I"},    {79, 79, "IIIIl"}, {80, 80, "I"},      {81, 81, "IIIl"},
    {82, 82, "IIIIl"}, {83, 84, "III"},  {109, 116, "I"},   {124, 205, "I"},    {245, 245, "I"},
    {246, 246, "IIL"}, {247, 247, "IL"}, {248, 249, "I"},   {250, 250, "IIIl"}, {251, 251, "II"},
    {253, 255, "i"},   {317, 317, ""},   {330, 330, ""},
};

typedef struct reader {
    ks_env *env;
    ks_material_code *code;
    bool *is_id;
    bool in_functions, in_import;
    uint32_t until_test; /* instructions, or 0 */
} reader;

#define REFUSE(r, ...) KS_INVALID((r)->env, "a material " __VA_ARGS__)

static const char *kinds_of(const uint32_t *op) {
    for (size_t i = 0; i < KS_COUNT(syntaxes); i++)
        if (spv_code(op) >= syntaxes[i].first && spv_code(op) <= syntaxes[i].last)
            return syntaxes[i].kinds;
    return NULL;
}

/* Learns from the instructions that are dropped. */
static ks_result take_note(reader *r, const uint32_t *op) {
    ks_material_code *code = r->code;
    const uint32_t first = spv_length(op) > 1 ? op[1] : 0;
    for (size_t i = 0; i < KS_IMPORTS; i++)
        if (spv_is_name(op, ks_imports[i]) && first < code->bound)
            code->imports[i] = first;
    if (spv_code(op) == SPV_CAPABILITY && first > SPV_SHADER)
        return REFUSE(r, "may use only 32-bit numbers, and no extension (it needs capability %u)",
                      first);
    if (spv_code(op) == SPV_IMPORT_SET && !spv_has_text(op, 2, SPV_STANDARD_SET))
        return REFUSE(r, "may use no extended instructions but " SPV_STANDARD_SET);
    if (spv_code(op) == SPV_IMPORT_SET && first < code->bound)
        code->standard_set = first;
    if (spv_code(op) == SPV_ENTRY_POINT && spv_length(op) > 2 && op[2] < code->bound)
        code->main = op[2];
    return KS_OK;
}

static ks_result keep(reader *r, const uint32_t *op, const char *kinds) {
    ks_material_code *code = r->code;
    const size_t last = strlen(kinds) - 1;
    if (spv_length(op) <= strspn(kinds, "IL"))
        return REFUSE(r, "is not SPIR-V: an instruction is too short");
    code->words[code->count++] = *op;
    for (size_t i = 1; i < spv_length(op); i++) {
        const bool is_case = spv_code(op) == SPV_SWITCH && i > 2 && i % 2;
        r->is_id[code->count] = strchr("Ii", kinds[KS_MIN(i - 1, last)]) && !is_case;
        if (r->is_id[code->count] && op[i] >= code->bound)
            return REFUSE(r, "is not SPIR-V: an id is past its bound");
        code->words[code->count++] = op[i];
    }
    return KS_OK;
}

static bool is_import(const ks_material_code *code, uint32_t id) {
    for (size_t i = 0; i < KS_IMPORTS; i++)
        if (id && code->imports[i] == id)
            return true;
    return false;
}

/* Twice a loop's bound, since it may start below 0 or be run again. */
static uint32_t turns_up_to(const ks_material_code *code, uint32_t bound) {
    for (const uint32_t *op = code->words; op < code->words + code->first_function;
         op += spv_length(op))
        if (spv_code(op) == SPV_CONSTANT && op[2] == bound)
            return op[3] < LOOP_TURNS / 2 - 2 ? 2 * (op[3] + 2) : LOOP_TURNS;
    return LOOP_TURNS;
}

static void guess_turns(reader *r, const uint32_t *op) {
    ks_material_code *code = r->code;
    const uint32_t opcode = spv_code(op);
    const bool compares = opcode >= SPV_LESS && opcode <= SPV_SIGNED_AT_MOST && spv_length(op) == 5;
    if (r->until_test && --r->until_test == 0 && compares)
        code->turns -= LOOP_TURNS - turns_up_to(code, op[4]);
    if (opcode == SPV_LOOP_MERGE) {
        code->turns += LOOP_TURNS;
        r->until_test = LOOP_TEST;
    }
    if (opcode == SPV_FUNCTION_CALL && op[3] == code->imports[TEXTURE])
        code->turns += TEXTURE_TURNS;
}

static ks_result read_instruction(reader *r, const uint32_t *op) {
    ks_material_code *code = r->code;
    const uint32_t opcode = spv_code(op), third = spv_length(op) > 2 ? op[2] : 0;
    const char *kinds = kinds_of(op);
    const bool reaches_out =
        (opcode == SPV_TYPE_POINTER && third != SPV_PRIVATE && third != SPV_LOCAL) ||
        opcode == SPV_TYPE_IMAGE || opcode == SPV_TYPE_RUNTIME_ARRAY;
    if (reaches_out)
        return REFUSE(r, "may have no bindings, built-ins or shared variables: its inputs are "
                         "ks_fragment, ks_parameter and ks_texture");
    if (opcode >= SPV_SPEC_CONSTANT_TRUE && opcode <= SPV_SPEC_CONSTANT_OP)
        return REFUSE(r, "may have no constant_id: ks_parameter gives it the host's numbers");
    if (!kinds)
        return REFUSE(r, "may only calculate: it cannot use SPIR-V's instruction %u", opcode);
    if (!*kinds)
        return take_note(r, op);
    if (opcode == SPV_FUNCTION) {
        r->in_functions = true;
        r->in_import = is_import(code, third);
    }
    if (r->in_import || (opcode == SPV_DECORATE && third != SPV_NO_CONTRACTION))
        return KS_OK;
    KS_TRY(keep(r, op, kinds));
    guess_turns(r, op);
    code->first_declaration = opcode == SPV_DECORATE ? code->count : code->first_declaration;
    code->first_function = r->in_functions ? code->first_function : code->count;
    return KS_OK;
}

static ks_result read_module(reader *r, const uint32_t *op, const uint32_t *end) {
    for (; op < end; op += spv_length(op)) {
        if (*op >> 16 == 0 || spv_length(op) > (size_t)(end - op))
            return REFUSE(r, "is not SPIR-V, or has been cut short");
        KS_TRY(read_instruction(r, op));
    }
    const ks_material_code *code = r->code;
    if (!code->main || !code->imports[0])
        return REFUSE(r, "must include <kiseki/material.glsl>, and be compiled without -O");
    if (code->first_declaration > code->first_function || code->first_function == code->count ||
        code->words[code->count - 1] != (1 << 16 | SPV_FUNCTION_END))
        return REFUSE(r, "is not SPIR-V, or has been cut short");
    return KS_OK;
}

ks_result ks_material_read(ks_env *env, const uint32_t *spirv, size_t bytes,
                           ks_material_code *code) {
    const size_t count = bytes / sizeof *spirv;
    reader r = {.env = env, .code = code};
    if (bytes % sizeof *spirv != 0 || count <= SPV_HEADER || spirv[0] != MAGIC)
        return REFUSE(&r, "is SPIR-V, and this is not");
    if (spirv[1] > LATEST_VERSION)
        return REFUSE(&r, "must be compiled for Vulkan 1.1 or earlier");
    if (count > MOST_WORDS || spirv[SPV_BOUND] > MOST_WORDS)
        return REFUSE(&r, "is at most 1 MiB of SPIR-V");
    *code = (ks_material_code){.words = ks_alloc(env, count, sizeof *spirv + sizeof(bool)),
                               .bound = spirv[SPV_BOUND]};
    if (!code->words)
        return KS_ERROR_OUT_OF_MEMORY;
    code->is_id = r.is_id = (bool *)(code->words + count);
    const ks_result result = read_module(&r, spirv + SPV_HEADER, spirv + count);
    if (result != KS_OK)
        ks_free(env, code->words);
    return result;
}
