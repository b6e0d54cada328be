/* GPU time between marks in a frame, summed by a small number of kinds. */
#ifndef KS_GPU_TIMER_H
#define KS_GPU_TIMER_H

#include "gpu/commands.h"

enum {
    KS_MAX_MARKS = 128,
    KS_TIMER_KINDS = 16,
    KS_TIMER_IDLE = KS_TIMER_KINDS, /* a kind whose time is not counted */
};

typedef struct ks_timer {
    VkQueryPool pool; /* null if the queue has no timestamps */
    struct {
        uint8_t kinds[KS_MAX_MARKS];
        uint32_t count;
        bool armed;
    } slots[KS_MAX_FRAMES];
} ks_timer;

ks_result ks_timer_init(ks_timer *timer, ks_gpu *gpu);
void ks_timer_destroy(ks_timer *timer, ks_gpu *gpu);

/* Readies this frame's marks. Call it outside any pass, before the first of them. */
void ks_timer_arm(ks_timer *timer, ks_cmd *cmd);

/* Counts the time from here to the next mark as `kind`. */
void ks_timer_mark(ks_timer *timer, ks_cmd *cmd, uint32_t kind);

/* Forgets this frame's marks, which may never run. */
void ks_timer_disarm(ks_timer *timer, const ks_gpu *gpu);

/* At the start of a frame, reads the finished one whose place it takes, if that has any marks. */
ks_result ks_timer_collect(ks_timer *timer, ks_gpu *gpu, double milliseconds[KS_TIMER_KINDS]);

#endif
