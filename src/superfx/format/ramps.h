/* The colours that letters are drawn in. */
#pragma once

#include "base/color.h"
#include "superfx/format/model.h"

/* For text that has no colour of its own. */
#define PK_LETTER_COLOR ((pk_rgba){255, 208, 64, 255})

/* What the 15 colours of a palette can shade. */
enum { PK_MAX_LETTER_COLORS = 3 };

typedef struct pk_ramps {
    uint8_t wall, cap; /* the first colour of each */
} pk_ramps;

/* Where the shades of one of `count` colours lie. One colour has the game's own two ramps; with
 * more, a wall ramp's lighter steps are also the cap ramp's darker ones. */
pk_ramps pk_ramps_of(int index, int count);

/* A background that the first colour shows against, and the shades of each. */
pk_sfx_palette pk_letter_palette(const pk_rgba *colors, int count);
