/* The lists by which a level skips the chunks that are out of view.
 *
 * The cull command ends the list that it is in, so each chunk is a list of its own:
 *
 *     leaf:   load the box's corners; cull; loads and triangles; end
 *     other:  load the box's corners; cull; call each child but the last; branch to the last
 *
 * A leaf is stored once, and every order of the chunks calls it. */
#pragma once

#include "n64/compile/set_state.h"
#include "passes/chunks.h"

/* One more order than the chunks have: that of PK_ANY_HEADING, with no tests. */
enum { PK_N64_UNTESTED = PK_CHUNK_ORDERS };

typedef struct pk_n64_culler {
    pk_writer *out;
    const pk_n64_dialect *dialect;
    uint32_t segment;
    pk_chunks chunks;
    uint32_t *corner_offsets; /* where each chunk's start, and where the last one's end */
    uint32_t *ends;           /* for each chunk, the next that it does not hold */
    uint32_t (*addresses)[PK_CHUNK_ORDERS]; /* of each chunk's list */
} pk_n64_culler;

/* Appends the corners of the boxes to a block's vertices. */
pk_n64_culler pk_n64_put_boxes(pk_writer *out, const pk_n64_dialect *dialect, uint32_t segment,
                               pk_chunks chunks);

/* Begins a leaf's list, after which the slots are empty. */
void pk_n64_begin_leaf(const pk_n64_culler *culler, uint32_t leaf);

/* The chunks of one state. */
typedef struct pk_n64_chunk_span {
    uint32_t first, end;
} pk_n64_chunk_span;

/* Once their leaves are written, writes the other chunks' lists, for the orders from `first_order`
 * on. */
void pk_n64_put_inner_chunks(const pk_n64_culler *culler, pk_n64_chunk_span span, int first_order);

/* After that, writes the calls that draw them all. */
void pk_n64_call_chunks(const pk_n64_culler *culler, pk_n64_chunk_span span, int order);
