#include "io/arrays.h"

#include <string.h>

#include "io/table/group.h"

const ks_array *ks_array_find(const ks_array *arrays, const char *name) {
    for (; arrays && arrays->name; arrays++)
        if (strcmp(arrays->name, name) == 0)
            return arrays;
    return NULL;
}

static ks_result add_trail(ks_env *env, const ks_array *array, uint32_t trail, ks_rows *rows) {
    char id[16];
    uint32_t owner;
    snprintf(id, sizeof id, "%u", trail);
    KS_TRY(ks_labels_add(env, &rows->ids, ks_text_of(id), &owner));
    const size_t first = trail ? array->trail_ends[trail - 1] : 0;
    for (size_t i = first; i < array->trail_ends[trail]; i++) {
        const ks_row *row = &array->rows[i];
        const bool is_gap = isnan(row->x) || isnan(row->y) || isnan(row->z);
        if (is_gap && isnan(row->time)) /* padding */
            continue;
        if (!ks_in_range(row->time))
            return KS_INVALID(env, "trail %u, sample %zu: the time is %g; it must be within %g",
                              trail, i - first, row->time, KS_HUGE);
        if (!is_gap && !vec3_in_range(ks_row_position(row)))
            return KS_INVALID(env, "trail %u, sample %zu: the position must be NaN, or within %g",
                              trail, i - first, KS_HUGE);
        rows->rows.items[rows->rows.count++] = is_gap ? (ks_row){row->time, NAN, NAN, NAN} : *row;
        rows->owners.items[rows->owners.count++] = owner;
        if (array->values)
            rows->values.items[rows->values.count++] =
                isfinite(array->values[i]) ? array->values[i] : (double)NAN;
    }
    return KS_OK;
}

static ks_result read_rows(ks_env *env, const ks_array *array, ks_rows *rows, ks_table *table) {
    const size_t count = array->trail_count ? array->trail_ends[array->trail_count - 1] : 0;
    if (count > UINT32_MAX)
        return KS_INVALID(env, "%zu samples are more than the %u that fit", count, UINT32_MAX);
    KS_TRY(KS_RESERVE(env, rows->rows, count));
    KS_TRY(KS_RESERVE(env, rows->owners, count));
    KS_TRY(KS_RESERVE(env, rows->values, array->values ? count : 0));
    for (uint32_t trail = 0; trail < array->trail_count; trail++)
        KS_TRY(add_trail(env, array, trail, rows));
    if (rows->rows.count)
        KS_TRY(ks_rows_group(env, rows, true, table));
    table->facts.clock = KS_CLOCK_SECONDS;
    table->facts.tick = "s";
    return table->row_count ? KS_OK : KS_INVALID(env, "no sample has a whole position");
}

ks_result ks_array_read(ks_env *env, const ks_array *array, const char *name,
                        const ks_table_reading *reading, ks_table *table) {
    *table = (ks_table){.name = name, .line_word = "sample"};
    if (reading->columns)
        return KS_INVALID(env, "columns is for tables, and this is an array");
    if (reading->value_column && !array->values)
        return KS_INVALID(env,
                          "an array has no column \"%s\"; color_by takes id, speed, time, height, "
                          "none, or an array of numbers",
                          reading->value_column);
    ks_rows rows = {0};
    const ks_result result = read_rows(env, array, &rows, table);
    ks_rows_free(env, &rows);
    if (result != KS_OK)
        ks_table_free(env, table);
    return result;
}
