/* What the camera tests share. */
#ifndef TESTS_CAMERA_POSES_H
#define TESTS_CAMERA_POSES_H

#include "support/check.h"

#define EYE(pose) vec3_load((pose).eye)
#define FORWARD(pose) vec3_load((pose).forward)
#define UP(pose) vec3_load((pose).up)
#define VEC(x, y, z) ((vec3){x, y, z})

static inline ks_pose pose_for(const ks_camera *camera, double time, double aspect) {
    DEFAULTS(ks_pose, pose);
    assert_ok(ks_camera_get_pose(&test_host, camera, time, aspect, &pose));
    assert_near(vec3_length(FORWARD(pose)), 1, 1e-9);
    assert_near(vec3_length(UP(pose)), 1, 1e-9);
    assert_near(vec3_dot(FORWARD(pose), UP(pose)), 0, 1e-9);
    return pose;
}

static inline ks_pose pose_at(const ks_camera *camera, double time) {
    return pose_for(camera, time, 1);
}

static inline ks_view view_of(const ks_pose *pose, uint32_t width, uint32_t height) {
    ks_view view = {.struct_size = sizeof view, .width = width, .height = height};
    assert_ok(ks_view_set_pose(&test_host, &view, pose));
    return view;
}

/* Normalised device coordinates, as the GPU would find them. Behind the eye, the depth is 2. */
static inline vec3 project(const ks_view *view, vec3 point) {
    const double world[4] = {point.x, point.y, point.z, 1};
    double eye[4] = {0}, clip[4] = {0};
    for (int i = 0; i < 16; i++)
        eye[i % 4] += view->view[i] * world[i / 4];
    for (int i = 0; i < 16; i++)
        clip[i % 4] += view->projection[i] * eye[i / 4];
    return clip[3] > 0 ? vec3_scale(vec3_load(clip), 1 / clip[3]) : VEC(0, 0, 2);
}

static inline vec3 random_point(uint64_t *random, double reach) {
    double point[3];
    for (int k = 0; k < 3; k++)
        point[k] = ks_random_between(random, -reach, reach);
    return vec3_load(point);
}

#endif
