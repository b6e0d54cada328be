/* Gears: opaque solids that turn about their own +Z, span z = 0 to `thickness`, and have a first
 * tooth along +Y. See core.h for the common rules, and docs/scenes.md for defaults and ranges.
 *
 * A gear is drawn as a mesh within 0.2 px of its shape. With ks_view.lod, one whose teeth are under
 * 6 px (24 on a CPU driver) is traced in one quad instead, which changes its light by under 3%. It
 * stays a mesh if it is near the eye, if its few teeth make it visibly a polygon, or if it has
 * markers and teeth of 0.9 px. The recess in its face and its chamfers are shading, not shape. */
#ifndef KISEKI_GEARS_H
#define KISEKI_GEARS_H

#include <kiseki/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ks_gear {
    uint64_t id;
} ks_gear;

typedef enum ks_profile {
    /* Each of n teeth is a section of 14 vertices, seven on each face. With body radius R, tooth
     * height h, tip width w and gap g, let a = asin(g / 2R), b = pi / n - a and m = R cos a. The
     * seven are the axis, the roots (+-R sin b, R cos b), the tips (+-w / 2, R cos b + h) and the
     * middles of the gaps (+-m sin(pi / n), m cos(pi / n)). */
    KS_PROFILE_TRAPEZOID = 0,
    /* Teeth stand one module above the pitch circle and 1.25 below it. They are undercut where a
     * rack would cut them, so small pinions turn with their mates. */
    KS_PROFILE_INVOLUTE = 1,
} ks_profile;

typedef struct ks_gear_desc {
    size_t struct_size;
    ks_profile profile;
    uint32_t teeth;
    double thickness;
    double bore_radius;

    /* KS_PROFILE_TRAPEZOID */
    double body_radius;
    double tooth_height;
    double tooth_width; /* at the tip */
    double tooth_gap;   /* the chord between two teeth */

    /* KS_PROFILE_INVOLUTE */
    double module; /* pitch diameter / teeth */
    double pressure_angle;
    double backlash; /* play along the pitch circle between two such gears */

    double position[3];
    double orientation[4]; /* a quaternion: x, y, z, w */
    double phase;          /* the angle at time 0 */
    double speed;          /* degrees a second, anticlockwise about +Z */

    /* At most one of these two. Position, orientation and speed then follow from that gear, now and
     * whenever it changes. In a mesh so does the phase; on an axle, `phase` is added to its. */
    ks_gear mesh;
    ks_gear axle;
    double bearing; /* mesh: the direction from that gear, anticlockwise from its +X at rest */
    double offset;  /* along that gear's +Z */

    double color[3];
    double roughness;
    bool markers;    /* small dark spheres on the first section's vertices */
    uint32_t layers; /* see KS_ALL_LAYERS */
} ks_gear_desc;

KS_API void ks_gear_desc_init(ks_gear_desc *desc, size_t struct_size);

/* An impossible shape is an invalid argument, whose message gives the valid range.
 *
 * Where two gears are equally near, the one created first is seen; a new gear takes a destroyed
 * one's place. Only meshes can keep that order, so in a scene of up to 1,024 gears, those whose
 * faces overlap in one plane stay meshes. In a larger one, a mesh wins a tie with a traced gear.
 * Depths that differ only by rounding, as on a slanted plane, may flicker. */
KS_API ks_result ks_gear_create(ks_scene *scene, const ks_gear_desc *desc, ks_gear *gear);
KS_API ks_result ks_gear_update(ks_scene *scene, ks_gear gear, const ks_gear_desc *desc);

/* Gears that it drove keep their place and speed. */
KS_API ks_result ks_gear_destroy(ks_scene *scene, ks_gear gear);

/* Visits every gear, as ks_trails_next does every set of trails. */
KS_API bool ks_gear_next(const ks_scene *scene, ks_gear *gear);

/* The gear's description, with whatever follows from its driver filled in. */
KS_API ks_result ks_gear_get_desc(const ks_scene *scene, ks_gear gear, ks_gear_desc *desc);

/* Trains of involute gears, laid out from a seed on a disc in the XY plane, with no overlaps. */
typedef struct ks_gear_field {
    size_t struct_size;
    uint32_t count;
    uint32_t seed;
    uint32_t train_length; /* the most gears in one train */
    uint32_t min_teeth;
    uint32_t max_teeth;
    double module;
    double thickness;
    double bore;  /* as a fraction of each gear's pitch radius */
    double speed; /* of each train's first gear, if it has min_teeth teeth */
    double position[3];
    double orientation[4];
    ks_palette palette; /* no colours: brass, steel and copper */
    double roughness;
    uint32_t layers;
} ks_gear_field;

KS_API void ks_gear_field_init(ks_gear_field *field, size_t struct_size);

/* Creates field->count gears. `gears` is null, or has room for their ids. */
KS_API ks_result ks_gear_field_create(ks_scene *scene, const ks_gear_field *field, ks_gear *gears);

/* For physics engines: the solid that is drawn at full detail, in the gear's own frame and at
 * density 1. Its centre of mass is (0, 0, thickness / 2). These need no scene; `host` may be null.
 */
typedef struct ks_gear_mass {
    size_t struct_size;
    double volume;
    double inertia[3]; /* principal moments about the centre of mass, along X, Y and Z */
    double outer_radius;
} ks_gear_mass;

KS_API void ks_gear_mass_init(ks_gear_mass *mass, size_t struct_size);
KS_API ks_result ks_gear_get_mass(const ks_host *host, const ks_gear_desc *desc,
                                  ks_gear_mass *mass);

/* Calls `piece` for each of the convex prisms that make up the gear exactly, without overlap, with
 * its outline as anticlockwise x, y pairs that last until it returns. */
typedef void (*ks_piece_callback)(void *user, const double *outline, uint32_t vertex_count);
KS_API ks_result ks_gear_get_pieces(const ks_host *host, const ks_gear_desc *desc,
                                    ks_piece_callback piece, void *user);

#ifdef __cplusplus
}
#endif

#endif
