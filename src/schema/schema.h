/* The option tables. Each option is declared once, with its name, type, default, range and help;
 * the _init functions, range checks, scene files and the reference page all read these. */
#ifndef KS_SCHEMA_SCHEMA_H
#define KS_SCHEMA_SCHEMA_H

#include "base/env.h"

typedef enum ks_option_type {
    KS_OPTION_NUMBER,    /* double */
    KS_OPTION_INTEGER,   /* uint32_t */
    KS_OPTION_FLAG,      /* bool */
    KS_OPTION_CHOICE,    /* an enum, numbered as `choices` is */
    KS_OPTION_VECTOR,    /* double[3] */
    KS_OPTION_DIRECTION, /* double[3], not zero */
    KS_OPTION_COLOR,     /* double[3] */
    KS_OPTION_ROTATION,  /* double[4], a quaternion, not zero */
    KS_OPTION_RAMP,      /* ks_ramp; the range is that of its values */
    KS_OPTION_GRADIENT,  /* ks_gradient */
    KS_OPTION_PALETTE,   /* ks_palette */
} ks_option_type;

typedef struct ks_option {
    const char *name; /* of the struct's field, and of the key in a scene file */
    size_t offset;
    bool api_only; /* means nothing in a scene file */
    ks_option_type type;
    double initial[4];
    double min, max;
    const char *const *choices; /* ends with null */
    const char *help;
} ks_option;

/* Describes a struct that starts with its size. Fields with no option start as zero. */
typedef struct ks_schema {
    const char *name;
    size_t size;
    const ks_option *options;
    size_t count;
} ks_schema;

/* The greatest value of a colour channel, which is also where sums of light clamp. */
#define KS_MAX_LIGHT 1024.0

/* A side of a texture, in pixels: the least that Vulkan promises. */
#define KS_MAX_TEXTURE_SIZE 4096

/* The least size or duration, where zero makes no sense. */
#define KS_TINY 1e-9

/* Table rows. Define KS_OWNER as the struct's type around the table. */
#define KS_FIELD(field, kind) .name = #field, .offset = offsetof(KS_OWNER, field), .type = (kind)
#define KS_RANGE(low, high) .min = (low), .max = (high)
#define KS_NUMBER(field, value, low, high, ...) \
    { KS_FIELD(field, KS_OPTION_NUMBER), {value}, KS_RANGE(low, high), .help = __VA_ARGS__ }
#define KS_INTEGER(field, value, low, high, ...) \
    { KS_FIELD(field, KS_OPTION_INTEGER), {value}, KS_RANGE(low, high), .help = __VA_ARGS__ }
#define KS_FLAG(field, value, ...) \
    { KS_FIELD(field, KS_OPTION_FLAG), {value}, .help = __VA_ARGS__ }
#define KS_CHOICE(field, value, names, ...) \
    { KS_FIELD(field, KS_OPTION_CHOICE), {value}, .choices = (names), .help = __VA_ARGS__ }
#define KS_VECTOR(field, x, y, z, low, high, ...) \
    { KS_FIELD(field, KS_OPTION_VECTOR), {x, y, z}, KS_RANGE(low, high), .help = __VA_ARGS__ }
#define KS_POINT(field, x, y, z, ...) KS_VECTOR(field, x, y, z, -KS_HUGE, KS_HUGE, __VA_ARGS__)
#define KS_DIRECTION(field, x, y, z, text) \
    { KS_FIELD(field, KS_OPTION_DIRECTION), {x, y, z}, KS_RANGE(-KS_HUGE, KS_HUGE), .help = (text) }
#define KS_COLOR(field, r, g, b, text) \
    { KS_FIELD(field, KS_OPTION_COLOR), {r, g, b}, KS_RANGE(0, KS_MAX_LIGHT), .help = (text) }
#define KS_ROTATION(field, text) \
    { KS_FIELD(field, KS_OPTION_ROTATION), {0, 0, 0, 1}, KS_RANGE(-1e6, 1e6), .help = (text) }
#define KS_RAMP(field, low, high, text) \
    { KS_FIELD(field, KS_OPTION_RAMP), KS_RANGE(low, high), .help = (text) }
#define KS_GRADIENT(field, text) \
    { KS_FIELD(field, KS_OPTION_GRADIENT), KS_RANGE(0, KS_MAX_LIGHT), .help = (text) }
#define KS_PALETTE(field, text) \
    { KS_FIELD(field, KS_OPTION_PALETTE), KS_RANGE(0, KS_MAX_LIGHT), .help = (text) }
#define KS_SCHEMA(type, table) \
    { #type, sizeof(type), table, KS_COUNT(table) }

/* The body of an _init function. */
void ks_schema_init(const ks_schema *schema, void *out, size_t struct_size);

/* Copies a caller's struct of any version into `own`, of this version, and checks every option. */
ks_result ks_schema_read(const ks_schema *schema, const ks_env *env, const void *given, void *own);

/* Checks one option of `object`. The message starts with `owner`, a dot and the option's name. */
ks_result ks_option_check(const ks_option *option, const ks_env *env, const char *owner,
                          const void *object);

extern const ks_schema ks_spline_schema;
extern const ks_schema ks_trails_schema;
extern const ks_schema ks_wander_schema;
extern const ks_schema ks_route_schema;
extern const ks_schema ks_gear_schema;
extern const ks_schema ks_gear_field_schema;
extern const ks_schema ks_spiral_schema;
extern const ks_schema ks_look_schema;

#endif
