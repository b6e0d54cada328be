/* Compiles the materials that scene files name. */
#ifndef APP_MATERIAL_H
#define APP_MATERIAL_H

#include <kiseki/io.h>

/* A ks_compile_callback. `user` is the document's description, whose `read` learns of includes. */
ks_result app_compile_material(void *user, const ks_host *host, const char *path, ks_scene *scene,
                               ks_material *material);

/* Gives the path of each file that a material includes, at any depth. Some may not exist. */
void app_visit_includes(const char *material, void (*visit)(void *user, const char *path),
                        void *user);

/* The text of <kiseki/material.glsl>, from the build. */
extern const char app_material_header[];

#endif
