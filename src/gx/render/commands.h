/* The command processor: from a FIFO to draws, each of which carries its whole state, so that they
 * can be worked on side by side. */
#pragma once

#include "gx/render/state.h"

/* Primitives that follow each other with no other command between them. */
typedef struct pk_gx_draw_call {
    pk_bytes primitives;
    uint32_t vertex_count;
    uint32_t list_address; /* of the display list that holds them; 0 in the FIFO itself */
    pk_gx_vertex_format format;
    const pk_gx_transform *transform;
    const pk_gx_shading *shading;
} pk_gx_draw_call;

typedef PK_LIST(pk_gx_draw_call) pk_gx_draw_calls;

/* Registers start as zeros. The draws point into `fifo` and `memory`. Fails on a command that is
 * cut off, points outside memory or is not drawn, and names it. */
bool pk_gx_read_commands(pk_job *job, pk_bytes fifo, const pk_gx_memory *memory,
                         pk_gx_draw_calls *draws);
