/* Annotation, presets and exaggeration, and dates on the command line. */
#include <stdlib.h>
#include <string.h>

#include "app/annotate/wording.h"
#include "support/program.h"

enum {
    WIDTH = 480,
    HEIGHT = 270,
    HEADER = 36,  /* rows that hold the title, the caption and the clock */
    LEGEND = 418, /* the first column of the legend */
};
#define RENDER(...) KISEKI("render", "--size=480x270", "--validate", __VA_ARGS__)

/* Two trails that cross at 0, 0, each at its own speed. */
#define CROSS "bird_id,t,x [m],y [m]\nwren,0,-40,0\nwren,8,40,0\nlark,0,0,-20\nlark,8,0,20\n"
#define DATED "time,x,y,z\n2024-01-31T23:00Z,0,0,10\n2024-02-01T01:00Z,72,0,30\n"

typedef struct picture {
    uint8_t pixels[HEIGHT][WIDTH][4];
} picture;

static picture shown, other;

static ks_result keep(void *user, const ks_image *image) {
    assert_int_equal(image->width * image->height, WIDTH * HEIGHT);
    memcpy(user, image->pixels, sizeof(picture));
    return KS_OK;
}

static void look_at(const char *path, picture *p) {
    assert_ok(ks_png_read(&test_host, path, keep, p));
}

/* The bounds of some pixels, inclusive. */
typedef struct area {
    int left, top, right, bottom, count;
} area;

static const area whole = {0, 0, WIDTH - 1, HEIGHT - 1, 0};

static area with(area a, int x, int y) {
    return a.count ? (area){KS_MIN(a.left, x), KS_MIN(a.top, y), KS_MAX(a.right, x), y, a.count + 1}
                   : (area){x, y, x, y, 1};
}

/* The pixels that are within `slack` of a colour, or those that are not. */
static area find(area in, uint32_t color, int slack, bool near) {
    area found = {0};
    for (int y = in.top; y <= in.bottom; y++)
        for (int x = in.left; x <= in.right; x++) {
            bool is_near = true;
            for (int k = 0; k < 3; k++)
                is_near &= abs(shown.pixels[y][x][k] - (int)(color >> (16 - 8 * k) & 255)) <= slack;
            found = is_near == near ? with(found, x, y) : found;
        }
    return found;
}

static area find_color(area in, uint32_t color) {
    return find(in, color, 8, true);
}

static area find_ink(area in) {
    return find(in, 0xffffff, 8, false);
}

static area find_changes(void) {
    area found = {0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            found = memcmp(shown.pixels[y][x], other.pixels[y][x], 4) ? with(found, x, y) : found;
    return found;
}

#define BOLD                                                               \
    "--preset=print", "--set=trails.0.width=2", "--set=trails.0.cap=butt", \
        "--set=trails.0.head_glow=0", "--set=trails.0.width_curve=[1]"

TEST(the_grid_and_the_legend_agree_with_the_trails) {
    assert_done(RENDER("cross.csv", "-o", "a.png", BOLD, "--annotate"));
    look_at("a.png", &shown);
    const area stage = {0, 0, LEGEND - 1, HEIGHT - 1, 0};
    const area legend = {LEGEND, HEADER, WIDTH - 1, HEIGHT - 1, 0};
    const area lark = find_color(stage, 0x1d6fc2), wren = find_color(stage, 0xe8730c);
    assert_true(lark.top > HEADER && lark.bottom - lark.top > 100);
    assert_near(wren.right - wren.left, 2 * (lark.bottom - lark.top), 4);
    assert_true(wren.right < LEGEND - 10);
    assert_true(find_color(legend, 0x1d6fc2).count > 0);
    assert_true(find_color(legend, 0x1d6fc2).bottom < find_color(legend, 0xe8730c).top);

    /* Along a row that no level line is on, a line crosses at each 10 m. */
    const double metre = (wren.right + 1 - wren.left) / 80.0;
    const int row = lark.top + (int)(5 * metre);
    for (int x = 0; x <= 80; x += 5) {
        const int column = wren.left + (int)(x * metre);
        const bool has_line = find_ink((area){column - 2, row, column + 2, row, 0}).count > 0;
        assert_int_equal(has_line, x % 10 == 0);
    }
}

TEST(a_scale_bar_is_as_long_as_it_says) {
    assert_done(RENDER("cross.csv", "-o", "a.png", BOLD, "--set=annotate.scale=bar"));
    look_at("a.png", &shown);
    const area wren = find_color((area){0, 0, LEGEND - 1, HEIGHT - 1, 0}, 0xe8730c);
    const area bar = find_color((area){0, HEIGHT - 14, WIDTH / 3, HEIGHT - 1, 0}, 0x14181f);
    assert_near(bar.right + 1 - bar.left, (wren.right + 1 - wren.left) / 8.0, 1); /* 10 m */
}

TEST(a_colour_bar_runs_through_the_colours_of_the_trails) {
    assert_done(
        RENDER("cross.csv", "-o", "a.png", BOLD, "--annotate", "--set=trails.0.color_by=speed"));
    look_at("a.png", &shown);
    const area stage = {0, 0, LEGEND - 1, HEIGHT - 1, 0};
    const area legend = {LEGEND, HEADER, LEGEND + 5, HEIGHT - 1, 0};
    const area fast = find_color(stage, 0xfde725), slow = find_color(stage, 0x440154);
    assert_true(fast.right - fast.left > 200 && slow.bottom - slow.top > 100);
    const area high = find_color(legend, 0xfde725), low = find_color(legend, 0x440154);
    assert_true(high.count > 0 && low.top - high.bottom > 90);
}

/* The clock moves on, and the glyphs that earlier frames asked for change nothing. */
TEST(a_frame_of_a_film_is_the_picture_of_its_time) {
    assert_done(RENDER("cross.csv", "-o", "f%d.png", "--annotate", "--frames=0:4", "--fps=1",
                       "--time=9", "--whole", "--preset=print"));
    assert_done(
        RENDER("cross.csv", "-o", "a.png", "--annotate", "--time=12", "--whole", "--preset=print"));
    assert_true(same_files("f3.png", "a.png"));
    look_at("f2.png", &shown);
    look_at("f3.png", &other);
    const area changed = find_changes();
    assert_true(changed.count > 10 && changed.left > WIDTH - 60 && changed.bottom < HEADER);
}

TEST(a_title_is_text_and_stays_clear_of_the_clock) {
    const char *dump = assert_done(KISEKI("dump", "cross.csv", "--title=[1, \"%s\"]")).out;
    assert_contains(dump, "\"title\": \"[1, \\\"%s\\\"]\"");
    assert_contains(assert_done(KISEKI("dump", "cross.csv", "--title=2024")).out, "\"2024\"");
    char title[600] = "--title=\u8ecc ";
    memset(title + strlen(title), 'W', 500);
    assert_exits(RENDER("cross.csv", "-o", "a.png", "--preset=print", title), 0, "no U+8ECC");
    assert_done(RENDER("cross.csv", "-o", "b.png", "--preset=print", "--title="));
    look_at("a.png", &shown);
    look_at("b.png", &other);
    const area changed = find_changes();
    assert_true(changed.left < 20 && changed.right > 380 && changed.bottom < HEADER);
    shown = other;
    assert_true(find_ink((area){0, 0, WIDTH - 1, 23, 0}).left > changed.right + 5);
}

TEST(any_size_and_any_scene_can_be_annotated) {
    put_text("point.csv", "x,y\n1e11,1e11\n");
    put_text("empty.json", "{\"annotate\": {\"scale\": \"grid\"}}");
    assert_done(RENDER("point.csv", "-o", "a.png", "--annotate", "--size=1x1"));
    assert_done(RENDER("point.csv", "-o", "a.png", "--annotate", "--size=900x3"));
    assert_done(RENDER("empty.json", "-o", "a.png"));
    look_at("a.png", &shown);
    assert_true(find(whole, 0, 100, false).count > 50);
    assert_exits(RENDER("empty.json", "-o", "a.pfm"), 0, "not annotated");
    assert_exits(RENDER("empty.json", "-o", "a.png", "--set=annotate.font=cross.csv"), 2,
                 "is not a font");
    assert_exits(RENDER("empty.json", "-o", "a.png", "--title=\xff"), 2, "UTF-8");
}

TEST(print_replaces_a_files_look_and_yields_to_later_changes) {
    put_text("dark.json",
             "{\"background\": \"#000010\", \"bloom\": 2, \"trails\": [{\"blend\": \"screen\","
             " \"keys\": [[0, 0, 0, 0], [1, 1, 0, 0]], \"fade\": 0}]}");
    assert_done(RENDER("dark.json", "-o", "a.png", "--preset=print"));
    look_at("a.png", &shown);
    assert_true(find(whole, 0xffffff, 0, true).count > WIDTH * HEIGHT / 2);
    assert_true(find_color(whole, 0x1f3550).count > 1000);
    put_text("dump.json", assert_done(KISEKI("dump", "dark.json", "--preset=print")).out);
    assert_done(RENDER("dump.json", "-o", "b.png"));
    assert_true(same_files("a.png", "b.png"));
    assert_contains(assert_done(KISEKI("dump", "dump.json", "--set=bloom=3")).out, "\"bloom\": 3");
}

TEST(exaggeration_stretches_heights_but_not_what_is_measured) {
    const outcome run =
        KISEKI("info", "dated.csv", "--set=exaggeration=5", "--set=trails.0.color_by=height");
    assert_contains(assert_exits(run, 0, "from 10 to 30").out, "[[0, 0, 50], [72, 0, 150]]");
    assert_exits(KISEKI("info", "kanata", "--set=exaggeration=5"), 2, "is for tables");
}

TEST(a_time_may_be_a_date_or_a_time_of_day) {
    static const char *const times[] = {"--time=2024-02-01T00:30", "--time=1 Feb 2024 01:30+01:00",
                                        "--time=00:30", "--time=1706747400"};
    for (size_t i = 0; i < KS_COUNT(times); i++)
        assert_contains(assert_done(KISEKI("info", "dated.csv", times[i])).out,
                        "\"time\": 1706747400,");
    assert_contains(assert_done(KISEKI("info", "dated.csv", "--time=23:00")).out,
                    "\"time\": 1706742000,");
    assert_exits(KISEKI("info", "dated.csv", "--time=01/02/2024"), 2, "two readings");
    assert_exits(KISEKI("info", "dated.csv", "--time=2024-02-30"), 2, "a date such as");
    assert_exits(RENDER("dated.csv", "-o", "a.png", "--time=2023-02-01"), 0, "samples run from");
}

static ks_document *load_table(const char *text, const char *override) {
    put_text("t.csv", text);
    const ks_document_desc desc = {sizeof desc, "t.csv", .overrides = &override,
                                   .override_count = override != NULL};
    ks_document *document;
    assert_ok(ks_document_create(NULL, &desc, &document));
    return document;
}

static void assert_clock(const char *table, double time, double span, const char *expected) {
    ks_document *document = load_table(table, NULL);
    ks_phrase large, small;
    word_clock(ks_document_annotation(document), time, span, &large, &small);
    assert_string_equal(ks_say("%s|%s", large.text, small.text).text, expected);
    ks_document_destroy(document);
}

TEST(the_clock_reads_as_the_table_does) {
    assert_clock(DATED, 1706747400, 7200, "00:30:00|1 Feb 2024, UTC");
    assert_clock(DATED, 1706745599.97, 30, "00:00:00.0|1 Feb 2024, UTC");
    assert_clock(DATED, -86400 + 60, 4e7, "31 Dec 1969|00:01 UTC");
    assert_clock("t,x,y\n1706747400,0,0\n", 1706747400.25, 2, "00:30:00.25|1 Feb 2024, UTC");
    assert_clock("t,x,y\n10:00:00,0,0\n", 36061, 900, "10:01:01|");
    assert_clock("t,x,y\n0,0,0\n", -1.26, 60, "\u22121.3 s|");
    assert_clock("frame,x,y\n0,0,0\n", 12.7, 60, "frame 12|");
    assert_clock("x,y\n0,0\n", 3, 60, "sample 3|");
}

TEST(a_legend_has_the_tables_own_names) {
    ks_document *document =
        load_table(CROSS "owl,0,1,1\n", "trails.0.palette=[\"#ff0000\", \"#00ff00\"]");
    const ks_annotation *about = ks_document_annotation(document);
    assert_string_equal(about->unit, "m");
    assert_string_equal(about->legends.items[0].label, "bird_id");
    assert_string_equal(about->legends.items[0].names[0], "lark, wren");
    assert_string_equal(about->legends.items[0].names[1], "owl");
    ks_document_destroy(document);

    document =
        load_table("t,x,y,Mode\n0,0,0,walk\n1,1,0,bus\n2,2,0,walk\n", "trails.0.color_by=mode");
    about = ks_document_annotation(document);
    assert_null(about->unit);
    assert_string_equal(about->legends.items[0].label, "Mode");
    assert_string_equal(about->legends.items[0].names[0], "bus");
    assert_string_equal(about->legends.items[0].names[1], "walk");
    ks_document_destroy(document);
}

TEST(tables_share_a_legend_of_their_highlighted_ids) {
    put_text("owl.csv", "t,x,y\n0,0,0\n8,1,1\n");
    const char *more = "owl.csv", *highlight = "highlight=wren,owl";
    const ks_document_desc desc = {
        sizeof desc,         "cross.csv",          .overrides = &highlight,
        .override_count = 1, .more_tables = &more, .more_table_count = 1};
    ks_document *document;
    assert_ok(ks_document_create(NULL, &desc, &document));
    const ks_annotation *about = ks_document_annotation(document);
    assert_int_equal(about->legends.count, 1);
    const ks_legend *legend = about->legends.items;
    assert_int_equal(legend->palette.count, 2);
    assert_string_equal(legend->names[0], "wren");
    assert_string_equal(legend->names[1], "owl");
    assert_near(legend->palette.colors[0][0], 1, 0); /* the second of `categorical` is orange */
    ks_document_destroy(document);
}

TEST(marks_are_round_and_can_be_told_apart) {
    assert_string_equal(word_number(3 * 0.1, 0.1).text, "0.3");
    assert_string_equal(word_number(-1e-17, 0.05).text, "0.00");
    assert_string_equal(word_number(5400020, 20).text, "5400020");
    assert_string_equal(word_number(-1.2e-8, 2e-9).text, "\u22121.2e-08");
    assert_string_equal(word_count(1002003).text, "1,002,003");
    assert_near(round_step(0.021), 0.05, 1e-12);
    assert_near(round_step(200), 200, 1e-9);
}

static int set_up(void **state) {
    const int failed = enter_scratch(state);
    if (!failed) {
        put_text("cross.csv", CROSS);
        put_text("dated.csv", DATED);
    }
    return failed;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_and_the_legend_agree_with_the_trails),
        cmocka_unit_test(a_scale_bar_is_as_long_as_it_says),
        cmocka_unit_test(a_colour_bar_runs_through_the_colours_of_the_trails),
        cmocka_unit_test(a_frame_of_a_film_is_the_picture_of_its_time),
        cmocka_unit_test(a_title_is_text_and_stays_clear_of_the_clock),
        cmocka_unit_test(any_size_and_any_scene_can_be_annotated),
        cmocka_unit_test(print_replaces_a_files_look_and_yields_to_later_changes),
        cmocka_unit_test(exaggeration_stretches_heights_but_not_what_is_measured),
        cmocka_unit_test(a_time_may_be_a_date_or_a_time_of_day),
        cmocka_unit_test(the_clock_reads_as_the_table_does),
        cmocka_unit_test(a_legend_has_the_tables_own_names),
        cmocka_unit_test(tables_share_a_legend_of_their_highlighted_ids),
        cmocka_unit_test(marks_are_round_and_can_be_told_apart),
    };
    return cmocka_run_group_tests(tests, set_up, leave_scratch);
}
