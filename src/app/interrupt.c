#include "app/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int noted;

static void note(int number) {
    noted = number;
}

void app_defer_interrupts(void) {
    /* With no SA_RESTART, a write to a stalled pipe gives up. */
    const struct sigaction action = {.sa_handler = note};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as under nohup */
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool app_is_interrupted(void) {
    return noted != 0;
}

void app_obey_interrupt(void) {
    if (!noted)
        return;
    signal(noted, SIG_DFL);
    raise(noted);
}
