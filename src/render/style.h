/* Colour and width are linear along a piece of ribbon, so a style that curves needs more pieces. */
#ifndef KS_RENDER_STYLE_H
#define KS_RENDER_STYLE_H

#include <kiseki/trails.h>

/* The pieces in one lifetime that keep the style within 0.4% of its peak, wherever ribs fall. */
double ks_style_steps(const ks_trails_desc *desc);

#endif
