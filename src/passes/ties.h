/* Faces that overlap in one plane. The depth test cannot part them, so their order decides. */
#pragma once

#include "passes/faces.h"

/* A flag for each of the first `count` triangles, whose positions are whole numbers. Faces that
 * look opposite ways tie only if they are two-sided. It errs towards ties: in a plane with very
 * many faces, all are taken to tie. */
bool *pk_find_ties(pk_arena *arena, const pk_faces *faces, uint32_t count, bool is_two_sided);
