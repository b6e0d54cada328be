/* Which samples a ring keeps. Pushes follow these rules on the CPU, and feeds on the device.
 *
 * The newest knot, the head, is always the newest sample. The next sample either follows it, which
 * keeps it for good, or takes its place. Needs a KS_TRACK (see portable.h) whose places and times
 * count from its anchor, as those of samples do. */
#ifndef KS_SHARED_PUSHING_H
#define KS_SHARED_PUSHING_H

#define KS_STRAIGHT (1.0 / 128) /* a change of course that is no bend: about half a degree */
#define KS_CORNER 0.5           /* one that is a corner */
#define KS_CORNER_KNOTS 2.0     /* of the spare ones, so many are for corners alone */

/* How a sample fails to go on as the span before it went. */
struct ks_swerve {
    ks_real miss;   /* the change of velocity, times that span's duration */
    ks_real chord;  /* the greater of the two speeds, likewise */
    ks_real lasted; /* that duration, but never 0 */
    ks_real style;  /* as `miss`, for the colour, width, side or data that changes most against its
                       size */
};

KS_SHARED ks_real ks_vector_miss(vec3 before, vec3 head, vec3 next, ks_real ratio) {
    return vec3_distance(vec3_scale(vec3_sub(next, head), ratio), vec3_sub(head, before));
}

KS_SHARED ks_real ks_relative_miss(ks_real before, ks_real head, ks_real next, ks_real ratio) {
    return fabs((next - head) * ratio - (head - before)) / (KS_MAX(before, head) + 1e-6);
}

/* Data has no scale but its own change. */
KS_SHARED ks_real ks_datum_miss(ks_real before, ks_real head, ks_real next, ks_real ratio) {
    const ks_real first = head - before, second = (next - head) * ratio;
    return fabs(second - first) /
           (KS_MAX(fabs(first), fabs(second)) + 1e-4 * ratio * fabs(head) + 1e-20);
}

KS_SHARED ks_real ks_data_miss(vec4 a, vec4 b, vec4 c, ks_real ratio) {
    const ks_real x = ks_datum_miss(a.x, b.x, c.x, ratio), y = ks_datum_miss(a.y, b.y, c.y, ratio);
    const ks_real z = ks_datum_miss(a.z, b.z, c.z, ratio), w = ks_datum_miss(a.w, b.w, c.w, ratio);
    return KS_MAX(KS_MAX(x, y), KS_MAX(z, w));
}

KS_SHARED vec4 ks_data_mix(vec4 a, vec4 b, float s) {
    const vec4 mixed = {a.x + (b.x - a.x) * s, a.y + (b.y - a.y) * s, a.z + (b.z - a.z) * s,
                        a.w + (b.w - a.w) * s};
    return mixed;
}

KS_SHARED KS_STRUCT ks_swerve ks_swerve_of(KS_STRUCT ks_rules rules, KS_STRUCT ks_sample a,
                                           KS_STRUCT ks_sample b, KS_STRUCT ks_sample c) {
    const ks_real instant = 1e-6 * rules.lifetime, wait = KS_MAX(c.time - b.time, instant);
    const ks_real lasted = KS_MAX(b.time - a.time, instant), ratio = lasted / wait;
    const vec3 span = vec3_sub(b.place, a.place), step = vec3_sub(c.place, b.place);
    KS_STRUCT ks_swerve swerve = {
        ks_vector_miss(a.place, b.place, c.place, ratio),
        sqrt(KS_MAX(vec3_dot(span, span), vec3_dot(step, step) * ratio * ratio)), lasted, 0.0};
    if ((rules.flags & KS_RULE_ATTRIBUTES) != 0u) {
        const ks_real color =
            ks_vector_miss(a.color, b.color, c.color, ratio) / (vec3_length(b.color) + 1e-6);
        const ks_real alpha = ks_relative_miss(a.alpha, b.alpha, c.alpha, ratio);
        const ks_real width = ks_relative_miss(a.width, b.width, c.width, ratio);
        const ks_real side = ks_vector_miss(a.side, b.side, c.side, ratio);
        swerve.miss += ks_vector_miss(a.velocity, b.velocity, c.velocity, ratio) * rules.lifetime;
        const ks_real data = ks_data_miss(a.data, b.data, c.data, ratio);
        swerve.style = KS_MAX(KS_MAX(KS_MAX(color, alpha), KS_MAX(width, side)), data);
    }
    return swerve;
}

/* Whether the head of a ring that thins its samples may give way to the next.
 *
 * It may if it adds nothing. While each miss is within a tolerance, so is every sample that has
 * given way, however many: none is further than that from where the last span puts its time.
 *
 * It must if the ring could not otherwise last. The more that a trail has kept ahead of its pace,
 * the more a knot has to add, so knots gather where the path bends. */
KS_SHARED bool ks_gives_way(KS_TRACK track, KS_STRUCT ks_rules rules, KS_STRUCT ks_pen pen,
                            KS_STRUCT ks_sample next) {
    const KS_STRUCT ks_sample before = ks_track_sample(track, pen.count - 2u);
    const KS_STRUCT ks_sample head = ks_track_sample(track, pen.count - 1u);
    const KS_STRUCT ks_swerve swerve = ks_swerve_of(rules, before, head, next);
    const ks_real lifetime = rules.lifetime * pen.share;
    const ks_real chord = head.time > before.time ? swerve.chord : 0.0;
    bool gives = swerve.miss <= KS_MIN(KS_STRAIGHT * chord, rules.tolerance) &&
                 swerve.style <= KS_STRAIGHT &&
                 next.time - before.time < rules.longest_span * lifetime;

    const ks_real debt = pen.debt - 1e-3;
    if (!gives && debt > 0.0) {
        const ks_real room = KS_MAX(rules.spare - KS_CORNER_KNOTS, 0.0);
        const ks_real stride = swerve.chord * lifetime / (swerve.lasted * rules.pace) + 1e-20;
        const ks_real worth = KS_MAX(swerve.miss / stride, swerve.style) / KS_CORNER;
        const bool corner = swerve.miss > KS_CORNER * chord || swerve.style > KS_CORNER;
        gives = corner
                    ? debt > rules.spare
                    : debt > room || debt * debt * debt > room * room * room * KS_MIN(worth, 1.0);
    }
    return gives;
}

/* A side vector that swings the ribbon's edge far enough counts as a step. Where samples drift, one
 * is near only if it repeats the knot, as it does in a game that is paused. */
KS_SHARED bool ks_is_near(KS_TRACK track, KS_STRUCT ks_rules rules, uint32_t knot,
                          KS_STRUCT ks_sample next) {
    const vec3 step = vec3_sub(next.place, ks_track_place(track, knot));
    const ks_real least = rules.min_distance;
    bool near = vec3_dot(step, step) <= least * fabs(least);
    if ((rules.flags & (KS_RULE_DRIFTS | KS_RULE_POINTS)) == KS_RULE_DRIFTS &&
        next.time == ks_track_time(track, knot))
        near = vec3_dot(step, step) == 0.0 &&
               vec3_distance(ks_track_sample(track, knot).velocity, next.velocity) == 0.0;
    if (near && (rules.flags & KS_RULE_FIXED) != 0u)
        near = vec3_distance(ks_track_sample(track, knot).side, next.side) * rules.width / 2.0 <=
               KS_MAX(least, 0.0);
    return near;
}

/* What a sample does to a ring. It is then written as the newest knot of the new pen. */
struct ks_push {
    KS_STRUCT ks_pen pen;
    bool broken;   /* nothing joins it to the knot before */
    bool replaces; /* the head */
    bool far;      /* the ring must first be anchored at it */
};

KS_SHARED KS_STRUCT ks_push ks_push_sample(KS_TRACK track, KS_STRUCT ks_rules rules,
                                           KS_STRUCT ks_pen pen, KS_STRUCT ks_sample next,
                                           uint32_t trail) {
    KS_STRUCT ks_push push = {pen, true, false, true};
    push.pen.ended = false;
    push.pen.near = false;
    if (pen.count > 0u) {
        const uint32_t head = pen.count - 1u;
        const vec3 step = vec3_sub(next.place, ks_track_place(track, head));
        const ks_real wait = next.time - ks_track_time(track, head), age = next.time;
        const ks_real square_step = vec3_dot(step, step), square = vec3_dot(next.place, next.place);
        push.broken = pen.ended || square_step > rules.max_jump * rules.max_jump ||
                      wait > rules.max_gap + KS_TIME_ROUNDING * fabs(age);
        const bool near = !push.broken && ks_is_near(track, rules, head, next);
        push.replaces = near && pen.near;

        ks_real far_age = KS_FAR_LIFETIMES * rules.lifetime;
        if (rules.pace > 0.0) {
            if (!push.broken && !push.replaces && head > 0u && !ks_track_is_broken(track, head))
                push.replaces = ks_gives_way(track, rules, pen, next);
            const ks_real earned = wait * rules.pace / (rules.lifetime * pen.share);
            push.pen.debt = ks_clamp(pen.debt + (push.replaces ? 0.0 : 1.0) - earned, 0.0,
                                     rules.pace + rules.spare + 1.0);
            /* A change of velocity is seen only in times that are fine enough. */
            far_age = ks_clamp(KS_FAR_WAITS * wait, 4.0 * rules.lifetime, far_age);
        }
        push.pen.near = push.replaces ? ks_is_near(track, rules, head - 1u, next) : near;
        /* Blocks of trails take turns, which spreads the uploads over frames. */
        push.far = (square > KS_FAR_UNITS * KS_FAR_UNITS &&
                    (push.broken || square > KS_FAR_STEPS * KS_FAR_STEPS * square_step)) ||
                   (age > far_age &&
                    age > far_age * (1.0 + KS_FLOAT(trail / KS_UPLOAD_ITEMS % 256u) / 256.0));
        push.far = push.far && (rules.flags & KS_RULE_POINTS) == 0u;
    }
    if (!push.replaces && pen.count < rules.ring)
        push.pen.count++;
    else if (!push.replaces)
        push.pen.oldest = pen.oldest + 1u < rules.ring ? pen.oldest + 1u : 0u;
    return push;
}

/* Of the next of so many points that replace a trail. */
KS_SHARED ks_real ks_age_of_point(KS_STRUCT ks_rules rules, KS_STRUCT ks_pen pen, uint32_t points) {
    return rules.lifetime * pen.share * KS_FLOAT(points - 1u - pen.count) /
           KS_FLOAT(KS_MAX(points, 2u) - 1u);
}

/* Whether a ring of so many slots would cut the trail short, if it kept one more knot at `time`. */
KS_SHARED bool ks_is_crowded(KS_TRACK track, uint32_t slots, ks_real time, ks_real lifetime) {
    const uint32_t count = ks_track_count(track);
    return count >= slots && time - ks_track_time(track, count - slots + 1u) < lifetime;
}

/* What is left of a ring without the samples after a time. */
struct ks_rewind {
    KS_STRUCT ks_pen pen;
    /* If so, the head's span may stand for earlier samples too, and `head` is to be written. */
    bool shortened;
    KS_STRUCT ks_sample head;
};

/* A sample that was pushed at that very time stays, however its time was rounded. */
KS_SHARED KS_STRUCT ks_rewind ks_rewind_ring(KS_TRACK track, KS_STRUCT ks_rules rules,
                                             KS_STRUCT ks_pen pen, ks_real time) {
    const ks_real rounding = KS_TIME_ROUNDING * (fabs(time) + rules.lifetime);
    uint32_t kept = pen.count;
    while (kept > 0u && ks_track_time(track, kept - 1u) > time + rounding)
        kept--;
    KS_STRUCT ks_rewind rewind;
    rewind.pen = pen;
    rewind.shortened = false;
    if (kept < pen.count) {
        const KS_STRUCT ks_sample a = ks_track_sample(track, KS_MAX(kept, 1u) - 1u);
        const KS_STRUCT ks_sample b = ks_track_sample(track, kept);
        const ks_real s = (time - a.time) / KS_MAX(b.time - a.time, 1e-30);
        const ks_real undone = ks_track_time(track, pen.count - 1u) - time;
        const ks_real refund =
            KS_FLOAT(pen.count - kept) - undone * rules.pace / (rules.lifetime * pen.share);
        const KS_STRUCT ks_sample head = {
            vec3_mix(a.place, b.place, s),       time,
            vec3_mix(a.color, b.color, s),       a.alpha + (b.alpha - a.alpha) * s,
            a.width + (b.width - a.width) * s,   vec3_unit(vec3_mix(a.side, b.side, s)),
            vec3_mix(a.velocity, b.velocity, s), ks_data_mix(a.data, b.data, KS_FLOAT(s))};
        rewind.head = head;
        rewind.pen.ended = ks_track_is_broken(track, kept);
        rewind.shortened = rules.pace > 0.0 && !rewind.pen.ended && time > a.time + rounding;
        rewind.pen.count = kept + (rewind.shortened ? 1u : 0u);
        rewind.pen.near = false;
        rewind.pen.debt = ks_clamp(pen.debt - refund, 0.0, pen.debt);
    }
    return rewind;
}

#endif
