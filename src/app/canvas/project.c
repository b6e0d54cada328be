#include "app/canvas/project.h"

/* Its x and y in clip space, and w in place of z. */
static vec3 to_clip(const ks_view *view, vec3 point) {
    double v[4] = {point.x, point.y, point.z, 1};
    const double *matrices[] = {view->view, view->projection};
    for (size_t m = 0; m < KS_COUNT(matrices); m++) {
        const double *a = matrices[m], x = v[0], y = v[1], z = v[2], w = v[3];
        for (size_t row = 0; row < 4; row++)
            v[row] = a[row] * x + a[4 + row] * y + a[8 + row] * z + a[12 + row] * w;
    }
    return (vec3){v[0], v[1], v[3]};
}

static vec3 to_pixels(const ks_view *view, vec3 clip) {
    return (vec3){view->width * (1 + clip.x / clip.z) / 2, view->height * (1 + clip.y / clip.z) / 2,
                  0};
}

bool project_point(const ks_view *view, vec3 point, vec3 *pixel) {
    const vec3 clip = to_clip(view, point);
    *pixel = to_pixels(view, clip);
    return clip.z > 0 && vec3_in_range(*pixel);
}

/* Clipping to the sides of the view leaves nothing behind the eye either. */
void project_line(app_canvas *canvas, const ks_view *view, vec3 from, vec3 to, double width,
                  uint32_t color) {
    const vec3 sides[] = {{1, 0, 1.01}, {-1, 0, 1.01}, {0, 1, 1.01}, {0, -1, 1.01}};
    vec3 a = to_clip(view, from), b = to_clip(view, to);
    for (size_t i = 0; i < KS_COUNT(sides); i++) {
        const double in_a = vec3_dot(sides[i], a), in_b = vec3_dot(sides[i], b);
        if (!(in_a > 0 || in_b > 0))
            return;
        if (in_a < 0 || in_b < 0)
            *(in_a < 0 ? &a : &b) = vec3_mix(a, b, in_a / (in_a - in_b));
    }
    if (!(a.z > 0 && b.z > 0))
        return;
    a = to_pixels(view, a);
    b = to_pixels(view, b);
    canvas_line(canvas, (double[]){a.x, a.y}, (double[]){b.x, b.y}, width, color);
}
