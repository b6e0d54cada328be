#include "io/table/colors.h"

#include <stdlib.h>

#include "base/hash.h"
#include "io/palettes.h"
#include "io/table/geodetic.h"

enum {
    SPEED_REACH = 2, /* rows on each side: positions are too noisy for one step to give a speed */
    RANGE_SAMPLES = 2048,
};

/* Gives each row but the first the length of the step to it, in place of its value. */
static void measure_steps(ks_table *table, size_t first, size_t end) {
    const ks_row *rows = table->rows;
    for (size_t i = first + 1; !table->geodetic && i < end; i++)
        table->values[i] = vec3_distance(ks_row_position(rows + i - 1), ks_row_position(rows + i));
    if (!table->geodetic)
        return;
    const ks_map map = ks_map_at(table->origin);
    vec3 from = ks_map_to_globe(&map, rows + first);
    for (size_t i = first + 1; i < end; i++) {
        const vec3 to = ks_map_to_globe(&map, rows + i);
        table->values[i] = ks_globe_distance(from, to, rows[i].z - rows[i - 1].z);
        from = to;
    }
}

/* Of the rows from `first` to before `end`, which no break divides. */
static void measure_speeds(ks_table *table, size_t first, size_t end) {
    measure_steps(table, first, end);
    double replaced[SPEED_REACH] = {0}; /* the steps that the last speeds were written over */
    for (size_t i = first; i < end; i++) {
        const size_t from = i - KS_MIN(i - first, SPEED_REACH),
                     to = KS_MIN(i + SPEED_REACH, end - 1);
        double length = 0;
        for (size_t k = from + 1; k <= to; k++)
            length += k < i ? replaced[k % SPEED_REACH] : table->values[k];
        const double speed = length / (table->rows[to].time - table->rows[from].time);
        replaced[i % SPEED_REACH] = table->values[i];
        table->values[i] = isfinite(speed) ? speed : (double)NAN;
    }
}

static void measure_trail_speeds(ks_table *table, size_t first, size_t end) {
    for (size_t i = first + 1; table->breaks && i < end; i++) {
        if (table->breaks[i]) {
            measure_speeds(table, first, i);
            first = i;
        }
    }
    measure_speeds(table, first, end);
}

ks_result ks_table_measure(ks_env *env, ks_table *table, ks_measure measure, vec3 up) {
    table->values = ks_alloc(env, table->row_count, sizeof *table->values);
    if (!table->values)
        return KS_ERROR_OUT_OF_MEMORY;
    if (measure == KS_MEASURE_SPEED) {
        for (size_t i = 0, first = 0; i < table->trail_count; first = table->trail_ends[i++])
            measure_trail_speeds(table, first, table->trail_ends[i]);
        return KS_OK;
    }
    for (size_t i = 0; i < table->row_count; i++)
        table->values[i] = measure == KS_MEASURE_TIME
                               ? table->rows[i].time
                               : vec3_dot(ks_row_position(&table->rows[i]), up);
    return KS_OK;
}

static int compare_doubles(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void ks_table_value_range(const ks_table *table, double range[2]) {
    /* A reservoir sample (Vitter, 1985): even strides would keep step with trails of one length. */
    double samples[RANGE_SAMPLES] = {0};
    uint64_t seed = 0;
    size_t seen = 0;
    for (size_t i = 0; i < table->row_count; i++) {
        if (isnan(table->values[i]))
            continue;
        const size_t slot =
            seen < RANGE_SAMPLES ? seen : (size_t)(ks_random(&seed) * (double)(seen + 1));
        if (slot < RANGE_SAMPLES)
            samples[slot] = table->values[i];
        seen++;
    }
    const size_t count = KS_MAX(KS_MIN(seen, RANGE_SAMPLES), 1);
    qsort(samples, count, sizeof *samples, compare_doubles);
    const size_t outer = samples[count / 50] < samples[count - 1 - count / 50] ? count / 50 : 0;
    range[0] = samples[outer];
    range[1] = samples[count - 1 - outer];
}

static vec3 color_of(const ks_table *table, double value, const ks_palette *palette,
                     const double range[2]) {
    if (isnan(value))
        return (vec3){0.2, 0.2, 0.2};
    if (table->category_count)
        return vec3_load_floats(palette->colors[(uint32_t)value % palette->count]);
    return ks_palette_along(
        palette, ks_range_varies(range) ? (value - range[0]) / (range[1] - range[0]) : 0.5);
}

ks_result ks_table_paint(ks_env *env, ks_table *table, const ks_palette *palette,
                         const double range[2]) {
    table->colors = ks_alloc(env, table->row_count, 4 * sizeof *table->colors);
    if (!table->colors)
        return KS_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < table->row_count; i++) {
        vec3_store_floats(color_of(table, table->values[i], palette, range), &table->colors[4 * i]);
        table->colors[4 * i + 3] = 1;
    }
    ks_free(env, table->values);
    table->values = NULL;
    return KS_OK;
}

ks_result ks_table_widen(ks_env *env, ks_table *table, const bool *highlighted) {
    table->widths = ks_alloc(env, table->row_count, sizeof *table->widths);
    if (!table->widths)
        return KS_ERROR_OUT_OF_MEMORY;
    for (uint32_t trail = 0; trail < table->trail_count; trail++)
        for (size_t i = ks_table_start(table, trail); i < table->trail_ends[trail]; i++)
            table->widths[i] = highlighted[trail] ? 2 : 1;
    return KS_OK;
}

ks_result ks_table_dim(ks_env *env, ks_table *table, double alpha) {
    const bool is_painted = table->colors != NULL;
    if (!is_painted)
        table->colors = ks_alloc(env, table->row_count, 4 * sizeof *table->colors);
    if (!table->colors)
        return KS_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < table->row_count; i++) {
        if (!is_painted)
            vec3_store_floats((vec3){1, 1, 1}, &table->colors[4 * i]);
        table->colors[4 * i + 3] = table->widths[i] > 1 ? 1 : (float)alpha;
    }
    return KS_OK;
}
