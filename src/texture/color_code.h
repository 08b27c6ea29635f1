/* The ways in which the consoles pack a colour into bits, apart from where the bits are stored.
 * Channels widen by repeating their bits. */
#pragma once

#include "base/color.h"

typedef enum pk_color_code {
    PK_CODE_I4, /* intensity, which both consoles also give as the alpha */
    PK_CODE_I8,
    PK_CODE_I3A1,
    PK_CODE_I4A4, /* the N64 has the intensity in the high half */
    PK_CODE_I8A8,
    PK_CODE_A4I4, /* GX has the alpha there */
    PK_CODE_A8I8,
    PK_CODE_RGB565,
    PK_CODE_RGB5A3,
    PK_CODE_RGBA5551,
    PK_CODE_RGBA8888,
} pk_color_code;

/* The code that decodes nearest to each colour. */
void pk_encode_colors(pk_color_code code, const pk_rgba *colors, size_t count, uint32_t *values);
void pk_decode_colors(pk_color_code code, const uint32_t *values, size_t count, pk_rgba *colors);
