/* Image files, and that they appear whole or not at all. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "io/documents.h"

static ks_image image_of(const void *pixels, uint32_t width, uint32_t height,
                         ks_pixel_format format, bool alpha) {
    return (ks_image){sizeof(ks_image), width, height, format, pixels, .alpha = alpha};
}

static ks_result compare(void *user, const ks_image *image) {
    const ks_image *expected = user;
    assert_int_equal(image->width, expected->width);
    assert_int_equal(image->height, expected->height);
    assert_int_equal(image->alpha, expected->alpha);
    assert_memory_equal(image->pixels, expected->pixels, (size_t)4 * image->width * image->height);
    return KS_OK;
}

static void assert_png_holds(ks_image image, const uint8_t *expected) {
    assert_ok(ks_png_write(&test_host, "out.png", &image));
    image.pixels = expected;
    assert_ok(ks_png_read(&test_host, "out.png", compare, &image));
    assert_int_equal(remove("out.png"), 0);
}

TEST(opaque_bytes_survive_a_png) {
    uint8_t pixels[7 * 37 * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 4 == 3 ? 255 : (uint8_t)(i / 4 + 80 * (i % 4));
    assert_png_holds(image_of(pixels, 7, 37, KS_PIXELS_SRGB8, false), pixels);
    assert_png_holds(image_of(pixels, 37, 7, KS_PIXELS_SRGB8, true), pixels);
}

/* Linear 0.5 is sRGB 188, 0.25 is 137, and 0.2 is 124. */
TEST(floats_are_encoded_and_clamped) {
    const float pixels[] = {0.5f, 0.25f, 0, 0.1f, 9, -1, NAN, 0};
    assert_png_holds(image_of(pixels, 2, 1, KS_PIXELS_FLOAT, false),
                     (uint8_t[]){188, 137, 0, 255, 255, 0, 0, 255});
}

/* Each colour times its alpha is the sRGB byte of the light. */
TEST(alpha_is_divided_out_of_the_bytes) {
    const float floats[] = {0.2f, 0, 0, 0.8f, 0, 0, 0, 0, 0.5f, 0.25f, 0, 0, 9, NAN, -1, NAN};
    assert_png_holds(image_of(floats, 4, 1, KS_PIXELS_FLOAT, true),
                     (uint8_t[]){155, 0, 0, 204, 0, 0, 0, 0, 255, 186, 0, 188, 255, 0, 0, 255});
    assert_png_holds(image_of((uint8_t[]){124, 31, 0, 102}, 1, 1, KS_PIXELS_SRGB8, true),
                     (uint8_t[]){255, 64, 0, 124});
}

static ks_image linear(ks_image image) {
    image.linear_alpha = true;
    return image;
}

TEST(alpha_is_divided_out_in_linear_light) {
    const float floats[] = {0.1f, 0.05f, 0, 0.2f, 0, 0, 0, 0, 0.25f, 0.0625f, 0, 0};
    assert_png_holds(linear(image_of(floats, 3, 1, KS_PIXELS_FLOAT, true)),
                     (uint8_t[]){188, 137, 0, 51, 0, 0, 0, 0, 255, 137, 0, 64});
    assert_png_holds(linear(image_of((uint8_t[]){124, 0, 0, 102}, 1, 1, KS_PIXELS_SRGB8, true)),
                     (uint8_t[]){188, 0, 0, 102});
}

TEST(a_pfm_runs_from_the_bottom) {
    const float pixels[] = {1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 1e9f, 0};
    const ks_image image = image_of(pixels, 2, 2, KS_PIXELS_FLOAT, true);
    assert_ok(ks_pfm_write(&test_host, "out.pfm", &image));
    char bytes[100];
    FILE *stream = fopen("out.pfm", "rb");
    assert_int_equal(fread(bytes, 1, sizeof bytes, stream), 12 + 48);
    fclose(stream);
    assert_memory_equal(bytes, "PF\n2 2\n-1.0\n", 12);
    assert_memory_equal(bytes + 12, ((float[]){7, 8, 9, 10, 11, 1e9f, 1, 2, 3, 4, 5, 6}), 48);
    remove("out.pfm");
}

/* A limit on file size stands in for a full disk. The small image fails only as it is closed. */
TEST(a_failed_write_leaves_the_earlier_file) {
    static uint8_t noise[256 * 256 * 4];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)ks_hash(i);
    write_text("out", "earlier");
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    for (int i = 0; i < 4; i++) {
        const ks_image image = image_of(noise, i % 2 ? 256 : 8, 8, KS_PIXELS_SRGB8, false);
        test_log_clear();
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max});
        const ks_result result = (i / 2 ? ks_pfm_write : ks_png_write)(&test_host, "out", &image);
        setrlimit(RLIMIT_FSIZE, &before);
        assert_int_equal(result, KS_ERROR_FILE);
        assert_string_equal(test_log(), "cannot write out: File too large\n");
        struct stat status;
        assert_int_equal(stat("out", &status), 0);
        assert_int_equal(status.st_size, strlen("earlier"));
        assert_int_equal(count_files(), 1);
    }
    remove("out");
}

TEST(a_link_is_written_through) {
    ks_image image = image_of((uint8_t[]){1, 2, 3, 255}, 1, 1, KS_PIXELS_SRGB8, false);
    write_text("real.png", "earlier");
    assert_int_equal(symlink("real.png", "link.png"), 0);
    assert_ok(ks_png_write(&test_host, "link.png", &image));
    assert_ok(ks_png_read(&test_host, "real.png", compare, &image));
    remove("real.png");
    remove("link.png");
}

static struct stat overwrite(const char *path) {
    const ks_image image = image_of((uint8_t[]){1, 2, 3, 255}, 1, 1, KS_PIXELS_SRGB8, false);
    struct stat status;
    assert_ok(ks_png_write(&test_host, path, &image));
    assert_int_equal(stat(path, &status), 0);
    return status;
}

TEST(a_file_keeps_who_may_use_it) {
    umask(022);
    assert_int_equal(overwrite("a.png").st_mode & 07777, 0644);
    static const mode_t modes[] = {0600, 0666, 0440};
    for (size_t i = 0; i < KS_COUNT(modes); i++) {
        assert_int_equal(chmod("a.png", modes[i]), 0);
        assert_int_equal(overwrite("a.png").st_mode & 07777, modes[i]);
    }
    const uid_t owner = getuid() ? getuid() : 65534; /* only root can give a file away */
    const gid_t group = getuid() ? getgid() : 65534;
    assert_int_equal(chown("a.png", owner, group), 0);
    const struct stat status = overwrite("a.png");
    assert_true(status.st_uid == owner && status.st_gid == group);

    /* As Linux stores u::rw,u:7:r,g::-,m::r,o::-. The mode alone would let the group read. */
    /* clang-format off */
    static const uint8_t list[] = {2, 0, 0, 0,
        1, 0, 6, 0, 255, 255, 255, 255,  2, 0, 4, 0, 7, 0, 0, 0,  4, 0, 0, 0, 255, 255, 255, 255,
        16, 0, 4, 0, 255, 255, 255, 255,  32, 0, 0, 0, 255, 255, 255, 255};
    /* clang-format on */
    uint8_t kept[sizeof list];
    assert_int_equal(setxattr("a.png", "system.posix_acl_access", list, sizeof list, 0), 0);
    overwrite("a.png");
    assert_int_equal(getxattr("a.png", "system.posix_acl_access", kept, sizeof kept), sizeof list);
    assert_memory_equal(kept, list, sizeof list);
    remove("a.png");
}

TEST(bad_files_and_images_are_named) {
    ks_image image = image_of((uint8_t[]){1, 2, 3, 255}, 1, 1, KS_PIXELS_SRGB8, false);
    assert_fails(ks_png_write(&test_host, "none/a.png", &image), KS_ERROR_FILE, "none/a.png");
    assert_fails(ks_png_write(&test_host, ".", &image), KS_ERROR_FILE, "directory");
    assert_fails(ks_png_read(&test_host, "a.png", compare, NULL), KS_ERROR_FILE, "read a.png");
    assert_ok(ks_png_write(&test_host, "a.png", &image));
    assert_int_equal(truncate("a.png", 56), 0);
    assert_fails(ks_png_read(&test_host, "a.png", compare, NULL), KS_ERROR_FILE, "read a.png");
    remove("a.png");
    image.width = 0;
    assert_invalid(ks_pfm_write(&test_host, "a.pfm", &image), "0x1");
    assert_int_equal(count_files(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opaque_bytes_survive_a_png),
        cmocka_unit_test(floats_are_encoded_and_clamped),
        cmocka_unit_test(alpha_is_divided_out_of_the_bytes),
        cmocka_unit_test(alpha_is_divided_out_in_linear_light),
        cmocka_unit_test(a_pfm_runs_from_the_bottom),
        cmocka_unit_test(a_failed_write_leaves_the_earlier_file),
        cmocka_unit_test(a_link_is_written_through),
        cmocka_unit_test(a_file_keeps_who_may_use_it),
        cmocka_unit_test(bad_files_and_images_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
