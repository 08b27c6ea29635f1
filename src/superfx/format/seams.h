/* What a block does about the seams between a letter's pieces. */
#pragma once

#include "superfx/format/letter.h"

/* Pieces may meet in a T: the end of one lies against a wall of another, which runs past it. Once
 * corners are rounded to pixels the two no longer touch, and a crack shows. This gives each such
 * wall the corners of the piece that meets it, and hides the part between them. */
void pk_join_pieces(pk_letter *letter);

/* Merges joined pieces into larger ones that each row of pixels still crosses only once. That holds
 * without perspective, in every pose where a point's row is `a * x + b * y` and `a * b` is 0 or has
 * the sign of `slant`, which is 1 or -1. */
void pk_merge_pieces(pk_letter *letter, int slant);
