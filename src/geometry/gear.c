#include "geometry/gear.h"

#include "base/vec.h"
#include "schema/schema.h"
#include "shared/gears.h"

_Static_assert(KS_MAX_LEVELS == KS_FLANK_EDGES + 2, "the gap's middle, then the flank");

void ks_gear_desc_init(ks_gear_desc *desc, size_t struct_size) {
    ks_schema_init(&ks_gear_schema, desc, struct_size);
}

static double pitch_radius(const ks_gear_desc *desc) {
    return desc->module * desc->teeth / 2;
}

/* Half the angle that an involute tooth spans at a radius. Below the base circle its flank runs
 * straight in, and wherever the corner of a rack would sweep through it, it is undercut. */
static double flank_angle(const ks_gear_desc *desc, double radius) {
    const double pitch = pitch_radius(desc);
    const double pressure = ks_radians(desc->pressure_angle);
    const double base = pitch * cos(pressure);
    const double roll = sqrt(fmax(radius * radius - base * base, 0)) / base;
    const double involute = (tan(pressure) - pressure) - (roll - atan(roll));

    const double depth = KS_CUTTER_DEPTH * desc->module, y = pitch - depth;
    const double x = sqrt(fmax(radius * radius - y * y, 0));
    const double trochoid = (depth * tan(pressure) + x) / pitch - atan(x / y);
    return KS_PI / (2 * desc->teeth) - desc->backlash / (4 * pitch) + fmin(involute, trochoid);
}

static uint32_t involute_levels(const ks_gear_desc *desc, ks_level *levels) {
    const double root = pitch_radius(desc) - KS_DEDENDUM * desc->module;
    for (uint32_t i = 0; i <= KS_FLANK_EDGES; i++) {
        const double radius =
            root + (KS_ADDENDUM + KS_DEDENDUM) * desc->module * i / KS_FLANK_EDGES;
        levels[i + 1] = (ks_level){radius, flank_angle(desc, radius)};
    }
    return KS_FLANK_EDGES + 2;
}

static uint32_t trapezoid_levels(const ks_gear_desc *desc, ks_level *levels) {
    const double radius = desc->body_radius;
    const double angle = KS_PI / desc->teeth - asin(desc->tooth_gap / (2 * radius));
    const double x = desc->tooth_width / 2, y = radius * cos(angle) + desc->tooth_height;
    levels[1] = (ks_level){radius, angle};
    levels[2] = (ks_level){hypot(x, y), atan2(x, y)};
    return 3;
}

uint32_t ks_gear_levels(const ks_gear_desc *desc, ks_level levels[KS_MAX_LEVELS]) {
    const uint32_t count = desc->profile == KS_PROFILE_INVOLUTE ? involute_levels(desc, levels)
                                                                : trapezoid_levels(desc, levels);
    const double half_pitch = KS_PI / desc->teeth;
    levels[0] = (ks_level){levels[1].radius * cos(half_pitch - levels[1].angle), half_pitch};
    return count;
}

uint32_t ks_gear_bore_edges(const ks_gear_desc *desc) {
    return desc->bore_radius > 0 ? 2 * KS_DIV_UP(KS_BORE_EDGES / 2, desc->teeth) : 0;
}

double ks_gear_root_radius(const ks_gear_desc *desc) {
    if (desc->profile == KS_PROFILE_TRAPEZOID)
        return sqrt(desc->body_radius * desc->body_radius - desc->tooth_gap * desc->tooth_gap / 4);
    const double root = pitch_radius(desc) - KS_DEDENDUM * desc->module;
    return root * cos(KS_PI / desc->teeth - flank_angle(desc, root));
}

double ks_gear_outer_radius(const ks_gear_desc *desc) {
    if (desc->profile == KS_PROFILE_INVOLUTE)
        return pitch_radius(desc) + KS_ADDENDUM * desc->module;
    ks_level levels[3];
    trapezoid_levels(desc, levels);
    return fmax(levels[1].radius, levels[2].radius);
}

static ks_result check_trapezoid(const ks_env *env, const ks_gear_desc *desc) {
    const double half_pitch = KS_PI / desc->teeth;
    const double widest_gap = 2 * desc->body_radius * sin(half_pitch);
    if (desc->tooth_gap >= widest_gap)
        return KS_INVALID(env,
                          "tooth_gap is %g, which leaves no teeth; with %u teeth and this "
                          "body_radius it must be from 0 to below %g",
                          desc->tooth_gap, desc->teeth, widest_gap);
    ks_level levels[3];
    trapezoid_levels(desc, levels);
    const double widest_tip = 2 * levels[2].radius * cos(levels[2].angle) * tan(half_pitch);
    if (desc->tooth_width >= widest_tip)
        return KS_INVALID(env,
                          "tooth_width is %g, which runs into the next tooth; it must be from "
                          "0 to below %g",
                          desc->tooth_width, widest_tip);
    return KS_OK;
}

/* Null if the teeth are possible, or else what is wrong with them. */
static const char *involute_fault(const ks_gear_desc *desc) {
    const double pitch = pitch_radius(desc);
    if (flank_angle(desc, pitch + KS_ADDENDUM * desc->module) <= 0)
        return "the teeth come to a pointed tip";
    if (flank_angle(desc, pitch - KS_DEDENDUM * desc->module) >= KS_PI / desc->teeth)
        return "the gaps close before the root";
    ks_level levels[KS_MAX_LEVELS];
    const uint32_t count = involute_levels(desc, levels);
    for (uint32_t i = 1; i < count; i++)
        if (levels[i].angle <= 0)
            return "undercutting cuts through the teeth";
    return NULL;
}

/* Moves one of the gear's own fields from a good value towards its own, as far as is possible. */
static double last_possible(ks_gear_desc *trial, double *field, double good) {
    double bad = *field;
    for (int i = 0; i < 50; i++) {
        *field = (good + bad) / 2;
        *(involute_fault(trial) ? &bad : &good) = *field;
    }
    return good;
}

static ks_result check_involute(const ks_env *env, const ks_gear_desc *desc) {
    const char *fault = involute_fault(desc);
    if (!fault)
        return KS_OK;
    ks_gear_desc trial = *desc;
    trial.backlash = 0;
    if (!involute_fault(&trial)) {
        trial.backlash = desc->backlash;
        return KS_INVALID(env, "backlash is %g, and %s; it must be from 0 to below %.4g",
                          desc->backlash, fault, last_possible(&trial, &trial.backlash, 0));
    }
    /* Any number of teeth is possible from 5 to 20 degrees. */
    return KS_INVALID(
        env, "pressure_angle is %g, and %s; with %u teeth it must be from 5 to below %.4g",
        desc->pressure_angle, fault, desc->teeth, last_possible(&trial, &trial.pressure_angle, 20));
}

ks_result ks_gear_read(const ks_env *env, const ks_gear_desc *given, ks_gear_desc *desc) {
    KS_TRY(ks_schema_read(&ks_gear_schema, env, given, desc));
    KS_TRY(desc->profile == KS_PROFILE_INVOLUTE ? check_involute(env, desc)
                                                : check_trapezoid(env, desc));
    if (desc->bore_radius == 0)
        return KS_OK;
    /* The bore must clear the chord that joins the middles of two gaps. */
    const double widest_bore = ks_gear_root_radius(desc) * cos(KS_PI / desc->teeth);
    if (desc->bore_radius >= widest_bore)
        return KS_INVALID(env,
                          "bore_radius is %g, which reaches the teeth; it must be from 0 to "
                          "below %g",
                          desc->bore_radius, widest_bore);
    return KS_OK;
}

ks_result ks_gear_check_mesh(const ks_env *env, const ks_gear_desc *a, const ks_gear_desc *b) {
    if (a->profile != b->profile)
        return KS_INVALID(env, "gears in mesh must have the same profile");
    if (a->profile == KS_PROFILE_INVOLUTE && (fabs(a->module / b->module - 1) > 1e-6 ||
                                              fabs(a->pressure_angle - b->pressure_angle) > 1e-6))
        return KS_INVALID(env,
                          "to mesh with its driver, the gear needs module %g and pressure_angle %g",
                          a->module, a->pressure_angle);
    return KS_OK;
}

double ks_gear_mesh_distance(const ks_gear_desc *a, const ks_gear_desc *b) {
    if (a->profile == KS_PROFILE_INVOLUTE && b->profile == KS_PROFILE_INVOLUTE)
        return pitch_radius(a) + pitch_radius(b);
    /* Trapezoid teeth have no pitch circle. Each tip stops short of the other's body by a fifth of
     * the tooth's height. */
    const double outer_a = ks_gear_outer_radius(a), outer_b = ks_gear_outer_radius(b);
    return outer_a + outer_b -
           0.8 * fmin(outer_a - ks_gear_root_radius(a), outer_b - ks_gear_root_radius(b));
}
