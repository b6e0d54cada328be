/* The Archimedean spiral. shaders/spiral/point.glsl finds the same points in integers. */
#include <kiseki/spirals.h>

#include "base/env.h"
#include "base/vec.h"

static bool is_valid(double spacing, double distance) {
    return spacing > 0 && spacing <= KS_HUGE && distance >= 0 && distance / spacing < 0x1p52;
}

ks_result ks_spiral_point(double spacing, double distance, double position[3]) {
    if (!position || !is_valid(spacing, distance))
        return KS_ERROR_INVALID_ARGUMENT;
    const double turns = sqrt(distance / (KS_PI * spacing));
    const double angle = KS_TAU * ks_fract(turns);
    vec3_store(vec3_scale((vec3){sin(angle), 0, cos(angle)}, spacing * turns), position);
    return KS_OK;
}

ks_result ks_spiral_search(double spacing, double max_distance, ks_place_callback accept,
                           void *user, double *distance) {
    if (!accept || !distance || !is_valid(spacing, *distance) || !is_valid(spacing, max_distance))
        return KS_ERROR_INVALID_ARGUMENT;
    for (uint64_t step = 0;; step++) {
        const double here = *distance + (double)step * spacing;
        if (here > max_distance)
            return KS_ERROR_NOT_FOUND;
        double position[3];
        KS_TRY(ks_spiral_point(spacing, here, position));
        if (accept(user, position)) {
            *distance = here;
            return KS_OK;
        }
    }
}
