// Visits the pixels of a Box in the current band: down each column along its longer side, in one
// flat loop, so that invocations with boxes of different shapes stay in step.
#ifndef WALK_GLSL
#define WALK_GLSL

#include "common/coverage.glsl"
#include "common/sums.glsl"

// Coordinates are whole numbers, with x and y swapped if `steep`.
struct Walk {
    bool steep;
    vec2 at;
    float column_end;
    float stride, last_column;
    vec2 rows;               // the first and the last that may be visited
    float slope, edge, span; // a column's rows are those in edge + slope x + [0, span]
};

void enter_column(inout Walk walk) {
    float edge = walk.edge + walk.slope * walk.at.x;
    walk.at.y = max(ceil(edge), walk.rows.x);
    walk.column_end = min(edge + walk.span, walk.rows.y);
}

// Takes every `lanes`-th column, from number `lane`.
Walk walk_begin(Box box, uint lane, uint lanes) {
    if (box.reach.y > box.reach.x)
        box = Box(box.center, perpendicular(box.axis), box.reach.yx);
    vec2 center = box.center - 0.5;
    vec2 reach = abs(box.axis) * box.reach.x + abs(box.axis.yx) * box.reach.y;
    vec4 bounds = vec4(max(ceil(center - reach), vec2(0.0, float(band_top))),
                       min(floor(center + reach), vec2(frame.width, float(band_bottom)) - 1.0));
    Walk walk;
    walk.steep = abs(box.axis.y) > abs(box.axis.x);
    if (walk.steep) {
        bounds = bounds.yxwz;
        center = center.yx;
        box.axis = box.axis.yx;
    }
    bool any_pixels = bounds.y <= bounds.w && box.reach.y > 0.0; // false for NaN too
    walk.at.x = bounds.x + float(lane);
    walk.stride = float(lanes);
    walk.last_column = any_pixels ? bounds.z : -1.0;
    walk.rows = bounds.yw;
    walk.slope = box.axis.y / box.axis.x;
    walk.span = 2.0 * box.reach.y / abs(box.axis.x);
    walk.edge = center.y - walk.slope * center.x - 0.5 * walk.span;
    enter_column(walk);
    return walk;
}

bool walk_goes_on(Walk walk) {
    return walk.at.x <= walk.last_column;
}

// Each step takes this many pixels of a column. They share work, and hide each other's latency.
const int WALK_ROWS = 3;

// Pixels beyond the column's end must get no light.
float walk_share(Walk walk, int row) {
    return walk.at.y + float(row) <= walk.column_end ? 1.0 : 0.0;
}

vec2 walk_pixel(Walk walk, int row) {
    vec2 at = vec2(walk.at.x, min(walk.at.y + float(row), walk.rows.y));
    return walk.steep ? at.yx : at;
}

void walk_step(inout Walk walk) {
    walk.at.y += float(WALK_ROWS);
    if (walk.at.y > walk.column_end) {
        walk.at.x += walk.stride;
        enter_column(walk);
    }
}

#define SHADE_ROW(walk, row, shade, amounts) \
    Amounts amounts;                         \
    {                                        \
        vec2 pixel = walk_pixel(walk, row);  \
        float share = walk_share(walk, row); \
        amounts = shade;                     \
    }

// Adds the light of a shape at each pixel of a walk. `shade` is an expression of `pixel`, the
// pixel's corner, and of `share`, 1 or 0, that gives its Amounts. The loops test at the bottom,
// since a CPU driver runs the body of one that tests at the top once more than it needs to.
#define FILL(walk, shade)                                                              \
    if (walk_goes_on(walk))                                                            \
        do {                                                                           \
            Spill a = NO_SPILL, b = NO_SPILL, c = NO_SPILL;                            \
            do {                                                                       \
                SHADE_ROW(walk, 0, shade, first)                                       \
                SHADE_ROW(walk, 1, shade, second)                                      \
                SHADE_ROW(walk, 2, shade, third)                                       \
                deposit(ivec2(walk_pixel(walk, 0)), first, a);                         \
                deposit(ivec2(walk_pixel(walk, 1)), second, b);                        \
                deposit(ivec2(walk_pixel(walk, 2)), third, c);                         \
                walk_step(walk);                                                       \
            } while (walk_goes_on(walk) && (a.nibbles | b.nibbles | c.nibbles) == 0u); \
            settle(a);                                                                 \
            settle(b);                                                                 \
            settle(c);                                                                 \
        } while (walk_goes_on(walk));

#endif
