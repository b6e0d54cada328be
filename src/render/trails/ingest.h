/* Brings the arenas up to date with a scene, by uploading only what has changed. */
#ifndef KS_RENDER_TRAILS_INGEST_H
#define KS_RENDER_TRAILS_INGEST_H

#include "render/trails/arenas.h"
#include "render/uploader.h"
#include "render/viewpoint.h"

/* A box around all that a set may draw at any time. */
box3 ks_drawn_bounds(const ks_trail_set *set, const ks_viewpoint *viewpoint);

/* Also marks the sets that the view may show. Others wait until it does, unless they are pushed:
 * those would only fall further behind. */
void ks_ingest_trails(ks_trail_mirror *mirror, ks_uploader *up, ks_cmd *cmd, const ks_scene *scene,
                      const ks_viewpoint *viewpoint);

#endif
