/* A host with a cap on its memory, which counts what it lends and the errors that it is told of. */
#ifndef TESTS_SUPPORT_BUDGET_H
#define TESTS_SUPPORT_BUDGET_H

#include <kiseki/core.h>

typedef struct budget {
    size_t cap;
    size_t held, peak;
    unsigned errors;
    char last_error[512];
} budget;

/* `b` must outlive whatever the host is lent to. */
ks_host budget_host(budget *b);

#endif
