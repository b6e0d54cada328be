#include "schema/schema.h"

#include <string.h>

static size_t component_count(ks_option_type type) {
    switch (type) {
    case KS_OPTION_NUMBER:
        return 1;
    case KS_OPTION_VECTOR:
    case KS_OPTION_DIRECTION:
    case KS_OPTION_COLOR:
        return 3;
    case KS_OPTION_ROTATION:
        return 4;
    default:
        return 0;
    }
}

static void put(void *object, size_t struct_size, size_t offset, const void *value, size_t bytes) {
    if (offset + bytes <= struct_size)
        memcpy((char *)object + offset, value, bytes);
}

void ks_schema_init(const ks_schema *schema, void *out, size_t struct_size) {
    if (!out)
        return;
    ks_struct_init(out, struct_size, NULL);
    for (size_t i = 0; i < schema->count; i++) {
        const ks_option *option = &schema->options[i];
        if (option->type == KS_OPTION_INTEGER || option->type == KS_OPTION_CHOICE)
            put(out, struct_size, option->offset, &(uint32_t){(uint32_t)option->initial[0]},
                sizeof(uint32_t));
        else if (option->type == KS_OPTION_FLAG)
            put(out, struct_size, option->offset, &(bool){option->initial[0] != 0}, sizeof(bool));
        else
            put(out, struct_size, option->offset, option->initial,
                component_count(option->type) * sizeof(double));
    }
}

/* An option being checked. */
typedef struct subject {
    const ks_option *option;
    const ks_env *env;
    const char *owner;
} subject;

#define REJECT(s, format, ...)                                                                     \
    KS_INVALID((s)->env, "%s%s%s: " format, (s)->owner, *(s)->owner ? "." : "", (s)->option->name, \
               __VA_ARGS__)

static ks_result check_between(const subject *s, double value, double min, double max) {
    if (value >= min && value <= max)
        return KS_OK;
    return REJECT(s, "%.10g is not between %.10g and %.10g", value, min, max);
}

static ks_result check_value(const subject *s, double value) {
    return check_between(s, value, s->option->min, s->option->max);
}

static ks_result check_components(const subject *s, const double *values) {
    const ks_option_type type = s->option->type;
    double square = 0;
    for (size_t i = 0; i < component_count(type); i++) {
        KS_TRY(check_value(s, values[i]));
        square += values[i] * values[i];
    }
    if ((type == KS_OPTION_DIRECTION || type == KS_OPTION_ROTATION) && square < 1e-30)
        return REJECT(s, "%s", "must not be all zeros");
    return KS_OK;
}

static ks_result check_choice(const subject *s, uint32_t value) {
    uint32_t count = 0;
    while (s->option->choices[count])
        count++;
    return check_between(s, value, 0, count - 1);
}

/* `rows` has `count` rows of `width` floats: a position if `placed`, then the values. */
static ks_result check_rows(const subject *s, const void *rows, uint32_t count, size_t width,
                            bool placed) {
    if (count > KS_MAX_STOPS)
        return REJECT(s, "has %u entries, and at most %d fit", count, KS_MAX_STOPS);
    const float *row = rows;
    double previous = 0;
    for (uint32_t i = 0; i < count; i++, row += width) {
        if (placed && !(row[0] >= previous && row[0] <= 1))
            return REJECT(s, "positions must rise from 0 to 1, but entry %u is at %g", i,
                          (double)row[0]);
        previous = row[0];
        for (size_t k = placed; k < width; k++)
            KS_TRY(k == 4 ? check_between(s, row[k], 0, 1) : check_value(s, row[k]));
    }
    return KS_OK;
}

ks_result ks_option_check(const ks_option *option, const ks_env *env, const char *owner,
                          const void *object) {
    const subject s = {option, env, owner};
    const void *field = (const char *)object + option->offset;
    const ks_ramp *ramp = field;
    const ks_gradient *gradient = field;
    const ks_palette *palette = field;
    switch (option->type) {
    case KS_OPTION_INTEGER:
        return check_value(&s, *(const uint32_t *)field);
    case KS_OPTION_CHOICE:
        return check_choice(&s, *(const uint32_t *)field);
    case KS_OPTION_RAMP:
        return check_rows(&s, ramp->stops, ramp->count, 2, true);
    case KS_OPTION_GRADIENT:
        return check_rows(&s, gradient->stops, gradient->count, 5, true);
    case KS_OPTION_PALETTE:
        return check_rows(&s, palette->colors, palette->count, 3, false);
    case KS_OPTION_FLAG:
        return KS_OK;
    default:
        return check_components(&s, field);
    }
}

ks_result ks_schema_read(const ks_schema *schema, const ks_env *env, const void *given, void *own) {
    ks_schema_init(schema, own, schema->size);
    KS_TRY(ks_struct_read(env, schema->name, given, own));
    for (size_t i = 0; i < schema->count; i++) {
        const ks_option *option = &schema->options[i];
        KS_TRY(ks_option_check(option, env, schema->name, own));
        if (option->type == KS_OPTION_NUMBER) /* -0 passes for 0, but divides to minus infinity */
            *(double *)((char *)own + option->offset) += 0.0;
    }
    return KS_OK;
}
