#include "app/canvas/project.h"
#include "app/view/viewer.h"

#define DEPTH_IN_DISTANCES 2.0 /* how far to draw a frustum that has no far plane */

void outline_frustum(app_canvas *canvas, const ks_view *view, const ks_pose *pose, double aspect,
                     double width, uint32_t color) {
    const double far = pose->far_plane > 0 ? pose->far_plane : DEPTH_IN_DISTANCES * pose->distance;
    vec3 corners[8];
    for (unsigned i = 0; i < 8; i++) {
        const double depth = i & 4 ? far : pose->near_plane, half = pose_height(pose, depth) / 2;
        vec3 corner = vec3_add_scaled(vec3_load(pose->eye), vec3_load(pose->forward), depth);
        corner = vec3_add_scaled(corner, pose_right(pose), (i & 1 ? half : -half) * aspect);
        corners[i] = vec3_add_scaled(corner, vec3_load(pose->up), i & 2 ? half : -half);
    }
    for (unsigned i = 0; i < 8; i++)
        for (unsigned axis = 1; axis < 8; axis *= 2)
            if (!(i & axis))
                project_line(canvas, view, corners[i], corners[i | axis], width, color);
}
