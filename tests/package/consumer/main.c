/* A host with Vulkan of its own, from the loader or from volk. Kiseki uses the host's functions,
 * then loads Vulkan for itself, and the host's must still work after that. */
#ifdef WITH_VOLK
#define VOLK_IMPLEMENTATION
#include <volk.h>
#endif

#include <stdio.h>
#include <stdlib.h>

#include <kiseki/kiseki.h>
#include <kiseki/vulkan.h>

#define EXPECT(truth) ((truth) ? (void)0 : (fprintf(stderr, "not so: %s\n", #truth), exit(1)))

static void draw_background(void) {
    ks_look look;
    ks_look_init(&look, sizeof look);
    look.background[1] = 0.25;
    look.tone_map = false;
    ks_view view;
    ks_view_init(&view, sizeof view);
    view.width = view.height = 1;
    view.look = &look;
    ks_pose pose;
    ks_pose_init(&pose, sizeof pose);

    ks_context *context;
    ks_scene *scene;
    float pixel[4];
    EXPECT(ks_view_set_pose(NULL, &view, &pose) == KS_OK);
    EXPECT(ks_context_create(NULL, NULL, &context) == KS_OK);
    EXPECT(ks_scene_create(NULL, &scene) == KS_OK);
    EXPECT(ks_context_render(context, scene, &view, KS_PIXELS_FLOAT, pixel) == KS_OK);
    EXPECT(pixel[0] == 0 && pixel[1] == 0.25f);
    ks_scene_destroy(scene);
    ks_context_destroy(context);
}

int main(void) {
    ks_renderer_desc desc;
    ks_renderer_desc_init(&desc, sizeof desc);
    desc.api_version = VK_API_VERSION_1_2;
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = desc.api_version};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
#ifdef WITH_VOLK
    EXPECT(volkInitialize() == VK_SUCCESS);
#endif
    EXPECT(vkCreateInstance(&info, NULL, &desc.instance) == VK_SUCCESS);
#ifdef WITH_VOLK
    volkLoadInstance(desc.instance);
#endif
    uint32_t count = 1, features = 0;
    desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    EXPECT(vkEnumeratePhysicalDevices(desc.instance, &count, &desc.physical_device) >= 0);
    EXPECT(ks_device_check(NULL, &desc, &features) == KS_OK);
    EXPECT(features & KS_FEATURE_MULTIVIEW);

    draw_background();
    EXPECT(vkEnumeratePhysicalDevices(desc.instance, &count, NULL) == VK_SUCCESS && count > 0);
    vkDestroyInstance(desc.instance, NULL);
    return 0;
}
