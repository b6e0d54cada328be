#include "app/view/viewer.h"

#define DEPTH_IN_DISTANCES 2.0 /* how far to draw a frustum that has no far plane */

/* Its x and y in clip space, and w in place of z. */
static vec3 project(const ks_view *view, vec3 point) {
    double v[4] = {point.x, point.y, point.z, 1};
    const double *matrices[] = {view->view, view->projection};
    for (size_t m = 0; m < KS_COUNT(matrices); m++) {
        const double *a = matrices[m], x = v[0], y = v[1], z = v[2], w = v[3];
        for (size_t row = 0; row < 4; row++)
            v[row] = a[row] * x + a[4 + row] * y + a[8 + row] * z + a[12 + row] * w;
    }
    return (vec3){v[0], v[1], v[3]};
}

/* Clips to the sides of the view, which leaves nothing behind the eye either. */
static void draw_edge(app_canvas *canvas, vec3 a, vec3 b, uint32_t color) {
    const vec3 sides[] = {{1, 0, 1.01}, {-1, 0, 1.01}, {0, 1, 1.01}, {0, -1, 1.01}};
    for (size_t i = 0; i < KS_COUNT(sides); i++) {
        const double in_a = vec3_dot(sides[i], a), in_b = vec3_dot(sides[i], b);
        if (in_a <= 0 && in_b <= 0)
            return;
        if (in_a < 0 || in_b < 0)
            *(in_a < 0 ? &a : &b) = vec3_mix(a, b, in_a / (in_a - in_b));
    }
    const double x = canvas->size.width / 2.0, y = canvas->size.height / 2.0;
    if (a.z > 0 && b.z > 0)
        canvas_line(canvas, (double[]){x + x * a.x / a.z, y + y * a.y / a.z},
                    (double[]){x + x * b.x / b.z, y + y * b.y / b.z}, 1.5 * canvas->font.scale,
                    color);
}

void outline_frustum(app_canvas *canvas, const ks_view *view, const ks_pose *pose, double aspect,
                     uint32_t color) {
    const double far = pose->far_plane > 0 ? pose->far_plane : DEPTH_IN_DISTANCES * pose->distance;
    vec3 corners[8];
    for (unsigned i = 0; i < 8; i++) {
        const double depth = i & 4 ? far : pose->near_plane, half = pose_height(pose, depth) / 2;
        vec3 corner = vec3_add_scaled(vec3_load(pose->eye), vec3_load(pose->forward), depth);
        corner = vec3_add_scaled(corner, pose_right(pose), (i & 1 ? half : -half) * aspect);
        corners[i] =
            project(view, vec3_add_scaled(corner, vec3_load(pose->up), i & 2 ? half : -half));
    }
    for (unsigned i = 0; i < 8; i++)
        for (unsigned axis = 1; axis < 8; axis *= 2)
            if (!(i & axis))
                draw_edge(canvas, corners[i], corners[i | axis], color);
}
