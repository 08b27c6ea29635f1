/* Walking the paths that a patch's links form, and pricing them. */
#pragma once

#include "gx/compile/strip_graph.h"

/* The linked side by which a path that enters by `side` goes on, or PK_NONE. */
static inline uint32_t pk_gx_exit_side(const pk_gx_patch *patch, uint32_t side)
{
    uint32_t next = pk_gx_next_side(side), previous = pk_gx_previous_side(side);
    return patch->links[next] ? next : patch->links[previous] ? previous : PK_NONE;
}

static inline int pk_gx_count_links(const pk_gx_patch *patch, uint32_t triangle)
{
    const bool *links = &patch->links[pk_gx_side(triangle, 0)];
    return links[0] + links[1] + links[2];
}

static inline void pk_gx_set_link(const pk_gx_patch *patch, uint32_t side, bool is_linked)
{
    patch->links[side] = patch->links[patch->twins[side]] = is_linked;
}

/* A cost counts the vertices that are sent beyond one for each triangle of the patch. The header of
 * a primitive takes bytes but no transform, so it weighs little more than it takes to break ties.
 */
enum { PK_GX_VERTEX_COST = 16, PK_GX_HEADER_COST = 1 };

typedef struct pk_gx_path {
    uint32_t first_side; /* by which it leaves its first triangle; any side if that is all */
    uint32_t triangle_count;
    uint32_t name; /* the lower of the triangles at its ends */
    int cost;
    bool is_fan;
} pk_gx_path;

/* The path that has `triangle` at one end, in its cheaper direction. */
pk_gx_path pk_gx_walk_path(const pk_gx_patch *patch, uint32_t triangle);

/* Gives each of the path's triangles its name. */
void pk_gx_name_path(const pk_gx_patch *patch, pk_gx_path path, uint32_t *names);

/* Cuts each loop where that costs least, names the path of every triangle, and returns the cost. */
int pk_gx_open_loops(const pk_gx_patch *patch, uint32_t *names);
