/* Points and lines of the world, as a view sees them. */
#ifndef APP_CANVAS_PROJECT_H
#define APP_CANVAS_PROJECT_H

#include <kiseki/view.h>

#include "app/canvas/canvas.h"
#include "base/vec.h"

/* In pixels from the top left, with z as 0. False if it is not in front of the eye. */
bool project_point(const ks_view *view, vec3 point, vec3 *pixel);

/* Draws as much of the line as is in view. */
void project_line(app_canvas *canvas, const ks_view *view, vec3 from, vec3 to, double width,
                  uint32_t color);

#endif
