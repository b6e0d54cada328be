/* What the measuring programs share. */
#ifndef BENCH_TOOL_H
#define BENCH_TOOL_H

#include "app/bench/statistics.h"
#include "app/bench/trial.h"

/* The whole of a main function. It takes one operand and those options of `kiseki bench` that say
 * how to draw, opens the device, and calls `run` with the operand. */
int tool_main(int argc, char **argv, const char *usage,
              ks_result (*run)(app_state *app, const venue *place, const char *operand));

#endif
