/* The commands, which cli/commands.c lists. Each has logged the cause of any failure. */
#ifndef APP_COMMANDS_H
#define APP_COMMANDS_H

#include "app/app.h"

ks_result app_run_view(app_state *app);
ks_result app_run_render(app_state *app);
ks_result app_run_export(app_state *app);
ks_result app_run_info(app_state *app);
ks_result app_run_dump(app_state *app);
ks_result app_run_bench(app_state *app);
ks_result app_run_compare(app_state *app);
ks_result app_run_saver(app_state *app);
ks_result app_run_scenes(app_state *app);
ks_result app_run_devices(app_state *app);

#endif
