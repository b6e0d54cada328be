#include "io/table/unit.h"

#include "base/vec.h"

static const struct {
    ks_quantity quantity;
    const char *names; /* the short one first */
    ks_unit unit;
} units[] = {
    {KS_QUANTITY_TIME, "s sec secs second seconds", {"seconds", 0, 1, false}},
    {KS_QUANTITY_TIME, "ms msec millis millisecond milliseconds", {"milliseconds", -3, 1, false}},
    {KS_QUANTITY_TIME, "us usec micros microsecond microseconds", {"microseconds", -6, 1, false}},
    {KS_QUANTITY_TIME, "ns nsec nanos nanosecond nanoseconds", {"nanoseconds", -9, 1, false}},
    {KS_QUANTITY_TIME, "min mins minute minutes", {"minutes", 0, 60, false}},
    {KS_QUANTITY_TIME, "h hr hrs hour hours", {"hours", 0, 3600, false}},
    {KS_QUANTITY_TIME, "days day", {"days", 0, 86400, false}},
    {KS_QUANTITY_TIME, "hhmmss", {"hhmmss", 0, 1, true}},
    {KS_QUANTITY_TIME, "hhmm", {"hhmm", 2, 1, true}},

    {KS_QUANTITY_LENGTH, "m meter meters metre metres", {"metres", 0, 1, false}},
    {KS_QUANTITY_LENGTH, "km kilometers kilometres", {"kilometres", 3, 1, false}},
    {KS_QUANTITY_LENGTH, "cm centimeters centimetres", {"centimetres", -2, 1, false}},
    {KS_QUANTITY_LENGTH, "mm millimeters millimetres", {"millimetres", -3, 1, false}},
    {KS_QUANTITY_LENGTH, "um micron microns micrometer micrometers", {"microns", -6, 1, false}},
    {KS_QUANTITY_LENGTH, "nm nanometers nanometres", {"nanometres", -9, 1, false}},
    {KS_QUANTITY_LENGTH, "ft foot feet", {"feet", 0, 0.3048, false}},

    {KS_QUANTITY_ANGLE, "deg degree degrees dd", {"degrees", 0, 1, false}},
    {KS_QUANTITY_ANGLE, "rad radian radians", {"radians", 0, 180 / KS_PI, false}},
    {KS_QUANTITY_ANGLE, "e7 dege7", {"1e-7 degrees", -7, 1, false}},
    {KS_QUANTITY_ANGLE, "semicircles", {"semicircles", 0, 180 / 0x1p31, false}},
    {KS_QUANTITY_ANGLE, "ddmm nmea", {"ddmm", 0, 1, true}},
};

ks_unit ks_unit_find(ks_text word, ks_quantity quantity) {
    for (size_t i = 0; i < KS_COUNT(units); i++)
        if (units[i].quantity == quantity && ks_text_in(word, units[i].names))
            return units[i].unit;
    return KS_NO_UNIT;
}

void ks_unit_list(ks_quantity quantity, char *buffer, size_t size) {
    for (size_t i = 0; i < KS_COUNT(units); i++) {
        ks_text names = ks_text_of(units[i].names);
        const ks_text name = ks_text_cut(&names, ' ');
        if (units[i].quantity == quantity)
            ks_text_append(buffer, size, "%s%.*s", *buffer ? ", " : "", KS_SHOW(name));
    }
}
