/* From draws to triangles on the screen: vertices are fetched and placed, triangles are culled and
 * clipped, and only the vertices of those that remain are lit. */
#pragma once

#include "gx/render/commands.h"
#include "gx/render/transform.h"

/* A pixel is covered if the point 9/16 across and down it is. */
enum { PK_GX_SAMPLE_SUBPIXEL = 9 };

/* The first pixel of a row or column whose sample is not before `subpixel`. */
static inline int pk_gx_first_pixel(int subpixel)
{
    return (int)((unsigned)(subpixel + PK_GX_SUBPIXELS - 1 - PK_GX_SAMPLE_SUBPIXEL) /
                 PK_GX_SUBPIXELS);
}

/* Its corners run anticlockwise on the screen. */
typedef struct pk_gx_triangle {
    int16_t x[3], y[3]; /* in subpixels */
    uint32_t draw;
    const float *corners[3]; /* varyings; a whole vector can be read from any of them */
} pk_gx_triangle;

typedef PK_LIST(pk_gx_triangle) pk_gx_triangles;

enum { PK_GX_BAND_ROWS = 32, PK_GX_BANDS = PK_GX_EFB_HEIGHT / PK_GX_BAND_ROWS };

/* The triangles of some draws, in order. */
typedef struct pk_gx_part {
    uint32_t first_draw, end_draw;
    pk_gx_triangles bands[PK_GX_BANDS];
} pk_gx_part;

typedef enum pk_gx_purpose {
    PK_GX_TO_SHADE, /* each band has the triangles that touch it, and may cover a pixel */
    PK_GX_TO_COUNT, /* the first band has all that are not culled, with no colours or coordinates */
} pk_gx_purpose;

typedef struct pk_gx_screen_geometry {
    pk_gx_draw_calls draws;
    PK_LIST(pk_gx_part) parts;
} pk_gx_screen_geometry;

/* Works in the job's arena. It fails as pk_gx_read_commands does, or on an index past memory. */
bool pk_gx_make_geometry(pk_job *job, pk_bytes fifo, const pk_gx_memory *memory,
                         pk_gx_purpose purpose, pk_gx_screen_geometry *geometry);
