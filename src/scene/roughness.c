#include "scene/roughness.h"

#define LEAST_BEND 0.1 /* in steps */

enum {
    WINDOW = 10, /* spans */
};

/* Noise makes consecutive second differences point against each other. A curve does not, nor does
 * one corner. No view is known here, so shape is what shows against the width or the whole set. */
double ks_track_noise(const ks_track *track, uint32_t knot) {
    const double shape = fmax(track->set->desc.width, box3_radius(track->set->bounds) / 32);
    if (vec3_distance(ks_track_place(track, knot), ks_track_place(track, knot + 1)) > 2 * shape)
        return 0;
    uint32_t first = knot, last = knot + 1;
    while (first > 0 && knot - first < WINDOW - 3 && !ks_track_is_broken(track, first))
        first--;
    while (last + 1 < track->count && last - first < WINDOW && !ks_track_is_broken(track, last + 1))
        last++;
    double greatest = 0;
    bool opposed = false;
    vec3 place = ks_track_place(track, first), step = {0}, bend = {0};
    for (uint32_t i = first + 1; i <= last; i++) {
        const vec3 next = ks_track_place(track, i), next_step = vec3_sub(next, place);
        const vec3 next_bend = i > first + 1 ? vec3_sub(next_step, step) : bend;
        const double least = LEAST_BEND * vec3_length(step);
        opposed = opposed || (least > 0 && vec3_dot(bend, next_bend) < -least * least);
        greatest = fmax(greatest, vec3_length(next_bend));
        place = next;
        step = next_step;
        bend = next_bend;
    }
    return opposed && greatest < shape ? greatest : 0;
}

uint32_t ks_track_knot_beyond(const ks_track *track, uint32_t knot, double distance, bool forward) {
    const vec3 own = ks_track_place(track, knot);
    const uint32_t room = forward ? track->count - 1 - knot : knot;
    /* Strides double until one is far enough, and are then halved until one is not too far. */
    uint32_t near = 0, far = room + 1;
    while (near + 1 < far) {
        const uint32_t stride = far > room ? KS_MIN(2 * near + 1, room) : (near + far) / 2;
        const uint32_t tried = forward ? knot + stride : knot - stride;
        const double reached = vec3_distance(ks_track_place(track, tried), own);
        if (reached >= distance && reached < 2 * distance)
            return tried;
        *(reached < distance ? &near : &far) = stride;
    }
    return forward ? knot + near : knot - near;
}
