/* Cameras. They need no GPU and hold no state: a pose is a function of a description, a time and
 * an aspect ratio (width / height). Wherever a `host` is asked for, it only receives messages.
 * See core.h for the common rules, docs/cameras.md for a guide, and docs/scenes.md for defaults and
 * ranges. */
#ifndef KISEKI_CAMERA_H
#define KISEKI_CAMERA_H

#include <kiseki/spline.h>
#include <kiseki/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ks_easing {
    KS_EASING_NONE = 0,
    KS_EASING_IN = 1,  /* starts from rest */
    KS_EASING_OUT = 2, /* comes to rest */
    KS_EASING_IN_OUT = 3,
} ks_easing;

/* A point that travels a spline. It waits at the ends of an open one, and laps a closed one. */
typedef struct ks_path {
    size_t struct_size;
    const ks_spline *spline;
    double start;
    double duration; /* of one pass */
    ks_easing easing;
} ks_path;

/* Says where something is at any time, or its nearest known place. Anything but KS_OK stops the
 * call that asked, and is its result. */
typedef ks_result (*ks_position_callback)(void *user, double time, double position[3]);

/* Something to look at or to follow: the sum of whichever of these three it has. */
typedef struct ks_target {
    size_t struct_size;
    double position[3];
    const ks_path *path;
    ks_position_callback locate;
    void *user;
} ks_target;

/* A third-person view: behind the target's recent level heading, and above its recent position.
 * At rest, a target faces the way that it came or will go, or else away from the camera's `eye`. */
typedef struct ks_follow {
    size_t struct_size;
    const ks_target *target;
    double distance;
    double height;
    double damping; /* seconds of the target's past to average; the eye lags by half of it */
} ks_follow;

/* The nearest view that shows a whole box, at every angle of the camera's orbit if it has one.
 * The near plane moves closer if it would cut the box. A box is flat if its thinnest side is under
 * 2% of its longest, and an oblique view is from the front, the right and above. */
typedef struct ks_framing {
    size_t struct_size;
    double bounds[2][3]; /* least and greatest corner */
    double margin;       /* also show this far around the box */
    double direction[3]; /* towards the eye; zero is face-on to a flat box, else oblique */
    double fill;         /* the fraction of the picture's width or height to use */
    bool orthographic;   /* use an orthographic lens, and choose its height */
} ks_framing;

/* Turns the whole pose anticlockwise about `up`, through the point that it looks at. */
typedef struct ks_orbit {
    size_t struct_size;
    double speed; /* degrees a second */
    double phase; /* the angle at time 0 */
} ks_orbit;

/* Waves have period 1 and range -1 to 1, and are positive in the first half of the period. */
typedef enum ks_wave {
    KS_WAVE_SINE = 0,
    KS_WAVE_SQUARE = 1,
    KS_WAVE_TRIANGLE = 2,
    KS_WAVE_SAWTOOTH = 3,
} ks_wave;

/* Moves the eye, without turning it, by direction * amplitude * wave(frequency * (time - start)):
 * in full for `duration`, then falling linearly to nothing over `fadeout`. */
typedef struct ks_shake {
    size_t struct_size;
    double start;
    double duration;
    double fadeout;
    double direction[3];
    double amplitude;
    double frequency;
    ks_wave wave;
    double (*custom_wave)(void *user, double cycles); /* if not null, replaces `wave` */
    void *user;
    double randomize; /* each half cycle strays from `direction`: 0 not at all, 1 anywhere */
    uint32_t seed;
} ks_shake;

typedef enum ks_aim {
    KS_AIM_TARGET = 0,       /* at what it tracks, follows or frames, or else at `target` */
    KS_AIM_AHEAD = 1,        /* along its path */
    KS_AIM_ORIENTATIONS = 2, /* smoothly through `orientations`, along its path */
} ks_aim;

/* A camera is placed, aimed, orbited, zoomed and shaken, in that order. Pointers may be null.
 *
 * One that looks exactly along `up` has +X to its right, and one that tracks a target straight
 * overhead turns half round as it passes. With KS_AIM_AHEAD the horizon stays level up to a pitch
 * of about 70 degrees, and through the vertical the camera rolls upright and does not flip. */
typedef struct ks_camera {
    size_t struct_size;
    double eye[3];
    double target[3];
    double up[3];

    double fov;          /* vertical */
    double ortho_height; /* if not 0, the lens is orthographic and shows this many units */
    double near_plane;
    double far_plane; /* 0 is none */

    /* At most one of these three, which places the eye. */
    const ks_path *path;
    const ks_follow *follow;
    const ks_framing *framing;

    ks_aim aim;
    const ks_target *track;
    double look_ahead; /* KS_AIM_AHEAD: at the point this much further on; 0 is the tangent */
    /* Quaternions (x, y, z, w), evenly spaced along the path, each reached the short way. Unturned
     * is along -Z with +Y up. */
    const double *orientations;
    uint32_t orientation_count;

    const ks_orbit *orbit;

    double zoom;             /* magnifies the picture */
    const double *zoom_keys; /* (time, factor) pairs in order of time, which multiply `zoom` */
    uint32_t zoom_key_count;

    const ks_shake *shakes; /* they add up; the stride is the first one's struct_size */
    uint32_t shake_count;
} ks_camera;

/* Where a camera is at one moment, and its lens after zooming. */
typedef struct ks_pose {
    size_t struct_size;
    double eye[3];
    double forward[3]; /* ks_camera_get_pose makes these two unit vectors at right angles */
    double up[3];
    double distance; /* along `forward` to what it looks at: a pivot for interactive control */
    double fov;
    double ortho_height;
    double near_plane;
    double far_plane;
} ks_pose;

KS_API void ks_path_init(ks_path *path, size_t struct_size);
KS_API void ks_target_init(ks_target *target, size_t struct_size);
KS_API void ks_follow_init(ks_follow *follow, size_t struct_size);
KS_API void ks_framing_init(ks_framing *framing, size_t struct_size);
KS_API void ks_orbit_init(ks_orbit *orbit, size_t struct_size);
KS_API void ks_shake_init(ks_shake *shake, size_t struct_size);
KS_API void ks_camera_init(ks_camera *camera, size_t struct_size);
KS_API void ks_pose_init(ks_pose *pose, size_t struct_size);

/* `pose` must have been through its _init function. */
KS_API ks_result ks_camera_get_pose(const ks_host *host, const ks_camera *camera, double time,
                                    double aspect, ks_pose *pose);

/* Sets the view's two matrices and reversed_depth, to suit its width, height and flip_y, and puts
 * its focus at the pose's distance. A perspective lens gets reversed depth, and an orthographic one
 * standard depth. With no far plane, the first is infinite and the second ends at 1e15. */
KS_API ks_result ks_view_set_pose(const ks_host *host, ks_view *view, const ks_pose *pose);

/* Left, right, bottom, top, near and far planes with unit normals, in the form that
 * ks_view.cull_planes takes: pass planes[0]. Never grows. */
typedef struct ks_frustum {
    double planes[6][4];
} ks_frustum;

KS_API ks_result ks_pose_get_frustum(const ks_host *host, const ks_pose *pose, double aspect,
                                     ks_frustum *frustum);

/* False if the shape lies wholly outside one plane, or a pointer is null. So a sphere or a box just
 * off an edge of the frustum may pass, but nothing that reaches inside ever fails. */
KS_API bool ks_frustum_test_point(const ks_frustum *frustum, const double point[3]);
KS_API bool ks_frustum_test_sphere(const ks_frustum *frustum, const double center[3],
                                   double radius);
KS_API bool ks_frustum_test_box(const ks_frustum *frustum, const double low[3],
                                const double high[3]);

#ifdef __cplusplus
}
#endif

#endif
