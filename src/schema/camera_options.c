/* The options of cameras. The defaults belong to the scene format's version. */
#include "schema/camera_options.h"

#include <kiseki/camera.h>

#include "base/vec.h"

static const char *const easings[] = {"none", "in", "out", "in_out", NULL};
static const char *const waves[] = {"sine", "square", "triangle", "sawtooth", NULL};
static const char *const aims[] = {"target", "ahead", "orientations", NULL};

/* The key lacks the field's suffix, which is there because windows.h defines `near` and `far`. */
#define PLANE(key, value, low, text)                                                       \
    {                                                                                      \
        .name = #key, .offset = offsetof(KS_OWNER, key##_plane), .type = KS_OPTION_NUMBER, \
        .initial = {value}, KS_RANGE(low, KS_HUGE), .help = (text)                         \
    }
#define PLANE_OPTIONS                                                \
    PLANE(near, 0.1, KS_TINY, "Nothing nearer than this is drawn."), \
        PLANE(far, 0, 0, "Nothing further than this is drawn; 0 is no limit.")

#define KS_OWNER ks_path
static const ks_option path[] = {
    KS_NUMBER(start, 0, -KS_HUGE, KS_HUGE, "When it leaves the first point."),
    KS_NUMBER(duration, 10, KS_TINY, KS_HUGE, "Seconds for one pass."),
    KS_CHOICE(easing, KS_EASING_NONE, easings, "Whether a pass starts or ends at rest."),
};
#undef KS_OWNER
const ks_schema ks_path_schema = KS_SCHEMA(ks_path, path);

#define KS_OWNER ks_target
static const ks_option target[] = {
    KS_POINT(position, 0, 0, 0, "A fixed point, or an offset from whatever else is named."),
};
#undef KS_OWNER
const ks_schema ks_target_schema = KS_SCHEMA(ks_target, target);

#define KS_OWNER ks_follow
static const ks_option follow[] = {
    KS_NUMBER(distance, 4, 0, KS_HUGE, "How far behind the target the eye is."),
    KS_NUMBER(height, 1, -KS_HUGE, KS_HUGE, "How far above it."),
    KS_NUMBER(damping, 1, 1e-3, 1e9, "Seconds of the target's past to average."),
};
#undef KS_OWNER
const ks_schema ks_follow_schema = KS_SCHEMA(ks_follow, follow);

#define KS_OWNER ks_framing
static const ks_option framing[] = {
    KS_NUMBER(margin, 0, 0, HUGE_VAL, "Also show this far around the box.", .api_only = true),
    KS_POINT(direction, 0, 0, 0, "Towards the eye; zero is face-on to a flat scene, else oblique."),
    KS_NUMBER(fill, 0.92, 0.01, 100, "The fraction of the picture's width or height to use."),
    KS_FLAG(orthographic, false, "Use an orthographic lens, and choose its height."),
};
#undef KS_OWNER
const ks_schema ks_framing_schema = KS_SCHEMA(ks_framing, framing);

#define KS_OWNER ks_orbit
static const ks_option orbit[] = {
    KS_NUMBER(speed, 10, -1e6, 1e6, "Degrees a second, anticlockwise about up."),
    KS_NUMBER(phase, 0, -KS_HUGE, KS_HUGE, "Angle at time 0."),
};
#undef KS_OWNER
const ks_schema ks_orbit_schema = KS_SCHEMA(ks_orbit, orbit);

#define KS_OWNER ks_shake
static const ks_option shake[] = {
    KS_NUMBER(start, 0, -KS_HUGE, KS_HUGE, "When it begins."),
    KS_NUMBER(duration, 1, 0, KS_HUGE, "Seconds at full strength."),
    KS_NUMBER(fadeout, 0, 0, KS_HUGE, "Further seconds over which it dies away."),
    KS_DIRECTION(direction, 0, 1, 0, "Which way the eye moves, in world space."),
    KS_NUMBER(amplitude, 0.1, 0, KS_HUGE, "Multiplies the direction."),
    KS_NUMBER(frequency, 5, 0, 1e5, "Cycles a second."),
    KS_CHOICE(wave, KS_WAVE_SINE, waves, "The shape of a cycle."),
    KS_NUMBER(randomize, 0, 0, 1, "How far each half cycle strays from the direction."),
    KS_INTEGER(seed, 0, 0, UINT32_MAX, "Chooses how it strays."),
};
#undef KS_OWNER
const ks_schema ks_shake_schema = KS_SCHEMA(ks_shake, shake);

#define KS_OWNER ks_camera
static const ks_option camera[] = {
    KS_POINT(eye, 0, 0, 10,
             "Where the camera is. With no eye, path or follow, it frames the scene."),
    KS_POINT(target, 0, 0, 0, "What it looks at: if absent, the origin or the framed scene."),
    KS_DIRECTION(up, 0, 1, 0, "The direction that is up in the picture."),
    KS_NUMBER(fov, 45, 1e-3, 179, "Vertical field of view."),
    KS_NUMBER(ortho_height, 0, 0, KS_HUGE, "If not 0, an orthographic view this many units tall."),
    PLANE_OPTIONS,
    KS_CHOICE(aim, KS_AIM_TARGET, aims, "Where a camera on a path looks."),
    KS_NUMBER(look_ahead, 0, 0, KS_HUGE, "Aiming ahead: how far along the path; 0 is the tangent."),
    KS_NUMBER(zoom, 1, KS_MIN_ZOOM, KS_MAX_ZOOM, "Magnifies the picture."),
};
#undef KS_OWNER
const ks_schema ks_camera_schema = KS_SCHEMA(ks_camera, camera);

/* Framing, zoom and shakes can take a pose far outside the ranges of its camera. */
#define VAST 1e50

#define KS_OWNER ks_pose
static const ks_option pose[] = {
    KS_VECTOR(eye, 0, 0, 10, -VAST, VAST, "Where the camera is."),
    KS_DIRECTION(forward, 0, 0, -1, "Which way it looks."),
    KS_DIRECTION(up, 0, 1, 0, "The direction that is up in the picture."),
    KS_NUMBER(distance, 10, 0, VAST, "To what it looks at."),
    KS_NUMBER(fov, 45, 1 / VAST, 180 - KS_TINY, "Vertical field of view."),
    KS_NUMBER(ortho_height, 0, 0, VAST, "If not 0, an orthographic view this many units tall."),
    PLANE_OPTIONS,
};
#undef KS_OWNER
const ks_schema ks_pose_schema = KS_SCHEMA(ks_pose, pose);
