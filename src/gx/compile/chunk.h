/* Figures in groups whose attributes can all be named by 8-bit indices. */
#pragma once

#include "gx/compile/attribute.h"
#include "gx/compile/strip.h"

/* How many entries of an array one chunk may use. The GX drops a vertex whose position index is
 * 255; in other arrays that is an ordinary index. */
static inline uint32_t pk_gx_window_size(int kind)
{
    return kind == PK_GX_POSITION ? 255 : 256;
}

/* Groups figures that share entries, so that few entries are needed by two chunks, and those mostly
 * by consecutive ones. The figures are sorted by zone, and so are the chunks, none of which leaves
 * its zone. A zone's first chunk grows from the figure that is `attempt` in `attempt_count` through
 * it. Each chunk's figures are sorted by kind, and then by turn. Returns the number of chunks. */
uint32_t pk_gx_group_figures(pk_arena *arena, const pk_gx_welded_mesh *mesh,
                             const pk_gx_figures *figures, uint32_t attempt, uint32_t attempt_count,
                             pk_groups *chunks);
