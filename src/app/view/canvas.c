#include "app/view/canvas.h"

#include <math.h>

#include "app_shaders.h"

/* The inputs of canvas.vert: a rounded rectangle, perhaps filled from the atlas. */
typedef struct canvas_shape {
    float center[2], half_size[2];
    float axis[2], radius;
    float cell[2]; /* the middle of a glyph in the atlas, or zero */
    uint32_t color;
} canvas_shape;

static void make_atlas(app_canvas *canvas) {
    ks_cmd *cmd = canvas->cmd;
    const ks_image_desc desc = {
        .name = "font",
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {canvas->font.width * FONT_COLUMNS, canvas->font.height * FONT_ROWS},
        .role = KS_IMAGE_TEXTURE,
    };
    /* Strokes read what is under them, and staging memory is slow to read. */
    const size_t count = (size_t)desc.extent.width * desc.extent.height;
    uint32_t *pixels = ks_alloc(cmd->gpu->env, count, sizeof *pixels);
    if (!pixels) {
        ks_cmd_check(cmd, KS_ERROR_OUT_OF_MEMORY);
        return;
    }
    font_draw_atlas(&canvas->font, pixels);
    const ks_range staged = ks_cmd_stage(cmd, pixels, count * sizeof *pixels);
    ks_free(cmd->gpu->env, pixels);
    if (KS_STEP(cmd, ks_image_reserve(cmd->gpu, &desc, &canvas->atlas)))
        ks_cmd_fill_texture(cmd, staged, &canvas->atlas, 1);
}

void canvas_begin(app_canvas *canvas, ks_cmd *cmd, VkExtent2D size, double scale) {
    canvas->cmd = cmd;
    canvas->size = size;
    canvas->shapes.count = 0;
    if (scale == canvas->font.scale)
        return;
    canvas->font = font_measure(scale);
    make_atlas(canvas);
}

static void add(app_canvas *canvas, canvas_shape shape) {
    ks_cmd *cmd = canvas->cmd;
    if (KS_STEP(cmd, KS_RESERVE(cmd->gpu->env, canvas->shapes, canvas->shapes.count + 1)))
        canvas->shapes.items[canvas->shapes.count++] = shape;
}

static canvas_shape upright(double x, double y, double width, double height, uint32_t color) {
    return (canvas_shape){
        .center = {(float)(round(x) + width / 2), (float)(round(y) + height / 2)},
        .half_size = {(float)width / 2, (float)height / 2},
        .axis = {1, 0},
        .color = color,
    };
}

void canvas_box(app_canvas *canvas, double x, double y, double width, double height, double radius,
                uint32_t color) {
    canvas_shape shape = upright(x, y, round(width), round(height), color);
    shape.radius = (float)fmin(radius, fmin(width, height) / 2);
    add(canvas, shape);
}

void canvas_line(app_canvas *canvas, const double from[2], const double to[2], double width,
                 uint32_t color) {
    const double x = to[0] - from[0], y = to[1] - from[1], angle = atan2(y, x);
    add(canvas, (canvas_shape){
                    .center = {(float)(from[0] + x / 2), (float)(from[1] + y / 2)},
                    .half_size = {(float)(hypot(x, y) + width) / 2, (float)width / 2},
                    .axis = {(float)cos(angle), (float)sin(angle)},
                    .radius = (float)width / 2,
                    .color = color,
                });
}

void canvas_text(app_canvas *canvas, double x, double y, uint32_t color, const char *text,
                 size_t length) {
    const font_metrics *font = &canvas->font;
    for (size_t i = 0; i < length; i++) {
        const unsigned byte = (unsigned char)text[i];
        if (byte >> 6 == 2) /* continues a character in UTF-8 */
            continue;
        const unsigned glyph = KS_MIN(byte, FONT_MISSING), row = glyph / FONT_COLUMNS;
        canvas_shape shape = upright(x - font->overhang, y, font->width, font->height, color);
        shape.cell[0] = (float)((glyph % FONT_COLUMNS + 0.5) * font->width);
        shape.cell[1] = (float)((row + 0.5) * font->height);
        if (glyph != ' ')
            add(canvas, shape);
        x += font->advance;
    }
}

void canvas_draw(app_canvas *canvas) {
    static const ks_vertex_input input = {
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        .buffers = {{0, sizeof(canvas_shape), VK_VERTEX_INPUT_RATE_INSTANCE}},
        .attributes = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(canvas_shape, center)},
                       {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(canvas_shape, axis)},
                       {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(canvas_shape, cell)},
                       {3, 0, VK_FORMAT_R32_UINT, offsetof(canvas_shape, color)}},
    };
    static const ks_program program = {
        .vertex = SHADER_VIEW_CANVAS_VERT,
        .fragment = SHADER_VIEW_CANVAS_FRAG,
        .mix = KS_MIX_OVER,
        .input = &input,
    };
    ks_cmd *cmd = canvas->cmd;
    const size_t count = canvas->shapes.count;
    if (count == 0)
        return;
    const ks_range shapes = ks_cmd_stage(cmd, canvas->shapes.items, count * sizeof(canvas_shape));
    const ks_binding atlas = ks_sampled(&canvas->atlas, KS_SAMPLER_NEAREST);
    ks_set set = ks_cmd_set(cmd, &atlas, 1);
    KS_PUSH(&set, canvas->size);
    ks_cmd_use(cmd, &program, &set);
    ks_cmd_viewport(cmd, (VkRect2D){.extent = canvas->size});
    KS_CMD(cmd, BindVertexBuffers, 0, 1, &shapes.buffer, &shapes.offset);
    ks_cmd_draw(cmd, 6, (uint32_t)count);
}

void canvas_destroy(app_canvas *canvas, ks_gpu *gpu) {
    ks_image_destroy(gpu, &canvas->atlas);
    ks_free(gpu->env, canvas->shapes.items);
    *canvas = (app_canvas){0};
}
