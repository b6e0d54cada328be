#include "io/table/branches.h"

#include "io/table/text.h"

enum {
    MOST_BRANCHES = 256 /* of one id; more rows at one time are left as points */
};

typedef struct linker {
    ks_table *table;
    uint8_t *branches;           /* for each row */
    size_t tips[MOST_BRANCHES];  /* for each branch of the trail in hand, its last row */
    bool is_live[MOST_BRANCHES]; /* it has a row at the last time */
    size_t branch_count;
    size_t clashes;
    uint32_t first_line;
} linker;

/* One past the last row of the same time. */
static size_t end_of_moment(const ks_table *table, size_t row, size_t end) {
    const double time = table->rows[row].time;
    while (row < end && table->rows[row].time == time)
        row++;
    return row;
}

static bool clashes_with_last(const ks_table *table, size_t row) {
    const ks_row *own = &table->rows[row];
    return own->time == own[-1].time && !ks_table_is_broken(table, row) &&
           !vec3_equal(ks_row_position(own), ks_row_position(own - 1));
}

static size_t count_clashes(const ks_table *table, size_t first, size_t end) {
    size_t count = 0;
    for (size_t row = first + 1; row < end; row++)
        count += clashes_with_last(table, row);
    return count;
}

static double square_distance(const ks_table *table, size_t a, size_t b, double squeeze) {
    vec3 step = vec3_sub(ks_row_position(&table->rows[a]), ks_row_position(&table->rows[b]));
    if (table->geodetic)
        step = (vec3){remainder(step.x, 360) * squeeze, step.y, step.z / 111e3};
    return vec3_dot(step, step);
}

/* Gives `count` rows each a branch. A row and a tip are linked when each is the other's nearest,
 * round after round. The rows left over start again on branches that have no row now. */
static void link_rows(linker *l, size_t first, size_t count) {
    const double squeeze = l->table->geodetic ? cos(ks_radians(l->table->rows[first].y)) : 1;
    bool row_is_linked[MOST_BRANCHES] = {0}, has_row[MOST_BRANCHES] = {0};
    for (bool any = true; any;) {
        size_t nearest_tip[MOST_BRANCHES], nearest_row[MOST_BRANCHES];
        double least_for_tip[MOST_BRANCHES];
        for (size_t b = 0; b < l->branch_count; b++) {
            least_for_tip[b] = HUGE_VAL;
            nearest_row[b] = SIZE_MAX;
        }
        for (size_t i = 0; i < count; i++) {
            double least = HUGE_VAL;
            nearest_tip[i] = SIZE_MAX;
            for (size_t b = 0; b < l->branch_count && !row_is_linked[i]; b++) {
                if (!l->is_live[b] || has_row[b])
                    continue;
                const double square = square_distance(l->table, first + i, l->tips[b], squeeze);
                nearest_tip[i] = square < least ? b : nearest_tip[i];
                nearest_row[b] = square < least_for_tip[b] ? i : nearest_row[b];
                least = fmin(least, square);
                least_for_tip[b] = fmin(least_for_tip[b], square);
            }
        }
        any = false;
        for (size_t i = 0; i < count; i++) {
            if (nearest_tip[i] < l->branch_count && nearest_row[nearest_tip[i]] == i) {
                l->branches[first + i] = (uint8_t)nearest_tip[i];
                any = row_is_linked[i] = has_row[nearest_tip[i]] = true;
            }
        }
    }
    for (size_t i = 0, spare = 0; i < count; i++) {
        if (!row_is_linked[i]) {
            while (has_row[spare])
                spare++;
            has_row[spare] = true;
            l->branches[first + i] = (uint8_t)spare;
            l->table->breaks[first + i] = spare < l->branch_count;
            l->branch_count = KS_MAX(l->branch_count, spare + 1);
        }
        l->tips[l->branches[first + i]] = first + i;
    }
    memcpy(l->is_live, has_row, sizeof has_row);
}

static void link_trail(linker *l, size_t first, size_t end) {
    ks_table *table = l->table;
    l->branch_count = 0;
    bool last_clashed = false;
    for (size_t row = first, next; row < end; row = next) {
        next = end_of_moment(table, row, end);
        const size_t clashes = count_clashes(table, row, next);
        const bool lasts =
            last_clashed ||
            (next < end && count_clashes(table, next, end_of_moment(table, next, end)));
        if (clashes)
            l->first_line = KS_MIN(l->first_line, ks_table_line(table, row + 1));
        l->clashes += clashes;
        last_clashed = clashes > 0;
        if (clashes && lasts && next - row <= MOST_BRANCHES) {
            link_rows(l, row, next - row);
            continue;
        }
        link_rows(l, row, 1);
        table->breaks[row] |= clashes && lasts && row > first;
        for (size_t i = row + 1; i < next; i++) {
            table->breaks[i] |= clashes_with_last(table, i);
            l->branches[i] = l->branches[row];
            l->tips[l->branches[row]] = i;
        }
    }
}

/* Sorts a trail's items of one array by branch. `starts` counts from the trail's first row. */
static void sort_by_branch(void *items, size_t item_size, const uint8_t *branches, size_t count,
                           const size_t *starts, char *spare) {
    size_t next[MOST_BRANCHES];
    memcpy(next, starts, sizeof next);
    memcpy(spare, items, count * item_size);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + next[branches[i]]++ * item_size, spare + i * item_size, item_size);
}

typedef struct trail_list {
    KS_ARRAY(size_t) ends;
    KS_ARRAY(const char *) ids;
} trail_list;

static ks_result split_trail(ks_env *env, const linker *l, uint32_t trail, trail_list *list) {
    ks_table *table = l->table;
    const size_t first = ks_table_start(table, trail), count = table->trail_ends[trail] - first;
    KS_TRY(KS_RESERVE(env, list->ends, list->ends.count + l->branch_count));
    KS_TRY(KS_RESERVE(env, list->ids, list->ids.count + l->branch_count));
    size_t starts[MOST_BRANCHES + 1] = {0};
    const uint8_t *branches = l->branches + first;
    for (size_t i = 0; i < count; i++)
        starts[branches[i] + 1]++;
    for (size_t b = 0; b < l->branch_count; b++) {
        starts[b + 1] += starts[b];
        list->ends.items[list->ends.count++] = first + starts[b + 1];
        list->ids.items[list->ids.count++] = table->ids ? table->ids[trail] : NULL;
    }
    if (l->branch_count == 1)
        return KS_OK;
    char *spare = ks_alloc(env, count, sizeof(ks_row));
    if (!spare)
        return KS_ERROR_OUT_OF_MEMORY;
    sort_by_branch(table->rows + first, sizeof(ks_row), branches, count, starts, spare);
    sort_by_branch(table->breaks + first, 1, branches, count, starts, spare);
    sort_by_branch(table->file_rows + first, sizeof(uint32_t), branches, count, starts, spare);
    if (table->values)
        sort_by_branch(table->values + first, sizeof(double), branches, count, starts, spare);
    ks_free(env, spare);
    return KS_OK;
}

static ks_result split_trails(ks_env *env, linker *l, trail_list *list) {
    ks_table *table = l->table;
    for (uint32_t trail = 0; trail < table->trail_count; trail++) {
        const size_t first = ks_table_start(table, trail), end = table->trail_ends[trail];
        l->branch_count = 1;
        if (count_clashes(table, first, end))
            link_trail(l, first, end);
        KS_TRY(split_trail(env, l, trail, list));
    }
    const size_t added = list->ends.count - table->trail_count;
    char outcome[128] = "no line joins them";
    if (added)
        ks_text_append(outcome, sizeof outcome,
                       ", and each goes on from the nearest before it, which adds %zu trail%s",
                       added, ks_plural(added));
    KS_WARN_TABLE(env, table,
                  "%zu row%s at the same time as another of the same trail (%s%s %u): %s. If they "
                  "are of several things, name their column with --columns id=NAME; if the clock "
                  "is too coarse, give time=none",
                  l->clashes, ks_plural(l->clashes), l->clashes > 1 ? "from " : "",
                  table->line_word, l->first_line, outcome);

    ks_free(env, table->trail_ends);
    table->trail_ends = list->ends.items;
    table->trail_count = (uint32_t)list->ends.count;
    list->ends.items = NULL;
    if (table->ids) {
        ks_free(env, table->ids);
        table->ids = list->ids.items;
        list->ids.items = NULL;
    }
    return KS_OK;
}

ks_result ks_table_branch(ks_env *env, ks_table *table) {
    size_t clashes = 0;
    for (uint32_t trail = 0; trail < table->trail_count; trail++)
        clashes += count_clashes(table, ks_table_start(table, trail), table->trail_ends[trail]);
    if (!clashes)
        return KS_OK;
    KS_TRY(ks_table_allow_breaks(env, table));
    linker l = {table, ks_alloc(env, table->row_count, 1), .first_line = UINT32_MAX};
    trail_list list = {0};
    const ks_result result = l.branches ? split_trails(env, &l, &list) : KS_ERROR_OUT_OF_MEMORY;
    ks_free(env, l.branches);
    ks_free(env, list.ends.items);
    ks_free(env, list.ids.items);
    return result;
}
