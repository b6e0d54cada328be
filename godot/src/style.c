#include "style.h"

#include <math.h>

enum {
    RGBA8 = 5 /* Image.FORMAT_RGBA8 */
};

static gd_value default_style;

/* Softer, shorter and rounder than in a scene file, for a first trail in a game. */
static void begin(void *self) {
    style *own = self;
    options_begin(&own->options, &ks_trails_schema, &own->desc);
    own->desc.curve = KS_CURVE_SMOOTH;
    own->desc.lifetime = 1;
    own->desc.fade = 2;
    own->desc.width = 0.25;
    own->desc.softness = 0.75;
    own->desc.intensity = 1.5;
    own->desc.cap = KS_CAP_ROUND;
    own->taper = 0.75f;
    own->desc.head_linger = 0.25;
}

static void end(void *self) {
    style *own = self;
    options_end(&own->options);
    gd_keep(&own->texture, GD_NULL);
    gd_keep(&own->pixels, GD_NULL);
}

static const gd_class style_class = {
    .name = "KisekiStyle",
    .parent = "Resource",
    .brief = "How trails look.",
    .description =
        "Any number of [KisekiTrail3D] and [KisekiCrowd3D] nodes may share one. Trails that "
        "share a style are drawn together.",
    .size = sizeof(style),
    .begin = begin,
    .end = end,
};

static gd_value note_new_pixels(void *self, const gd_value *arguments, const void *user) {
    (void)arguments, (void)user;
    ((style *)self)->pixels_are_stale = true;
    return GD_NULL;
}

static gd_value set_texture(void *self, const gd_value *arguments, const void *user) {
    style *own = self;
    const gd_value changed = gd_string("changed"),
                   listener = GD(gd_self(self), "get", gd_string("_note_new_pixels"));
    if (gd_is_true(own->texture))
        GD(own->texture, "disconnect", changed, listener);
    if (gd_is_true(arguments[0]))
        GD(arguments[0], "connect", changed, listener);
    options_keep_resource(&own->options, &own->texture, arguments[0]);
    return note_new_pixels(self, arguments, user);
}

static gd_value get_texture(void *self, const gd_value *arguments, const void *user) {
    (void)arguments, (void)user;
    return ((style *)self)->texture;
}

static gd_value set_taper(void *self, const gd_value *arguments, const void *user) {
    (void)user;
    ((style *)self)->taper = (float)fmin(fmax(gd_to_float(arguments[0]), 0), 1);
    options_note_change(self);
    return GD_NULL;
}

static gd_value get_taper(void *self, const gd_value *arguments, const void *user) {
    (void)arguments, (void)user;
    return gd_float(((style *)self)->taper);
}

void style_add_class(void) {
    gd_add_class(&style_class);
    gd_add_method(&(gd_method){.name = "_note_new_pixels", .function = note_new_pixels});
    gd_add_property(&(gd_property){
        {"texture", GD_OBJECT, GD_HINT_RESOURCE, "Texture2D"},
        "Multiplies the colour. Its width runs along the trail, from the tail. It is read when it "
        "is set or changes, so a viewport's does not move.",
        set_texture,
        get_texture,
        NULL});
    gd_add_property(&(gd_property){{"taper", GD_FLOAT, GD_HINT_RANGE, "0,1,0.001"},
                                   "With no width_curve, the tail is narrower by this fraction.",
                                   set_taper,
                                   get_taper,
                                   NULL});
    /* A set lies in the world, on Godot's clock: another would take a trail away from its node. */
    options_add_properties(&ks_trails_schema, (const char *[]){"position", "scale", "clock_offset",
                                                               "clock_rate", "layers", NULL});
}

void style_stop(void) {
    gd_keep(&default_style, GD_NULL);
}

/* The image may be the texture's own, and is not to be changed. */
static void read_pixels(style *own) {
    gd_value image = gd_is_true(own->texture) ? GD0(own->texture, "get_image") : GD_NULL;
    own->pixels_are_stale = false;
    own->pixels_version++;
    gd_keep(&own->pixels, GD_NULL);
    if (!gd_is_true(image) || gd_is_true(GD0(image, "is_empty")))
        return;
    image = GD0(image, "duplicate");
    if (gd_is_true(GD0(image, "is_compressed")) && gd_to_int(GD0(image, "decompress")) != 0)
        return;
    GD0(image, "clear_mipmaps");
    GD(image, "convert", gd_int(RGBA8));
    own->width = (uint32_t)gd_to_int(GD0(image, "get_width"));
    own->height = (uint32_t)gd_to_int(GD0(image, "get_height"));
    gd_keep(&own->pixels, GD0(image, "get_data"));
}

const style *style_of(gd_value resource) {
    style *own = gd_instance_of(resource, &style_class);
    if (!own && !gd_is_true(default_style))
        gd_keep(&default_style, gd_new(style_class.name));
    own = own ? own : gd_instance_of(default_style, &style_class);
    options_refresh(&own->options);
    if (own->pixels_are_stale)
        read_pixels(own);
    return own;
}
