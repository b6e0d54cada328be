#include "app/render/still.h"

#include "app/offscreen.h"

static ks_result draw(app_state *app, app_scene *scene, ks_device *device, app_offscreen *offscreen,
                      const char *path) {
    ks_view view;
    KS_TRY(app_scene_view(app, scene, app_still_shot(app, scene), &view));
    KS_TRY(app_device_open(app, device));
    KS_TRY(app_offscreen_init(offscreen, device, 1, KS_PIXELS_SRGB8, true));
    KS_TRY(app_offscreen_draw(offscreen, scene->scene, &view));
    ks_image image = {sizeof image, view.width, view.height, .alpha = scene->look.transparent};
    KS_TRY(app_offscreen_read(offscreen, app_offscreen_slot(offscreen), &image.pixels));
    return ks_png_write(&app->env.host, path, &image);
}

ks_result app_render_png(app_state *app, app_scene *scene, const char *path) {
    ks_device device = {0};
    app_offscreen offscreen = {0};
    const ks_result result = draw(app, scene, &device, &offscreen, path);
    app_offscreen_destroy(&offscreen);
    return app_device_close(&device, result);
}
