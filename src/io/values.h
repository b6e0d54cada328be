/* The values of options, as a scene file spells them. */
#ifndef KS_IO_VALUES_H
#define KS_IO_VALUES_H

#include "io/node.h"
#include "schema/schema.h"

/* Fills a struct of the schema's type from an object's keys, checking their ranges, and the rest
 * with defaults. */
ks_result ks_read_options(const ks_node *object, const ks_schema *schema, void *out);

/* Each gives a new reference, or null for lack of memory. `object` is a checked struct. */
json_t *ks_option_value(const ks_option *option, const void *object);
json_t *ks_option_default(const ks_option *option);

/* A list of exactly `count` numbers, or a bare number if `count` is 1. */
ks_result ks_read_numbers(const ks_node *node, size_t count, double *numbers);

ks_result ks_read_integer(const ks_node *node, double min, double max, uint32_t *integer);

/* A colour that may have alpha: [r, g, b], [r, g, b, a], "#rrggbb" or "#rrggbbaa". */
ks_result ks_read_tint(const ks_node *node, float tint[4]);

/* A quaternion [x, y, z, w], or degrees [x, y, z] about the fixed axes in that order. */
ks_result ks_read_rotation(const ks_node *node, double rotation[4]);

#endif
