/* Halving chosen edges of a mesh without leaving T-junctions. */
#pragma once

#include "scene/scene.h"

/* An edge is named by the corner that it starts at, and ends at this one. */
static inline uint32_t pk_next_corner(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* Numbers the vertices by position alone, and returns how many positions there are. */
uint32_t pk_number_places(const pk_arena *parent, const pk_mesh *mesh, uint32_t *places);

/* For each corner, the number of its edge, in order of first appearance and the same in both
 * directions. With `places`, which may be NULL, vertices in one place count as one. */
uint32_t *pk_number_edges(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                          const uint32_t *places);

/* A copy of the mesh in which each edge with `is_chosen[corner]` is halved, and so is every other
 * edge between the same two positions, whatever its material or side of a seam. */
pk_mesh pk_split_edges(pk_arena *arena, const pk_mesh *mesh, const bool *is_chosen);

/* A copy with room for that many more vertices, and as many more triangles. */
pk_mesh pk_copy_with_room(pk_arena *arena, const pk_mesh *mesh, uint32_t room);

/* Adds a vertex `share` of the way from `a` to `b` to a mesh that has the room, and returns it. */
uint32_t pk_add_vertex_between(pk_mesh *out, uint32_t a, uint32_t b, float share);
