/* Scene files of earlier releases still give the pictures that those drew of them. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include <kiseki/io.h>

#include "support/program.h"

enum {
    WIDTH = 192,
    HEIGHT = 108,
    BYTES = WIDTH * HEIGHT * 4,
};

static ks_result keep_pixels(void *pixels, const ks_image *image) {
    assert_true(image->width == WIDTH && image->height == HEIGHT);
    memcpy(pixels, image->pixels, BYTES);
    return KS_OK;
}

TEST(stored_scenes_keep_their_pictures) {
    static uint8_t then[BYTES], now[BYTES];
    glob_t pictures;
    assert_int_equal(glob(RELEASE_FOLDER "/*/scenes/*.png", 0, NULL, &pictures), 0);
    assert_int_equal(pictures.gl_pathc, 12);
    for (size_t i = 0; i < pictures.gl_pathc; i++) {
        const char *picture = pictures.gl_pathv[i];
        char scene[4096];
        snprintf(scene, sizeof scene, "%.*sjson", (int)(strlen(picture) - strlen("png")), picture);
        assert_done(KISEKI("render", scene, "--size=192x108", "--time=12", "-o", "now.png"));
        assert_ok(ks_png_read(&test_host, picture, keep_pixels, then));
        assert_ok(ks_png_read(&test_host, "now.png", keep_pixels, now));
        double difference = 0;
        for (size_t at = 0; at < BYTES; at++)
            difference += abs(now[at] - then[at]);
        print_message("%s: %.3f\n", scene + sizeof RELEASE_FOLDER,
                      difference / (3 * WIDTH * HEIGHT));
        /* The first release lit small gears unlike their meshes, and there are many at this size.
         */
        const double most = strstr(scene, "clockwork.json") ? 1.7
                            : strstr(scene, "orrery.json")  ? 0.5
                                                            : 0.3;
        assert_between(difference / (3 * WIDTH * HEIGHT), 0, most);
    }
    globfree(&pictures);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(stored_scenes_keep_their_pictures)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
