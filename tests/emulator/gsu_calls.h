/* Calls runtime/superfx in an emulator, as a game would. */
#pragma once

#include "superfx/render/routine.h"
#include "support/support.h"

typedef enum gsu_layout { ROWS_128, ROWS_160, ROWS_192, SPRITE_LAYOUT, LAYOUT_COUNT } gsu_layout;

/* An object, or a rectangle of tiles to clear if `columns` is not 0. */
typedef struct gsu_command {
    pk_sfx_object object;
    pk_bytes file; /* that holds the object's model */
    int column, row, columns, rows;
} gsu_command;

typedef struct gsu_call {
    gsu_layout layout;
    pk_sfx_bitmap bitmap; /* drawn over by the call */
    const gsu_command *commands;
    int command_count;
    bool is_cold;    /* the cache is emptied first */
    uint32_t clocks; /* from start to stop, less those of a lone STOP; modulo a frame */
} gsu_call;

/* These make the calls in order, in RAM that is otherwise random, and fail the test if a call
 * changes any that is not its own. Mednafen takes only as many as fit in the RAM together. */
void call_in_bsnes(pk_job *job, gsu_call *calls, int count);
void call_in_mednafen(pk_job *job, gsu_call *calls, int count);

/* What the host makes of a call. Returns the predicted clocks of its objects. */
uint32_t call_on_host(const gsu_call *call, pk_sfx_bitmap *bitmap);

pk_sfx_bitmap blank_bitmap(pk_job *job, int width, int height);
