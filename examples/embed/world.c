#include "world.h"

#include <math.h>
#include <string.h>

void world_update(world *w, double time, VkExtent2D size) {
    *w = (world){.time = time, .camera = camera_orbit(0.5 + 0.1 * time, 0.3, 11, 0, size)};
    for (int i = 0; i < MOVERS; i++) {
        const float hue = 6.283f * (float)i / MOVERS, angle = 1.3f * (float)time + 4 * hue;
        const float radius = 3.4f + 0.7f * sinf(2 * hue);
        w->movers[i] = (mover){
            {radius * cosf(angle), 0.2f + 1.3f * sinf(1.7f * (float)time + hue),
             radius * sinf(angle)},
            {0.5f + 0.47f * cosf(hue), 0.3f + 0.22f * sinf(hue), 0.5f - 0.47f * cosf(hue), 1},
        };
    }
}

void world_draw(const engine *e, VkCommandBuffer commands, const world *w) {
    cube_draw(e, commands, &w->camera,
              (box){.center = {0, -1.7f},
                    .half_size = {2.3f, 0.15f, 2.3f},
                    .color = {0.04f, 0.045f, 0.06f}});
    for (int i = 0; i < 4; i++)
        cube_draw(e, commands, &w->camera,
                  (box){.center = {i & 1 ? 1.3f : -1.3f, 0.35f, i & 2 ? 1.3f : -1.3f},
                        .half_size = {0.3f, 1.9f, 0.3f},
                        .color = {0.13f, 0.13f, 0.15f}});
    for (const mover *m = w->movers; m < w->movers + MOVERS; m++) {
        box cube = {.half_size = {0.1f, 0.1f, 0.1f}};
        memcpy(cube.center, m->position, sizeof m->position);
        memcpy(cube.color, m->color, sizeof m->color);
        cube_draw(e, commands, &w->camera, cube);
    }
}
