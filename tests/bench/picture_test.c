/* The picture check passes what differs only in its sampling, and fails the ways of being fast. */
#include "support/check.h"

#include "app/bench/picture.h"
#include "io/srgb.h"

enum {
    WIDTH = 100, /* not a whole number of tiles */
    HEIGHT = 60,
};

/* Upright lines over a grey background. */
typedef struct drawing {
    int count, shift, channel;
    int width;    /* in pixels, across which each line's light is spread */
    double light; /* in one row of a line */
} drawing;

static const drawing usual = {.count = 6, .width = 1, .light = 0.4};
static const double grey = 0.2;

static picture digest(ks_env *env, drawing d) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int k = 0; k < 3; k++) {
                const int from = x - d.shift;
                const bool lit = from >= 0 && from / 16 < d.count && from % 16 < d.width;
                pixels[y][x][k] =
                    ks_srgb_encode(grey + (lit && k == d.channel ? d.light / d.width : 0));
            }
    DEFAULTS(ks_look, look);
    look.background[0] = look.background[1] = look.background[2] =
        ks_srgb_decode(ks_srgb_encode(grey));
    picture made = {0};
    assert_ok(picture_digest(env, pixels[0][0], WIDTH, HEIGHT, &look, &made));
    return made;
}

static likeness compare(drawing subject, drawing reference) {
    ks_env env = {.host = test_host};
    picture a = digest(&env, subject), b = digest(&env, reference);
    const likeness found = picture_compare(&a, &b);
    picture_free(&env, &a);
    picture_free(&env, &b);
    return found;
}

TEST(softer_edges_are_alike) {
    assert_near(compare(usual, usual).difference, 0, 0);
    assert_true(compare((drawing){6, .shift = 1, .width = 2, .light = 0.4}, usual).alike);
    assert_false(compare(usual, usual).blank);
}

TEST(a_missing_line_is_measured_and_fails) {
    const likeness found = compare((drawing){5, .width = 1, .light = 0.4}, usual);
    assert_near(found.difference, 1.0 / 6, 0.005);
    assert_near(found.light, 5.0 / 6, 0.005);
    assert_false(found.alike);
}

TEST(dim_moved_recoloured_and_empty_pictures_fail) {
    assert_false(compare((drawing){6, .width = 1, .light = 0.37}, usual).alike);
    assert_false(compare((drawing){6, .shift = 8, .width = 1, .light = 0.4}, usual).alike);
    assert_false(compare((drawing){6, .channel = 2, .width = 1, .light = 0.4}, usual).alike);
    assert_false(compare((drawing){0, .width = 1}, usual).alike);
    assert_false(compare(usual, (drawing){0, .width = 1}).alike);
}

TEST(two_empty_pictures_are_alike_but_blank) {
    const likeness found = compare((drawing){0, .width = 1}, (drawing){0, .width = 1});
    assert_true(found.alike && found.blank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(softer_edges_are_alike),
        cmocka_unit_test(a_missing_line_is_measured_and_fails),
        cmocka_unit_test(dim_moved_recoloured_and_empty_pictures_fail),
        cmocka_unit_test(two_empty_pictures_are_alike_but_blank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
