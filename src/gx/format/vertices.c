#include "gx/format/vertices.h"

#include "base/bytes.h"
#include "runtime/gx/polykiln_gx_block.h"

int pk_gx_number_bytes(int type)
{
    return 1 << type / 2;
}

int pk_gx_color_bytes(int type)
{
    return 2 + type % 3;
}

void pk_gx_read_numbers(const uint8_t *const *entries, uint32_t count, int component, int type,
                        int fraction_bits, float *values)
{
    int offset = component * pk_gx_number_bytes(type);
    int sign = type == GX_S8 ? 0x80 : type == GX_S16 ? 0x8000 : 0;
    float unit = 1 / (float)(1u << fraction_bits);
    if (type == GX_F32) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = pk_read_float(entries[i] + offset);
    } else if (type >= GX_U16) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = (float)(((int)pk_read16(entries[i] + offset) ^ sign) - sign) * unit;
    } else {
        for (uint32_t i = 0; i < count; i++)
            values[i] = (float)((entries[i][offset] ^ sign) - sign) * unit;
    }
}

/* A narrow channel repeats its top bits below itself. */
pk_rgba pk_gx_decode_color(const uint8_t *entry, int type)
{
    static const uint8_t depths[][4] = {
        [GX_RGB565] = {5, 6, 5},   [GX_RGB8] = {8, 8, 8},     [GX_RGBX8] = {8, 8, 8},
        [GX_RGBA4] = {4, 4, 4, 4}, [GX_RGBA6] = {6, 6, 6, 6}, [GX_RGBA8] = {8, 8, 8, 8}};
    uint32_t word = 0;
    for (int i = 0; i < pk_gx_color_bytes(type); i++)
        word |= (uint32_t)entry[i] << (24 - 8 * i);
    uint8_t channels[4] = {[3] = 255};
    for (int i = 0; i < 4 && depths[type][i]; i++) {
        int bits = depths[type][i];
        uint32_t value = word >> (32 - bits) << (8 - bits);
        channels[i] = (uint8_t)(value | value >> bits);
        word <<= bits;
    }
    return (pk_rgba){channels[0], channels[1], channels[2], channels[3]};
}
