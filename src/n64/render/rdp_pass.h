/* Primitives that wait to be drawn into one colour image and one depth image. Rows do not depend on
 * each other, so a pass is cut into bands that threads can draw in any order. */
#pragma once

#include "n64/render/rdp_state.h"

typedef struct pk_rdp_draw_call {
    const pk_gfx *words;
    uint32_t state;              /* among the pass's */
    uint16_t first_row, end_row; /* inside the scissor */
} pk_rdp_draw_call;

typedef struct pk_rdp_pass {
    pk_arena arena; /* holds the lists, and the states' copies of TMEM */
    PK_LIST(pk_rdp_state) states;
    PK_LIST(pk_rdp_draw_call) calls;
    uint32_t end_row; /* no call reaches it */
    bool uses_depth;
} pk_rdp_pass;

/* Draws the calls, whose addresses have been checked, and empties the pass. */
void pk_draw_rdp_pass(pk_job *job, const pk_rdp_frame *frame, pk_rdp_pass *pass);
