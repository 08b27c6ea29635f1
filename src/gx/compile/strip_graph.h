/* Triangles as a graph, in which a strip or a fan is a path.
 *
 * Side s of a triangle runs from its corner s to the next. A path that enters by a side turns about
 * that side's start or about its end. A strip that takes the two by turns, beginning with the
 * start, needs one vertex for each triangle and two more; each turn out of that order costs a
 * further one. A path that always turns about the start is a fan, and has no such costs.
 *
 * Where a seam ends, two triangles share one vertex of an edge and only the place of the other. A
 * bridge is a triangle of no area that fills this crack. It need not be drawn, but a path can cross
 * by it for one vertex, where beginning anew takes two. */
#pragma once

#include "base/index.h"

/* A side is named by 4 * triangle + s. */
static inline uint32_t pk_gx_side(uint32_t triangle, uint32_t s)
{
    return 4 * triangle + s;
}

static inline uint32_t pk_gx_triangle_of(uint32_t side)
{
    return side / 4;
}

/* The side that shares this one's end. */
static inline uint32_t pk_gx_next_side(uint32_t side)
{
    return side % 4 == 2 ? side - 2 : side + 1;
}

/* The side that shares this one's start. */
static inline uint32_t pk_gx_previous_side(uint32_t side)
{
    return side % 4 == 0 ? side + 2 : side - 1;
}

/* Connected triangles, numbered from 0 breadth first. No path leaves its patch. */
typedef struct pk_gx_patch {
    uint32_t triangle_count; /* bridges included */
    const bool *is_bridge;   /* for each triangle */
    const uint32_t *starts;  /* for each side, the vertex at which it starts */
    const uint32_t *twins;   /* for each side, the neighbour's side along it, or PK_NONE */
    bool *links;             /* for each side, whether a path crosses it; at most two a triangle */
    bool is_two_sided;       /* a strip may begin with either turn, and then shows its back */
} pk_gx_patch;

typedef PK_LIST(pk_gx_patch) pk_gx_patches;

/* Patches of at most `most_triangles`, with no links yet. pk_gx_find_figures explains `places`. */
pk_gx_patches pk_gx_find_patches(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                                 const uint32_t *places, uint32_t most_triangles);
