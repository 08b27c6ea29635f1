/* Choosing a letter's selectors and orders, so that painting its pieces one over another looks as
 * much as possible like a z-buffer. */
#pragma once

#include "superfx/render/game.h"

enum {
    PK_VIEW_COUNT = 256,
    /* One for each two pieces, rounded up to whole vectors. */
    PK_PAIR_COUNT = 48,
};

/* Poses spread evenly over both angles, at the game's scale. */
typedef struct pk_views {
    pk_game_pose poses[PK_VIEW_COUNT];
    /* Where the eye is in the letter's space. Front and back are alike, so Z has no sign. */
    float eye_x[PK_VIEW_COUNT], eye_y[PK_VIEW_COUNT], eye_z[PK_VIEW_COUNT];
} pk_views;

const pk_views *pk_make_views(pk_arena *arena);

/* Returns the area, in cells, that is still painted wrongly in the average view. The walls must
 * have their slots. */
float pk_choose_orders(const pk_job *job, const pk_views *views, pk_letter *letter);
