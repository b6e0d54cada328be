/* Binary STL. */
#include "app/export/mesh.h"

enum {
    TITLE_BYTES = 80,
    FACET_BYTES = 50, /* four vectors, and two bytes that stay zero */
};

static void write_header(app_mesh *mesh) {
    uint8_t header[TITLE_BYTES + 4] = "Gears from Kiseki";
    app_put_integer(header + TITLE_BYTES, mesh->count, 4);
    fwrite(header, sizeof header, 1, mesh->stream);
}

static uint8_t *put_vector(uint8_t *at, vec3 v) {
    return app_put_float(app_put_float(app_put_float(at, (float)v.x), (float)v.y), (float)v.z);
}

static ks_result write_facet(app_mesh *mesh, uint64_t object, const ks_vertex *corners) {
    (void)object;
    vec3 p[3]; /* as the file will hold them, which is what readers check the normal against */
    for (size_t i = 0; i < 3; i++) {
        const double *position = corners[i].position;
        p[i] = (vec3){(float)position[0], (float)position[1], (float)position[2]};
    }
    const vec3 area = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
    uint8_t facet[FACET_BYTES] = {0};
    uint8_t *at = put_vector(facet, vec3_unit_or(area, vec3_load_floats(corners->normal)));
    for (size_t i = 0; i < 3; i++)
        at = put_vector(at, p[i]);
    fwrite(facet, sizeof facet, 1, mesh->stream);
    return KS_OK;
}

const app_mesh_format app_stl_format = {
    .ending = ".stl",
    .geometries = 1 << KS_GEOMETRY_GEARS,
    .holds = "gears",
    .most = UINT32_MAX,
    .write_header = write_header,
    .write = write_facet,
};
