/* The order of the faces within one state, and the chunks that a list can skip. */
#pragma once

#include "n64/compile/vertices.h"
#include "passes/chunks.h"

/* Sorts opaque faces for the least overdraw unless they read the colour, and translucent ones from
 * the inside out. The order of the opaque states stays, since changing one costs more than it could
 * save. Unless `chunks` is NULL, the faces of each opaque state are divided too, and their draws
 * name their leaves. */
void pk_n64_arrange_faces(pk_arena *arena, pk_n64_geometry *geometry, pk_chunks *chunks);
