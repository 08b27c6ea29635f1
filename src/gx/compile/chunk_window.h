/* Laying out one array so that each chunk finds its entries in a window of it. The window slides:
 * what the next chunk needs too is stored last, and is then stored only once. The rest is in the
 * order of first use, so the GX's vertex cache fetches each line once and uses all of it. */
#pragma once

#include "base/index.h"

typedef struct pk_gx_array_layout {
    uint32_t *entries, entry_count; /* what is stored, in order; some more than once */
    uint32_t *window_starts;        /* for each chunk */
    uint8_t *indices;               /* for each use, counted from its chunk's window */
} pk_gx_array_layout;

/* `uses` has the entry of each vertex sent, by chunk. Each is below `entry_count`, and no chunk has
 * more than `window_size` different ones, which is at most 256. */
pk_gx_array_layout pk_gx_lay_out_array(pk_arena *arena, pk_groups uses, uint32_t chunk_count,
                                       uint32_t entry_count, uint32_t window_size);
