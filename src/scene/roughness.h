/* Noise hides the direction of a densely sampled path. These find the noise, and see past it. */
#ifndef KS_SCENE_ROUGHNESS_H
#define KS_SCENE_ROUGHNESS_H

#include "scene/track.h"

/* The size of the noise near the span from a knot, as its greatest second difference; 0 if there is
 * none, or if it is large enough to be shape. */
double ks_track_noise(const ks_track *track, uint32_t knot);

/* A knot that is at least so far from another, if one is found before the path ends or jumps. */
uint32_t ks_track_knot_beyond(const ks_track *track, uint32_t knot, double distance, bool forward);

#endif
