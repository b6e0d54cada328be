/* A gear as a physics engine wants it: convex prisms, and the mass properties of their sum. */
#include "base/vec.h"
#include "geometry/gear.h"

enum {
    MAX_TEETH = 1000
};

typedef struct outline {
    double xy[2 * 2 * MAX_TEETH];
    uint32_t count;
    ks_piece_callback piece;
    void *user;
} outline;

/* Adds a point at an angle anticlockwise from +Y, unless it repeats the last or the first. */
static void add(outline *o, double radius, double angle) {
    const double x = -radius * sin(angle), y = radius * cos(angle);
    double *next = &o->xy[(size_t)2 * o->count];
    if (o->count &&
        fmin(hypot(x - next[-2], y - next[-1]), hypot(x - o->xy[0], y - o->xy[1])) < 1e-12 * radius)
        return;
    next[0] = x;
    next[1] = y;
    o->count++;
}

static void finish(outline *o) {
    if (o->count >= 3)
        o->piece(o->user, o->xy, o->count);
    o->count = 0;
}

/* How far the flank turns outward at `b`. While it does not, a tooth stays convex. */
static double flare(ks_level a, ks_level b, ks_level c) {
    const double x = b.radius * sin(b.angle), y = b.radius * cos(b.angle);
    return (y - a.radius * cos(a.angle)) * (c.radius * sin(c.angle) - x) -
           (x - a.radius * sin(a.angle)) * (c.radius * cos(c.angle) - y);
}

/* The tooth from level `low` up, cut across wherever it is concave. */
static void emit_tooth(outline *o, const ks_level *levels, uint32_t low, uint32_t count,
                       double middle) {
    while (low + 1 < count) {
        uint32_t high = low + 1;
        while (high + 1 < count && flare(levels[high - 1], levels[high], levels[high + 1]) <= 0)
            high++;
        for (uint32_t i = low; i <= high; i++)
            add(o, levels[i].radius, middle - levels[i].angle);
        for (uint32_t i = high + 1; i-- > low;)
            add(o, levels[i].radius, middle + levels[i].angle);
        finish(o);
        low = high;
    }
}

/* What lies between the bore and the chord across a section: a fan from each end of the chord to
 * half of the bore's edges, and a triangle between the two. */
static void emit_hub(outline *o, const ks_gear_desc *desc, ks_level gap, double middle) {
    const uint32_t edges = ks_gear_bore_edges(desc);
    const double step = 2 * gap.angle / edges;
    for (uint32_t i = 0; i < edges; i++) {
        add(o, gap.radius, 2 * i < edges ? middle - gap.angle : middle + gap.angle);
        add(o, desc->bore_radius, middle - gap.angle + (i + 1) * step);
        add(o, desc->bore_radius, middle - gap.angle + i * step);
        finish(o);
    }
    add(o, desc->bore_radius, middle);
    add(o, gap.radius, middle - gap.angle);
    add(o, gap.radius, middle + gap.angle);
    finish(o);
}

static void emit_pieces(const ks_gear_desc *desc, ks_piece_callback piece, void *user) {
    outline o = {.piece = piece, .user = user};
    ks_level levels[KS_MAX_LEVELS];
    const uint32_t count = ks_gear_levels(desc, levels);
    const bool solid = desc->bore_radius == 0;
    for (uint32_t tooth = 0; solid && tooth < desc->teeth; tooth++) {
        add(&o, levels[1].radius, KS_TAU * tooth / desc->teeth - levels[1].angle);
        add(&o, levels[1].radius, KS_TAU * tooth / desc->teeth + levels[1].angle);
    }
    finish(&o);
    for (uint32_t tooth = 0; tooth < desc->teeth; tooth++) {
        const double middle = KS_TAU * tooth / desc->teeth;
        if (!solid) {
            emit_hub(&o, desc, levels[0], middle);
            emit_tooth(&o, levels, 0, 2, middle);
        }
        emit_tooth(&o, levels, 1, count, middle);
    }
}

ks_result ks_gear_get_pieces(const ks_host *host, const ks_gear_desc *desc, ks_piece_callback piece,
                             void *user) {
    ks_env env;
    ks_gear_desc own;
    KS_TRY(ks_env_init(&env, host));
    KS_REQUIRE(&env, piece);
    KS_TRY(ks_gear_read(&env, desc, &own));
    emit_pieces(&own, piece, user);
    return KS_OK;
}

typedef struct moments {
    double area, polar;
} moments;

static void add_moments(void *user, const double *xy, uint32_t count) {
    moments *sum = user;
    for (size_t i = 0; i < count; i++) {
        const size_t next = (i + 1) % count;
        const vec3 a = {xy[2 * i], xy[2 * i + 1], 0}, b = {xy[2 * next], xy[2 * next + 1], 0};
        const double cross = vec3_cross(a, b).z;
        sum->area += cross / 2;
        sum->polar += cross * (vec3_dot(a, a) + vec3_dot(a, b) + vec3_dot(b, b)) / 12;
    }
}

void ks_gear_mass_init(ks_gear_mass *mass, size_t struct_size) {
    ks_struct_init(mass, struct_size, NULL);
}

ks_result ks_gear_get_mass(const ks_host *host, const ks_gear_desc *desc, ks_gear_mass *mass) {
    ks_env env;
    ks_gear_desc own;
    KS_TRY(ks_env_init(&env, host));
    KS_TRY(ks_gear_read(&env, desc, &own));
    moments sum = {0};
    emit_pieces(&own, add_moments, &sum);

    /* Three or more equal sections make every axis in the plane a principal one. */
    const double volume = sum.area * own.thickness, axial = sum.polar * own.thickness;
    const double across = axial / 2 + volume * own.thickness * own.thickness / 12;
    const ks_gear_mass result = {
        sizeof result, volume, {across, across, axial}, ks_gear_outer_radius(&own)};
    return ks_struct_write(&env, "ks_gear_mass", mass, &result);
}
