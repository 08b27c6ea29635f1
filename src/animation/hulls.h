/* A box for each bone around the vertices that it moves. A skinned vertex is a mean of its bones'
 * results, so what holds for the boxes' corners holds for every vertex, however its weights are
 * reduced, and costs nothing for each vertex. */
#pragma once

#include "animation/skeleton.h"

typedef struct pk_hull {
    bool is_empty;
    pk_vec3 centre, half_sides[3]; /* in the mesh's space, along the bone's axes */
    float reach_metres;            /* from the bone to all that hangs from it, however it bends */
} pk_hull;

/* One for each bone. A bone that only has a name gets a small box, for what is attached to it. */
pk_hull *pk_make_hulls(pk_arena *arena, const pk_rig *rig, const pk_mesh *mesh);

/* The farthest that a point of a hull lies apart under two sets of skinning matrices. */
float pk_hull_distance(const pk_hull *hulls, uint32_t count, const pk_matrix *a,
                       const pk_matrix *b);

void pk_enclose_hulls(pk_bounds *bounds, const pk_hull *hulls, uint32_t count,
                      const pk_matrix *matrices);
