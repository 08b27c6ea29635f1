/* A box for each bone around the vertices that it moves. A skinned vertex is a mean of its bones'
 * results, so what holds for the boxes' corners holds for every vertex, however its weights are
 * reduced, and costs nothing for each vertex. */
#pragma once

#include "animation/skeleton.h"

typedef struct pk_hull {
    bool is_empty;
    uint32_t parent;      /* the bone's */
    pk_vec3 centre, half; /* in the bone's own space */
    float reach_metres;   /* from the bone to all that hangs from it, however it bends */
} pk_hull;

/* One for each bone. A bone that only has a name gets a small box, for what is attached to it. */
pk_hull *pk_make_hulls(pk_arena *arena, const pk_rig *rig, const pk_mesh *mesh);
