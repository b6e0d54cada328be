/* From a camera's description to its pose. */
#include "camera/rig.h"
#include "schema/camera_options.h"

void ks_orbit_init(ks_orbit *orbit, size_t struct_size) {
    ks_schema_init(&ks_orbit_schema, orbit, struct_size);
}

void ks_camera_init(ks_camera *camera, size_t struct_size) {
    ks_schema_init(&ks_camera_schema, camera, struct_size);
}

static ks_result check_controllers(const ks_env *env, const ks_camera *camera) {
    if (!!camera->path + !!camera->follow + !!camera->framing > 1)
        return KS_INVALID(env, "a camera takes at most one of path, follow and framing");
    if (camera->aim != KS_AIM_TARGET && !camera->path)
        return KS_INVALID(env, "a camera needs a path to aim ahead or by orientations");
    if (camera->aim != KS_AIM_TARGET && camera->track)
        return KS_INVALID(env, "a camera cannot both track and aim ahead or by orientations");
    if (camera->aim != KS_AIM_ORIENTATIONS && camera->orientation_count)
        return KS_INVALID(env, "a camera with orientations must aim by orientations");
    return KS_OK;
}

static ks_result place(ks_rig *rig) {
    const ks_camera *camera = &rig->camera;
    rig->eye = vec3_load(camera->eye);
    ks_rig_look_at(rig, vec3_load(camera->target));
    if (camera->path)
        return ks_rig_travel(rig);
    if (camera->follow)
        return ks_rig_follow(rig);
    return camera->framing ? ks_rig_frame(rig) : KS_OK;
}

static ks_result orbit(ks_rig *rig) {
    ks_orbit own;
    KS_TRY(ks_schema_read(&ks_orbit_schema, rig->env, rig->camera.orbit, &own));
    const double degrees = fmod(own.phase + own.speed * rig->time, 360);
    const quat turn = quat_about(rig->world_up, ks_radians(degrees));
    rig->eye = vec3_add(rig->subject, quat_rotate(turn, vec3_sub(rig->eye, rig->subject)));
    rig->basis = ks_basis_turned(rig->basis, turn);
    return KS_OK;
}

typedef struct zoom_key {
    double time, factor;
} zoom_key;

/* Eases from key to key in the logarithm, in which equal steps look equal. */
static double zoom_between(zoom_key from, zoom_key to, double time) {
    if (time >= to.time)
        return to.factor;
    const double t = (time - from.time) / (to.time - from.time);
    return from.factor * pow(to.factor / from.factor, t * t * (3 - 2 * t));
}

static ks_result zoom(ks_rig *rig) {
    ks_camera *camera = &rig->camera;
    if (camera->zoom_key_count && !camera->zoom_keys)
        return KS_INVALID(rig->env, "ks_camera: zoom_keys is null");
    zoom_key last = {-KS_HUGE, 1};
    double factor = 1;
    for (size_t i = 0; i < camera->zoom_key_count; i++) {
        const zoom_key key = {camera->zoom_keys[2 * i], camera->zoom_keys[2 * i + 1]};
        if (!(key.time >= last.time && key.time <= KS_HUGE))
            return KS_INVALID(rig->env, "zoom key %zu is at time %g; times must rise, within %g", i,
                              key.time, KS_HUGE);
        if (!(key.factor >= KS_MIN_ZOOM && key.factor <= KS_MAX_ZOOM))
            return KS_INVALID(rig->env, "zoom key %zu: %g is not between %g and %g", i, key.factor,
                              KS_MIN_ZOOM, KS_MAX_ZOOM);
        if (i == 0)
            factor = key.factor;
        else if (rig->time >= last.time)
            factor = zoom_between(last, key, rig->time);
        last = key;
    }
    factor *= camera->zoom;
    camera->ortho_height /= factor;
    if (factor != 1)
        camera->fov = 2 * ks_degrees(atan(tan(ks_radians(camera->fov) / 2) / factor));
    return KS_OK;
}

ks_result ks_camera_get_pose(const ks_host *host, const ks_camera *camera, double time,
                             double aspect, ks_pose *pose) {
    ks_env env;
    KS_TRY(ks_env_init(&env, host));
    ks_rig rig = {.env = &env, .time = time, .aspect = aspect};
    KS_TRY(ks_schema_read(&ks_camera_schema, &env, camera, &rig.camera));
    KS_TRY(check_controllers(&env, &rig.camera));
    KS_TRY(ks_lens_check(&env, rig.camera.near_plane, rig.camera.far_plane, aspect));
    if (!ks_in_range(time))
        return KS_INVALID(&env, "a camera's time is %g; it must be within %g", time, KS_HUGE);
    rig.world_up = vec3_unit(vec3_load(rig.camera.up));

    KS_TRY(place(&rig));
    if (rig.camera.track)
        KS_TRY(ks_rig_track(&rig));
    if (rig.camera.orbit)
        KS_TRY(orbit(&rig));
    const double distance = fmax(vec3_dot(vec3_sub(rig.subject, rig.eye), rig.basis.forward), 0);
    KS_TRY(zoom(&rig));
    KS_TRY(ks_rig_shake(&rig));

    ks_pose own = {
        .struct_size = sizeof own,
        .distance = distance,
        .fov = rig.camera.fov,
        .ortho_height = rig.camera.ortho_height,
        .near_plane = rig.camera.near_plane,
        .far_plane = rig.camera.far_plane,
    };
    vec3_store(rig.eye, own.eye);
    vec3_store(rig.basis.forward, own.forward);
    vec3_store(rig.basis.up, own.up);
    return ks_struct_write(&env, "ks_pose", pose, &own);
}
