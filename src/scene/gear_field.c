/* Lays out trains of gears on a disc. Each train starts at the first free place along a spiral and
 * grows by meshing new gears wherever they fit, as near to the middle as they can get. */
#include <kiseki/spirals.h>

#include "base/hash.h"
#include "scene/gears.h"
#include "schema/schema.h"
#include "shared/gears.h"

/* Lengths here are in modules, so a gear's pitch radius is half its number of teeth. */
#define CLEARANCE 0.3

enum {
    ATTEMPTS = 24, /* places tried for each gear of a train */
};

#define NONE UINT32_MAX

typedef struct placed {
    double x, y, bearing;
    uint32_t teeth;
    uint32_t driver;
    uint32_t next; /* in its cell of the grid */
    ks_gear gear;
} placed;

typedef struct layout {
    const ks_gear_field *field;
    uint64_t random;
    placed *gears;
    uint32_t count;
    uint32_t
        *cells; /* a hashed grid, of cells as wide as the largest gear: the last gear in each */
    size_t cell_count;
    double cell_size;
} layout;

void ks_gear_field_init(ks_gear_field *field, size_t struct_size) {
    ks_schema_init(&ks_gear_field_schema, field, struct_size);
}

static double reach(uint32_t teeth) {
    return teeth / 2.0 + KS_ADDENDUM + CLEARANCE / 2;
}

static uint32_t *cell_at(const layout *l, double x, double y) {
    const int64_t column = (int64_t)floor(x / l->cell_size), row = (int64_t)floor(y / l->cell_size);
    return &l->cells[(ks_hash((uint64_t)row) + (uint64_t)column) % l->cell_count];
}

static bool fits(const layout *l, const placed *gear) {
    for (int row = -1; row <= 1; row++)
        for (int column = -1; column <= 1; column++) {
            uint32_t i = *cell_at(l, gear->x + column * l->cell_size, gear->y + row * l->cell_size);
            for (; i != NONE; i = l->gears[i].next) {
                const placed *other = &l->gears[i];
                const double x = other->x - gear->x, y = other->y - gear->y;
                const double apart = reach(other->teeth) + reach(gear->teeth);
                if (i != gear->driver && x * x + y * y < apart * apart)
                    return false;
            }
        }
    return true;
}

static void place(layout *l, placed gear) {
    uint32_t *cell = cell_at(l, gear.x, gear.y);
    gear.next = *cell;
    *cell = l->count;
    l->gears[l->count++] = gear;
}

static uint32_t random_between(layout *l, uint32_t low, uint32_t high) {
    return low + (uint32_t)(ks_random(&l->random) * (high - low + 1));
}

/* Adds a gear to the train that starts at `first`. Crowding makes later attempts smaller. */
static bool extend_train(layout *l, uint32_t first) {
    const ks_gear_field *field = l->field;
    uint32_t teeth = random_between(l, field->min_teeth, field->max_teeth);
    placed best = {0};
    double least = HUGE_VAL;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!best.teeth && attempt > ATTEMPTS / 2)
            teeth = random_between(l, field->min_teeth, teeth);
        placed gear = {.teeth = teeth, .driver = random_between(l, first, l->count - 1)};
        const placed *driver = &l->gears[gear.driver];
        const double distance = (driver->teeth + teeth) / 2.0;
        gear.bearing = 360 * ks_random(&l->random);
        gear.x = driver->x + distance * cos(ks_radians(gear.bearing));
        gear.y = driver->y + distance * sin(ks_radians(gear.bearing));
        const double square = gear.x * gear.x + gear.y * gear.y;
        if (square < least && fits(l, &gear)) {
            best = gear;
            least = square;
        }
    }
    if (best.teeth)
        place(l, best);
    return best.teeth;
}

/* Starts a train here if even the smallest gear fits, with as large a one as chance allows. */
static bool start_train(void *user, const double position[3]) {
    layout *l = user;
    placed gear = {
        .x = position[0], .y = position[2], .teeth = l->field->min_teeth, .driver = NONE};
    if (!fits(l, &gear))
        return false;
    gear.teeth = random_between(l, l->field->min_teeth, l->field->max_teeth);
    while (!fits(l, &gear))
        gear.teeth = (gear.teeth + l->field->min_teeth) / 2;
    place(l, gear);
    return true;
}

static ks_result lay_out(layout *l) {
    const ks_gear_field *field = l->field;
    const double spacing = (field->min_teeth + field->max_teeth) / 6.0;
    for (double distance = 0; l->count < field->count; distance += spacing) {
        const uint32_t first = l->count;
        const uint32_t end = KS_MIN(first + field->train_length, field->count);
        KS_TRY(ks_spiral_search(spacing, 1e15, start_train, l, &distance));
        while (l->count < end && extend_train(l, first)) {
        }
        if (l->count == first + 1 && end > l->count) { /* a hole too small for a train */
            *cell_at(l, l->gears[first].x, l->gears[first].y) = l->gears[first].next;
            l->count--;
        }
    }
    return KS_OK;
}

static ks_result create_gear(ks_scene *scene, layout *l, placed *gear) {
    static const ks_palette metals = {
        3, {{0.85f, 0.6f, 0.25f}, {0.56f, 0.6f, 0.66f}, {0.85f, 0.42f, 0.27f}}};
    const ks_gear_field *field = l->field;
    const ks_palette *palette = field->palette.count ? &field->palette : &metals;
    ks_gear_desc desc;
    ks_gear_desc_init(&desc, sizeof desc);
    desc.profile = KS_PROFILE_INVOLUTE;
    desc.teeth = gear->teeth;
    desc.module = field->module;
    desc.backlash = 0.05 * field->module;
    desc.thickness = field->thickness;
    desc.bore_radius = field->bore * field->module * gear->teeth / 2;
    desc.roughness = field->roughness;
    desc.layers = field->layers;
    vec3_store(vec3_load_floats(palette->colors[random_between(l, 0, palette->count - 1)]),
               desc.color);
    if (gear->driver != NONE) {
        desc.mesh = l->gears[gear->driver].gear;
        desc.bearing = gear->bearing;
    } else {
        const quat turn = quat_load(field->orientation);
        const vec3 offset = quat_rotate(turn, (vec3){gear->x, gear->y, 0});
        vec3_store(vec3_add_scaled(vec3_load(field->position), offset, field->module),
                   desc.position);
        quat_store(turn, desc.orientation);
        desc.phase = 360 * ks_random(&l->random);
        desc.speed = field->speed * field->min_teeth / gear->teeth;
    }
    return ks_gear_create(scene, &desc, &gear->gear);
}

static ks_result create_gears(ks_scene *scene, layout *l, ks_gear *ids) {
    for (size_t i = 0; i < l->cell_count; i++)
        l->cells[i] = NONE;
    KS_TRY(lay_out(l));
    for (uint32_t i = 0; i < l->count; i++) {
        const ks_result result = create_gear(scene, l, &l->gears[i]);
        if (result != KS_OK) {
            while (i--)
                ks_gear_destroy(scene, l->gears[i].gear);
            return result;
        }
    }
    for (uint32_t i = 0; ids && i < l->count; i++)
        ids[i] = l->gears[i].gear;
    return KS_OK;
}

ks_result ks_gear_field_create(ks_scene *scene, const ks_gear_field *field, ks_gear *gears) {
    KS_REQUIRE(NULL, scene);
    ks_env *env = &scene->env;
    ks_gear_field own;
    KS_TRY(ks_schema_read(&ks_gear_field_schema, env, field, &own));
    if (own.max_teeth < own.min_teeth)
        return KS_INVALID(env, "max_teeth is %u; it must be from min_teeth, %u, to 1000",
                          own.max_teeth, own.min_teeth);
    KS_TRY(ks_gears_reserve(scene, own.count));

    layout l = {
        .field = &own,
        .random = ks_hash(own.seed),
        .cell_count = (size_t)2 * own.count + 1,
        .cell_size = 2 * reach(own.max_teeth),
    };
    l.gears = ks_alloc(env, own.count, sizeof *l.gears);
    l.cells = ks_alloc(env, l.cell_count, sizeof *l.cells);
    const ks_result result =
        l.gears && l.cells ? create_gears(scene, &l, gears) : KS_ERROR_OUT_OF_MEMORY;
    ks_free(env, l.gears);
    ks_free(env, l.cells);
    return result;
}
