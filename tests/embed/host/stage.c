#include "embed/host/stage.h"

#include <string.h>

#define FOCAL 80.0 /* pixels */
#define EYE_Z 7.0
#define GEAR_DISTANCE 12.0 /* of its near face */

enum {
    WIDE = 14, /* pixels */
    THIN = 3,
    THIN_HEIGHT = -16,
    GEAR_INSIDE = 5,
    GEAR_OUTSIDE = 11,
};

static const vec3 HAZE = {0.02, 0.01, 0.03}, WIDE_COLOR = {0.4, 0.1, 0};

static double wide_height(uint32_t step) {
    return 14 + 1.25 * (step % 3);
}

static vec3 thin_color(uint32_t step) {
    return (vec3){0.1 * (step % 4), 0, 0.5};
}

ks_trails_desc ribbon_style(double width) {
    DEFAULTS(ks_trails_desc, desc);
    desc.count = 1;
    desc.capacity = 4;
    desc.curve = KS_CURVE_LINEAR;
    desc.fade = 0;
    desc.width = width;
    desc.width_units = KS_UNITS_PIXELS;
    vec3_store((vec3){1, 1, 1}, desc.color);
    return desc;
}

ks_result ribbon_lay(ks_scene *scene, ks_trails set, double height, double distance) {
    KS_TRY(ks_trails_clear(scene, set, 0, 1));
    for (int end = -1; end <= 0; end++) {
        DEFAULTS(ks_samples, samples);
        samples.count = 1;
        const float position[] = {end ? -12 : 12, (float)(height * distance / FOCAL),
                                  (float)(EYE_Z - distance)};
        samples.positions = position;
        KS_TRY(ks_trails_push(scene, set, end, &samples));
    }
    return KS_OK;
}

static ks_trails add_ribbons(ks_scene *scene, uint32_t count, double width, vec3 color) {
    ks_trails_desc desc = ribbon_style(width);
    desc.count = count;
    vec3_store(color, desc.color);
    ks_trails set;
    assert_ok(ks_trails_create(scene, &desc, &set));
    return set;
}

static void add_gear(stage *s) {
    DEFAULTS(ks_gear_desc, gear);
    gear.body_radius = 1.1;
    gear.tooth_height = gear.tooth_width = 0.2;
    gear.tooth_gap = 0.3;
    gear.bore_radius = 0;
    gear.position[2] = EYE_Z - GEAR_DISTANCE - gear.thickness;
    vec3_store((vec3){0, 1, 0}, gear.color);
    assert_ok(ks_gear_create(s->scene, &gear, &s->gear));
}

void stage_create(stage *s) {
    assert_ok(ks_scene_create(&test_host, &s->scene));
    s->haze = add_ribbons(s->scene, 1, 200, HAZE);
    s->wide = add_ribbons(s->scene, 64, WIDE, WIDE_COLOR); /* so that one trail is a small change */
    s->thin = add_ribbons(s->scene, 1, THIN, thin_color(0));
    assert_ok(ribbon_lay(s->scene, s->haze, 0, 5));
    stage_advance(s, 0, 1);
    add_gear(s);
}

void stage_move(stage *s, uint32_t step) {
    assert_ok(ribbon_lay(s->scene, s->wide, wide_height(step), 0.98 * WALL_DISTANCE));
}

void stage_advance(stage *s, uint32_t step, uint32_t count) {
    stage_move(s, step);
    assert_ok(ks_trails_destroy(s->scene, s->thin));
    s->thin = add_ribbons(s->scene, count, THIN, thin_color(step));
    assert_ok(ribbon_lay(s->scene, s->thin, THIN_HEIGHT, 1.02 * WALL_DISTANCE));
}

ks_look stage_rich_look(void) {
    DEFAULTS(ks_look, look);
    look.bloom = 0.5;
    look.aperture = 0.1;
    look.trail_light = look.occlusion = 1;
    return look;
}

void stage_decorate(stage *s) {
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 0, 255, 255};
    DEFAULTS(ks_wander, wander);
    DEFAULTS(ks_trails_desc, trails);
    ks_trails set;
    wander.count = 8;
    wander.radius = 2;
    trails.wander = &wander;
    trails.width = 0.3;
    trails.opacity = 0.3;
    assert_ok(ks_texture_create(s->scene, 2, 1, pixels, &trails.texture));
    assert_ok(ks_trails_create(s->scene, &trails, &set));
    trails.strands = 12;
    trails.width = 0.02;
    assert_ok(ks_trails_create(s->scene, &trails, &set));

    DEFAULTS(ks_spiral_desc, points);
    ks_spiral spiral;
    points.count = 300;
    points.spacing = points.size = 0.2;
    points.position[1] = -1.5;
    points.opacity = 0.1;
    assert_ok(ks_spiral_create(s->scene, &points, &spiral));
}

ks_view stage_view(VkExtent2D size, conventions c) {
    const double nearest = 0.5, farthest = 100;
    DEFAULTS(ks_view, view);
    view.width = size.width;
    view.height = size.height;
    view.reversed_depth = c.reversed;
    view.flip_y = c.flip_y;
    view.focus = EYE_Z;
    const double pose[16] = {[0] = 1, [5] = 1, [10] = 1, [14] = -EYE_Z, [15] = 1};
    const double projection[16] = {
        [0] = 2 * FOCAL / size.width,
        [5] = (c.flip_y ? 2 : -2) * FOCAL / size.height,
        [10] = c.reversed ? 0 : farthest / (nearest - farthest),
        [11] = -1,
        [14] = c.reversed ? nearest : nearest * farthest / (nearest - farthest),
    };
    memcpy(view.view, pose, sizeof pose);
    memcpy(view.projection, projection, sizeof projection);
    return view;
}

static float depth_at(const ks_view *view, double distance) {
    return (float)(view->projection[14] / distance - view->projection[10]);
}

void frame_create(frame *f, const host *h, target_desc desc, conventions c) {
    *f = (frame){
        .views = {stage_view(desc.size, c)},
        .view_count = 1,
        .sky = {0, 0.05, 0.2},
        .wall = {0.15, 0.3, 0},
    };
    target_create(&f->target, h, desc);
}

void frame_destroy(frame *f) {
    target_destroy(&f->target);
}

static backdrop backdrop_of(const frame *f) {
    backdrop b = {
        .sky = f->sky,
        .wall = f->wall,
        .sky_depth = f->views[0].reversed_depth ? 0 : 1,
        .wall_depth = depth_at(&f->views[0], WALL_DISTANCE),
        .wall_count = f->view_count,
        .draw_more = f->draw_more,
    };
    for (uint32_t i = 0; i < f->view_count; i++) {
        const ks_view *view = &f->views[i];
        b.walls[i] = (VkRect2D){{view->x, view->y}, {view->width / 2, view->height}};
    }
    return b;
}

ks_result frame_record(const frame *f, VkCommandBuffer commands, ks_renderer *renderer,
                       const ks_scene *scene) {
    const target *t = &f->target;
    const backdrop b = backdrop_of(f);
    ks_result result = ks_renderer_begin_frame(renderer);
    target_draw_opaque(t, commands, &b);
    if (t->desc.storage) {
        const ks_storage_image stored = target_begin_storage(t, commands);
        for (uint32_t i = 0; !result && i < f->view_count; i++)
            result = ks_renderer_draw_to_image(renderer, commands, scene, &f->views[i],
                                               &t->depth_desc, &stored);
        target_end_storage(t, commands);
        return result;
    }
    for (uint32_t i = 0; !result && i < f->view_count; i++)
        result = ks_renderer_prepare(renderer, commands, scene, &f->views[i], &t->depth_desc);
    target_begin_overlay(t, commands);
    for (uint32_t i = 0; !result && i < f->view_count; i++)
        result = ks_renderer_composite(renderer, commands, f->views[i].index, &t->attachments);
    target_end_overlay(t, commands);
    return result;
}

void frame_draw(const frame *f, host *h, ks_renderer *renderer, const ks_scene *scene) {
    assert_ok(frame_record(f, host_begin(h, 0), renderer, scene));
    host_submit(h, 0);
    host_wait(h, 0);
}

/* The part of a pixel, centred at `y`, that a level ribbon covers. */
static double cover(double y, double height, double width) {
    return ks_clamp(width / 2 + 0.5 - fabs(y - height), 0, 1);
}

static double screen(double a, double b) {
    return a + b - a * b;
}

/* Light added to what is under it, as kiseki/vulkan.h says of each kind of target. */
static vec3 blended(const target *t, vec3 under, vec3 light) {
    if (t->desc.format != UNORM || t->desc.linear)
        return target_encode(t, vec3_add(under, light));
    const vec3 a = target_encode(t, under), b = target_encode(t, light);
    return (vec3){screen(a.x, b.x), screen(a.y, b.y), screen(a.z, b.z)};
}

static void check_color(const target *t, int x, int y, vec3 expected) {
    const vec3 found = target_pixel(t, x, y);
    const double tolerance =
        t->desc.format == HALF ? 0.002 + 0.005 * vec3_length(expected) : 3.0 / 255;
    if (!(vec3_distance(found, expected) <= tolerance))
        fail_msg("pixel (%d, %d) is (%.3f, %.3f, %.3f) and not (%.3f, %.3f, %.3f)", x, y, found.x,
                 found.y, found.z, expected.x, expected.y, expected.z);
}

static void check_depth(const target *t, int x, int y, float expected) {
    if (t->desc.write_depth && !t->desc.multisampled)
        assert_near(target_depth(t, x, y), expected, 1e-5);
}

/* The gear hides the sky, which is all that has much blue, and is green. */
static void check_gear(const frame *f, const ks_view *view, int x, int y, vec3 light) {
    const target *t = &f->target;
    const vec3 found = target_pixel(t, x, y), least = target_encode(t, light);
    const vec3 more = target_encode(t, vec3_add(light, (vec3){0, 0.02, f->sky.z / 4}));
    assert_between(found.z, least.z - 0.01, more.z);
    assert_between(found.y, more.y, 4);
    check_depth(t, x, y, depth_at(view, GEAR_DISTANCE));
}

static void check_in_view(const frame *f, const backdrop *b, const ks_view *view, int x, int y) {
    const double right = x + 0.5 - view->x - view->width / 2.0;
    const double up = view->y + view->height / 2.0 - y - 0.5;
    const bool walled = x - view->x < (int)view->width / 2;
    vec3 light = vec3_add_scaled(HAZE, WIDE_COLOR, cover(up, wide_height(f->step), WIDE));
    light = vec3_add_scaled(light, thin_color(f->step), walled ? 0 : cover(up, THIN_HEIGHT, THIN));
    light = vec3_scale(light, view->pre_exposure);
    if (walled || f->gearless || hypot(right, up) > GEAR_OUTSIDE) {
        check_color(&f->target, x, y, blended(&f->target, walled ? b->wall : b->sky, light));
        check_depth(&f->target, x, y, walled ? b->wall_depth : b->sky_depth);
    } else if (hypot(right, up) < GEAR_INSIDE) {
        check_gear(f, view, x, y, light);
    }
}

static const ks_view *view_at(const frame *f, int x, int y) {
    for (const ks_view *view = f->views; view < f->views + f->view_count; view++)
        if ((uint32_t)(x - view->x) < view->width && (uint32_t)(y - view->y) < view->height)
            return view;
    return NULL;
}

void frame_check(const frame *f) {
    const target *t = &f->target;
    const backdrop b = backdrop_of(f);
    for (int y = 0; y < (int)t->desc.size.height; y++)
        for (int x = 0; x < (int)t->desc.size.width; x++) {
            const ks_view *view = view_at(f, x, y);
            if (view)
                check_in_view(f, &b, view, x, y);
            else
                check_color(t, x, y, target_encode(t, b.sky));
        }
}
