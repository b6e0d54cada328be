// What every trail shader knows about the page that it is drawing.
#ifndef BATCH_GLSL
#define BATCH_GLSL

#include "common/frame.glsl"

layout(binding = KS_BIND_ITEM) uniform Batch {
    ks_batch batch_block;
};
ks_batch batch = batch_block;

#define LIGHT batch.light

#endif
