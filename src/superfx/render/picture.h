/* From a view to the chip's angles, and from its bitmap to a picture. */
#pragma once

#include "superfx/render/routine.h"

enum { PK_SFX_PICTURE_WIDTH = 256, PK_SFX_PICTURE_HEIGHT = 224 };

/* An object at the middle of the picture, with no model yet. Its scale is `scale` times the zoom,
 * or the most that the chip takes. */
pk_sfx_object pk_sfx_object_for(const pk_view *view, int scale);

/* The bitmap and the picture have one size. `magnification` enlarges pixels about the middle. */
void pk_sfx_show(const pk_sfx_bitmap *bitmap, const pk_sfx_palette *palette, float magnification,
                 pk_pixels picture);
