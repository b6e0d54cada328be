#ifndef KS_SCENE_GEARS_H
#define KS_SCENE_GEARS_H

#include <kiseki/gears.h>

#include "scene/scene.h"

/* Makes sure that `extra` more gears can be created without running out of memory. */
ks_result ks_gears_reserve(ks_scene *scene, size_t extra);

#endif
