/* From the text of an option's value to its field. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "app/cli/cli.h"
#include "io/table/date.h"

static void *field_of(app_options *options, const app_option *option) {
    return (char *)options + option->offset;
}

ks_result app_strings_add(ks_env *env, app_strings *strings, const char *prefix, const char *text) {
    KS_TRY(KS_RESERVE(env, *strings, strings->count + 1));
    const size_t size = strlen(prefix) + strlen(text) + 1;
    char *joined = ks_alloc(env, size, 1);
    if (!joined)
        return KS_ERROR_OUT_OF_MEMORY;
    snprintf(joined, size, "%s%s", prefix, text);
    strings->items[strings->count++] = joined;
    return KS_OK;
}

static void free_strings(ks_env *env, app_strings *strings) {
    for (size_t i = 0; i < strings->count; i++)
        ks_free(env, strings->items[i]);
    ks_free(env, strings->items);
    *strings = (app_strings){0};
}

void app_options_free(ks_env *env, app_options *options) {
    free_strings(env, &options->operands);
    for (const app_option *option = app_option_table; option->name; option++)
        if (option->type == APP_LIST)
            free_strings(env, field_of(options, option));
}

static bool is_in_range(const app_option *option, double value) {
    return value >= option->min && value <= option->max;
}

/* Gives what follows the digits, or null if there are none or too many. */
static const char *scan_integer(const char *text, int base, uint32_t *value) {
    char *end;
    const unsigned long long scanned = strtoull(text, &end, base);
    *value = (uint32_t)scanned;
    return isdigit((unsigned char)*text) && scanned <= UINT32_MAX ? end : NULL;
}

static bool scan_pair(const char *text, const char *separators, uint32_t *a, uint32_t *b) {
    text = scan_integer(text, 10, a);
    text = text && *text && strchr(separators, *text) ? scan_integer(text + 1, 10, b) : NULL;
    return text && !*text;
}

static ks_result set_number(const ks_env *env, const app_option *option, const char *text,
                            double *number) {
    char *end;
    *number = strtod(text, &end);
    if (end != text && *end == '/')
        *number /= strtod(end + 1, &end);
    if (end != text && !*end && is_in_range(option, *number))
        return KS_OK;
    return KS_INVALID(env, "--%s takes a number from %g to %g, not \"%s\"", option->name,
                      option->min, option->max, text);
}

static ks_result set_time(app_state *app, const app_option *option, const char *text,
                          double *time) {
    app->options.time_is_of_day = false;
    if (set_number(NULL, option, text, time) == KS_OK)
        return KS_OK;
    ks_moment moment;
    const ks_parsed parsed = ks_moment_parse(ks_text_of(text), KS_ORDER_UNKNOWN, &moment);
    if (parsed != KS_PARSED)
        return KS_INVALID(
            &app->env,
            "--%s takes a number from %g to %g, a date such as 2024-01-31T12:00, or a time "
            "of day, not \"%s\"%s",
            option->name, option->min, option->max, text,
            parsed == KS_AMBIGUOUS ? ", which has two readings" : "");
    *time = ks_moment_seconds(moment);
    app->options.time_is_of_day = !moment.has_date;
    return KS_OK;
}

static ks_result set_integer(const ks_env *env, const app_option *option, const char *text,
                             uint32_t *integer) {
    const bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    const char *end = scan_integer(text, is_hex ? 16 : 10, integer);
    if (end && !*end && is_in_range(option, *integer))
        return KS_OK;
    return KS_INVALID(env, "--%s takes a whole number from %.0f to %.0f, not \"%s\"", option->name,
                      option->min, option->max, text);
}

static ks_result set_choice(const ks_env *env, const app_option *option, const char *text,
                            int *choice) {
    const char *word = option->value;
    for (*choice = 0; *word; ++*choice) {
        const size_t length = strcspn(word, "|");
        if (length == strlen(text) && strncmp(word, text, length) == 0)
            return KS_OK;
        word += length + (word[length] == '|');
    }
    return KS_INVALID(env, "--%s takes %s, not \"%s\"", option->name, option->value, text);
}

static ks_result set_size(const ks_env *env, const app_option *option, const char *text,
                          app_size *size) {
    if (scan_pair(text, "xX", &size->width, &size->height) && is_in_range(option, size->width) &&
        is_in_range(option, size->height))
        return KS_OK;
    return KS_INVALID(env, "--%s takes WxH, each from %.0f to %.0f, such as 1920x1080, not \"%s\"",
                      option->name, option->min, option->max, text);
}

static ks_result set_frames(const ks_env *env, const app_option *option, const char *text,
                            app_frames *frames) {
    if (scan_pair(text, ":", &frames->first, &frames->end) && frames->first < frames->end)
        return KS_OK;
    return KS_INVALID(env, "--%s takes A:B, for frames A to B-1, such as 0:600, not \"%s\"",
                      option->name, text);
}

/* Takes the reference to `value`. As JSON, an id such as 1.10 or null stays the text that it is. */
static ks_result add_json(ks_env *env, const app_option *option, const char *prefix, json_t *value,
                          app_strings *overrides) {
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    const ks_result result = text ? app_strings_add(env, overrides, prefix, text)
                                  : KS_INVALID(env, "--%s takes text in UTF-8", option->name);
    free(text);
    json_decref(value);
    return result;
}

/* The first replaces the scene's own list, and each later one is its next item. */
static ks_result add_id(ks_env *env, const app_option *option, const char *id,
                        app_strings *overrides) {
    const size_t length = strlen(option->prefix);
    size_t count = 0;
    for (size_t i = 0; i < overrides->count; i++) {
        const char *earlier = overrides->items[i];
        if (strncmp(earlier, option->prefix, length) == 0)
            count = earlier[length] == '.' ? count + 1 : strncmp(earlier + length, "=[", 2) == 0;
    }
    char path[64];
    if (count)
        snprintf(path, sizeof path, "%s.%zu=", option->prefix, count);
    else
        snprintf(path, sizeof path, "%s=", option->prefix);
    return add_json(env, option, path, json_pack(count ? "s" : "[s]", id), overrides);
}

ks_result app_option_set(app_state *app, const app_option *option, const char *text) {
    ks_env *env = &app->env;
    void *field = field_of(&app->options, option);
    if (!text)
        text = "";
    switch (option->type) {
    case APP_FLAG:
        *(bool *)field = true;
        break;
    case APP_TEXT:
        *(const char **)field = text;
        return *text ? KS_OK : KS_INVALID(env, "--%s is empty", option->name);
    case APP_NUMBER:
        return set_number(env, option, text, field);
    case APP_TIME:
        return set_time(app, option, text, field);
    case APP_INTEGER:
        return set_integer(env, option, text, field);
    case APP_CHOICE:
        return set_choice(env, option, text, field);
    case APP_SIZE:
        return set_size(env, option, text, field);
    case APP_FRAMES:
        return set_frames(env, option, text, field);
    case APP_IDS:
        return add_id(env, option, text, field);
    case APP_FOLLOW:
        KS_TRY(app_strings_add(env, field, "camera.framing=", "null"));
        KS_TRY(app_strings_add(env, field, "camera.path=", "null"));
        return add_json(env, option, "camera.follow.target=", json_pack("{ss}", "id", text), field);
    case APP_LIST:
        if (option->is_quoted)
            return add_json(env, option, option->prefix, json_string(text), field);
        return app_strings_add(env, field, option->prefix ? option->prefix : "", text);
    }
    return KS_OK;
}

ks_result app_options_init(app_state *app) {
    app->options = (app_options){0};
    for (const app_option *option = app_option_table; option->name; option++) {
        if (option->initial)
            KS_TRY(app_option_set(app, option, option->initial));
        else if (option->type == APP_NUMBER || option->type == APP_TIME)
            *(double *)field_of(&app->options, option) = NAN;
    }
    return KS_OK;
}
