/* The tuning that `kiseki bench --tune` saves for each device and driver: a JSON object of names
 * and numbers, in the user's configuration folder. */
#ifndef APP_TUNING_H
#define APP_TUNING_H

#include <jansson.h>

#include "app/app.h"

/* Gives a new renderer the saved tuning, unless --default-tuning says not to. A file that cannot be
 * read draws a warning, and is otherwise ignored. */
ks_result app_tuning_load(const app_state *app, const ks_device *device, ks_renderer *renderer);

ks_result app_tuning_save(const app_state *app, const ks_device *device, const json_t *tuning);

/* All of a renderer's tuning; null if memory ran out. */
json_t *app_tuning_of(const ks_renderer *renderer);

/* Sets each number of an object, which may be null. */
ks_result app_tuning_apply(json_t *tuning, ks_renderer *renderer);

#endif
