/* Splines, travelled at a speed that is constant within 0.5%. They need no GPU.
 * See core.h for the common rules. */
#ifndef KISEKI_SPLINE_H
#define KISEKI_SPLINE_H

#include <kiseki/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ks_spline ks_spline;

typedef struct ks_spline_desc {
    size_t struct_size;
    const double *points; /* point_count x, y, z triples */
    /* At least 1. A Bezier spline takes 3n + 1 points when open and 3n when closed. */
    uint32_t point_count;
    ks_curve curve;
    bool closed;
} ks_spline_desc;

KS_API void ks_spline_desc_init(ks_spline_desc *desc, size_t struct_size);

KS_API ks_result ks_spline_create(const ks_host *host, const ks_spline_desc *desc,
                                  ks_spline **spline);
KS_API void ks_spline_destroy(ks_spline *spline);

/* Moves one of the points that the spline was made from. */
KS_API ks_result ks_spline_move(ks_spline *spline, uint32_t index, const double position[3]);

/* The arc length; 0 for null. */
KS_API double ks_spline_length(const ks_spline *spline);

/* The place at fraction u of the length, and the unit tangent there (zero if the spline has no
 * length). u wraps on a closed spline and is clamped to [0, 1] on an open one. Either output may
 * be null. */
KS_API ks_result ks_spline_evaluate(const ks_spline *spline, double u, double position[3],
                                    double tangent[3]);

#ifdef __cplusplus
}
#endif

#endif
