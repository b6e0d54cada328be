#include "app/canvas/project.h"
#include "app/view/viewer.h"

#define DEPTH_IN_DISTANCES 2.0 /* how far to draw a frustum that has no far plane */

/* Clips to the sides of the view, which leaves nothing behind the eye either. */
static void draw_edge(app_canvas *canvas, vec3 a, vec3 b, double width, uint32_t color) {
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
                    (double[]){x + x * b.x / b.z, y + y * b.y / b.z}, width,
                    color);
}

void outline_frustum(app_canvas *canvas, const ks_view *view, const ks_pose *pose, double aspect, double width,
                     uint32_t color) {
    const double far = pose->far_plane > 0 ? pose->far_plane : DEPTH_IN_DISTANCES * pose->distance;
    vec3 corners[8];
    for (unsigned i = 0; i < 8; i++) {
        const double depth = i & 4 ? far : pose->near_plane, half = pose_height(pose, depth) / 2;
        vec3 corner = vec3_add_scaled(vec3_load(pose->eye), vec3_load(pose->forward), depth);
        corner = vec3_add_scaled(corner, pose_right(pose), (i & 1 ? half : -half) * aspect);
        corners[i] =
            project_to_clip(view, vec3_add_scaled(corner, vec3_load(pose->up), i & 2 ? half : -half));
    }
    for (unsigned i = 0; i < 8; i++)
        for (unsigned axis = 1; axis < 8; axis *= 2)
            if (!(i & axis))
                draw_edge(canvas, corners[i], corners[i | axis], width, color);
}
