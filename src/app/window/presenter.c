#include "app/window/presenter.h"

/* A hidden window may get no image until it is shown, and its events must still be heard. */
#define ACQUIRE_TIMEOUT_NS 100000000

ks_result presenter_open(app_presenter *presenter, app_state *app, surface_source source,
                         VkPresentModeKHR mode) {
    *presenter = (app_presenter){0};
    ks_device *device = &presenter->device;
    KS_TRY(ks_device_open_instance(device, &app->env, app->options.validate, source.extensions,
                                   source.extension_count));
    VkSurfaceKHR surface;
    KS_TRY(ks_vk_result(&app->env, source.create(source.window, device, &surface),
                        "creating the window's surface"));
    presenter->surface = surface;
    KS_TRY(app_device_choose(app, device, surface));
    KS_TRY(ks_queue_init(&presenter->queue, device, PRESENTER_FRAMES, app_shaders));
    KS_TRY(swapchain_init(&presenter->chain, &presenter->queue, surface, mode));
    for (size_t i = 0; i < PRESENTER_FRAMES; i++)
        KS_TRY(swapchain_create_semaphore(&presenter->chain, &presenter->acquired[i]));
    return KS_OK;
}

void presenter_idle(app_presenter *presenter) {
    const ks_gpu *gpu = &presenter->queue.gpu;
    if (gpu->device)
        (void)gpu->vk.DeviceWaitIdle(gpu->device); /* if it fails, nothing is running either */
}

ks_result presenter_close(app_presenter *presenter, ks_result result) {
    ks_device *device = &presenter->device;
    presenter_idle(presenter);
    for (size_t i = 0; i < PRESENTER_FRAMES; i++)
        if (presenter->acquired[i])
            presenter->chain.vk.DestroySemaphore(device->desc.device, presenter->acquired[i], NULL);
    swapchain_destroy(&presenter->chain);
    ks_queue_destroy(&presenter->queue);
    if (presenter->surface) {
        PFN_vkDestroySurfaceKHR destroy = KS_INSTANCE_FUNCTION(device, DestroySurfaceKHR);
        destroy(device->desc.instance, presenter->surface, NULL);
    }
    result = app_device_close(device, result);
    *presenter = (app_presenter){0};
    return result;
}

ks_result presenter_begin(app_presenter *presenter, VkExtent2D size, presenter_frame *frame) {
    *frame = (presenter_frame){0};
    app_swapchain *chain = &presenter->chain;
    if (chain->gone || !size.width || !size.height)
        return KS_OK;
    /* Not every driver reports a resize, and on Wayland none does. */
    if (chain->stale || size.width != presenter->size.width ||
        size.height != presenter->size.height)
        KS_TRY(swapchain_resize(chain, size));
    presenter->size = size;
    if (chain->stale)
        return KS_OK;

    /* A slot's semaphore is free again once the frame that waited on it has finished. */
    const size_t slot = (chain->gpu->frame + 1) % PRESENTER_FRAMES;
    KS_TRY(ks_queue_wait(&presenter->queue, slot));
    const VkResult result =
        chain->vk.AcquireNextImageKHR(chain->gpu->device, chain->handle, ACQUIRE_TIMEOUT_NS,
                                      presenter->acquired[slot], VK_NULL_HANDLE, &frame->index);
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR)
        return swapchain_result(chain, result, "vkAcquireNextImageKHR");
    KS_TRY(ks_queue_begin(&presenter->queue, &frame->cmd));
    frame->target = &chain->images.items[frame->index].image;
    return KS_OK;
}

ks_result presenter_end(app_presenter *presenter, presenter_frame *frame) {
    app_swapchain *chain = &presenter->chain;
    VkSemaphore drawn = chain->images.items[frame->index].drawn;
    KS_TRY(ks_queue_submit(&presenter->queue, &frame->cmd,
                           presenter->acquired[ks_gpu_slot(chain->gpu)], drawn));
    const VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &drawn,
        .swapchainCount = 1,
        .pSwapchains = &chain->handle,
        .pImageIndices = &frame->index,
    };
    return SWAPCHAIN_VK(chain, QueuePresentKHR, presenter->device.queue, &info);
}
