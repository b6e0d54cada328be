#include "io/palettes.h"

#include <string.h>

#include "io/srgb.h"

/* All but the last three run from light to deep, so that as a gradient the head is the brightest.
 * Neighbours are near in hue, so that overlapping trails add up to a colour and not to grey. */
const ks_named_palette ks_palettes[] = {
    {"ocean", {0xb8f4ff, 0x52d3ff, 0x2b9bff, 0x2f62f5, 0x4a3fd6}, "Pale cyan to ultramarine."},
    {"sakura", {0xffe0ec, 0xffa6cb, 0xff6aac, 0xe8459f, 0xa83cc2}, "Blossom pink to orchid."},
    {"ember", {0xffeeb0, 0xffc24d, 0xff8a26, 0xf5501f, 0xc21f3a}, "Flame yellow to crimson."},
    {"aurora", {0xb4ffc8, 0x3ff2a8, 0x1fcfd1, 0x3d86f5, 0x9452f0}, "Mint through teal to violet."},
    {"dusk", {0xffd591, 0xff9466, 0xf7578c, 0xb344d1, 0x5a47e0}, "Apricot through rose to indigo."},
    {"firefly", {0xfaffb8, 0xd9f75c, 0x8ae04a, 0x33bf73, 0x14918c}, "Lemon to deep green."},
    {"frost", {0xffffff, 0xdcefff, 0xaed2ff, 0x93a8f5, 0x8a7fdb}, "White to lavender."},
    {"gold", {0xfff5d9, 0xffdf94, 0xf5bb54, 0xd98f36, 0xad6129}, "Champagne to bronze."},
    {"neon", {0x24f0ff, 0x3d8bff, 0x9a4dff, 0xff3dd8, 0xff4d79}, "Electric cyan to hot pink."},
    {"thermal",
     {0x3b5bff, 0x8a4dff, 0xe040c8, 0xff5c6e, 0xff9a3d, 0xffe36b},
     "Blue through rose to yellow, for low values to high."},
    {"categorical",
     {0x4aa8ff, 0xff9a3d, 0x4fdb7f, 0xff5c73, 0xb78aff, 0xf5e04f, 0x3de0d9, 0xff8fd8, 0xb0e356,
      0xd9ae8c},
     "Ten distinct hues, for telling data apart."},
    {0},
};

bool ks_palette_find(const char *name, ks_palette *palette) {
    const ks_named_palette *named = ks_palettes;
    while (named->name && strcmp(named->name, name) != 0)
        named++;
    uint32_t count = 0;
    for (; count < KS_MAX_STOPS && named->colors[count]; count++)
        for (int k = 0; k < 3; k++)
            palette->colors[count][k] =
                (float)ks_srgb_decode((uint8_t)(named->colors[count] >> (16 - 8 * k)));
    palette->count = count;
    return named->name != NULL;
}
