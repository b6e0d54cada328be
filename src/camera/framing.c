/* Automatic framing: each side of the frustum is slid inward until it touches the subject. */
#include "camera/rig.h"
#include "schema/camera_options.h"

/* A box is flat if its least side is under this fraction of its greatest. */
#define FLAT 0.02

#define LARGEST 1e30 /* far past any scene, and far from overflow */

void ks_framing_init(ks_framing *framing, size_t struct_size) {
    ks_schema_init(&ks_framing_schema, framing, struct_size);
}

/* What has to be seen: a box with rounded edges, or all that it sweeps as it turns. */
typedef struct solid {
    vec3 half;
    double margin;
    vec3 spin_axis; /* unit, or zero */
} solid;

/* How far the solid reaches from its centre along `direction`, times that vector's length. */
static double reach(const solid *s, vec3 direction) {
    const double along = vec3_dot(direction, s->spin_axis);
    const double across = vec3_length(vec3_cross(direction, s->spin_axis));
    const bool spins = vec3_length(s->spin_axis) > 0;
    double most = 0;
    for (int i = 0; i < 8; i++) {
        const vec3 corner =
            vec3_mul(s->half, (vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1});
        const double swept = along * vec3_dot(corner, s->spin_axis) +
                             across * vec3_length(vec3_cross(corner, s->spin_axis));
        most = fmax(most, spins ? swept : vec3_dot(corner, direction));
    }
    return most + s->margin * vec3_length(direction);
}

/* Towards the eye: along a flat box's thin axis, or else from the front, the right and above. */
static vec3 choose_direction(vec3 half, vec3 up) {
    const ks_basis level = ks_basis_level(up);
    const vec3 oblique =
        vec3_sub(vec3_add_scaled(vec3_scale(level.right, 0.5), up, 0.45), level.forward);
    const vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double least = fmin(half.x, fmin(half.y, half.z));
    if (least > FLAT * fmax(half.x, fmax(half.y, half.z)))
        return oblique;

    /* A line or a point is thin along several axes. Take the one nearest to the oblique view. */
    vec3 best = {0};
    for (size_t i = 0; i < KS_COUNT(axes); i++) {
        const vec3 part = vec3_mul(oblique, axes[i]);
        if (vec3_dot(half, axes[i]) <= least && vec3_length(part) > vec3_length(best))
            best = part;
    }
    return vec3_unit_or(best, oblique);
}

/* Where two opposite sides of the frustum meet once both touch the solid. */
typedef struct apex {
    double shift; /* from the centre, along `side` */
    double back;  /* from the centre, against `forward` */
} apex;

static apex fit_sides(const solid *s, vec3 side, vec3 forward, double slope) {
    const double plus = reach(s, vec3_add_scaled(side, forward, -slope));
    const double minus = reach(s, vec3_add_scaled(vec3_scale(side, -1), forward, -slope));
    return (apex){(plus - minus) / 2, (plus + minus) / (2 * slope)};
}

static void fit_perspective(ks_rig *rig, const solid *s, double fill) {
    const ks_basis b = rig->basis;
    const double slope = tan(ks_radians(rig->camera.fov) / 2) * fill;
    const apex wide = fit_sides(s, b.right, b.forward, slope * rig->aspect);
    const apex tall = fit_sides(s, b.up, b.forward, slope);
    /* Something long, seen end on, fits best with its tip in the eye. Keep clear of it. */
    const double depth = reach(s, b.forward);
    const double back = fmax(fmax(wide.back, tall.back), 1.05 * depth);
    const vec3 shift = vec3_add_scaled(vec3_scale(b.right, wide.shift), b.up, tall.shift);
    const double balance = ks_clamp(2 - fill, 0, 1); /* a close crop keeps to the middle instead */
    rig->eye =
        vec3_add(rig->subject, vec3_add_scaled(vec3_scale(shift, balance), b.forward, -back));
    rig->camera.near_plane = fmax(fmin(rig->camera.near_plane, (back - depth) / 4), KS_TINY);
}

static void fit_orthographic(ks_rig *rig, const solid *s, double fill) {
    const ks_basis b = rig->basis;
    ks_camera *camera = &rig->camera;
    const double radius = vec3_length(s->half) + s->margin;
    const double half_height = fmax(reach(s, b.up), reach(s, b.right) / rig->aspect);
    if (camera->ortho_height == 0)
        camera->ortho_height = 2 * (half_height > 0 ? half_height : radius) / fill;
    rig->eye = vec3_add_scaled(rig->subject, b.forward, -2 * (radius + camera->near_plane));
}

ks_result ks_rig_frame(ks_rig *rig) {
    ks_framing framing;
    KS_TRY(ks_schema_read(&ks_framing_schema, rig->env, rig->camera.framing, &framing));
    const box3 box = {vec3_load(framing.bounds[0]), vec3_load(framing.bounds[1])};
    solid s = {
        .half = vec3_scale(vec3_sub(box.high, box.low), 0.5),
        .margin = framing.margin,
        .spin_axis = rig->camera.orbit ? rig->world_up : (vec3){0},
    };
    if (!(s.half.x >= 0 && s.half.y >= 0 && s.half.z >= 0 &&
          box3_radius(box) + s.margin <= LARGEST))
        return KS_INVALID(rig->env,
                          "ks_framing: bounds and margin must be finite, within 1e30, and no "
                          "coordinate of bounds[0] above that of bounds[1]");
    if (vec3_length(s.half) + s.margin < KS_TINY)
        s.margin = 1;

    const vec3 direction =
        vec3_unit_or(vec3_load(framing.direction), choose_direction(s.half, rig->world_up));
    rig->subject = box3_center(box);
    rig->basis = ks_basis_looking(vec3_scale(direction, -1), rig->world_up);
    if (framing.orthographic || rig->camera.ortho_height > 0)
        fit_orthographic(rig, &s, framing.fill);
    else
        fit_perspective(rig, &s, framing.fill);
    return KS_OK;
}
