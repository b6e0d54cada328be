/* Whether the device has room, before anything is allocated. */
#ifndef KS_RENDER_ESTIMATE_H
#define KS_RENDER_ESTIMATE_H

#include "render/recorder.h"

/* The estimate is low, so that nothing which might fit is refused. */
ks_result ks_estimate_check(const ks_recorder *rec, const ks_viewpoint *viewpoint);

#endif
