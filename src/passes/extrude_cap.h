/* The flat face of a prism, as triangles. */
#pragma once

#include "scene/scene.h"

/* Its points are the outline's, contour after contour. */
typedef struct pk_cap {
    pk_vec2 *points;
    uint32_t *next, *previous; /* each point's neighbours in its contour */
    uint32_t point_count, triangle_count;
    uint32_t *corners; /* three points for each triangle, anticlockwise */
    /* For the edge that leaves each corner, the corner that it leaves in the triangle on its other
     * side, or PK_NONE on the outline. */
    uint32_t *twins;
} pk_cap;

/* The constrained Delaunay triangulation of an outline from pk_overlay. Of all that add no points
 * it has the least thin triangles. */
pk_cap pk_make_cap(pk_arena *arena, const pk_outline *outline);

/* Makes a cap Delaunay again after its points have moved. */
void pk_flip_thin_triangles(pk_arena *arena, pk_cap *cap);

/* Moves the outline inwards by `width`, to multiples of `grid`. Where a stem is too thin for that,
 * its sides stop short of each other, so no triangle folds. */
void pk_inset_cap(pk_arena *arena, pk_cap *cap, float width, float grid);
