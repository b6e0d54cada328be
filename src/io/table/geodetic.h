/* Latitude and longitude: reading them, and laying them out in metres. */
#ifndef KS_IO_TABLE_GEODETIC_H
#define KS_IO_TABLE_GEODETIC_H

#include "io/table/table.h"
#include "io/table/unit.h"

/* A number in `unit`, or degrees, minutes and seconds. `hemispheres` is "ns" or "ew": one of its
 * letters may come first or last, and the second is the negative one. */
ks_parsed ks_angle_parse(ks_text text, const ks_unit *unit, const char *hemispheres,
                         double *degrees);

/* Turns each row's x and y from longitude and latitude into metres east and north of the middle
 * of them all, which it gives as `origin`: longitude, latitude. NaN stays NaN. */
void ks_geodetic_project(ks_row *rows, size_t count, double origin[2]);

/* A receiver with no fix reports 0, 0. Makes those rows NaN, unless the rest come near there,
 * and returns how many there were. */
size_t ks_geodetic_drop_null_fixes(ks_row *rows, size_t count);

#endif
