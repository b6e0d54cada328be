/* Uploads what was pushed, as records for trail/append.comp. */
#ifndef KS_RENDER_TRAILS_APPENDS_H
#define KS_RENDER_TRAILS_APPENDS_H

#include "render/trails/arenas.h"
#include "render/uploader.h"

void ks_append_pushed(ks_uploader *up, const ks_trail_set *set, const ks_set_mirror *own,
                      const ks_page *page);

#endif
