/* Models for the Super FX routine, made without the compilers. */
#pragma once

#include "superfx/format/letter.h"
#include "superfx/format/model.h"

/* A block letter P with a hole: 4 pieces, upright stems and two slanted corners. */
pk_letter sample_letter(void);

/* Valid bytes with no sense in them: pieces cross and are not convex. `reach` is at most 127. */
pk_letter random_letter(uint64_t seed, int reach);

pk_bytes letter_bytes(pk_job *job, const pk_letter *letter);

/* A block of one line of the letters, named from 'A' on. */
pk_sfx_block block_of_letters(pk_job *job, const pk_letter *letters, int count, int half_depth);

/* Two boxes on either side of the plane x = 0, in ramps of 5 from colours 1, 6 and 11. */
pk_sfx_block sample_mesh(pk_job *job);
