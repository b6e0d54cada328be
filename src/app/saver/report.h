/* --report: a line of JSON on stdout now and then, to measure the saver by. */
#ifndef APP_SAVER_REPORT_H
#define APP_SAVER_REPORT_H

#include "app/saver/screen.h"

typedef struct saver_report {
    double period; /* NaN for no reports */
    double start, last;
    bool on_battery;
    uint64_t frames, frames_reported;
} saver_report;

/* Prints a line if one is due. */
void report_update(saver_report *report, const saver_show *show, const saver_screen *screens,
                   size_t screen_count);

#endif
