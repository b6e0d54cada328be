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

// A column may have no pixel. Its one step then stands on a pixel that must get no light.
bool walk_is_inside(Walk walk) {
    return walk.at.y <= walk.column_end;
}

vec2 walk_pixel(Walk walk) {
    vec2 at = vec2(walk.at.x, min(walk.at.y, walk.rows.y));
    return walk.steep ? at.yx : at;
}

void walk_step(inout Walk walk) {
    walk.at.y += 1.0;
    if (!walk_is_inside(walk)) {
        walk.at.x += walk.stride;
        enter_column(walk);
    }
}

// Adds the light of a shape at each pixel of a walk. `shade` is an expression of `pixel`, the
// pixel's corner, and of `inside`, 1 or 0, that gives its Amounts.
#define FILL(walk, shade)                                    \
    while (walk_goes_on(walk)) {                             \
        Spill spill;                                         \
        do {                                                 \
            vec2 pixel = walk_pixel(walk);                   \
            float inside = walk_is_inside(walk) ? 1.0 : 0.0; \
            spill = deposit(ivec2(pixel), shade);            \
            walk_step(walk);                                 \
        } while (walk_goes_on(walk) && !spill.pending);      \
        settle(spill);                                       \
    }

#endif
