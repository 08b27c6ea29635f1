/* Cutting a polygon into the convex pieces of a letter. */
#pragma once

#include "base/random.h"
#include "superfx/format/grid.h"

/* How fine a letter may be. */
typedef struct pk_letter_room {
    int points; /* of its polygon, each of which is a corner of some piece */
    int cuts, pieces;
    int face_bytes; /* as pk_face_buffer_bytes counts them */
} pk_letter_room;

enum { PK_CUT_MAX_POINTS = 58, PK_CUT_MAX_CUTS = 26 };

static const pk_letter_room pk_game_room = {.points = 36,
                                            .cuts = 14,
                                            .pieces = PK_LETTER_MAX_PIECES,
                                            .face_bytes = PK_LETTER_FACE_BUFFER_BYTES};

/* It leaves walls to spare for the corners that joining the pieces adds. */
static const pk_letter_room pk_block_room = {.points = PK_CUT_MAX_POINTS,
                                             .cuts = PK_CUT_MAX_CUTS,
                                             .pieces = PK_GLYPH_MAX_PIECES,
                                             .face_bytes = 7 * PK_GLYPH_MAX_WALLS};

/* Makes one of the many possible cuts, favouring those with few corners. Seams get the hidden slot
 * and other walls the first; the orders are left empty. `misfit` is the area by which the pieces
 * depart from the polygon. False if this cut needs more room. */
bool pk_cut_into_pieces(const pk_polygon *polygon, const pk_letter_room *room, pk_random *random,
                        pk_letter *letter, float *misfit);
