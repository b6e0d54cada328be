/* What the baseline cannot draw. Each answer completes "the baseline cannot draw ...". */
#include "app/bench/baseline/parts.h"

/* Past these, its buffers would take gigabytes. */
#define MAX_TRAILS 2000000
#define MAX_POINTS 100000000
#define MAX_GEARS 2000000

#define MAX_POINT_PIXELS 2.0

static const char *look_obstacle(const ks_look *look, const ks_scene_info *info) {
    return look->bloom > 0                        ? "bloom (try --set bloom=0)"
           : look->fog > 0                        ? "fog (try --set fog=0)"
           : look->aperture > 0                   ? "depth of field (try --set aperture=0)"
           : look->trail_light > 0 && info->gears ? "trail_light"
           : look->occlusion > 0 && info->gears   ? "occlusion"
           : look->transparent                    ? "a transparent background"
           : look->antialias && info->gears       ? "multisampled gears (try --set antialias=false)"
                                                  : NULL;
}

static const char *size_obstacle(const ks_scene_info *info) {
    return info->trails > MAX_TRAILS   ? "more than 2,000,000 trails"
           : info->points > MAX_POINTS ? "more than 100,000,000 points"
           : info->gears > MAX_GEARS   ? "more than 2,000,000 gears"
                                       : NULL;
}

static const char *trails_obstacle(const ks_trails_desc *style) {
    return style->blend != KS_BLEND_ADD        ? "trails with a blend other than add"
           : style->facing != KS_FACING_CAMERA ? "trails that do not face the camera"
           : style->texture.id                 ? "textured trails"
           : style->cap != KS_CAP_BUTT         ? "round caps"
           : style->head_glow > 0              ? "glowing heads"
           : style->strands > 1                ? "strands"
           : style->lighting > 0               ? "lighting"
           : style->soft_depth > 0             ? "soft_depth"
           : style->width_variation > 0        ? "width_variation"
           : style->brightness_variation > 0   ? "brightness_variation"
                                               : NULL;
}

static const char *spiral_obstacle(const ks_spiral_desc *style, const ks_view *view) {
    const double pixels = style->size * view_pixels_per_unit(view, vec3_load(style->position));
    return style->blend != KS_BLEND_ADD ? "points with a blend other than add"
           : pixels > MAX_POINT_PIXELS  ? "points more than 2 pixels across"
                                        : NULL;
}

static const char *contents_obstacle(const ks_scene *scene, const ks_view *view) {
    const char *obstacle = NULL;
    ks_trails_desc trails_desc;
    ks_trails_desc_init(&trails_desc, sizeof trails_desc);
    for (ks_trails trails = {0}; !obstacle && ks_trails_next(scene, &trails);)
        if (ks_trails_get_desc(scene, trails, &trails_desc) == KS_OK)
            obstacle = trails_obstacle(&trails_desc);

    ks_spiral_desc spiral_desc;
    ks_spiral_desc_init(&spiral_desc, sizeof spiral_desc);
    for (ks_spiral spiral = {0}; !obstacle && ks_spiral_next(scene, &spiral);)
        if (ks_spiral_get_desc(scene, spiral, &spiral_desc) == KS_OK)
            obstacle = spiral_obstacle(&spiral_desc, view);

    ks_gear_desc gear_desc;
    ks_gear_desc_init(&gear_desc, sizeof gear_desc);
    for (ks_gear gear = {0}; !obstacle && ks_gear_next(scene, &gear);)
        if (ks_gear_get_desc(scene, gear, &gear_desc) == KS_OK && gear_desc.markers)
            obstacle = "markers on gears";
    return obstacle;
}

/* Other paths have ends, corners, breaks and colours that evenly spaced places would miss. */
static const char *paths_obstacle(const json_t *dump) {
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(dump, "trails"), i, entry) {
        if (!json_object_get(entry, "wander"))
            return "trails other than wandering ones";
    }
    return NULL;
}

const char *baseline_obstacle(const ks_scene *scene, const json_t *dump, const ks_view *view) {
    ks_scene_info info;
    ks_scene_info_init(&info, sizeof info);
    if (ks_scene_get_info(scene, &info) != KS_OK)
        return "this scene";
    const char *obstacle = paths_obstacle(dump);
    obstacle = obstacle ? obstacle : size_obstacle(&info);
    obstacle = obstacle ? obstacle : contents_obstacle(scene, view);
    return obstacle ? obstacle : look_obstacle(view->look, &info);
}
