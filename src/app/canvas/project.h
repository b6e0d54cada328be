/* Where a point of the world lies in a view. */
#ifndef APP_CANVAS_PROJECT_H
#define APP_CANVAS_PROJECT_H

#include <kiseki/view.h>

#include "base/env.h"
#include "base/vec.h"

/* Its x and y in clip space, and w in place of z. */
static inline vec3 project_to_clip(const ks_view *view, vec3 point) {
    double v[4] = {point.x, point.y, point.z, 1};
    const double *matrices[] = {view->view, view->projection};
    for (size_t m = 0; m < KS_COUNT(matrices); m++) {
        const double *a = matrices[m], x = v[0], y = v[1], z = v[2], w = v[3];
        for (size_t row = 0; row < 4; row++)
            v[row] = a[row] * x + a[4 + row] * y + a[8 + row] * z + a[12 + row] * w;
    }
    return (vec3){v[0], v[1], v[3]};
}

/* In pixels from the top left, with z as 0. False if it is not in front of the eye. */
static inline bool project_to_pixels(const ks_view *view, vec3 point, vec3 *pixel) {
    const vec3 clip = project_to_clip(view, point);
    *pixel = (vec3){view->width * (1 + clip.x / clip.z) / 2,
                    view->height * (1 + clip.y / clip.z) / 2, 0};
    return clip.z > 0 && vec3_in_range(*pixel);
}

#endif
