/* What the measuring programs share. */
#ifndef BENCH_TOOL_H
#define BENCH_TOOL_H

#include "app/bench/statistics.h"
#include "app/bench/trial.h"

/* The whole of a main function. It takes one operand and those options of `kiseki bench` that say
 * how to draw, opens the device, and calls `run` with the operand. */
int tool_main(int argc, char **argv, const char *usage,
              ks_result (*run)(app_state *app, const venue *place, const char *operand));

/* Of the doubles that lie `stride` bytes apart, such as one field of each frame_sample. */
ks_result tool_summarize(ks_env *env, const double *first, size_t stride, size_t count,
                         summary *found);

#endif
