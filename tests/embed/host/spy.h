/* Stands between Kiseki and both Vulkan and malloc. It counts what is made, and can fail a call. */
#ifndef TESTS_EMBED_SPY_H
#define TESTS_EMBED_SPY_H

#include "embed/host/host.h"

extern struct spy {
    uint32_t calls;     /* that can fail, so far */
    uint32_t fail_at;   /* counted from 1 */
    bool lose_device;   /* at that call, rather than run out of memory; malloc then never fails */
    const char *failed; /* the name of that call, once it has come */
    bool recycle;       /* see recycle.h */

    int blocks, objects;             /* of host memory and of Vulkan, that are alive */
    int made;                        /* both kinds, ever */
    int pipelines, pipelines_cached; /* ever made; of those, with a VkPipelineCache */
    int memories;                    /* ever allocated */
    int nameable, named;             /* buffers, images and pipelines */
    int labels, open_labels;
    int queue_calls; /* and waits */
} spy;

/* Logs as test_host does. */
extern const ks_host spy_host;

PFN_vkVoidFunction spy_loader(VkInstance instance, const char *name);

#endif
