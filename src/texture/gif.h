/* Animated GIFs, with one palette for all frames so that nothing flickers. */
#pragma once

#include "base/bytes.h"
#include "texture/palette.h"

enum { PK_GIF_COLORS = 256 };

typedef struct pk_gif pk_gif;

/* NULL if the job fails. The file grows in `out`, and is whole after pk_end_gif. */
pk_gif *pk_begin_gif(pk_job *job, pk_writer *out, int width, int height, const pk_palette *palette);
void pk_add_gif_frame(pk_gif *gif, const uint8_t *indices, int delay_centiseconds);
bool pk_end_gif(pk_job *job, pk_gif *gif);
