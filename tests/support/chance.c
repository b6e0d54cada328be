#include "support/chance.h"

#include <float.h>

#include "base/hash.h"
#include "base/vec.h"

static uint64_t state;

void chance_seed(uint64_t seed) {
    state = ks_hash(seed);
}

uint32_t below(uint32_t n) {
    return (uint32_t)(ks_random(&state) * n);
}

bool one_in(uint32_t n) {
    return below(n) == 0;
}

static double extreme(void) {
    static const double values[] = {0,    DBL_TRUE_MIN, 1e-300,  1e-30,   KS_TINY,  1e6, 5e6,
                                    1e11, KS_HUGE,      FLT_MAX, DBL_MAX, INFINITY, NAN};
    return values[below(KS_COUNT(values))] * (one_in(3) ? -1 : 1);
}

double any_number(double low, double high) {
    return one_in(40) ? extreme() : ks_random_between(&state, low, high);
}

void any_floats(float *values, size_t count, double low, double high) {
    const bool is_wild = one_in(8);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(is_wild ? any_number(low, high) : ks_random_between(&state, low, high));
}

uint32_t any_count(uint32_t usual) {
    return one_in(40) ? UINT32_MAX - below(usual) : below(usual);
}

static double any_value(const ks_option *option, double now) {
    if (one_in(8))
        return one_in(2) ? extreme() : one_in(2) ? option->min : option->max;
    const double reach = 3 * fmax(fabs(now), 0.3);
    return ks_random_between(&state, fmax(option->min, -reach), fmin(option->max, reach));
}

static void any_stops(uint32_t *count, float *rows, size_t width) {
    *count = one_in(4) ? any_count(KS_MAX_STOPS + 2) : below(4);
    any_floats(rows, width * KS_MAX_STOPS, 0, 1);
    for (uint32_t i = 0; i < KS_MAX_STOPS; i++)
        rows[i * width] = (float)fmin((i + below(2)) / (double)KS_MAX(*count, 1), 1);
}

static void change(const ks_option *option, void *field) {
    uint32_t *count = field, choices = 0;
    double *numbers = field;
    switch (option->type) {
    case KS_OPTION_INTEGER:
        *count = (uint32_t)fmin(fmax(any_value(option, KS_MIN(*count, 30)), 0), UINT32_MAX);
        break;
    case KS_OPTION_FLAG:
        *(bool *)field = one_in(2);
        break;
    case KS_OPTION_CHOICE:
        while (option->choices[choices])
            choices++;
        *count = any_count(choices);
        break;
    case KS_OPTION_RAMP:
        any_stops(count, (float *)(count + 1), 2);
        break;
    case KS_OPTION_PALETTE:
        any_stops(count, (float *)(count + 1), 3);
        break;
    case KS_OPTION_GRADIENT:
        any_stops(count, (float *)(count + 1), 5);
        break;
    default:
        numbers += option->type == KS_OPTION_NUMBER ? 0 : below(3);
        *numbers = any_value(option, *numbers);
    }
}

void disturb(const ks_schema *schema, void *object) {
    for (uint32_t changes = below((uint32_t)schema->count / 3 + 2); changes > 0; changes--) {
        const ks_option *option = &schema->options[below((uint32_t)schema->count)];
        change(option, (char *)object + option->offset);
    }
    if (one_in(60))
        *(size_t *)object = one_in(2) ? 0 : schema->size + sizeof(size_t);
}
