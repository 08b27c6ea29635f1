/* From a patch's links to the vertices that are sent. */
#pragma once

#include "gx/compile/strip.h"
#include "gx/compile/strip_graph.h"

/* Appends figures for every path. The links must form no loop. `seen` is working space for each
 * triangle. */
void pk_gx_trace_paths(pk_arena *arena, const pk_gx_patch *patch, bool *seen, pk_gx_figures *out);
