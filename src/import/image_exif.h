#pragma once

#include "scene/scene.h"

/* Cameras store a photo as the sensor lay, with an EXIF tag that says how to turn it. These are the
 * `pixels` of `file` as a picture viewer shows them; the same ones if it is no JPEG with that tag.
 */
pk_pixels pk_turn_upright(pk_arena *arena, pk_bytes file, pk_pixels pixels);
