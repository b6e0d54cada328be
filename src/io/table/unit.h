/* The units that a column's name or the user may give. */
#ifndef KS_IO_TABLE_UNIT_H
#define KS_IO_TABLE_UNIT_H

#include "io/table/number.h"

typedef enum ks_quantity {
    KS_QUANTITY_NONE,
    KS_QUANTITY_TIME,   /* to seconds */
    KS_QUANTITY_LENGTH, /* to metres */
    KS_QUANTITY_ANGLE,  /* to degrees */
} ks_quantity;

typedef struct ks_unit {
    const char *label; /* null if no unit is known */
    int exponent;      /* a value is multiplied by 10^exponent, exactly, and then by `factor` */
    double factor;
    bool sexagesimal; /* each two digits are sixtieths: hhmmss, ddmm.mmm */
} ks_unit;

#define KS_NO_UNIT ((ks_unit){.factor = 1})

/* KS_NO_UNIT if `word` is not a unit of that quantity. */
ks_unit ks_unit_find(ks_text word, ks_quantity quantity);

/* Appends the short name of each unit of the quantity to the string in `buffer`. */
void ks_unit_list(ks_quantity quantity, char *buffer, size_t size);

static inline double ks_unit_apply(const ks_unit *unit, const ks_number *number) {
    return ks_number_shifted(number, unit->exponent) * unit->factor;
}

#endif
