/* GeoJSON (RFC 7946) and sequences of it, through Jansson. The caller sets the "C" locale. */
#ifndef KS_IO_TABLE_GEOJSON_H
#define KS_IO_TABLE_GEOJSON_H

#include <jansson.h>

#include "io/table/sheet.h"

/* Whether parsed JSON is meant as GeoJSON, and so is no scene. */
bool ks_is_geojson(json_t *json);

/* Reads `json`, or if that is null the rest of the sheet's source. Each line or polygon is a trail,
 * or else each point is a row. Properties are columns, but those of a line have values only with
 * `all_properties`, since they are repeated in each of its rows. */
ks_result ks_geojson_read(ks_sheet *sheet, json_t *json, bool all_properties);

#endif
