/* Triangles to strips, fans and quads. The GX transforms every vertex that is sent, however lately
 * it saw the same one, so the search is for the fewest vertices. */
#pragma once

#include "base/effort.h"
#include "base/job.h"

typedef enum pk_gx_figure_kind {
    PK_GX_FIGURE_STRIP,
    PK_GX_FIGURE_FAN,
    PK_GX_FIGURE_QUAD, /* the triangles 0, 1, 2 and 0, 2, 3 */
    PK_GX_FIGURE_TRIANGLE,
    PK_GX_FIGURE_KINDS,
} pk_gx_figure_kind;

/* So that any figure fits a chunk. */
enum { PK_GX_LONGEST_FIGURE = 254 };

/* A strip or a fan, or one quad or triangle of a primitive. */
typedef struct pk_gx_figure {
    pk_gx_figure_kind kind;
    uint32_t first_vertex, vertex_count;
    uint32_t zone; /* 0, until a caller joins the figures of several searches */
    uint32_t turn; /* 0, until a caller gives the order of the figures of a kind in a chunk */
} pk_gx_figure;

typedef struct pk_gx_figures {
    PK_LIST(pk_gx_figure) figures; /* neighbours on the surface tend to be near each other here */
    PK_LIST(uint32_t) vertices;
} pk_gx_figures;

/* Draws each triangle once, with its winding, and otherwise only triangles that have two corners in
 * one place. `places` has a number for each vertex, equal only for those that the GX transforms to
 * the same point. The corners of a triangle must be in three places. If the faces are two-sided, a
 * strip may have either winding. */
pk_gx_figures pk_gx_find_figures(pk_job *job, const uint32_t *indices, uint32_t triangle_count,
                                 const uint32_t *places, bool is_two_sided, pk_effort effort);
