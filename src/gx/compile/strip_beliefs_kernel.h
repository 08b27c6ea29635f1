/* The messages of strip_beliefs.c, and the loops that pass them. Costs here are in vertices. */
#pragma once

#include "base/simd.h"
#include "gx/compile/strip_graph.h"

/* The lanes of a cost. A strip's state is the turn that it can take next at no cost. The last lane
 * only repeats the one before it. */
enum { PK_GX_ABOUT_START, PK_GX_ABOUT_END, PK_GX_FAN };

typedef float pk_gx_costs __attribute__((vector_size(16)));

#define PK_GX_NEVER 1000.0f
#define PK_GX_PATH_COST 2.03f

/* A triangle's, by side. What is said across a side with no neighbour goes to the fourth. */
typedef struct pk_gx_beliefs {
    pk_gx_costs in[4], out[4]; /* heard, for a path that comes in by this side, or goes out */
    /* On going out by the side, and on coming in: tolls, and noise that breaks ties. */
    pk_gx_costs out_biases[4], in_biases[4];
} pk_gx_beliefs;

/* Each triangle in turn tells its neighbours, adding `feedback` of what it believes. */
PK_DECLARE_KERNEL(void, pk_gx_sweep_beliefs,
                  (const pk_gx_patch *patch, pk_gx_beliefs *beliefs, bool is_inward,
                   float feedback));

/* For each side, whether its triangle believes that a crossing pays. */
PK_DECLARE_KERNEL(void, pk_gx_poll_beliefs,
                  (const pk_gx_patch *patch, const pk_gx_beliefs *beliefs, bool *votes));
