#pragma once

#include "superfx/compile/ink.h"

/* A polygon that follows the ink to within about a cell, with specks left out.
 * It is empty if nothing is left. False if it would take more points than a polygon holds. */
bool pk_trace_ink(const pk_arena *parent, const pk_ink *ink, pk_polygon *polygon);
