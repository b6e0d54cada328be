/* The engine's camera, and its one kind of geometry. */
#include <math.h>

#include "engine.h"

static const uint32_t vertex_code[] =
#include "cube.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "cube.frag.inc"
    ;

camera camera_orbit(double turn, double tilt, double distance, double height, VkExtent2D size) {
    const double zoom = 3, near_plane = 0.1;
    const double s = sin(turn), c = cos(turn), st = sin(tilt), ct = cos(tilt);
    camera made = {
        .view = {c, -s * st, s * ct, 0, 0, ct, st, 0, -s, -c * st, c * ct, 0, 0, -height * ct,
                 -distance - height * st, 1},
        .projection =
            {[0] = zoom * size.height / size.width, [5] = -zoom, [11] = -1, [14] = near_plane},
    };
    for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++)
            made.world_to_clip[i] +=
                (float)(made.projection[4 * k + i % 4] * made.view[i / 4 * 4 + k]);
    return made;
}

void cubes_create(engine *e) {
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, 128},
    };
    CHECK(vkCreatePipelineLayout(e->device, &layout, NULL, &e->layout));
    e->pipeline = pipeline_create_opaque(e, (shader){vertex_code, sizeof vertex_code},
                                         (shader){fragment_code, sizeof fragment_code}, NULL);
}

void cube_draw(const engine *e, VkCommandBuffer commands, const camera *from, box shape) {
    const uint32_t matrix = sizeof from->world_to_clip;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, e->pipeline);
    vkCmdPushConstants(commands, e->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, matrix,
                       from->world_to_clip);
    vkCmdPushConstants(commands, e->layout, VK_SHADER_STAGE_VERTEX_BIT, matrix, sizeof shape,
                       &shape);
    vkCmdDraw(commands, 36, 1, 0, 0);
}
