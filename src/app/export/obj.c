/* Wavefront OBJ: an object for each gear and each ribbon. Positions and normals are welded apart,
 * so that a solid is closed and its edges stay sharp. */
#include <inttypes.h>

#include "app/export/mesh.h"

static void enter_object(app_mesh *mesh, uint64_t object) {
    if (mesh->count && object == mesh->object && mesh->geometry == mesh->object_geometry)
        return;
    mesh->object = object;
    mesh->object_geometry = mesh->geometry;
    app_weld_forget(&mesh->positions);
    app_weld_forget(&mesh->normals);
    fprintf(mesh->stream, "o %s_%" PRIu64 "\n",
            mesh->geometry == KS_GEOMETRY_GEARS ? "gear" : "trail", object);
}

/* Finds a vector's number, and writes its line if it is new. */
static ks_result declare(app_mesh *mesh, app_weld *weld, const char *keyword, int digits, vec3 v,
                         uint64_t *number) {
    const uint64_t known = weld->count;
    KS_TRY(app_weld_find(mesh->env, weld, v, number));
    if (*number > known)
        fprintf(mesh->stream, "%s %.*g %.*g %.*g\n", keyword, digits, v.x, digits, v.y, digits,
                v.z);
    return KS_OK;
}

static ks_result write_face(app_mesh *mesh, uint64_t object, const ks_vertex *corners) {
    enter_object(mesh, object);
    uint64_t positions[3], normals[3];
    for (size_t i = 0; i < 3; i++) {
        KS_TRY(declare(mesh, &mesh->positions, "v", 15, vec3_load(corners[i].position),
                       &positions[i]));
        KS_TRY(declare(mesh, &mesh->normals, "vn", 6, vec3_load_floats(corners[i].normal),
                       &normals[i]));
    }
    fputc('f', mesh->stream);
    for (size_t i = 0; i < 3; i++)
        fprintf(mesh->stream, " %" PRIu64 "//%" PRIu64, positions[i], normals[i]);
    fputc('\n', mesh->stream);
    return KS_OK;
}

const app_mesh_format app_obj_format = {
    .ending = ".obj",
    .geometries = 1 << KS_GEOMETRY_GEARS | 1 << KS_GEOMETRY_RIBBONS,
    .holds = "gears or ribbons",
    .most = UINT64_MAX,
    .write = write_face,
};
