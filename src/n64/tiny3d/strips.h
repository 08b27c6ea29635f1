/* A batch's triangles in the forms that Tiny3D draws fastest. A sequence needs no indices. A buffer
 * of strips takes one command and one transfer, where each single triangle takes a command. */
#pragma once

#include "n64/compile/plan.h"
#include "n64/tiny3d/model.h"

/* Plans keep to these slots, which leaves those above for the indices of strips. */
enum { PK_T3D_PLANNED_SLOTS = 64 };

/* So many are sure to fit the 16 bits in which a part counts its single indices. */
enum { PK_T3D_MOST_PART_TRIANGLES = UINT16_MAX / 3 };

/* Fills in the part's triangles, in `arena`. Winding is kept; order and first corners are not. */
void pk_t3d_arrange_triangles(pk_arena *arena, const pk_planned_triangle *triangles, uint32_t count,
                              pk_t3d_part *part);
