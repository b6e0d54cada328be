#include "app/view/steering.h"

#include "base/env.h"

#define TURN_PER_HEIGHT KS_PI
#define RETREAT_PER_NOTCH 0.15
#define MAX_RETREAT 12.0

ks_pose steering_apply(const app_steering *steering, const ks_pose *pose) {
    const quat turn = quat_mul(quat_about(steering->pole, steering->yaw),
                               quat_about(pose_right(pose), steering->pitch));
    const vec3 pivot =
        vec3_add_scaled(vec3_load(pose->eye), vec3_load(pose->forward), pose->distance);
    const vec3 forward = quat_rotate(turn, vec3_load(pose->forward));
    const double factor = exp(steering->retreat);

    ks_pose seen = *pose;
    if (pose->ortho_height > 0) {
        seen.ortho_height *= factor;
    } else {
        seen.distance *= factor;
        seen.near_plane = fmax(pose->near_plane * fmin(factor, 1), 1e-9);
        seen.far_plane *= fmax(factor, 1);
    }
    vec3_store(vec3_add_scaled(vec3_add(pivot, steering->shift), forward, -seen.distance),
               seen.eye);
    vec3_store(forward, seen.forward);
    vec3_store(quat_rotate(turn, vec3_load(pose->up)), seen.up);
    return seen;
}

/* A pose does not say which way is up in the world. It is the axis that keeps the horizon level and
 * points up the picture, and Y when two do. */
static vec3 choose_pole(const ks_pose *pose) {
    const vec3 axes[] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {-1, 0, 0}};
    vec3 best = axes[0];
    double best_score = -HUGE_VAL;
    for (size_t i = 0; i < KS_COUNT(axes); i++) {
        const double score = vec3_dot(axes[i], vec3_load(pose->up)) -
                             4 * fabs(vec3_dot(axes[i], pose_right(pose))) + (i == 0 ? 0.5 : 0);
        if (score > best_score) {
            best = axes[i];
            best_score = score;
        }
    }
    return best;
}

void steering_orbit(app_steering *steering, const ks_pose *seen, double x, double y) {
    if (vec3_length(steering->pole) == 0)
        steering->pole = choose_pole(seen);
    const double elevation = atan2(vec3_dot(vec3_load(seen->forward), steering->pole),
                                   vec3_dot(vec3_load(seen->up), steering->pole));
    steering->yaw -= x * TURN_PER_HEIGHT;
    steering->pitch += ks_clamp(elevation - y * TURN_PER_HEIGHT, -KS_PI / 2, KS_PI / 2) - elevation;
}

void steering_pan(app_steering *steering, const ks_pose *seen, double x, double y) {
    const vec3 way = vec3_add_scaled(vec3_scale(pose_right(seen), -x), vec3_load(seen->up), y);
    steering->shift = vec3_add_scaled(steering->shift, way, pose_height(seen, seen->distance));
}

void steering_zoom(app_steering *steering, double notches) {
    steering->retreat =
        ks_clamp(steering->retreat - notches * RETREAT_PER_NOTCH, -MAX_RETREAT, MAX_RETREAT);
}
