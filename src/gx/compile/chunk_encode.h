/* The bytes of a material's arrays and display lists. */
#pragma once

#include "gx/compile/chunk.h"

/* Cuts the figures, which are sorted by zone, into chunks, and gives those and the arrays' entries
 * to `shape`, which has its formats already. */
void pk_gx_encode_chunks(pk_arena *arena, const pk_gx_welded_mesh *mesh,
                         const pk_gx_figures *figures, pk_effort effort, int vertex_format,
                         pk_gx_shape *shape);
