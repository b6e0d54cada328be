#include "scene/texture.h"

#include <kiseki/trails.h>

#include "scene/scene.h"
#include "schema/schema.h"

static uint8_t encode(double light) {
    const double value = light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
    return (uint8_t)(255 * value + 0.5);
}

static void premultiply(uint8_t *to, const uint8_t *from, size_t count, const double light[256]) {
    for (size_t i = 0; i < 4 * count; i += 4) {
        const uint8_t alpha = to[i + 3] = from[i + 3];
        for (size_t c = i; c < i + 3; c++)
            to[c] = alpha == 255 ? from[c] : encode(light[from[c]] * alpha / 255);
    }
}

/* Averages the pixels of `from` that fall in each pixel of the next level. */
static void halve(uint8_t *to, const uint8_t *from, size_t width, size_t height,
                  const double light[256]) {
    const size_t columns = KS_MAX(width / 2, 1), rows = KS_MAX(height / 2, 1);
    for (size_t i = 0; i < columns * rows; i++, to += 4) {
        const size_t column = i % columns, row = i / columns;
        double sum[4] = {0}, count = 0;
        for (size_t y = row * height / rows; y < (row + 1) * height / rows; y++)
            for (size_t x = column * width / columns; x < (column + 1) * width / columns; x++) {
                const uint8_t *pixel = &from[4 * (y * width + x)];
                for (int c = 0; c < 4; c++)
                    sum[c] += c < 3 ? light[pixel[c]] : pixel[c];
                count++;
            }
        for (int c = 0; c < 4; c++)
            to[c] = (uint8_t)(c < 3 ? encode(sum[c] / count) : sum[c] / count + 0.5);
    }
}

static void build_levels(const ks_texture_data *data, const uint8_t *pixels) {
    double light[256];
    for (int i = 0; i < 256; i++)
        light[i] = i <= 10 ? i / (255 * 12.92) : pow((i / 255.0 + 0.055) / 1.055, 2.4);
    uint8_t *from = data->pixels;
    premultiply(from, pixels, (size_t)data->width * data->height, light);
    for (uint32_t level = 0; level + 1 < data->levels; level++) {
        const size_t width = ks_level_size(data->width, level);
        const size_t height = ks_level_size(data->height, level);
        halve(from + 4 * width * height, from, width, height, light);
        from += 4 * width * height;
    }
}

ks_result ks_texture_create(ks_scene *scene, uint32_t width, uint32_t height, const uint8_t *pixels,
                            ks_texture *texture) {
    KS_REQUIRE(NULL, scene);
    ks_env *env = &scene->env;
    KS_REQUIRE(env, pixels);
    KS_REQUIRE(env, texture);
    if (KS_MIN(width, height) < 1 || KS_MAX(width, height) > KS_MAX_TEXTURE_SIZE)
        return KS_INVALID(env, "a texture is from 1 to %d pixels a side, not %ux%u",
                          KS_MAX_TEXTURE_SIZE, width, height);

    ks_texture_data data = {.width = width, .height = height, .serial = ks_next_serial()};
    for (; (width | height) >> data.levels; data.levels++)
        data.bytes +=
            (size_t)4 * ks_level_size(width, data.levels) * ks_level_size(height, data.levels);
    KS_TRY(ks_slots_reserve(&scene->textures, env, 1));
    data.pixels = ks_alloc(env, data.bytes, 1);
    if (!data.pixels)
        return KS_ERROR_OUT_OF_MEMORY;
    build_levels(&data, pixels);
    *(ks_texture_data *)ks_slots_add(&scene->textures, &texture->id) = data;
    return KS_OK;
}

ks_result ks_texture_destroy(ks_scene *scene, ks_texture texture) {
    KS_FIND(ks_texture_data, data, scene, textures, texture.id, "texture");
    ks_free(&scene->env, data->pixels);
    ks_slots_remove(&scene->textures, texture.id);
    return KS_OK;
}
