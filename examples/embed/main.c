/* Kiseki as a guest in someone else's Vulkan engine. engine/ is the host, and trails.c is all that
 * it takes to add trails.
 *
 *     embed-example            a window, until Escape
 *     embed-example OUT.png    no window: saves one moment
 */
#include <kiseki/io.h>

#include "trails.h"

enum {
    WIDTH = 960,
    HEIGHT = 540,
};

static void draw_frame(engine *e, trails *t, double time, void *pixels) {
    VkCommandBuffer commands = frame_begin(e);
    world w;
    world_update(&w, time, e->size);
    trails_follow(t, &w); /* Kiseki */

    frame_begin_opaque(e, commands);
    world_draw(e, commands, &w);
    frame_end_opaque(e, commands);
    trails_prepare(t, e, commands, &w); /* Kiseki: between passes */
    frame_begin_translucent(e, commands);
    trails_composite(t, e, commands); /* Kiseki: inside a pass */
    frame_end(e, commands, pixels);
}

static void run_window(engine *e, trails *t) {
    glfwSetInputMode(e->window, GLFW_STICKY_KEYS, GLFW_TRUE);
    while (!glfwWindowShouldClose(e->window) && !glfwGetKey(e->window, GLFW_KEY_ESCAPE)) {
        draw_frame(e, t, glfwGetTime(), NULL);
        glfwPollEvents();
    }
}

/* Draws one step in ten: trails depend on what was pushed, and not on what was drawn. */
static void run_headless(engine *e, trails *t, const char *path) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    for (int step = 0; step < 120; step++) {
        world w;
        world_update(&w, step / 60.0, e->size);
        if (step % 10 == 0)
            draw_frame(e, t, w.time, NULL);
        else
            trails_follow(t, &w);
    }
    draw_frame(e, t, 2, pixels);

    ks_image picture;
    ks_image_init(&picture, sizeof picture);
    picture.width = WIDTH;
    picture.height = HEIGHT;
    picture.pixels = pixels;
    require(ks_png_write(&printer, path, &picture) == KS_OK, "saving the picture");
}

int main(int argc, char **argv) {
    engine e;
    trails t;
    engine_open(&e, argc > 1, (VkExtent2D){WIDTH, HEIGHT});
    trails_create(&t, &e);
    if (e.window)
        run_window(&e, &t);
    else
        run_headless(&e, &t, argv[1]);
    CHECK(vkDeviceWaitIdle(e.device));
    trails_destroy(&t);
    engine_close(&e);
    return 0;
}
