/* Reading back the pictures that the program writes, and a scene that is quick to draw. */
#ifndef TESTS_APP_PICTURES_H
#define TESTS_APP_PICTURES_H

#include <string.h>

#include <kiseki/io.h>

#include "support/program.h"

enum {
    WIDTH = 64,
    HEIGHT = 32,
};
#define SIZE "--size=64x32"

/* A pixel is a unit. The bar covers rows 4 to 11, and its head is at column 10 * time. */
#define BAR_SCENE                                                                          \
    "{\"background\": \"#2060a0\", \"dither\": false, \"tone_map\": false,"                \
    " \"camera\": {\"eye\": [32, 16, 9], \"target\": [32, 16, 0], \"ortho_height\": 32},"  \
    " \"trails\": [{\"keys\": [[0, 0, 24, 0], [6, 60, 24, 0]], \"width\": 8, \"fade\": 0," \
    " \"lifetime\": 99, \"color\": [0.5, 0, 0]}]}"

static inline int enter_with_bar(void **state) {
    const int failed = enter_scratch(state);
    if (!failed)
        put_text("bar.json", BAR_SCENE);
    return failed;
}

typedef struct picture {
    uint8_t pixels[HEIGHT][WIDTH][4];
    bool alpha;
} picture;

static inline ks_result keep_picture(void *user, const ks_image *image) {
    picture *kept = user;
    assert_int_equal(image->width, WIDTH);
    assert_int_equal(image->height, HEIGHT);
    memcpy(kept->pixels, image->pixels, sizeof kept->pixels);
    kept->alpha = image->alpha;
    return KS_OK;
}

static inline picture read_picture(const char *path) {
    picture kept = {0};
    assert_ok(ks_png_read(&test_host, path, keep_picture, &kept));
    return kept;
}

static inline int bar_length(const char *path) {
    const picture p = read_picture(path);
    int length = 0;
    while (length < WIDTH && p.pixels[8][length][0] > 128)
        length++;
    return length;
}

/* Hidden temporary files count too. */
#define assert_folder_holds(folder, listing) \
    assert_string_equal(assert_done(RUN("LC_ALL=C", "ls", "-A", folder)).out, listing)

#endif
