/* A progress bar on the last line of stderr, shown only if that is a terminal. */
#ifndef APP_PROGRESS_H
#define APP_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct app_progress {
    uint64_t done, total;
    bool is_visible;
    double first_done, last_shown; /* on app_now's clock */
} app_progress;

app_progress app_progress_start(uint64_t total);
void app_progress_step(app_progress *progress);

/* Clears the bar's line if it is there, until the next step. Any thread may call it. */
void app_progress_erase(void);

#endif
