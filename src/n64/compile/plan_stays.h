/* Which vertices to keep in their slots, once the order of the triangles is fixed.
 *
 * A stay runs from a vertex's load to its last use before it is overwritten. Evicting the vertex
 * whose next use is furthest gives the fewest stays (Belady, 1966). But full slots leave room only
 * for short loads, so the fuller they are, the sooner an idle vertex is let go. */
#pragma once

#include "n64/compile/plan.h"

enum { PK_MOST_SLOTS = 128 };

/* Triangles with a dense numbering of their own vertices. */
typedef struct pk_patch {
    uint32_t vertex_count, triangle_count;
    uint32_t *indices;
    uint16_t *bones; /* of each vertex, or NULL */
} pk_patch;

/* Stays are numbered in the order of their loads. */
typedef struct pk_stays {
    uint32_t count;
    uint32_t *of_corner; /* the stay that each corner uses */
    /* For each stay, how many stays must have begun before its last triangle can be drawn. From
     * then on its slot is free. */
    uint32_t *ends;
    /* For each number of stays begun, 0 to `count`, how many triangles can be drawn. */
    uint32_t *drawable;
    uint16_t *bones; /* of each stay, or NULL */
} pk_stays;

/* The stays for drawing `patch` in the order that it has. At most `slots` of them overlap. */
pk_stays pk_find_stays(pk_arena *arena, const pk_patch *patch, const pk_load_rules *rules);

/* About what drawing `patch` in its order would cost, beyond loading each vertex once with commands
 * that fill all the slots. The unit is the load of one vertex. */
float pk_estimate_waste(const pk_arena *parent, const pk_patch *patch, const pk_load_rules *rules);
