/* Transparency for the model formats that keep it in a map of its own, or do not state its kind. */
#pragma once

#include "scene/scene.h"

/* Lossy files and careless painting leave alphas that are this near to 0 or 255. */
enum { PK_ALPHA_NOISE = 8 };

/* `color` (white if NULL) with the alpha that `opacity` means: its own alpha if it has any, else
 * its grey level. The result is as wide as the wider of the two, and as tall as the taller, unless
 * that is more than an image may hold; then it has the size of `color`. */
pk_pixels pk_fold_opacity(pk_arena *arena, const pk_pixels *color, const pk_pixels *opacity);

/* Opaque, cut-out or blended. Edges that are merely anti-aliased still make a cut-out. */
pk_alpha_mode pk_judge_alpha(const pk_pixels *pixels);
