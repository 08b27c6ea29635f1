/* A square that the program compiles for the Wii, to try materials and lights on. */
#pragma once

#include "base/color.h"
#include "support/support.h"

/* From (0, 0, 0) to (1, 1, 0), facing +Z, with the whole image upright on it. */
typedef struct gx_square {
    const char *material;     /* the keys of its material, "Paint"; ' stands for " */
    const char *scene;        /* further top-level keys of the settings */
    const char *vertex_color; /* three sRGB numbers from 0 to 1 */
    const char *uv;           /* two numbers for every corner, as OBJ has them */
} gx_square;

/* Any member of the square may be NULL. */
command_result build_gx_square(pk_job *job, gx_square square, const char *output);

/* Fails the test unless it builds. */
pk_bytes gx_square_block(pk_job *job, gx_square square);

/* Writes a PNG of 8 x 8 whose halves have these colours. */
void write_halves(pk_job *job, const char *name, pk_rgba left, pk_rgba right);
