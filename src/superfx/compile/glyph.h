/* One shape to one letter: the search that ties the stages together.
 *
 *     ink -> trace -> simplify -> cut -> faces -> order
 */
#pragma once

#include "base/effort.h"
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
    float overlap;  /* with the ink, from 0 to 1 */
    int lost_loops; /* holes filled in and parts left out */
} pk_fitted_glyph;

/* The figure must lie within the grid. The result depends on nothing but the arguments. */
pk_fitted_glyph pk_fit_glyph(pk_job *job, const pk_figure *figure, const pk_views *views,
                             pk_effort effort);
