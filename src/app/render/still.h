#ifndef APP_RENDER_STILL_H
#define APP_RENDER_STILL_H

#include "app/scene.h"

/* Opens a device and writes the scene's single picture (see app_still_shot) as a PNG. */
ks_result app_render_png(app_state *app, app_scene *scene, const char *path);

#endif
