/* A line that sweeps from left to right over edges that meet only at their ends. It leans a
 * little, so an upright edge starts at its foot and has its left side above it. */
#pragma once

#include "base/index.h"
#include "base/plane.h"

typedef struct pk_plane_edge {
    uint32_t left, right; /* vertices; left < right */
} pk_plane_edge;

/* No two vertices or edges are equal. */
typedef struct pk_plane_graph {
    const pk_vec2 *vertices; /* in the order of pk_precedes */
    const pk_plane_edge *edges;
    uint32_t vertex_count, edge_count;
} pk_plane_graph;

typedef struct pk_sweep {
    const pk_plane_graph *graph;
    pk_groups starting;
    uint32_t *crossed, crossed_count; /* the edges under the line, from the bottom up */
    uint32_t *ending;
} pk_sweep;

/* The edges at a vertex, from the bottom up. They last until the next stop. */
typedef struct pk_sweep_stop {
    uint32_t below; /* the nearest edge that passes under the vertex, or PK_NONE */
    const uint32_t *ending, *starting;
    uint32_t ending_count, starting_count;
} pk_sweep_stop;

pk_sweep pk_begin_sweep(pk_arena *arena, const pk_plane_graph *graph);

/* To be called for every vertex in turn. */
pk_sweep_stop pk_sweep_past(pk_sweep *sweep, uint32_t vertex);

/* Sets a graph's vertices to the distinct ones among `points`, and gives each point's vertex. */
uint32_t *pk_sort_vertices(pk_arena *arena, const pk_vec2 *points, uint32_t count,
                           pk_plane_graph *graph);
