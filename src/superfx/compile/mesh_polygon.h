/* Convex polygons in the Super FX's space and units, before they are rounded to its grid. */
#pragma once

#include "base/arena.h"
#include "base/maths.h"

/* Points this near a plane, a line or each other lie on it. It is a fortieth of a pixel at most. */
#define PK_FACET_TOLERANCE 0.05f

typedef struct pk_plane {
    pk_vec3 normal;
    float distance;
} pk_plane;

typedef struct pk_facet {
    pk_vec3 *corners; /* anticlockwise from the front */
    uint32_t count;
    pk_plane plane;
    uint32_t color;
    uint32_t source; /* the index of the polygon that it was cut from, or its own */
} pk_facet;

typedef PK_LIST(pk_facet) pk_facets;

typedef enum pk_side { PK_IN_PLANE, PK_IN_FRONT, PK_BEHIND, PK_ACROSS } pk_side;

static inline float pk_height_above(pk_plane plane, pk_vec3 point)
{
    return pk_dot(plane.normal, point) - plane.distance;
}

/* PK_IN_FRONT and PK_BEHIND are bits. */
static inline pk_side pk_side_of(pk_plane plane, const pk_facet *polygon)
{
    int side = PK_IN_PLANE;
    for (uint32_t i = 0; i < polygon->count; i++) {
        float height = pk_height_above(plane, polygon->corners[i]);
        side |= (height > PK_FACET_TOLERANCE) * PK_IN_FRONT |
                (height < -PK_FACET_TOLERANCE) * PK_BEHIND;
    }
    return (pk_side)side;
}

/* Whether they lie in one plane and face the same way. */
bool pk_are_coplanar(const pk_facet *a, const pk_facet *b);

/* The part of a polygon that lies on one side of a plane, which it must lie across. */
pk_facet pk_cut_facet(pk_arena *arena, const pk_facet *polygon, pk_plane plane, pk_side side);

/* Joins neighbours of one colour and plane wherever the result is convex, and sets `source`. Those
 * that touch in one plane come out side by side. */
pk_facets pk_merge_facets(pk_arena *arena, pk_facets triangles);
