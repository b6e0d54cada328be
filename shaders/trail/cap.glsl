// The square end of a tangled stroke. As a head leaves a corner, or while it trembles, the joints
// behind it would stick out at once past where the ribbon ended. So what lies beyond that old end
// is trimmed by a line that swings round to the new direction as the head goes on. Tails likewise.
#ifndef CAP_GLSL
#define CAP_GLSL

#include "trail/tangle.glsl"

// Two lines on the screen, each a normal and an offset. What is beyond both is trimmed.
struct Cap {
    vec3 old_end, swung;
};

// Directions are angles, which point out of the ribbon. These are scalars because they leave a
// loop.
struct Approach {
    float tip_x, tip_y, tip_heading;
    float x, y, heading; // where the last span that is neither noise nor near the tip ends
    bool bends;          // and so swings by itself
};

Approach find_approach(uint slot, bool head, float radius, Variety variety) {
    Approach found = Approach(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, false);
    float path = 0.0, baseline = min(0.5 * radius + 0.5, 5.0); // over which the tip has its heading
    uint count = 0u;
    bool more;
    do {
        Span span = load_span(slot, variety);
        vec2 range = head ? span.live : span.live.yx;
        vec3 point = clip_point(position_at(span.curve, range.y));
        vec2 outer = on_screen(point),
             inner = on_screen(clip_point(position_at(span.curve, range.x)));
        float size = distance(inner, outer), noise = noisiness(size);
        vec2 way = step_in_pixels(point, velocity_at(span.curve, range.y)).xy * (head ? 1.0 : -1.0);
        if (count == 0u) {
            found.tip_x = outer.x;
            found.tip_y = outer.y;
            found.tip_heading = atan(way.y, way.x + 1e-20);
            found.bends = CURVE == CURVE_SMOOTH && !span.merged &&
                          noisiness(length(step_in_pixels(point, chord_of(span.curve)))) == 0.0;
        }
        vec2 tip = vec2(found.tip_x, found.tip_y);
        if (path < baseline && (count > 0u || size < baseline)) {
            vec2 chord = tip - LERP(outer, inner, saturate((baseline - path) / (size + 1e-6)));
            found.tip_heading = found.bends ? found.tip_heading : atan(chord.y, chord.x + 1e-20);
        }
        way = noise < 1.0 ? way : tip - inner;
        if (noise < 1.0 || path == 0.0) {
            found.x = outer.x;
            found.y = outer.y;
            found.heading = atan(way.y, way.x + 1e-20);
        }
        path += size * (1.0 - noise);
        more = range.x == (head ? 0.0 : 1.0) && (head ? span.before.alive : span.after.alive) > 0.0;
        more = more || range.x == range.y; // a pause
        slot = head ? kept_before(slot) : span.end_slot;
    } while (more && path < radius + 1.5 && ++count < MOST_RIVALS);
    return found;
}

vec2 direction_of(float heading) {
    return vec2(cos(heading), sin(heading));
}

// `slot` is that of the span on which the trail ends.
Cap find_cap(uint slot, bool head, float radius, Variety variety) {
    Approach approach = find_approach(slot, head, radius, variety);
    vec2 tip = vec2(approach.tip_x, approach.tip_y), corner = vec2(approach.x, approach.y);
    float turn = approach.tip_heading - approach.heading;
    turn -= TAU * round(turn / TAU);
    // It has swung fully when a mitre would fit.
    float needed = (radius + 0.5) * sin(min(abs(turn), 0.5 * PI)) + 1e-6;
    float swing = approach.bends ? 1.0 : saturate(distance(corner, tip) / needed);
    vec2 old = direction_of(approach.heading),
         swung = direction_of(approach.heading + turn * swing);
    return Cap(vec3(old, max(dot(old, corner), dot(old, tip))), vec3(swung, dot(swung, tip)));
}

// The share of a pixel that is not trimmed.
float kept_by(Cap cap, vec2 pixel) {
    vec3 center = vec3(pixel + 0.5, -1.0);
    return saturate(0.5 - min(dot(cap.old_end, center), dot(cap.swung, center)));
}

#endif
