/* More large pieces than the renderer's lists have room for. */
#include "support/studio.h"

static void add_copies(ks_trails_desc desc, uint32_t count, vec3 from, vec3 to) {
    desc.count = count;
    desc.capacity = 2;
    empty_the_scene();
    const ks_trails trails = add_trails(desc);
    for (uint32_t i = 0; i < count; i++) {
        push(trails, i, 0, from.x, from.y, from.z);
        push(trails, i, 1, to.x, to.y, to.z);
    }
}

/* Each covers all 256 tiles, and the lists hold 24,576 such. */
TEST(pieces_that_find_the_lists_full_give_the_same_sums) {
    ks_trails_desc desc = plain_trails();
    desc.width = 1000;
    desc.opacity = 0.001;
    add_copies(desc, 26000, (vec3){-100, 0, 0}, (vec3){100, 0, 0});
    const picture *p = shoot(1);
    EACH_PIXEL(x, y)
    assert_near(p->at[y][x][0], 26, 0.005);
    studio.view.shuffle = 30001;
    assert_same_bytes(p, shoot(1));
}

/* A sheet through the near plane asks for the most pieces that a span can have. */
TEST(spans_are_cut_more_coarsely_rather_than_dropped) {
    ks_trails_desc desc = plain_trails();
    desc.facing = KS_FACING_FIXED;
    desc.width = 0.04;
    look_from((vec3){0}, (vec3){0, 0, -1});
    add_copies(desc, 1, (vec3){0.2, 0, -5}, (vec3){0.2, 0, 5});
    const double one = total_light(shoot(1));
    assert_int_equal(last_stats().coarsened, 0);
    add_copies(desc, 400, (vec3){0.2, 0, -5}, (vec3){0.2, 0, 5});
    const picture *p = shoot(1);
    assert_int_equal(last_stats().coarsened, 400);
    assert_near(total_light(p) / one, 400, 2);
    studio.view.shuffle = 55;
    assert_same_bytes(p, shoot(1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST_WITH(pieces_that_find_the_lists_full_give_the_same_sums, KS_RASTER_COMPUTE),
        WITH_EACH_RASTERISER(spans_are_cut_more_coarsely_rather_than_dropped),
    };
    return RUN_STUDIO_TESTS(tests);
}
