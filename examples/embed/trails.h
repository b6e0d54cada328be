/* Kiseki trails behind the engine's movers. */
#ifndef TRAILS_H
#define TRAILS_H

#include <kiseki/kiseki.h>
#include <kiseki/vulkan.h>

#include "world.h"

typedef struct trails {
    ks_renderer *renderer;
    ks_scene *scene;
    ks_trails set;
} trails;

/* Prints Kiseki's messages, which name the cause of any failure. */
extern const ks_host printer;

void trails_create(trails *t, const engine *e);
void trails_destroy(trails *t);
void trails_follow(trails *t, const world *w);
void trails_prepare(trails *t, const engine *e, VkCommandBuffer commands, const world *w);
void trails_composite(trails *t, const engine *e, VkCommandBuffer commands);

#endif
