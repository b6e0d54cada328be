/* Keeps each submission short, if the host can flush. Only the device knows how much a pass will
 * draw, so the CPU bounds that from above. A pass that might be too much is drawn in shares: first
 * one that is safe by the bound, and then larger ones for as long as they prove quick. The sums
 * are exact, so how it was divided changes no byte. */
#ifndef KS_RENDER_SHARES_H
#define KS_RENDER_SHARES_H

#include "render/recorder.h"

static const struct ks_share KS_WHOLE = {0, 1u << KS_SHARE_BITS};

static inline bool ks_share_is_whole(struct ks_share share) {
    return share.start == KS_WHOLE.start && share.end == KS_WHOLE.end;
}

/* Pixels: the most that a shape may light, if it is as near as a sphere allows. `size` is its width
 * in the world, and `pixels` adds to that. A `line` may cross the whole view. */
double ks_shares_bound(const ks_recorder *rec, vec3 center, double radius, double size,
                       double pixels, bool line);

/* Announces work that cannot be divided, and flushes what came before if both would be too much. */
void ks_shares_expect(const ks_recorder *rec, double bound);

/* do draw(share); while (ks_shares_next(rec, &share)); with no render pass open in between. */
struct ks_share ks_shares_first(const ks_recorder *rec, double bound);
bool ks_shares_next(const ks_recorder *rec, struct ks_share *share);

/* Learns from the frame that has just finished, once its times are in the stats. */
void ks_shares_begin_frame(ks_renderer *renderer);

#endif
