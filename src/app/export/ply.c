/* Binary PLY points, with sRGB colours. */
#include <inttypes.h>

#include "app/export/mesh.h"
#include "io/srgb.h"

/* Readers are strict about the count's line, so a comment takes up the slack. */
static void write_header(app_mesh *mesh) {
    char count[24];
    const int digits = snprintf(count, sizeof count, "%" PRIu64, mesh->count);
    fprintf(mesh->stream,
            "ply\nformat binary_little_endian 1.0\ncomment Points from Kiseki%*s\n"
            "element vertex %s\n"
            "property double x\nproperty double y\nproperty double z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
            "end_header\n",
            (int)sizeof count - digits, "", count);
}

static ks_result write_point(app_mesh *mesh, uint64_t object, const ks_vertex *point) {
    (void)object;
    const float *color = point->color;
    const double peak = fmaxf(fmaxf(color[0], color[1]), fmaxf(color[2], 1)); /* keeps the hue */
    uint8_t record[3 * sizeof(double) + 4], *at = record;
    for (size_t k = 0; k < 3; k++)
        at = app_put_double(at, point->position[k]);
    for (size_t k = 0; k < 3; k++)
        at[k] = ks_srgb_encode(color[k] / peak);
    at[3] = (uint8_t)lround(255 * ks_clamp(color[3], 0, 1));
    fwrite(record, sizeof record, 1, mesh->stream);
    return KS_OK;
}

const app_mesh_format app_ply_format = {
    .ending = ".ply",
    .geometries = 1 << KS_GEOMETRY_POINTS,
    .holds = "points",
    .most = UINT64_MAX,
    .write_header = write_header,
    .write = write_point,
};
