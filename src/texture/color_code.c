#include "texture/color_code.h"

pk_code_depth pk_depth_of(pk_color_code code)
{
    static const pk_code_depth depths[] = {
        [PK_CODE_I4] = {4, 4, 4, 0, true},        [PK_CODE_I8] = {8, 8, 8, 0, true},
        [PK_CODE_I3A1] = {3, 3, 3, 1, true},      [PK_CODE_I4A4] = {4, 4, 4, 4, true},
        [PK_CODE_I8A8] = {8, 8, 8, 8, true},      [PK_CODE_A4I4] = {4, 4, 4, 4, true},
        [PK_CODE_A8I8] = {8, 8, 8, 8, true},      [PK_CODE_RGB565] = {5, 6, 5, 0, false},
        [PK_CODE_RGB5A3] = {5, 5, 5, 3, false},   [PK_CODE_RGBA5551] = {5, 5, 5, 1, false},
        [PK_CODE_RGBA8888] = {8, 8, 8, 8, false},
    };
    return depths[code];
}

void pk_encode_colors(pk_color_code code, const pk_rgba *colors, size_t count, uint32_t *values)
{
    pk_encode_colors_baseline(code, colors, count, values);
}

void pk_decode_colors(pk_color_code code, const uint32_t *values, size_t count, pk_rgba *colors)
{
    pk_decode_colors_baseline(code, values, count, colors);
}

void pk_encode_colors_with(pk_instruction_set set, pk_color_code code, const pk_rgba *colors,
                           size_t count, uint32_t *values)
{
    PK_DISPATCH(set, pk_encode_colors)(code, colors, count, values);
}

void pk_decode_colors_with(pk_instruction_set set, pk_color_code code, const uint32_t *values,
                           size_t count, pk_rgba *colors)
{
    PK_DISPATCH(set, pk_decode_colors)(code, values, count, colors);
}
