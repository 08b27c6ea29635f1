/* The commands by which a list skips the chunks that are out of view.
 *
 * The cull command ends the list that it is in, so each chunk is a list of its own. It stands where
 * it is drawn, which keeps a material's commands together:
 *
 *           call box; branch after
 *     box:  load the box's corners; cull; ... the chunk ...; end
 *     after:
 */
#pragma once

#include "n64/compile/set_state.h"
#include "passes/chunks.h"

typedef struct pk_n64_open_chunk {
    uint32_t chunk, branch_offset;
    pk_n64_known_state before;
} pk_n64_open_chunk;

typedef struct pk_n64_culler {
    pk_chunks chunks;
    uint32_t segment;
    uint32_t *corner_offsets; /* where each chunk's start, and where the last one's end */
    PK_LIST(pk_n64_open_chunk) open;
} pk_n64_culler;

/* Appends the corners of the boxes to a block's vertices. */
pk_n64_culler pk_n64_put_boxes(pk_writer *out, uint32_t segment, pk_chunks chunks);

/* Ends the open chunks that do not hold `leaf`, which may be PK_NONE. */
void pk_n64_leave_chunks(pk_n64_culler *culler, pk_n64_list_writer *list, uint32_t leaf);

/* After that, begins those that hold it and are not yet open. Their tests spoil the slots. */
void pk_n64_enter_chunks(pk_n64_culler *culler, pk_n64_list_writer *list, uint32_t leaf);
