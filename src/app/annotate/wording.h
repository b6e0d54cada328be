/* Numbers and times as a picture shows them. */
#ifndef APP_ANNOTATE_WORDING_H
#define APP_ANNOTATE_WORDING_H

#include "io/annotation.h"
#include "io/table/text.h"

/* The least of 1, 2 or 5 times a power of ten that is no less than `least`. */
double round_step(double least);

/* With as many decimals as tell multiples of `step` apart. */
ks_phrase word_number(double value, double step);

/* With commas between thousands. */
ks_phrase word_count(uint64_t count);

/* "name (unit)", or the name alone if the unit is null or empty. */
ks_phrase word_quantity(const char *name, const char *unit);

/* A length of time, in the unit that suits it. */
ks_phrase word_duration(const ks_annotation *about, double seconds);

/* What the clock shows in large type, and what goes below that, in a scene that lasts `span`. */
void word_clock(const ks_annotation *about, double time, double span, ks_phrase *large,
                ks_phrase *small);

/* As round_step and word_number, for the marks on a scale of time. */
double round_time_step(const ks_annotation *about, double least);
ks_phrase word_time(const ks_annotation *about, double time, double step);

#endif
