/* Choosing the draw order of a `.bin` that was built with --no-zbuffer.
 *
 *     gSPDisplayList(gfx++, SEGMENT_ADDR(1, pk_n64_order_for_eye(block, eye)));
 */
#ifndef POLYKILN_N64_ORDERS_H
#define POLYKILN_N64_ORDERS_H

#include "../common/polykiln_block.h"
#include "../common/polykiln_view_cell.h"

#define PK_N64_ORDERS "ORDR"

/* The offset of the list to call for an eye at this place in the model's own space and units. It
 * is 0, which draws every face, if the eye is too near for the cells or the block has no orders. */
static inline uint32_t pk_n64_order_for_eye(const void *block, const float eye[3])
{
    enum { LEAST = 0x18, GREATEST = 0x24 };
    const uint8_t *bytes = (const uint8_t *)block;
    float offset[3], margin = 0;
    for (int axis = 0; axis < 3; axis++) {
        float least = pk_read_float(bytes + LEAST + 4 * axis);
        float half = (pk_read_float(bytes + GREATEST + 4 * axis) - least) / 2;
        offset[axis] = eye[axis] - (least + half);
        margin += offset[axis] * offset[axis] - PK_NEAREST_EYE * PK_NEAREST_EYE * half * half;
    }
    const uint8_t *orders = margin >= 0 ? pk_section_at(block, PK_N64_ORDERS) : NULL;
    return orders ? pk_read32(orders + 4 * pk_view_cell(offset)) : 0;
}

#endif
