/* One order of a prism's walls that is from far to near wherever the eye is. */
#pragma once

#include "superfx/format/letter.h"

typedef struct pk_wall {
    uint8_t slot, from, to; /* vertex indices, with the outside on the left on screen */
} pk_wall;

/* Lists the walls that are not hidden seams, and returns their count. */
int pk_order_walls(const pk_letter *letter, pk_wall walls[PK_GLYPH_MAX_WALLS]);
