/* A mesh's colours, as the Super FX's fifteen: ramps of shades, one for each colour of face. */
#pragma once

#include "superfx/format/model.h"

typedef struct pk_face_colors {
    uint8_t *colors; /* for each triangle, the darkest of its ramp; 0 if it is transparent */
    int ramp_length;
    pk_sfx_palette palette;
} pk_face_colors;

/* A triangle of the lowered scene takes the mean of its material, vertex colours and texture. */
pk_face_colors pk_choose_face_colors(pk_job *job, const pk_scene *scene, pk_effort effort);
