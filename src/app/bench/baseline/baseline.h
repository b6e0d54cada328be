/* The classic way to draw a scene, for Kiseki to be measured against and checked by: strips that
 * the CPU builds each frame, a buffer of points and instanced meshes, blended into a float image
 * and then tone mapped. It shares no geometry or rasterising with the library. */
#ifndef APP_BENCH_BASELINE_BASELINE_H
#define APP_BENCH_BASELINE_BASELINE_H

#include <jansson.h>

#include <kiseki/kiseki.h>

#include "gpu/commands.h"

typedef struct baseline baseline;

/* Null if the baseline can draw the scene, or else what stands in the way. `dump` is the scene's
 * file, and `view` has its look and a pose. */
const char *baseline_obstacle(const ks_scene *scene, const json_t *dump, const ks_view *view);

/* Records the uploads that are done once. `format` is what light is summed in. The scene must have
 * no obstacle, and outlive the baseline, which is to be destroyed even after a failure. */
baseline *baseline_create(ks_cmd *cmd, const ks_scene *scene, const ks_view *view, double time,
                          VkFormat format);
void baseline_destroy(baseline *self);

/* Draws the scene at `time` into an 8-bit UNORM target of the view's size. It never looks at the
 * scene's own time. */
void baseline_draw(baseline *self, ks_cmd *cmd, const ks_view *view, double time,
                   const ks_gpu_image *target);

/* The segments of ribbon in each frame. */
uint64_t baseline_segments(const baseline *self);

#endif
