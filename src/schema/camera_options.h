/* The option tables of <kiseki/camera.h>. */
#ifndef KS_SCHEMA_CAMERA_OPTIONS_H
#define KS_SCHEMA_CAMERA_OPTIONS_H

#include "schema/schema.h"

#define KS_MIN_ZOOM 1e-3
#define KS_MAX_ZOOM 1e6

extern const ks_schema ks_path_schema;
extern const ks_schema ks_target_schema;
extern const ks_schema ks_follow_schema;
extern const ks_schema ks_framing_schema;
extern const ks_schema ks_orbit_schema;
extern const ks_schema ks_shake_schema;
extern const ks_schema ks_camera_schema;
extern const ks_schema ks_pose_schema;

#endif
