/* A load takes one bone's vertices, and changing the bone costs as much as several vertices. So
 * before a bone is left, those of its vertices that are needed soon are loaded early, as far as
 * slots are free for them until then. The triangles keep their order. */
#pragma once

#include "n64/compile/plan_stays.h"

/* Renumbers `stays` so that those of one bone come together, and fills in their bones. `reach` is
 * how many loads early a stay may begin. */
void pk_gather_bones(pk_arena *arena, const pk_patch *patch, int slots, int reach, pk_stays *stays);

/* How many matrices gathered stays load, the first included. */
uint32_t pk_count_matrix_loads(const pk_stays *stays);
