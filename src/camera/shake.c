/* Shakes: offsets of the eye that leave the pose beneath them alone. */
#include "base/hash.h"
#include "camera/rig.h"
#include "schema/camera_options.h"

void ks_shake_init(ks_shake *shake, size_t struct_size) {
    ks_schema_init(&ks_shake_schema, shake, struct_size);
}

static double wave_at(const ks_shake *shake, double cycles) {
    if (shake->custom_wave)
        return shake->custom_wave(shake->user, cycles);
    switch (shake->wave) {
    case KS_WAVE_SQUARE:
        return ks_fract(cycles) < 0.5 ? 1 : -1;
    case KS_WAVE_TRIANGLE:
        return 1 - 4 * fabs(ks_fract(cycles + 0.25) - 0.5);
    case KS_WAVE_SAWTOOTH:
        return 2 * ks_fract(cycles + 0.5) - 1;
    default:
        return sin(KS_TAU * ks_fract(cycles));
    }
}

static double envelope(const ks_shake *shake, double age) {
    if (age < 0 || age >= shake->duration + shake->fadeout)
        return 0;
    return age <= shake->duration ? 1 : 1 - (age - shake->duration) / shake->fadeout;
}

/* It changes every half cycle, where each built-in wave is zero or jumps anyway. */
static vec3 direction_at(const ks_shake *shake, double cycles) {
    const vec3 given = vec3_load(shake->direction);
    if (shake->randomize == 0)
        return given;
    uint64_t state = ks_hash_with(ks_hash(shake->seed), (uint64_t)(2 * cycles));
    const double z = ks_random_between(&state, -1, 1);
    const double angle = KS_TAU * ks_random(&state);
    const double radius = sqrt(1 - z * z);
    const vec3 anywhere = {radius * cos(angle), radius * sin(angle), z};
    return vec3_scale(vec3_unit(vec3_mix(vec3_unit(given), anywhere, shake->randomize)),
                      vec3_length(given));
}

ks_result ks_rig_shake(ks_rig *rig) {
    const ks_shake *shakes = rig->camera.shakes;
    if (rig->camera.shake_count && !shakes)
        return KS_INVALID(rig->env, "ks_camera: shakes is null");
    for (size_t i = 0; i < rig->camera.shake_count; i++) {
        const void *given = (const char *)shakes + i * shakes->struct_size;
        ks_shake shake;
        KS_TRY(ks_schema_read(&ks_shake_schema, rig->env, given, &shake));
        const double age = rig->time - shake.start;
        const double strength = shake.amplitude * envelope(&shake, age);
        if (strength == 0)
            continue;
        const double cycles = shake.frequency * age;
        const double wave = wave_at(&shake, cycles);
        if (!ks_in_range(wave))
            return KS_INVALID(rig->env, "the custom wave of shake %zu gave %g", i, wave);
        rig->eye = vec3_add_scaled(rig->eye, direction_at(&shake, cycles), strength * wave);
    }
    return KS_OK;
}
