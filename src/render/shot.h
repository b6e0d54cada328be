/* One view being recorded, and the small services that its passes share. */
#ifndef KS_RENDER_SHOT_H
#define KS_RENDER_SHOT_H

#include "render/renderer.h"

typedef struct ks_shot {
    ks_renderer *renderer;
    ks_cmd *cmd;
    ks_canvas *canvas;
    const ks_scene *scene; /* null while compositing */
    ks_depth depth;        /* the host's; `samples` is 0 if there is none */
} ks_shot;

/* Checks the view and the depth, chooses the canvas, and uploads what has changed in the scene.
 * If it succeeds, ks_shot_end must follow; that gives the result of everything between. */
ks_result ks_shot_begin(ks_shot *shot, const ks_view *view, const ks_depth *depth);
ks_result ks_shot_end(const ks_shot *shot);

/* Starts a pass, for the timer and for debuggers, or ends it. */
void ks_shot_enter(const ks_shot *shot, ks_pass pass);
void ks_shot_leave(const ks_shot *shot);

/* Makes a scratch buffer at least this large. It grows in doublings, so that it soon stops. */
bool ks_shot_reserve(const ks_shot *shot, ks_buffer *buffer, const char *name, VkDeviceSize size,
                     ks_texels texels);

/* Makes an attachment the size of the view. */
bool ks_shot_reserve_image(const ks_shot *shot, ks_gpu_image *image, const char *name,
                           VkFormat format, uint32_t samples);

/* A store's mirror, or a blank for a store that does not exist. */
ks_binding ks_shot_store(const ks_shot *shot, const ks_store *store);

/* Binds an image, or a blank for null, at whichever of two bindings suits its samples. */
void ks_shot_bind_either(const ks_shot *shot, const ks_gpu_image *image, ks_binding pair[2]);

/* Runs a fragment shader over the whole viewport. */
void ks_shot_cover(const ks_shot *shot, ks_program program, const ks_set *set);

/* The same, if the indirect draw at this offset in the tally has vertices. */
void ks_shot_cover_if(const ks_shot *shot, ks_program program, const ks_set *set, size_t arguments);

static inline bool ks_is_sample_count(uint32_t samples) {
    return samples >= 1 && samples <= 64 && (samples & (samples - 1)) == 0;
}

/* The place of the n-th of some items in the order that they are drawn in. */
size_t ks_shot_order(const ks_shot *shot, size_t n, size_t count);

#endif
