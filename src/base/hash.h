/* Seeded randomness. Scene files depend on these values, so they never change. */
#ifndef KS_BASE_HASH_H
#define KS_BASE_HASH_H

#include <stdint.h>

#define KS_GOLDEN_64 0x9e3779b97f4a7c15u

/* The SplitMix64 finaliser (Steele, Lea and Flood, 2014). */
static inline uint64_t ks_hash(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

static inline uint64_t ks_hash_with(uint64_t hash, uint64_t value) {
    return ks_hash(hash + (value + 1) * KS_GOLDEN_64);
}

/* Advances `state` and returns a number in [0, 1). */
static inline double ks_random(uint64_t *state) {
    *state += KS_GOLDEN_64;
    return (double)(ks_hash(*state) >> 11) * 0x1p-53;
}

static inline double ks_random_between(uint64_t *state, double low, double high) {
    return low + (high - low) * ks_random(state);
}

#endif
