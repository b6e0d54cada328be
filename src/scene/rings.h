/* What the files that change the rings of pushed trails share. */
#ifndef KS_SCENE_RINGS_H
#define KS_SCENE_RINGS_H

#include "scene/track.h"

/* Fails unless the set is pushed, and has those trails. */
ks_result ks_rings_check_range(const ks_trail_set *set, const ks_env *env, uint32_t first,
                               uint32_t count);

/* Tells renderers to look at some trails. */
void ks_rings_note_change(ks_trail_set *set, uint32_t first, uint32_t count);

static inline void ks_emitter_break(ks_emitter *emitter) {
    emitter->edits += !emitter->broken;
    emitter->broken = true;
}

static inline void ks_emitter_clear(ks_emitter *emitter) {
    *emitter = (ks_emitter){.edits = emitter->edits + 1};
}

#endif
