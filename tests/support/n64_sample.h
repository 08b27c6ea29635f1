/* The colours that a replayed face takes from TMEM, by the RDP's manual and with none of the
 * compiler's code. */
#pragma once

#include "n64_replay.h"

/* The texel at whole coordinates, after the tile's clamp, mirror and mask. */
pk_rgba n64_texel(const n64_face *face, int s, int t);

/* The filtered texel where the face's corners have these weights. */
pk_rgba n64_sample(const n64_face *face, const double weights[3]);

/* What a source image shows at a UV. */
pk_rgba sample_image(pk_pixels image, pk_map map, double u, double v);
