/* Cutting a polygon into the convex pieces of a letter. */
#pragma once

#include "base/random.h"
#include "superfx/format/grid.h"

/* Each point of a polygon is a corner of some piece, so no larger one fits the face buffer. */
enum { PK_CUT_MAX_POINTS = 36 };

/* Makes one of the many possible cuts, favouring those with few corners. Seams get the hidden slot
 * and other walls the first; the orders are left empty. `misfit` is the area by which the pieces
 * depart from the polygon. False if this cut passes the game's limits. */
bool pk_cut_into_pieces(const pk_polygon *polygon, pk_random *random, pk_letter *letter,
                        float *misfit);
