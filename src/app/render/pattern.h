/* Names of numbered files, such as f%05d.png. "%d" or "%0Nd" is the number and "%%" is a percent
 * sign. All else is plain text: the name never reaches printf. */
#ifndef APP_RENDER_PATTERN_H
#define APP_RENDER_PATTERN_H

#include "io/output.h"

/* Writes the name, cut short if it is too long for any file, and gives how many numbers it has. */
unsigned app_pattern_expand(const char *pattern, uint32_t number, char path[KS_MAX_PATH + 1]);

#endif
