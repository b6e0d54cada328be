/* A column's name, reduced to what identifies it: "Pos.X [mm]" has the key "posx" and a unit. */
#ifndef KS_IO_TABLE_NAME_H
#define KS_IO_TABLE_NAME_H

#include "io/table/unit.h"

enum {
    KS_NAME_BYTES = 160
};

typedef struct ks_name {
    char text[KS_NAME_BYTES];  /* as the file has it */
    char words[KS_NAME_BYTES]; /* in lower case, with a space between each two */
    char note[KS_NAME_BYTES];  /* the same for what was in brackets, or in a row of units */
    bool is_rate;              /* its unit is so much a second */
    bool has_values;           /* in the rows that were sampled */
} ks_name;

/* The words run together, less a unit. */
typedef struct ks_key {
    char text[KS_NAME_BYTES];
    ks_unit unit;
} ks_key;

void ks_name_init(ks_name *name, ks_text text);

/* Whether a cell of a header is empty, or is what pandas writes for an empty one. */
bool ks_name_is_blank(ks_text text);

/* Adds what a second row of the header says about the column. */
void ks_name_add_note(ks_name *name, ks_text note);

ks_key ks_name_key(const ks_name *name, ks_quantity quantity);

/* Whether one of the name's words is in `list`. */
bool ks_name_has_word(const ks_name *name, const char *list);

/* The column that a user means by `text`: the one of exactly that name, or else the first that
 * differs only in case, punctuation and brackets. -1 if there is none. */
int ks_name_find(const ks_name *names, size_t count, ks_text text);

#endif
