/* The saver command of a build that leaves the screensaver out. */
#include "app/commands.h"

#ifndef KISEKI_SAVER
ks_result app_run_saver(app_state *app) {
    return KS_FAIL(&app->env, KS_ERROR_UNSUPPORTED,
                   "this build has no screensaver; configure it with -DKISEKI_BUILD_SAVER=ON");
}
#endif
