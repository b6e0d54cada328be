/* What the engine shows: pillars, and small cubes that fly round them. */
#ifndef WORLD_H
#define WORLD_H

#include "engine/engine.h"

enum {
    MOVERS = 9
};

typedef struct mover {
    float position[3];
    float color[4];
} mover;

typedef struct world {
    double time;
    camera camera;
    mover movers[MOVERS];
} world;

void world_update(world *w, double time, VkExtent2D size);
void world_draw(const engine *e, VkCommandBuffer commands, const world *w);

#endif
