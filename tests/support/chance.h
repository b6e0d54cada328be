/* Seeded arguments for API calls: mostly ordinary, sometimes extreme, now and then wrong. */
#ifndef TESTS_SUPPORT_CHANCE_H
#define TESTS_SUPPORT_CHANCE_H

#include "schema/schema.h"

void chance_seed(uint64_t seed);
bool one_in(uint32_t n);
uint32_t below(uint32_t n);

/* Usually from `low` to `high`, and else huge, tiny, zero, infinite or NaN. */
double any_number(double low, double high);
void any_floats(float *values, size_t count, double low, double high);

/* Usually below `usual`, and else as large as can be. */
uint32_t any_count(uint32_t usual);

/* Changes a few options of a struct, and rarely spoils its struct_size. */
void disturb(const ks_schema *schema, void *object);

#define OR_NULL(pointer) (one_in(60) ? NULL : (pointer))

#endif
