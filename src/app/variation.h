/* Makes a scene thinner or thicker as it loads, or gives it other paths. */
#ifndef APP_VARIATION_H
#define APP_VARIATION_H

#include <kiseki/io.h>

typedef struct app_variation {
    bool reseeds;
    uint64_t seed;
    double
        density; /* multiplies the counts of wandering trails, of points and of gears in fields */
    bool found_strands; /* set by app_vary */
    double strands;     /* multiplies the strands of each set of bundles */
} app_variation;

/* A ks_edit_callback, whose user is an app_variation. */
void app_vary(void *user, const ks_document_entry *entry);

#endif
