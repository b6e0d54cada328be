/* Where the machine's power comes from. */
#ifndef APP_SAVER_POWER_H
#define APP_SAVER_POWER_H

#include <stdbool.h>

#define POWER_SUPPLIES "/sys/class/power_supply"

/* Whether a battery of the machine's own is running down, by a folder like Linux's. Those of mice
 * and keyboards do not count. False if there is no such folder. */
bool power_is_on_battery(const char *supplies);

#endif
