#include "base/spelling.h"

#include <string.h>

#include "base/env.h"

enum {
    LONGEST = 32 /* characters compared */
};

size_t ks_edit_distance(const char *a, const char *b) {
    const size_t rows = KS_MIN(strlen(a), LONGEST), columns = KS_MIN(strlen(b), LONGEST);
    size_t d[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            d[i][j] = KS_MIN(KS_MIN(d[i - 1][j], d[i][j - 1]) + 1,
                             d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = KS_MIN(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[rows][columns];
}

/* An abbreviation is a near miss, however much it leaves out. */
static size_t miss(const char *word, const char *name) {
    const size_t distance = 2 * ks_edit_distance(word, name);
    return strstr(name, word) ? KS_MIN(distance, 3) : distance;
}

const char *ks_nearer(const char *word, const char *best, const char *other) {
    return !best || miss(word, other) < miss(word, best) ? other : best;
}
