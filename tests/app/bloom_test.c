/* The glow is gathered in squares of 4 pixels, which must not show. */
#include <string.h>

#include <kiseki/io.h>

#include "support/program.h"

enum {
    SIDE = 384
};

static ks_result keep_pixels(void *pixels, const ks_image *image) {
    memcpy(pixels, image->pixels, (size_t)SIDE * SIDE * 4);
    return KS_OK;
}

TEST(the_glow_beside_a_slanting_edge_has_no_steps) {
    put_text("line.json", "{\"bloom\": 1, \"dither\": false, \"background\": [0, 0, 0],"
                          " \"camera\": {\"eye\": [0, 0, 100], \"ortho_height\": 384},"
                          " \"trails\": [{\"keys\": [[0, -400, -50, 0], [1, 400, 50, 0]],"
                          " \"color\": [1, 1, 1], \"width\": 2, \"fade\": 0, \"lifetime\": 9}]}");
    assert_done(KISEKI("render", "line.json", "--size=384x384", "--time=1", "-o", "line.png"));
    static uint8_t pixels[SIDE][SIDE][4];
    assert_ok(ks_png_read(&test_host, "line.png", keep_pixels, pixels));
    int least = 255, most = 0;
    for (int step = -8; step <= 8; step++) {
        const int glow = pixels[SIDE / 2 - 4 - step][SIDE / 2 + 8 * step][0];
        least = KS_MIN(least, glow);
        most = KS_MAX(most, glow);
    }
    assert_between((double)most / least, 1, 1.15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_glow_beside_a_slanting_edge_has_no_steps)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
