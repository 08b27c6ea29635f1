/* The colours that letters are drawn in. */
#pragma once

#include "base/color.h"
#include "superfx/format/model.h"

enum { PK_RAMP_STEPS = 4 };

/* For text that has no colour of its own. */
#define PK_LETTER_COLOR ((pk_rgba){255, 208, 64, 255})

/* A background, and a cap ramp and a darker wall ramp of one colour, where the game has them. */
pk_sfx_palette pk_letter_palette(pk_rgba color);
