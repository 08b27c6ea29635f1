/* The rotation, projection and shading of runtime/superfx/pose.inc. */
#pragma once

#include "superfx/format/letter.h"
#include "superfx/render/fill.h"

typedef struct pk_sfx_pose {
    int rotation[3][3];     /* a row for each of x, y and z, in 256ths of a pixel for a unit */
    int facing[3];          /* the line of sight in the model's space, where 0x4000 is 1 */
    int centre_x, centre_y; /* in the frame of the points */
    bool is_flat;           /* without perspective */
} pk_sfx_pose;

pk_sfx_pose pk_sfx_make_pose(const pk_sfx_object *object);

pk_sfx_point pk_sfx_project(const pk_sfx_pose *pose, int x, int y, int z);

/* The colour of each slot from PK_SLOT_CAP. */
void pk_sfx_shade_slots(const pk_sfx_pose *pose, int cap_ramp, int wall_ramp,
                        uint8_t colors[PK_SLOT_COUNT]);
