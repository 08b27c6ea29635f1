/* The vertices as the RSP loads them, each stored once. */
#pragma once

#include "n64/compile/order.h"
#include "n64/compile/texel_coordinates.h"
#include "passes/quantise.h"

typedef struct pk_n64_geometry {
    const pk_n64_vertex *vertices; /* all different, unless their bones are */
    pk_indexed_mesh mesh;
    const pk_n64_draw *draws; /* for each group of `mesh` */
} pk_n64_geometry;

/* Packs the corners of the quantised triangles, with zeros for what their surface does not use, and
 * welds those whose bytes and bones agree. `bones` has one for each vertex, or is NULL. A triangle
 * that a surface has twice is kept once. `draws` has one for each surface; those that are left with
 * no triangle get no group. */
pk_n64_geometry pk_n64_weld_vertices(pk_arena *arena, const pk_n64_surfaces *fitted,
                                     const pk_n64_draw *draws,
                                     const pk_n64_texel_coordinates *placed,
                                     const pk_quantised_mesh *quantised, const uint32_t *bones);

/* Gives the corners their welded numbers and closes up the repeats. Returns how many are left. */
uint32_t pk_weld_groups(pk_arena *scratch, uint32_t *indices, const uint32_t *numbers,
                        pk_triangle_group *groups, uint32_t group_count);
