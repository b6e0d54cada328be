/* What the rest of the library may know of a spline. */
#ifndef KS_GEOMETRY_SPLINE_H
#define KS_GEOMETRY_SPLINE_H

#include <kiseki/spline.h>

#include "base/env.h"
#include "geometry/cubic.h"

/* Each span is measured in this many equal steps of its parameter. */
enum {
    KS_SPLINE_STEPS = 16
};

struct ks_spline {
    ks_env env;
    ks_curve curve;
    bool closed;
    uint32_t point_count;
    uint32_t span_count;
    vec3 *points;
    ks_cubic *spans;
    double *distances; /* from the start to each step: span_count * KS_SPLINE_STEPS + 1 */
};

#endif
