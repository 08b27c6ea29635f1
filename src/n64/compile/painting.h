/* An N64 model with no z-buffer: its clusters as groups for the planner, and their orders. */
#pragma once

#include "n64/compile/vertices.h"
#include "passes/paint.h"

/* Makes each cluster a group that relies on no other and uses no depth, and reports on them.
 * Returns PK_ORDER_COUNT orders, or NULL on failure. */
const pk_draw_order *pk_n64_paint(pk_job *job, pk_n64_geometry *geometry, pk_bounds bounds,
                                  pk_tree *choices);
