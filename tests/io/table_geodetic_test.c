/* Latitude and longitude, against the lengths of a degree on the WGS 84 ellipsoid. */
#include "io/tables.h"

static vec3 step(void) {
    const ks_row *rows = table.rows;
    assert_int_equal(table.row_count, 2);
    return (vec3){rows[1].x - rows[0].x, rows[1].y - rows[0].y, rows[1].z - rows[0].z};
}

TEST(x_is_metres_east_and_y_metres_north) {
    assert_ok(read_text("lat,lon,alt\n45,9.995,700\n45,10.005,760.5\n"));
    assert_near_vec3(step(), ((vec3){788.47, 0, 60.5}), 0.01);
    assert_near(table.rows[0].z, 700, 0);
    assert_logged("metres east and north of 45.000000 N 10.000000 E");
    assert_ok(read_text("lat,lon,alt_ft\n-45.005,10,0\n-44.995,10,1000\n"));
    assert_near_vec3(step(), ((vec3){0, 1111.32, 304.8}), 0.01);
}

TEST(a_long_flight_keeps_its_length) {
    assert_ok(read_text("lat,lon\n0,-40\n0,50\n"));
    assert_near(step().x, 90 * 111319.49, 1);
}

TEST(the_date_line_is_no_edge) {
    assert_ok(read_text("lat,lon\n0,179.995\n0,-179.995\n"));
    assert_near(step().x, 1113.19, 0.01);
    assert_ok(read_text("lat,lon\n10,359.995\n10,0.005\n"));
    assert_near(step().x, 1096.39, 0.01);
}

TEST(every_spelling_is_the_same_place) {
    static const char *const forms[][2] = {
        {"", "lat,lon\n-33.5,-70.25\n"},
        {"", "lat;lon\n-33,500;-70,250\n"},
        {"", "lat,lon\n33.5S,70.25 W\n"},
        {"", "lat,lon\nS33.5,W70.25\n"},
        {"", "lat,lon\n-33.5°,-70.25°\n"},
        {"", "lat,lon\n33°30'00\"S,70°15'0.0\"W\n"},
        {"", "LATITUDE,N/S,LONGITUDE,E/W\n33.5,S,70.25,W\n"},
        {"", "latitudeE7,longitudeE7\n-335000000,-702500000\n"},
        {"", "Timestamp,Callsign,Position,Altitude\n1,AB1,\"-33.5,-70.25\",0\n"},
        {"lat=:ddmm,lon=:ddmm", "lat,lon\n3330.000S,07015.000W\n"},
    };
    for (size_t i = 0; i < KS_COUNT(forms); i++) {
        assert_ok(read_with(forms[i][0], forms[i][1]));
        assert_logged("33.500000 S 70.250000 W");
    }
}

TEST(what_receivers_say_for_no_fix_breaks_the_trail) {
    assert_ok(read_text("lat,lon\n50,8\n0,0\n91,181\n50,8.1\n"));
    assert_logged("2 rows with a missing position");
    assert_true(table.row_count == 2 && table.breaks[1]);
    assert_ok(read_text("lat,lon\n0,0\n0,0.1\n"));
    assert_int_equal(table.row_count, 2);
}

TEST(an_aircraft_on_the_ground_is_at_no_height) {
    assert_ok(read_text("lat,lon,alt_baro\n50,8,ground\n50,8,100\n"));
    assert_near(step().z, 30.48, 1e-9);
}

TEST(angles_out_of_range_are_refused) {
    assert_invalid(read_text("lat,lon\n50,8\n120,8\n"), "line 3: lat is \"120\"");
    assert_invalid(read_text("lat,lon\n50,8\n50°61',8\n"), "not a number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x_is_metres_east_and_y_metres_north),
        cmocka_unit_test(a_long_flight_keeps_its_length),
        cmocka_unit_test(the_date_line_is_no_edge),
        cmocka_unit_test(every_spelling_is_the_same_place),
        cmocka_unit_test(what_receivers_say_for_no_fix_breaks_the_trail),
        cmocka_unit_test(an_aircraft_on_the_ground_is_at_no_height),
        cmocka_unit_test(angles_out_of_range_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
