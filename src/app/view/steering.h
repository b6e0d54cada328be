/* What the user has done to the view. It rides on the scene's camera, which goes on moving. */
#ifndef APP_VIEW_STEERING_H
#define APP_VIEW_STEERING_H

#include <kiseki/camera.h>

#include "base/vec.h"

/* Zeroed, it changes nothing. */
typedef struct app_steering {
    vec3 pole;         /* of the orbit; chosen when the user first turns */
    double yaw, pitch; /* radians */
    double retreat;    /* the logarithm of how much further away the eye is */
    vec3 shift;
} app_steering;

ks_pose steering_apply(const app_steering *steering, const ks_pose *pose);

/* `seen` is the steered pose. Drags are rightward and downward, in heights of the window. */
void steering_orbit(app_steering *steering, const ks_pose *seen, double x, double y);
void steering_pan(app_steering *steering, const ks_pose *seen, double x, double y);
void steering_zoom(app_steering *steering, double notches);

/* How many units the picture spans from top to bottom, at `depth` along the pose's `forward`. */
static inline double pose_height(const ks_pose *pose, double depth) {
    return pose->ortho_height > 0 ? pose->ortho_height : 2 * depth * tan(ks_radians(pose->fov) / 2);
}

static inline vec3 pose_right(const ks_pose *pose) {
    return vec3_cross(vec3_load(pose->forward), vec3_load(pose->up));
}

#endif
