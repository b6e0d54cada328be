/* The rows are never held twice. Their order is worked out on entries of half their size, and they
 * are then moved through those entries, so the peak is 56 bytes a row. */
#include "io/table/group.h"

#include <math.h>

#include "io/table/ids.h"

typedef union entry {
    struct {
        double key; /* the row's time */
        uint32_t row;
    };
    double cargo[2]; /* numbers on their way to a new row; the first leaves `row` whole */
} entry;

static bool is_sorted(const entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (entries[i].key < entries[i - 1].key)
            return false;
    return true;
}

static void insertion_sort(entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const entry moved = entries[i];
        size_t to = i;
        for (; to > 0 && moved.key < entries[to - 1].key; to--)
            entries[to] = entries[to - 1];
        entries[to] = moved;
    }
}

/* Stable. `spare` has room for half of the entries. */
static void merge_sort(entry *entries, size_t count, entry *spare) {
    if (count <= 8) {
        insertion_sort(entries, count);
        return;
    }
    const size_t half = count / 2;
    merge_sort(entries, half, spare);
    merge_sort(entries + half, count - half, spare);
    memcpy(spare, entries, half * sizeof *spare);
    const entry *left = spare, *right = entries + half;
    entry *out = entries;
    while (left < spare + half && right < entries + count) {
        const entry *heads[] = {left, right}; /* indexed, as a branch here cannot be predicted */
        const bool from_right = right->key < left->key;
        *out++ = *heads[from_right];
        right += from_right;
        left += !from_right;
    }
    memcpy(out, left, (size_t)(spare + half - left) * sizeof *out);
}

static ks_result sort_trails(ks_env *env, entry *entries, const ks_table *table) {
    size_t longest = 0;
    for (size_t i = 0, start = 0; i < table->trail_count; start = table->trail_ends[i++])
        longest = KS_MAX(longest, table->trail_ends[i] - start);
    entry *spare = ks_alloc(env, longest / 2, sizeof *spare);
    if (!spare)
        return KS_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0, start = 0; i < table->trail_count; start = table->trail_ends[i++])
        if (!is_sorted(entries + start, table->trail_ends[i] - start))
            merge_sort(entries + start, table->trail_ends[i] - start, spare);
    ks_free(env, spare);
    return KS_OK;
}

/* A counting sort by trail, which also finds where each trail ends. */
static void enter_rows(const ks_rows *rows, const uint32_t *places, entry *entries,
                       ks_table *table) {
    const uint32_t *owners = rows->owners.items;
    size_t *next = table->trail_ends;
    for (size_t i = 0; i < rows->owners.count; i++)
        next[places[owners[i]]]++;
    for (size_t i = 0, start = 0; i < table->trail_count; i++) {
        const size_t count = next[i];
        next[i] = start;
        start += count;
    }
    for (uint32_t i = 0; i < table->row_count; i++)
        entries[next[rows->owners.count ? places[owners[i]] : 0]++] =
            (entry){.key = table->rows[i].time, .row = i};
}

/* Reorders one or two doubles of each item. `first` points to those of the first item. */
static inline void reorder(entry *entries, size_t count, void *first, size_t stride, size_t bytes) {
    for (size_t i = 0; i < count; i++)
        memcpy(entries[i].cargo, (char *)first + entries[i].row * stride, bytes);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)first + i * stride, entries[i].cargo, bytes);
}

static void move_rows(entry *entries, ks_table *table) {
    const size_t count = table->row_count;
    size_t settled = 0;
    while (settled < count && entries[settled].row == settled)
        settled++;
    if (settled == count)
        return;
    for (size_t i = 0; i < count; i++)
        table->rows[i].time = entries[i].key;
    if (table->values)
        reorder(entries, count, table->values, sizeof(double), sizeof(double));
    char *rows = (char *)table->rows;
    reorder(entries, count, rows + offsetof(ks_row, x), sizeof(ks_row), sizeof(double));
    reorder(entries, count, rows + offsetof(ks_row, y), sizeof(ks_row), 2 * sizeof(double));
}

static ks_result order_rows(ks_env *env, ks_rows *rows, ks_table *table) {
    uint32_t *places;
    KS_TRY(ks_labels_rank(env, &rows->ids, &places));
    ks_result result =
        rows->ids.ends.count ? ks_table_take_ids(env, table, &rows->ids, places) : KS_OK;
    entry *entries = result == KS_OK ? ks_alloc(env, table->row_count, sizeof *entries) : NULL;
    if (entries)
        enter_rows(rows, places, entries, table);
    ks_free(env, places);
    ks_free(env, rows->owners.items);
    rows->owners.items = NULL;
    KS_TRY(result);

    if (entries && sort_trails(env, entries, table) == KS_OK)
        table->file_rows = ks_alloc(env, table->row_count, sizeof *table->file_rows);
    if (entries && table->file_rows) {
        for (size_t i = 0; i < table->row_count; i++)
            table->file_rows[i] = entries[i].row;
        move_rows(entries, table);
    }
    ks_free(env, entries);
    return table->file_rows ? KS_OK : KS_ERROR_OUT_OF_MEMORY;
}

static void number_rows(ks_table *table) {
    for (size_t i = 0, start = 0; i < table->trail_count; start = table->trail_ends[i++])
        for (size_t k = start; k < table->trail_ends[i]; k++)
            table->rows[k].time = (double)(k - start);
}

static bool is_placed(ks_row row) {
    return !isnan(row.x + row.y);
}

ks_result ks_table_allow_breaks(ks_env *env, ks_table *table) {
    if (!table->breaks)
        table->breaks = ks_alloc(env, table->row_count, sizeof *table->breaks);
    return table->breaks ? KS_OK : KS_ERROR_OUT_OF_MEMORY;
}

ks_result ks_table_drop_unplaced(ks_env *env, ks_table *table) {
    size_t placed = 0;
    while (placed < table->row_count && is_placed(table->rows[placed]))
        placed++;
    if (placed == table->row_count)
        return KS_OK;
    KS_TRY(ks_table_allow_breaks(env, table));

    size_t kept = 0, from = 0;
    uint32_t trails = 0;
    for (uint32_t i = 0; i < table->trail_count; i++) {
        const size_t start = kept;
        for (bool broken = false; from < table->trail_ends[i]; from++) {
            const bool follows_gap = broken || table->breaks[from];
            broken = !is_placed(table->rows[from]);
            if (broken)
                continue;
            if (table->values)
                table->values[kept] = table->values[from];
            table->breaks[kept] = follows_gap && kept > start;
            table->file_rows[kept] = table->file_rows[from];
            table->rows[kept++] = table->rows[from];
        }
        if (kept > start && table->ids)
            table->ids[trails] = table->ids[i];
        if (kept > start)
            table->trail_ends[trails++] = kept;
    }
    table->row_count = kept;
    table->trail_count = trails;
    return KS_OK;
}

uint32_t ks_table_line(const ks_table *table, size_t row) {
    const uint32_t file_row = table->file_rows[row];
    const ks_line_run *run = table->line_runs;
    for (size_t count = table->line_run_count; count > 1; count -= count / 2)
        run += run[count / 2].row <= file_row ? count / 2 : 0;
    return run ? run->line + (file_row - run->row) : file_row;
}

ks_result ks_rows_group(ks_env *env, ks_rows *rows, bool timed, ks_table *table) {
    table->is_timed = timed;
    table->rows = rows->rows.items;
    table->values = rows->values.items;
    table->row_count = rows->rows.count;
    table->line_runs = rows->lines.items;
    table->line_run_count = rows->lines.count;
    rows->rows.items = NULL;
    rows->values.items = NULL;
    rows->lines.items = NULL;

    table->trail_count = rows->owners.count ? (uint32_t)rows->ids.ends.count : 1;
    table->trail_ends = ks_alloc(env, table->trail_count, sizeof *table->trail_ends);
    if (!table->trail_ends)
        return KS_ERROR_OUT_OF_MEMORY;
    KS_TRY(order_rows(env, rows, table));
    if (!timed)
        number_rows(table);
    return ks_table_drop_unplaced(env, table);
}
