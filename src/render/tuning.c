#include "render/tuning.h"

#include <string.h>

#include "base/vec.h"
#include "shared/trails.h"

#define SETTING(field, ...) \
    { #field, offsetof(ks_tuning, field), __VA_ARGS__ }

/* All are whole numbers. */
static const struct setting {
    const char *name;
    size_t offset;
    double least, most;
    double on_cpu, on_gpu; /* a CPU has few lanes to keep busy, and pays dearly for each triangle */
} settings[] = {
    /* Pixels: the widest span, and the largest, that one invocation rasterises by itself. */
    SETTING(small_width, 0, 32, 8, 4),
    SETTING(small_area, 16, 8192, 8192, 512),
    /* Invocations that share a span of a curve, rounded down to a power of two. */
    SETTING(curve_lanes, 1, 32, 1, 8),
    /* Linear spans that one invocation draws. */
    SETTING(job_spans, 1, KS_MOST_JOB_SPANS, 4, 1),
    /* 1 sorts jobs by their place on the screen. */
    SETTING(sort, 0, 1, 1, 1),
    /* 1 has KS_RASTER_AUTO give large segments to the hardware rasteriser. */
    SETTING(hardware, 0, 1, 0, 1),
    /* The most large segments that are stored at once. The rest are drawn a slower way. */
    SETTING(most_segments, 1, 1 << 21, 1 << 21, 1 << 21),
    /* Millions of pixels that one submission may draw at worst, unless that is known to be quick. A
     * CPU has no watchdog. */
    SETTING(most_work, 1, 1e12, 1e12, 512),
};

static double *value_of(ks_tuning *tuning, const struct setting *setting) {
    return (double *)(void *)((char *)tuning + setting->offset);
}

static const struct setting *find_setting(const char *name) {
    for (size_t i = 0; i < KS_COUNT(settings); i++)
        if (strcmp(name, settings[i].name) == 0)
            return &settings[i];
    return NULL;
}

const char *ks_tuning_name(uint32_t index) {
    return index < KS_COUNT(settings) ? settings[index].name : NULL;
}

ks_tuning ks_tuning_for(VkPhysicalDeviceType type) {
    ks_tuning tuning;
    for (const struct setting *each = settings; each < settings + KS_COUNT(settings); each++)
        *value_of(&tuning, each) =
            type == VK_PHYSICAL_DEVICE_TYPE_CPU ? each->on_cpu : each->on_gpu;
    return tuning;
}

double *ks_tuning_find(ks_tuning *tuning, const char *name) {
    const struct setting *setting = find_setting(name);
    return setting ? value_of(tuning, setting) : NULL;
}

void ks_tuning_set(ks_tuning *tuning, const char *name, double value) {
    const struct setting *setting = find_setting(name);
    if (setting)
        *value_of(tuning, setting) = ks_clamp(round(value), setting->least, setting->most);
}
