/* What the routine would make of a file: its picture and its time. */
#pragma once

#include "superfx/render/routine.h"

/* For a block. Each glyph turns about its own middle, as in the demo. */
bool pk_sfx_open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer);

/* These add the predicted master clocks at a few scales, as a mean over poses. */
void pk_sfx_predict_block(const pk_sfx_block *block, pk_tree *report);
void pk_sfx_predict_letter(pk_bytes letter, pk_tree *report);
