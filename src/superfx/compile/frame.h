/* How prisms are laid on the letters' grid: one scale and one baseline for all. */
#pragma once

#include "superfx/compile/ink.h"
#include "target/options.h"

typedef struct pk_frame {
    float units_per_metre;
    pk_vec2 middle; /* what goes to the middle of the grid; a glyph has its own X instead */
} pk_frame;

/* Unless the options say otherwise, the scale is the largest at which all the font's printable
 * ASCII would fit, so that glyphs match even if they are built one at a time. */
bool pk_choose_frame(pk_job *job, const pk_scene *scene, const pk_options *options,
                     pk_frame *frame);

pk_figure pk_frame_prism(const pk_frame *frame, const pk_prism *prism);
