/* The library's shaders, compiled from a folder of sources whenever they change. */
#ifndef APP_VIEW_SHADERS_H
#define APP_VIEW_SHADERS_H

#include "gpu/functions.h"

typedef struct shader_folder {
    ks_env *env;
    char *path; /* absolute, so that glslc cannot take it for an option; null for no folder */
    KS_ARRAY(struct shader_source) sources;
} shader_folder;

/* `path` may be null. Safe to close after a failure, or zeroed. */
ks_result shader_folder_open(shader_folder *folder, ks_env *env, const char *path);
void shader_folder_close(shader_folder *folder);

/* Does nothing unless a source has `changed` since the last call, as all have at first. The
 * renderer gets the new shaders only if every one compiles, since they must agree on layouts. */
ks_result shader_folder_update(shader_folder *folder, ks_renderer *renderer, bool *changed);

#endif
