#include "app/saver/power.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

static bool says(const char *supplies, const char *supply, const char *file, const char *line) {
    char text[4096];
    snprintf(text, sizeof text, "%s/%s/%s", supplies, supply, file);
    FILE *stream = fopen(text, "r");
    if (!stream)
        return false;
    const bool same = fgets(text, sizeof text, stream) && strcmp(text, line) == 0;
    fclose(stream);
    return same;
}

bool power_is_on_battery(const char *supplies) {
    DIR *folder = opendir(supplies);
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));)
        found = !says(supplies, entry->d_name, "scope", "Device\n") &&
                says(supplies, entry->d_name, "status", "Discharging\n");
    closedir(folder);
    return found;
}
