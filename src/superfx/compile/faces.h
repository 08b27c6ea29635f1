/* Getting a letter's faces ready for the cull test and for shading. */
#pragma once

#include "superfx/format/letter.h"

/* Starts each piece at the corner that gives its two caps the surest cull tests. Returns the area
 * of cap, in cells, that rounding may still be expected to cull at the game's scale. */
float pk_choose_first_corners(pk_letter *letter);

/* Gives each wall that is not hidden the slot for its direction, or the nearest one that sets it
 * apart from the walls that it meets. */
void pk_choose_wall_slots(pk_letter *letter);
