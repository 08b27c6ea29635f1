/* The transform unit, on runs of vertices. */
#pragma once

#include "gx/render/state.h"

enum { PK_GX_RUN = 128, PK_GX_SUBPIXELS = 16 };

/* Each array has one component of up to PK_GX_RUN vertices. */
typedef struct pk_gx_inputs {
    uint32_t count;
    float position[3][PK_GX_RUN], normal[3][PK_GX_RUN], uvs[PK_GX_UV_SETS][2][PK_GX_RUN];
    uint32_t colors[PK_GX_CHANNELS][PK_GX_RUN]; /* 0xRRGGBBAA */
    int32_t matrix_rows[PK_GX_MATRICES][PK_GX_RUN];
    bool names_matrix[PK_GX_MATRICES];
} pk_gx_inputs;

/* What varies across a triangle is an array of floats at each corner. x and y are in pixels. The
 * channels follow, with four components each, and then s, t and q for each texture coordinate. */
enum pk_gx_varying { PK_GX_X, PK_GX_Y, PK_GX_Z, PK_GX_INVERSE_W, PK_GX_FIRST_COLOR };
enum { PK_GX_MOST_VARYINGS = PK_GX_FIRST_COLOR + 4 * PK_GX_CHANNELS + 3 * GX_MAXCOORD };

static inline int pk_gx_first_coordinate(const pk_gx_shading *shading)
{
    return PK_GX_FIRST_COLOR + 4 * shading->channel_count;
}

static inline int pk_gx_varying_count(const pk_gx_shading *shading)
{
    return pk_gx_first_coordinate(shading) + 3 * shading->coordinate_count;
}

/* The view is where each of these is at least zero: w - x, w + x, w - y, w + y, -z and w + z. */
enum { PK_GX_CLIP_PLANES = 6 };

/* Arrays with room for whole runs. */
typedef struct pk_gx_places {
    float *clip[4];
    float *screen[PK_GX_FIRST_COLOR];
    int32_t *snapped[2]; /* x and y in subpixels, inside the picture whatever the input */
    int32_t *outside;    /* a bit for each plane */
} pk_gx_places;

/* Sets the clip-space positions from `first` on. */
PK_DECLARE_KERNEL(void, pk_gx_project,
                  (const pk_gx_transform *transform, const pk_gx_inputs *inputs,
                   const pk_gx_places *places, uint32_t first));

/* Sets the rest of the first `count` places from their clip-space positions. */
PK_DECLARE_KERNEL(void, pk_gx_map_to_screen,
                  (const pk_gx_transform *transform, const pk_gx_places *places, uint32_t count));

/* Sets the varyings from PK_GX_FIRST_COLOR on. */
PK_DECLARE_KERNEL(void, pk_gx_light_vertices,
                  (const pk_gx_transform *transform, const pk_gx_shading *shading,
                   const pk_gx_inputs *inputs, float varyings[][PK_GX_RUN]));
