/* Mesh files, written as the GPU's geometry arrives. */
#ifndef APP_EXPORT_MESH_H
#define APP_EXPORT_MESH_H

#include <stdio.h>
#include <string.h>

#include <kiseki/context.h>

#include "app/export/weld.h"

typedef struct app_mesh {
    ks_env *env;
    FILE *stream; /* whose errors the caller checks */
    ks_geometry geometry;
    uint64_t count; /* of the triangles or points written */

    /* For formats that share vertices within an object. */
    ks_geometry object_geometry;
    uint64_t object;
    app_weld positions, normals;
} app_mesh;

typedef struct app_mesh_format {
    const char *ending;
    unsigned geometries; /* a bit for each ks_geometry that it holds */
    const char *holds;   /* the same in words */
    uint64_t most;       /* triangles or points */

    /* Null, or a header of a fixed size: it is written again once the count is known. */
    void (*write_header)(app_mesh *mesh);
    /* One point, or one triangle with three distinct corners. */
    ks_result (*write)(app_mesh *mesh, uint64_t object, const ks_vertex *vertices);
} app_mesh_format;

extern const app_mesh_format app_obj_format, app_ply_format, app_stl_format;

/* Each stores a little-endian value, and returns the place after it. */
static inline uint8_t *app_put_integer(uint8_t *at, uint64_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        at[i] = (uint8_t)(value >> 8 * i);
    return at + bytes;
}

static inline uint8_t *app_put_float(uint8_t *at, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return app_put_integer(at, bits, sizeof bits);
}

static inline uint8_t *app_put_double(uint8_t *at, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return app_put_integer(at, bits, sizeof bits);
}

#endif
