/* The palettes that a scene file can name. Their colours belong to the format's version. */
#ifndef KS_IO_PALETTES_H
#define KS_IO_PALETTES_H

#include <kiseki/core.h>

typedef struct ks_named_palette {
    const char *name;
    uint32_t colors[KS_MAX_STOPS]; /* sRGB 0xrrggbb, up to the first zero */
    const char *help;
} ks_named_palette;

/* Ends with a null name. */
extern const ks_named_palette ks_palettes[];

/* In linear light. False, with no colours, if there is none of that name. */
bool ks_palette_find(const char *name, ks_palette *palette);

#endif
