#include "render/state.h"

ks_result ks_renderer_check(const ks_renderer *renderer) {
    KS_REQUIRE(NULL, renderer);
    return ks_gpu_check(&renderer->gpu);
}

ks_result ks_renderer_check_begun(const ks_renderer *renderer) {
    if (renderer->gpu.frame == 0)
        return KS_INVALID(&renderer->env, "call ks_renderer_begin_frame before recording anything");
    return KS_OK;
}

ks_result ks_renderer_conclude(ks_renderer *renderer, ks_result result) {
    if (result == KS_OK)
        return KS_OK;
    ks_mirrors_distrust(&renderer->mirrors);
    ks_timer_disarm(&renderer->timer, &renderer->gpu);
    renderer->blanks.ready = renderer->indices_ready = renderer->scratch.no_carries = false;
    for (size_t i = 0; i < KS_MAX_VIEWS; i++)
        renderer->views[i].reported[ks_gpu_slot(&renderer->gpu)] = false;
    return result;
}
