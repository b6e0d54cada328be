/* Trails drawn by OGRE's RibbonTrail, behind a C interface. It needs an X display. */
#ifndef BENCH_OGRE_PEER_H
#define BENCH_OGRE_PEER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PEER_FADE_STEPS = 64
};

typedef struct peer_desc {
    uint32_t width, height;
    double projection[16]; /* as ks_view has it, with reversed depth */
    uint32_t trails;
    const float *heads; /* where they start: x, y, z for each */
    const float *tints; /* red, green, blue for each, from 0 to 1 */
    float ribbon_width, length, lifetime;
    float step;                         /* seconds from one frame to the next */
    float fade[PEER_FADE_STEPS + 1][3]; /* multiplies the tint, from the head to `lifetime` */
} peer_desc;

typedef struct peer peer;

/* A failure is printed to stderr, and gives null or false. */
peer *peer_create(const peer_desc *desc);
void peer_destroy(peer *self);

/* Names OGRE and its driver, and lasts as long as the peer. */
const char *peer_name(const peer *self);

/* Each takes the trails on by one step. Drawing returns once at most one frame is unfinished. */
bool peer_advance(peer *self, const float *heads);
bool peer_draw(peer *self, const float *heads, const double view[16]);

void peer_finish(peer *self);

/* Copies the last frame: rows from the top, of red, green, blue and alpha bytes in linear light. */
bool peer_read(peer *self, uint8_t *pixels);

#ifdef __cplusplus
}
#endif

#endif
