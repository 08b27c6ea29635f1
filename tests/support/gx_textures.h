/* GX textures for tests, made by the real encoders. */
#pragma once

#include "texture/texture.h"

/* Clamped. `palette` is NULL for a direct format; `level_count` is capped by the size. */
pk_texture encode_gx_texture(pk_job *job, pk_pixels pixels, const char *format, const char *palette,
                             int level_count);

/* Noise in every format and palette format: each at odd sizes, and with a full chain of mipmaps.
 * No two have the same format and size. */
pk_textures every_gx_texture(pk_job *job);
