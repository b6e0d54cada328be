#include "app/annotate/wording.h"

#include <inttypes.h>
#include <time.h>

#define DAY 86400.0
#define MINUS "\u2212"

double round_step(double least) {
    const double power = pow(10, floor(log10(least))), part = least / power * (1 - 1e-9);
    return power * (part <= 1 ? 1 : part <= 2 ? 2 : part <= 5 ? 5 : 10);
}

static int decimals_of(double step) {
    return (int)ks_clamp(ceil(-log10(step) - 1e-9), 0, 30);
}

ks_phrase word_number(double value, double step) {
    const double size = fabs(value) < step / 2 ? 0 : fabs(value);
    const char *sign = size > 0 && value < 0 ? MINUS : "";
    if (decimals_of(step) <= 5 && step < 1e6)
        return ks_say("%s%.*f", sign, decimals_of(step), size);
    const double digits = size > 0 ? floor(log10(size)) - floor(log10(step) + 1e-9) + 1 : 1;
    return ks_say("%s%.*g", sign, (int)ks_clamp(digits, 1, 17), size);
}

ks_phrase word_count(uint64_t count) {
    if (count < 1000)
        return ks_say("%" PRIu64, count);
    return ks_say("%s,%03" PRIu64, word_count(count / 1000).text, count % 1000);
}

ks_phrase word_quantity(const char *name, const char *unit) {
    return unit && *unit ? ks_say("%s (%s)", name, unit) : ks_say("%s", name);
}

static bool counts_ticks(const ks_annotation *about) {
    return about->clock == KS_CLOCK_NONE || about->clock == KS_CLOCK_COUNTER;
}

static bool has_hours(const ks_annotation *about) {
    return about->clock == KS_CLOCK_DATES || about->clock == KS_CLOCK_TIMES_OF_DAY;
}

ks_phrase word_duration(const ks_annotation *about, double seconds) {
    if (counts_ticks(about))
        return ks_say("%g %s%s", seconds, about->tick, seconds == 1 ? "" : "s");
    if (!has_hours(about) || seconds < 180)
        return ks_say("%g %s", seconds, about->tick);
    return seconds < 3 * 3600  ? ks_say("%.0f min", seconds / 60)
           : seconds < 3 * DAY ? ks_say("%.0f h", seconds / 3600)
                               : ks_say("%.0f days", seconds / DAY);
}

/* Windows knows no year before 1970, and the calendar repeats every 400. */
static struct tm calendar_of(double time) {
    const double cycle = 146097.0 * DAY, cycles = floor(floor(time) / cycle);
    const struct tm *found = gmtime(&(time_t){(time_t)(floor(time) - cycles * cycle)});
    struct tm parts = found ? *found : (struct tm){0};
    parts.tm_year += 400 * (int)cycles;
    return parts;
}

static ks_phrase word_date(double time) {
    static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                         "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    const struct tm t = calendar_of(time);
    return ks_say("%d %s %d", t.tm_mday, months[t.tm_mon], t.tm_year + 1900);
}

/* `time` is a multiple of `step`, if that is less than a second. */
static ks_phrase word_hour(double time, double step) {
    const struct tm t = calendar_of(time);
    if (step >= 60)
        return ks_say("%02d:%02d", t.tm_hour, t.tm_min);
    const int decimals = decimals_of(step);
    return ks_say("%02d:%02d:%0*.*f", t.tm_hour, t.tm_min, decimals ? decimals + 3 : 2, decimals,
                  t.tm_sec + (decimals ? ks_fract(time) : 0));
}

/* Before it is split into fields, so that 59.96 s carries into the minute. */
static double round_to_step(double time, double step) {
    const double scale = pow(10, decimals_of(step));
    return round(time * scale) / scale;
}

void word_clock(const ks_annotation *about, double time, double span, ks_phrase *large,
                ks_phrase *small) {
    const double least = has_hours(about) ? 1e-6 : 1e-12;
    const double step = pow(10, floor(log10(fmax(span / 200, least))));
    *small = ks_say("%s", "");
    if (counts_ticks(about)) {
        *large = ks_say("%s %s", about->tick, word_number(floor(time + 1e-6), 1).text);
    } else if (!has_hours(about)) {
        *large = ks_say("%s %s", word_number(time, fmin(step, 1)).text, about->tick);
    } else {
        time = round_to_step(time, step);
        *large = word_hour(time, step);
    }
    if (about->clock != KS_CLOCK_DATES)
        return;
    const bool is_long = span > 14 * DAY;
    *small = is_long ? ks_say("%s UTC", large->text) : ks_say("%s, UTC", word_date(time).text);
    if (is_long)
        *large = word_date(time);
}

double round_time_step(const ks_annotation *about, double least) {
    static const double steps[] = {15,   30,   60,   120,   300,   600,  900,
                                   1800, 3600, 7200, 10800, 21600, 43200};
    if (!has_hours(about) || least <= 10)
        return round_step(least);
    for (size_t i = 0; i < KS_COUNT(steps); i++)
        if (steps[i] >= least)
            return steps[i];
    return DAY * round_step(fmax(least / DAY, 1));
}

ks_phrase word_time(const ks_annotation *about, double time, double step) {
    if (!has_hours(about))
        return word_number(time, step);
    time = round_to_step(time, step);
    const bool is_midnight = step >= 3600 && fmod(time, DAY) == 0;
    return about->clock == KS_CLOCK_DATES && is_midnight ? word_date(time) : word_hour(time, step);
}
