/* Pushes to different sets at once. This and the scene are built with the thread sanitizer. */
#include <pthread.h>

#include <kiseki/trails.h>

#include "support/check.h"

enum {
    THREADS = 4,
    TRAILS = 300,
    STEPS = 200,
};

typedef struct worker {
    ks_scene *scene;
    ks_trails set;
    ks_result result;
} worker;

/* Attributes come part of the way through, so that pushes allocate. */
static ks_result step(const worker *w, int number) {
    static const float values[4 * TRAILS] = {0};
    DEFAULTS(ks_samples, samples);
    samples.count = TRAILS;
    samples.origin[0] = number;
    samples.positions = values;
    samples.colors = number > 20 ? values : NULL;
    samples.velocities = number > 40 ? values : NULL;
    KS_TRY(ks_trails_push(w->scene, w->set, number, &samples));
    KS_TRY(ks_trails_break(w->scene, w->set, 0, 1));
    KS_TRY(ks_trails_rewind(w->scene, w->set, 1, 1, number - 1));
    return ks_trails_clear(w->scene, w->set, 2, 1);
}

static void *work(void *user) {
    worker *w = user;
    for (int number = 0; number < STEPS && w->result == KS_OK; number++)
        w->result = step(w, number);
    return NULL;
}

TEST(pushes_to_different_sets_run_at_once) {
    ks_scene *scene;
    worker workers[THREADS];
    pthread_t threads[THREADS];
    DEFAULTS(ks_trails_desc, desc);
    desc.count = TRAILS;
    assert_ok(ks_scene_create(NULL, &scene));
    for (worker *w = workers; w < workers + THREADS; w++) {
        *w = (worker){.scene = scene};
        assert_ok(ks_trails_create(scene, &desc, &w->set));
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (worker *w = workers; w < workers + THREADS; w++) {
        double head[3];
        assert_ok(w->result);
        assert_ok(ks_trails_position(scene, w->set, TRAILS - 1, STEPS, head));
        assert_near(head[0], STEPS - 1, 0);
    }
    ks_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pushes_to_different_sets_run_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
