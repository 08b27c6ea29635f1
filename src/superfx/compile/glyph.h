/* One shape to one letter: the search that ties the stages together.
 *
 *     ink -> trace -> simplify -> cut -> faces -> order
 */
#pragma once

#include "base/effort.h"
#include "superfx/compile/cut.h"
#include "superfx/compile/ink.h"
#include "superfx/compile/order.h"

typedef enum pk_glyph_outcome {
    PK_GLYPH_FITTED,
    PK_GLYPH_TOO_SMALL, /* it covers next to nothing of the grid */
    PK_GLYPH_TOO_INTRICATE,
} pk_glyph_outcome;

typedef struct pk_fitted_glyph {
    pk_glyph_outcome outcome;
    pk_letter letter;
    float overlap, missing_share; /* see pk_likeness */
    int lost_loops;               /* holes that are lost or made, and parts left out */
} pk_fitted_glyph;

typedef struct pk_glyph_rules {
    const pk_letter_room *room;
    /* For a letter that the game draws, piece by piece. NULL for a block, which orders the walls
     * themselves and culls all caps by the pose. */
    const pk_views *views;
    pk_effort effort;
} pk_glyph_rules;

/* The figure must lie within the grid. The result depends on nothing but the arguments. */
pk_fitted_glyph pk_fit_glyph(pk_job *job, const pk_figure *figure, const pk_glyph_rules *rules);
