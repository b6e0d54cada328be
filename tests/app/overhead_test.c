/* A camera that looks exactly along its up vector. */
#include "app/pictures.h"

TEST(looking_straight_down_gives_the_picture_with_x_to_the_right) {
    /* From above, the bar runs from the left edge to column 40, and lies towards -Z. */
    assert_done(KISEKI("render", "bar.json", SIZE, "--validate", "--time=4", "-o", "down.png",
                       "--set=trails.0.keys=[[0, -32, 0, -8], [6, 28, 0, -8]]",
                       "--set=camera.eye=[0, 10, 0]", "--set=camera.target=[0, 0, 0]",
                       "--set=camera.up=[0, 1, 0]"));
    assert_int_equal(bar_length("down.png"), 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_straight_down_gives_the_picture_with_x_to_the_right),
    };
    return cmocka_run_group_tests(tests, enter_with_bar, leave_scratch);
}
