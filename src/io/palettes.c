#include "io/palettes.h"

#include <string.h>

#include "io/srgb.h"

/* Those before `neon` run from light to deep, so that as a gradient the head is the brightest.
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
    {"ink",
     {0x1d6fc2, 0xe8730c, 0x23954a, 0xd42a3c, 0x7f4fc9, 0xb89a00, 0x0fa3ad, 0xe055b0, 0x4b5563,
      0x8a5a36},
     "Ten distinct hues that are dark enough for white paper."},
    /* Every 17th colour of Matplotlib's maps. The first four are by Nathaniel Smith, Stefan van der
     * Walt and Eric Firing, and cividis is by Jamie Nunez, Christopher Anderton and Ryan Renslow.
     */
    {"viridis",
     {0x440154, 0x481a6c, 0x472f7d, 0x414487, 0x39568c, 0x31688e, 0x2a788e, 0x23888e, 0x1f988b,
      0x22a884, 0x35b779, 0x54c568, 0x7ad151, 0xa5db36, 0xd2e21b, 0xfde725},
     "Purple through teal to yellow, in even steps of lightness."},
    {"plasma",
     {0x0d0887, 0x330597, 0x5002a2, 0x6a00a8, 0x8405a7, 0x9c179e, 0xb12a90, 0xc33d80, 0xd35171,
      0xe16462, 0xed7953, 0xf68f44, 0xfca636, 0xfec029, 0xf9dc24, 0xf0f921},
     "The same, from blue through magenta to yellow."},
    {"inferno",
     {0x000004, 0x0c0826, 0x240c4f, 0x420a68, 0x5d126e, 0x781c6d, 0x932667, 0xae305c, 0xc73e4c,
      0xdd513a, 0xed6925, 0xf8850f, 0xfca50a, 0xfac62d, 0xf2e661, 0xfcffa4},
     "The same, from black through red to yellow."},
    {"magma",
     {0x000004, 0x0b0924, 0x20114b, 0x3b0f70, 0x57157e, 0x721f81, 0x8c2981, 0xa8327d, 0xc43c75,
      0xde4968, 0xf1605d, 0xfa7f5e, 0xfe9f6d, 0xfebf84, 0xfddea0, 0xfcfdbf},
     "The same, from black through rose to cream."},
    {"cividis",
     {0x00224e, 0x002e6c, 0x1e3a6f, 0x35456c, 0x47516c, 0x575d6d, 0x666970, 0x757575, 0x848279,
      0x948e77, 0xa59c74, 0xb7a96e, 0xc8b866, 0xdbc75a, 0xeed649, 0xfee838},
     "The same, from navy through grey to yellow; made for red-green colour blindness."},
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
