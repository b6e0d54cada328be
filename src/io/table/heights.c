#include "io/table/heights.h"

#include "io/table/text.h"

/* The rows from `first` to before `end` lie between two that have heights. Either may be null. */
static void interpolate(ks_row *first, const ks_row *end, const ks_row *from, const ks_row *to) {
    from = from ? from : to;
    to = to ? to : from;
    for (ks_row *row = first; row < end; row++) {
        const double duration = from ? to->time - from->time : 0;
        const double share = from && duration > 0 ? (row->time - from->time) / duration : 0;
        row->z = from ? from->z + (to->z - from->z) * share : 0;
    }
}

void ks_table_fill_heights(const ks_env *env, ks_table *table, const char *column) {
    size_t filled = 0, flat = 0;
    uint32_t first_line = UINT32_MAX, first_flat = 0;
    for (uint32_t trail = 0; trail < table->trail_count; trail++) {
        ks_row *start = table->rows + ks_table_start(table, trail);
        const ks_row *end = table->rows + table->trail_ends[trail];
        for (ks_row *row = start; row < end; row++) {
            ks_row *gap = row;
            while (row < end && isnan(row->z))
                row++;
            if (row == gap)
                continue;
            interpolate(gap, row, gap > start ? gap - 1 : NULL, row < end ? row : NULL);
            if (gap == start && row == end) {
                first_flat = flat++ ? first_flat : trail;
            } else {
                filled += (size_t)(row - gap);
                const uint32_t line = ks_table_line(table, (size_t)(gap - table->rows));
                first_line = KS_MIN(first_line, line);
            }
            if (row == end)
                break;
        }
    }
    if (flat)
        KS_WARN_TABLE(env, table, "%zu trail%s with no %s (%s\"%s\"): flat, at 0", flat,
                      ks_plural(flat), column, flat > 1 ? "such as " : "",
                      table->ids ? table->ids[first_flat] : "");
    if (filled)
        KS_WARN_TABLE(env, table, "%zu row%s with no %s (%s%s %u): interpolated along the trail",
                      filled, ks_plural(filled), column, filled > 1 ? "from " : "",
                      table->line_word, first_line);
}
