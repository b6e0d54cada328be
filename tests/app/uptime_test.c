/* Every built-in scene moves as smoothly after thirty days as in its first minute. */
#include <string.h>

#include "app/scene.h"
#include "app/variation.h"
#include "support/studio.h"

static const picture *shoot_document(ks_document *document, double time) {
    DEFAULTS(ks_pose, pose);
    assert_ok(ks_document_get_pose(document, 0, time, 1, &pose));
    assert_ok(ks_view_set_pose(&test_host, &studio.view, &pose));
    picture *p = blank_picture();
    ks_scene *scene = ks_document_scene(document);
    assert_ok(ks_scene_set_time(scene, time));
    assert_ok(ks_context_render(studio.context, scene, &studio.view, KS_PIXELS_FLOAT, p));
    return p;
}

static double change_between(const picture *a, const picture *b) {
    double change = 0;
    EACH_PIXEL(x, y)
    for (int c = 0; c < 3; c++)
        change += fabs((double)a->at[y][x][c] - b->at[y][x][c]);
    return change;
}

/* A clock that had lost precision would stand still for a frame, and then jump. */
TEST(the_thirtieth_day_is_as_smooth_as_the_first_minute) {
    const double month = 30 * 86400.0;
    for (const app_builtin *builtin = app_builtins; builtin->name; builtin++) {
        if (strncmp(builtin->name, "bench-", 6) == 0)
            continue;
        DEFAULTS(ks_document_desc, desc);
        desc.path = builtin->name;
        desc.text = builtin->json;
        desc.edit = app_vary;
        desc.edit_user = &(app_variation){.density = 1, .strands = 0.01};
        ks_document *document;
        assert_ok(ks_document_create(&test_host, &desc, &document));
        const double early =
            change_between(shoot_document(document, 30), shoot_document(document, 30 + 1 / 60.0));
        const picture *last = shoot_document(document, month);
        double step = 0;
        for (int frame = 1; frame <= 3; frame++) {
            const picture *next = shoot_document(document, month + frame / 60.0);
            const double change = change_between(last, next);
            assert_between(change / early, 0.2, 5);
            assert_true(frame == 1 || fabs(change / step - 1) < 0.2);
            step = change;
            last = next;
        }
        ks_document_destroy(document);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(the_thirtieth_day_is_as_smooth_as_the_first_minute),
    };
    return RUN_STUDIO_TESTS(tests);
}
