#include "render/trails/images.h"

const ks_gpu_image *ks_texture_image(const ks_recorder *rec, ks_texture texture) {
    for (size_t i = 0; i < rec->renderer->images.count; i++) {
        const ks_host_image *given = &rec->renderer->images.items[i];
        if (given->scene == rec->scene->serial && given->texture == texture.id)
            return &given->image;
    }
    return &rec->mirror->textures.items[ks_slot_index(texture.id)].image;
}

ks_result ks_renderer_set_image(ks_renderer *renderer, const ks_scene *scene, ks_texture texture,
                                VkImageView view, VkImageLayout layout) {
    KS_TRY(ks_renderer_check(renderer));
    ks_env *env = &renderer->env;
    KS_REQUIRE(env, scene);
    if (!ks_slots_find(&scene->textures, texture.id))
        return KS_FAIL(env, KS_ERROR_STALE_ID,
                       "the texture was destroyed, or is not of this scene");
    if (view && layout == VK_IMAGE_LAYOUT_UNDEFINED)
        return KS_INVALID(env, "ks_renderer_set_image: layout is undefined");
    KS_TRY(KS_RESERVE(env, renderer->images, renderer->images.count + 1));

    ks_host_image *images = renderer->images.items;
    size_t kept = 0;
    for (size_t i = 0; i < renderer->images.count; i++)
        if (images[i].scene != scene->serial ||
            (images[i].texture != texture.id && ks_slots_find(&scene->textures, images[i].texture)))
            images[kept++] = images[i];
    if (view)
        images[kept++] = (ks_host_image){scene->serial, texture.id, {.view = view, .rest = layout}};
    renderer->images.count = kept;
    return KS_OK;
}
