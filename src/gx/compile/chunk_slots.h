/* Which matrix lies in which of the GX's slots while each chunk is drawn. */
#pragma once

#include "base/index.h"
#include "gx/compile/geometry.h"

/* `uses` has the matrices of each chunk, which may repeat. Each is below `matrix_count`, and no
 * chunk has more than PK_GX_MATRIX_SLOTS different ones. The slots are empty at first. Writes a
 * plan for each chunk and returns the number of loads, which is the least for chunks in this order.
 */
uint32_t pk_gx_plan_slots(const pk_arena *parent, pk_groups uses, uint32_t chunk_count,
                          uint32_t matrix_count, pk_gx_slot_plan *plans);

/* PK_NONE if no slot holds the matrix. */
static inline uint32_t pk_gx_slot_of(const pk_gx_slot_plan *plan, uint32_t matrix)
{
    for (uint32_t slot = 0; slot < PK_GX_MATRIX_SLOTS; slot++)
        if (plan->matrices[slot] == matrix)
            return slot;
    return PK_NONE;
}
