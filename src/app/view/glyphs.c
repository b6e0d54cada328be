/* The outlines of Kiseki's typeface: a narrow monospace, drawn with one round pen.
 *
 * A glyph is 0 to 8 wide. The baseline is at 0, small letters reach 12, capitals 16 and ascenders
 * 18, and descenders go down to -6. Each step is a letter and the point that it ends at:
 *
 *   M  lift the pen and move      H  a quarter turn that sets off horizontally
 *   L  a straight line            V  a quarter turn that sets off vertically
 *   D  a dot
 */
#include "app/view/font.h"

#define CAPITAL_O "M4 16H8 11L8 5V4 0H0 5L0 11V4 16"
#define CAPITAL_P "M0 0L0 16L4 16H8 12V4 7L0 7"
#define SMALL_O "M4 12H8 8L8 4V4 0H0 4L0 8V4 12"
#define ARCH "M0 8V4 12H8 8L8 0"
#define BOWL_LEFT "M8 12L4 12H0 8L0 4V4 0H8 4"
#define BOWL_RIGHT "M0 8V4 12H8 8L8 4V4 0L0 0"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): letters share their parts */
static const char *const outlines[FONT_GLYPHS] = {
    [' '] = "",
    ['!'] = "M4 16L4 6D4 0",
    ['"'] = "M2 18L2 12M6 18L6 12",
    ['#'] = "M3 16L1 0M7 16L5 0M0 10L9 10M-1 6L8 6",
    ['$'] = "M8 12V4 15H0 12V4 8H8 4V4 1H0 4M4 18L4 -2",
    ['%'] = "M8 16L0 0M1 16H3 14V1 12H-1 14V1 16M7 4H9 2V7 0H5 2V7 4",
    ['&'] = "M9 0L2 11L1 13V4 16H6 13V3 9H0 4V4 0H8 7",
    ['\''] = "M4 18L4 12",
    ['('] = "M7 18H2 10L2 4V7 -4",
    [')'] = "M1 18H6 10L6 4V1 -4",
    ['*'] = "M4 16L4 6M0 13L8 8M8 13L0 8",
    ['+'] = "M4 12L4 4M0 8L8 8",
    [','] = "D4 0M4 0L2 -4",
    ['-'] = "M1 8L7 8",
    ['.'] = "D4 0",
    ['/'] = "M8 18L0 -2",
    ['0'] = CAPITAL_O "M4 9L4 7",
    ['1'] = "M0 13L4 16L4 0M0 0L8 0",
    ['2'] = "M0 13V4 16H8 12L7 9L0 1L0 0L8 0",
    ['3'] = "M0 16L8 16L3 10L4 10H8 5V4 0H0 3",
    ['4'] = "M4 16L0 5L0 4L8 4M6 9L6 0",
    ['5'] = "M8 16L0 16L0 10L4 10H8 5V4 0H0 3",
    ['6'] = "M6 16H0 8L0 5V4 0H8 5V4 10H0 5",
    ['7'] = "M0 16L8 16L8 15L3 0",
    ['8'] = "M4 16H8 12V4 8H0 4V4 0H8 4V4 8H0 12V4 16",
    ['9'] = "M2 0H8 8L8 11V4 16H0 11V4 6H8 11",
    [':'] = "D4 10D4 0",
    [';'] = "D4 10D4 0M4 0L2 -4",
    ['<'] = "M8 13L0 8L8 3",
    ['='] = "M0 10L8 10M0 4L8 4",
    ['>'] = "M0 13L8 8L0 3",
    ['?'] = "M0 13V4 16H8 12V6 9H4 6D4 0",
    ['@'] = "M7 -2L4 -2H-1 4L-1 10V4 16H9 10L9 4L6 4H4 7V6 10L9 10",
    ['A'] = "M0 0L4 16L8 0M1 4L7 4",
    ['B'] = "M0 0L0 16L4 16H8 12V4 8L0 8M4 8H8 4V4 0L0 0",
    ['C'] = "M8 13V4 16H0 11L0 5V4 0H8 3",
    ['D'] = "M0 0L0 16L3 16H8 11L8 5V3 0L0 0",
    ['E'] = "M8 16L0 16L0 0L8 0M0 8L6 8",
    ['F'] = "M8 16L0 16L0 0M0 8L6 8",
    ['G'] = "M8 13V4 16H0 11L0 5V4 0H8 4L8 8L4 8",
    ['H'] = "M0 0L0 16M8 0L8 16M0 8L8 8",
    ['I'] = "M1 16L7 16M4 16L4 0M1 0L7 0",
    ['J'] = "M3 16L8 16L8 4V4 0H0 4",
    ['K'] = "M0 0L0 16M8 16L2 8L8 0M0 8L2 8",
    ['L'] = "M0 16L0 0L8 0",
    ['M'] = "M0 0L0 16L4 7L8 16L8 0",
    ['N'] = "M0 0L0 16L8 0L8 16",
    ['O'] = CAPITAL_O,
    ['P'] = CAPITAL_P,
    ['Q'] = CAPITAL_O "M4 3L8 -3",
    ['R'] = CAPITAL_P "M4 7L8 0",
    ['S'] = "M8 13V4 16H0 12V4 8H8 4V4 0H0 3",
    ['T'] = "M0 16L8 16M4 16L4 0",
    ['U'] = "M0 16L0 4V4 0H8 4L8 16",
    ['V'] = "M0 16L4 0L8 16",
    ['W'] = "M-1 16L1 0L4 11L7 0L9 16",
    ['X'] = "M0 16L8 0M8 16L0 0",
    ['Y'] = "M0 16L4 7L8 16M4 7L4 0",
    ['Z'] = "M0 16L8 16L0 0L8 0",
    ['['] = "M7 18L2 18L2 -4L7 -4",
    ['\\'] = "M0 18L8 -2",
    [']'] = "M1 18L6 18L6 -4L1 -4",
    ['^'] = "M0 10L4 16L8 10",
    ['_'] = "M-1 -4L9 -4",
    ['`'] = "M2 18L5 15",
    ['a'] = "M1 12L4 12H8 8L8 0L3 0H0 3V4 7L8 7",
    ['b'] = "M0 18L0 0" BOWL_RIGHT,
    ['c'] = "M8 10V4 12H0 8L0 4V4 0H8 2",
    ['d'] = "M8 18L8 0" BOWL_LEFT,
    ['e'] = "M0 6L8 6L8 8V4 12H0 8L0 4V4 0L7 0",
    ['f'] = "M8 18L7 18H4 15L4 0M0 12L8 12",
    ['g'] = "M8 12L8 -2V4 -6L1 -6" BOWL_LEFT,
    ['h'] = "M0 18L0 0" ARCH,
    ['i'] = "M1 12L4 12L4 0M0 0L8 0D4 18",
    ['j'] = "M2 12L6 12L6 -2V2 -6L0 -6D6 18",
    ['k'] = "M0 18L0 0M8 12L2 6L8 0M0 6L2 6",
    ['l'] = "M0 18L4 18L4 3V7 0L8 0",
    ['m'] = "M0 0L0 12L5 12H8 9L8 0M4 12L4 0",
    ['n'] = "M0 12L0 0" ARCH,
    ['o'] = SMALL_O,
    ['p'] = "M0 12L0 -6" BOWL_RIGHT,
    ['q'] = "M8 12L8 -6" BOWL_LEFT,
    ['r'] = "M2 12L2 0M2 8V6 12L8 12",
    ['s'] = "M7 12L3 12H0 9V3 6L5 6H8 3V5 0L0 0",
    ['t'] = "M2 16L2 3V5 0L8 0M0 12L8 12",
    ['u'] = "M0 12L0 4V4 0H8 4M8 12L8 0",
    ['v'] = "M0 12L4 0L8 12",
    ['w'] = "M-1 12L1 0L4 9L7 0L9 12",
    ['x'] = "M0 12L8 0M8 12L0 0",
    ['y'] = "M0 12L4 0M8 12L3 -4V0 -6",
    ['z'] = "M0 12L8 12L0 0L8 0",
    ['{'] = "M8 18H4 15L4 10V1 7H4 4L4 -1V8 -4",
    ['|'] = "M4 18L4 -4",
    ['}'] = "M0 18H4 15L4 10V7 7H4 4L4 -1V0 -4",
    ['~'] = "M0 7V2 10L6 6H8 9",
    [FONT_LEFT] = "M9 8L-1 8M3 12L-1 8L3 4",
    [FONT_RIGHT] = "M-1 8L9 8M5 12L9 8L5 4",
    [FONT_UP] = "M4 2L4 14M0 10L4 14L8 10",
    [FONT_DOWN] = "M4 14L4 2M0 6L4 2L8 6",
    [FONT_MISSING] = "M0 0L0 14L8 14L8 0L0 0",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

const char *font_outline(unsigned glyph) {
    return outlines[glyph] ? outlines[glyph] : outlines[FONT_MISSING];
}
