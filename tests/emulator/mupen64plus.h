/* Draws N64 model blocks in mupen64plus with its rice plug-in: a reading of our lists by others. */
#pragma once

#include "emulator/console/n64_shot.h"
#include "support/pictures.h"

#define SHOT_BACKGROUND ((pk_rgba){0, 66, 66, 255})

typedef struct shot_camera {
    float units_per_metre;
    pk_mat4 view;                                   /* from the block's units */
    _Alignas(8) uint8_t bones[SHOT_MOST_BONES][64]; /* for a posed entry point */
} shot_camera;

/* Looks at the bounds in the block's header, from +Z when both angles are 0. */
shot_camera frame_block(pk_job *job, pk_bytes block, float yaw_degrees, float pitch_degrees);

pk_mat4 shot_projection(void);

/* A point in metres as x and y in pixels, and the inverse of its distance along the view. */
pk_vec3 project(const shot_camera *camera, pk_vec3 point);

/* The light on a surface, from 0 to 1: one white light beside the camera, and the ambient. */
float light_on(const shot_camera *camera, pk_vec3 normal);

/* Builds the test ROM, runs it and reads its screenshot. */
pk_pixels draw_in_mupen64plus(pk_job *job, pk_bytes block, uint32_t entry_offset,
                              const shot_camera *camera);

/* The same with another plug-in, for F3DEX2 only. It obeys the cull command, which rice ignores. */
pk_pixels draw_in_glide64mk2(pk_job *job, pk_bytes block, uint32_t entry_offset,
                             const shot_camera *camera);
