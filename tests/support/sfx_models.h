/* Models for the Super FX routine, made by hand, at random or from a font. */
#pragma once

#include "superfx/compile/lettering.h"

/* A block letter P with a hole: 4 pieces, upright stems and two slanted corners. */
pk_letter sample_letter(void);

/* Valid bytes with no sense in them: pieces cross and are not convex. `reach` is at most 127. */
pk_letter random_letter(uint64_t seed, int reach);

pk_bytes letter_bytes(pk_job *job, const pk_letter *letter);

/* A block of one line of the letters, named from 'A' on. */
pk_sfx_block block_of_letters(pk_job *job, const pk_letter *letters, int count, int half_depth);

/* Two boxes on either side of the plane x = 0, in ramps of 5 from colours 1, 6 and 11. */
pk_sfx_block sample_mesh(pk_job *job);

typedef struct compiled_font {
    pk_lettering lettering, for_game;
    pk_sfx_block block;
} compiled_font;

/* A `path` of NULL is the built-in font. `size_units` is as for --size. */
compiled_font compile_font(pk_job *job, const char *path, const char *text, float size_units);
