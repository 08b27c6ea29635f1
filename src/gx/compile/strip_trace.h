/* From a patch's links to the vertices that are sent. */
#pragma once

#include "gx/compile/strip.h"
#include "gx/compile/strip_graph.h"

/* Appends figures for every path but an unused bridge. The links must form no loop. */
void pk_gx_trace_paths(pk_arena *arena, const pk_gx_patch *patch, pk_gx_figures *out);
