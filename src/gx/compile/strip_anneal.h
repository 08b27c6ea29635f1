/* Improving a patch's paths by simulated annealing, on their exact cost. */
#pragma once

#include "base/random.h"
#include "gx/compile/strip_graph.h"

/* Opens any loops, then visits about `steps` triangles for each that the patch has, or stops on
 * reaching `least_cost`. Leaves the cheapest links that it saw, and returns their cost. */
int pk_gx_anneal_paths(const pk_arena *parent, const pk_gx_patch *patch, int steps, int least_cost,
                       pk_random *random);
