/* The shape of a gear on the CPU, for checking, meshing and physics. What is drawn comes from
 * shaders/gear/profile.glsl, which makes the same outline. */
#ifndef KS_GEOMETRY_GEAR_H
#define KS_GEOMETRY_GEAR_H

#include <kiseki/gears.h>

#include "base/env.h"

/* Reads a caller's description, and checks that its shape is possible. */
ks_result ks_gear_read(const ks_env *env, const ks_gear_desc *given, ks_gear_desc *desc);

/* The distances from the axis to the middle of a gap, and to a tooth's farthest corner. */
double ks_gear_root_radius(const ks_gear_desc *desc);
double ks_gear_outer_radius(const ks_gear_desc *desc);

/* Checks that two gears can mesh, and gives the distance between their axes when they do. */
ks_result ks_gear_check_mesh(const ks_env *env, const ks_gear_desc *a, const ks_gear_desc *b);
double ks_gear_mesh_distance(const ks_gear_desc *a, const ks_gear_desc *b);

/* A point of a tooth's right flank: its radius, and its angle from the tooth's middle. */
typedef struct ks_level {
    double radius, angle;
} ks_level;

enum {
    KS_MAX_LEVELS = 14
};

/* The outline from the middle of the gap to the corner of the tip. Returns how many points. */
uint32_t ks_gear_levels(const ks_gear_desc *desc, ks_level levels[KS_MAX_LEVELS]);

/* The straight edges of the bore in one section: an even number, or 0 if there is no bore. */
uint32_t ks_gear_bore_edges(const ks_gear_desc *desc);

#endif
