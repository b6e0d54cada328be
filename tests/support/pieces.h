/* A gear's convex pieces, for tests that ask whether solids overlap. */
#ifndef TESTS_SUPPORT_PIECES_H
#define TESTS_SUPPORT_PIECES_H

#include "support/check.h"

typedef struct piece {
    size_t first, count; /* of its corners */
    vec3 center;
    double radius;
} piece;

typedef struct pieces {
    ks_env env;
    KS_ARRAY(piece) list;
    KS_ARRAY(vec3) corners;
} pieces;

/* In the XY plane, where the gear's position, phase and speed put them at `time`. */
pieces pieces_of(const ks_gear_desc *desc, double time);
void pieces_free(pieces *p);

/* How far piece i of `a` and piece j of `b` must move to part; negative if they are apart. */
double piece_overlap(const pieces *a, size_t i, const pieces *b, size_t j);

/* The most that any pieces of two gears overlap. */
double gear_overlap(const ks_gear_desc *a, const ks_gear_desc *b, double time);

#endif
