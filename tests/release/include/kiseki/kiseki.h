/* All of Kiseki that needs no Vulkan header. Hosts with their own device add <kiseki/vulkan.h>. */
#ifndef KISEKI_KISEKI_H
#define KISEKI_KISEKI_H

#include <kiseki/camera.h>
#include <kiseki/context.h>
#include <kiseki/core.h>
#include <kiseki/gears.h>
#include <kiseki/scene.h>
#include <kiseki/spirals.h>
#include <kiseki/spline.h>
#include <kiseki/trails.h>
#include <kiseki/view.h>

#endif
