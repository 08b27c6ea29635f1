/* The ways in which the consoles pack a colour into bits, apart from where the bits are stored.
 * Channels widen by repeating their bits. */
#pragma once

#include "base/color.h"
#include "base/simd.h"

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

/* The bits of each channel at best. A grey code has its intensity in all three colours; I4 and I8
 * have no alpha of their own. */
typedef struct pk_code_depth {
    uint8_t red, green, blue, alpha;
    bool is_grey;
} pk_code_depth;

pk_code_depth pk_depth_of(pk_color_code code);

/* The code that decodes nearest to each colour. One bit of alpha is set from 128. I4 and I8 take
 * the lesser of the grey level and the alpha, so a white shape on nothing keeps its outline. */
void pk_encode_colors(pk_color_code code, const pk_rgba *colors, size_t count, uint32_t *values);
void pk_decode_colors(pk_color_code code, const uint32_t *values, size_t count, pk_rgba *colors);

/* The same two with wider vectors, for whole images. */
void pk_encode_colors_with(pk_instruction_set set, pk_color_code code, const pk_rgba *colors,
                           size_t count, uint32_t *values);
void pk_decode_colors_with(pk_instruction_set set, pk_color_code code, const uint32_t *values,
                           size_t count, pk_rgba *colors);

PK_DECLARE_KERNEL(void, pk_encode_colors, (pk_color_code, const pk_rgba *, size_t, uint32_t *));
PK_DECLARE_KERNEL(void, pk_decode_colors, (pk_color_code, const uint32_t *, size_t, pk_rgba *));
