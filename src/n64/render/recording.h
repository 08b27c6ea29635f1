/* One frame of a model, as the player gives it to the RDP. */
#pragma once

#include "n64/format/layout.h"
#include "n64/render/rdp.h"
#include "runtime/n64/player.h"
#include "runtime/n64/show.h"

/* Where the preview keeps things in the console's memory. */
enum {
    PK_PREVIEW_FRAME = 0x4000,
    PK_PREVIEW_COLOR = 0x5000,
    PK_PREVIEW_DEPTH = PK_PREVIEW_COLOR + PK_N64_IMAGE_BYTES,
    PK_PREVIEW_BLOCK = PK_PREVIEW_DEPTH + PK_N64_IMAGE_BYTES,
};

/* A model that is no display list drives the player itself, once the block's lists have ended. It
 * tells the player's observer of the commands that its work amounts to. */
typedef struct pk_n64_sequel {
    void (*play)(pk_job *job, void *context, pk_n64_player *player);
    void *context;
} pk_n64_sequel;

/* Start with `pk_n64_recording recording = {.arena = &scratch}`, and set the sequel and the
 * player's observer if there are any. */
typedef struct pk_n64_recording {
    pk_arena *arena;
    const pk_n64_sequel *sequel;
    pk_n64_player player;
    PK_LIST(pk_rdp_run) runs;
    pk_gfx *run_start;
    pk_rdp_counts *counts; /* for the words from `run_start` on; NULL for none */
} pk_n64_recording;

/* The view gives the clip, the time and what a game would change. */
bool pk_n64_record(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                   const pk_view *view, pk_n64_recording *recording);

/* For an observer: the RDP's work on what follows is to be added to `counts`. */
void pk_n64_count_into(pk_n64_recording *recording, pk_rdp_counts *counts);

/* The recording for pk_rdp_draw, with memory from its arena that holds the block's texels. */
pk_rdp_frame pk_n64_rdp_frame(const pk_n64_block *block, const pk_n64_recording *recording);

/* With levels of detail, its depths choose the one that the game would at that size. */
pk_camera pk_n64_camera(const pk_n64_block *block, const pk_view *view);
