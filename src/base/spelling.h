/* Finding the name that a misspelt word was meant to be. */
#ifndef KS_BASE_SPELLING_H
#define KS_BASE_SPELLING_H

#include <stddef.h>

/* The fewest insertions, deletions, changes and swaps of neighbours that make one the other. */
size_t ks_edit_distance(const char *a, const char *b);

/* Whichever of two names is nearer to `word`. `best` wins a tie, and may be null. */
const char *ks_nearer(const char *word, const char *best, const char *other);

#endif
