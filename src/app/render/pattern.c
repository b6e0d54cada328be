#include "app/render/pattern.h"

#include <stdlib.h>
#include <string.h>

/* The length of the "%d" or "%0Nd" that `text` starts with, or 0. */
static size_t match_number(const char *text, int *digits) {
    if (text[0] != '%')
        return 0;
    const size_t length = text[1] == '0' ? 1 + strspn(text + 1, "0123456789") : 1;
    if (text[length] != 'd' || length > strlen("%099"))
        return 0;
    *digits = (int)strtol(text + 1, NULL, 10);
    return length + 1;
}

unsigned app_pattern_expand(const char *pattern, uint32_t number, char path[KS_MAX_PATH + 1]) {
    unsigned numbers = 0;
    size_t used = 0;
    while (*pattern && used < KS_MAX_PATH) {
        int digits;
        const size_t length = match_number(pattern, &digits);
        if (length) {
            used += (size_t)snprintf(path + used, KS_MAX_PATH + 1 - used, "%0*u", digits, number);
            pattern += length;
            numbers++;
        } else {
            path[used++] = *pattern;
            pattern += strncmp(pattern, "%%", 2) == 0 ? 2 : 1;
        }
    }
    path[KS_MIN(used, KS_MAX_PATH)] = '\0';
    return numbers;
}
