#ifndef KS_RENDER_TRAILS_STRIPS_H
#define KS_RENDER_TRAILS_STRIPS_H

#include "render/state.h"

/* Takes the count of dropped vertices from the frame that has just finished. */
void ks_strips_report(ks_renderer *renderer);

#endif
