/* One greedy order for the triangles of a patch.
 *
 * The front is the vertices that are loaded and still needed. If it always fits the slots, every
 * vertex is loaded once; the narrowest possible front is the patch's vertex separation, which is
 * NP-hard to find. A sweep keeps it narrow by finishing the vertex that lacks the fewest
 * neighbours. Where it grows too wide all the same, vertices are given up at one end, so the front
 * moves on as a strip beside a wall, and later comes back along the wall's other side. */
#pragma once

#include "base/random.h"
#include "n64/compile/plan_stays.h"

typedef struct pk_sweep_style {
    int width;   /* of the front beside a wall: from 3 to PK_MOST_SLOTS */
    int greed;   /* how many loads of waiting make up for one more missing corner */
    int jitter;  /* the most that chance adds to a wait */
    int loyalty; /* how much longer a vertex waits if its bone is not the one being worked on */
} pk_sweep_style;

typedef struct pk_sweeper pk_sweeper;

/* Prepares for any number of sweeps of `patch`, which must outlive the result. */
pk_sweeper *pk_make_sweeper(pk_arena *arena, const pk_patch *patch);

/* Completes `order`, a list of the patch's triangles, of which the first `kept` are given. */
void pk_sweep(pk_sweeper *sweeper, pk_sweep_style style, pk_random *random, uint32_t *order,
              uint32_t kept);
