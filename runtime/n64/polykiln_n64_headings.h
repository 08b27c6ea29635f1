/* Choosing the opaque list of a level's `.bin` by where the camera looks. Every list draws all that
 * is in view, so the choice changes only the time.
 *
 *     gSPDisplayList(gfx++, SEGMENT_ADDR(1, pk_n64_opaque_list_for_view(block, eye, forward)));
 */
#ifndef POLYKILN_N64_HEADINGS_H
#define POLYKILN_N64_HEADINGS_H

#include "../common/polykiln_block.h"
#include "../common/polykiln_heading.h"
#include "polykiln_n64.h"

#define PK_N64_HEADINGS "HDNG"

/* After a list for each pk_heading comes one that tests no box. */
enum { PK_N64_ALL_IN_VIEW = PK_HEADING_COUNT, PK_N64_HEADING_LISTS };

/* Whether every corner of the block's bounds lies within 30 degrees of where the camera looks. */
static inline int pk_n64_is_all_in_view(const void *block, const float eye[3],
                                        const float forward[3])
{
    enum { LEAST = 0x18, GREATEST = 0x24 };
    for (int corner = 0; corner < 8; corner++) {
        float ahead = 0, square = 0, forward_square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const uint8_t *bounds =
                (const uint8_t *)block + (corner >> axis & 1 ? GREATEST : LEAST);
            float offset = pk_read_float(bounds + 4 * axis) - eye[axis];
            ahead += offset * forward[axis];
            square += offset * offset;
            forward_square += forward[axis] * forward[axis];
        }
        if (ahead <= 0 || 4 * ahead * ahead < 3 * square * forward_square)
            return 0;
    }
    return 1;
}

/* The offset to call in place of the opaque entry point, or of the posed one in a block with live
 * materials. `eye` is in the model's own space and units, and `forward` may have any length. A
 * block with no such lists gives that entry point. */
static inline uint32_t pk_n64_opaque_list_for_view(const void *block, const float eye[3],
                                                   const float forward[3])
{
    enum { OPAQUE_ENTRY = 0x80 };
    const uint8_t *lists = pk_section_at(block, PK_N64_HEADINGS);
    if (!lists)
        return pk_section_at(block, PK_LIVE_TAG) ? PK_N64_POSED_OPAQUE_OFFSET : OPAQUE_ENTRY;
    int chosen =
        pk_n64_is_all_in_view(block, eye, forward) ? PK_N64_ALL_IN_VIEW : pk_heading(forward);
    return pk_read32(lists + 4 * chosen);
}

#endif
