/* Each code is a pair of branch-free functions, in loops that the compiler turns into vectors. */
#include "texture/color_code.h"

#include <string.h>

static inline int widen(uint32_t value, int bits)
{
    value &= (1u << bits) - 1;
    return (int)(bits == 1   ? value * 255
                 : bits == 3 ? value << 5 | value << 2 | value >> 1
                             : value << (8 - bits) | value >> (2 * bits - 8));
}

/* Repeating the bits multiplies by 73/2, 17, 33/4 or 65/16 and rounds down, which is not quite a
 * scale to 255. These are the exact inverses, for the mean of `count` bytes. */
static inline uint32_t narrow_mean(int sum, int count, int bits)
{
    uint16_t byte = (uint16_t)((uint16_t)(sum + count / 2) / count);
    return bits == 1   ? byte >> 7
           : bits == 3 ? (uint16_t)(2 * byte + 37) / 73
           : bits == 4 ? (uint16_t)(byte + 8) / 17
           : bits == 5 ? (uint16_t)(4 * byte + 18) / 33
           : bits == 6 ? (uint16_t)(16 * byte + 40) / 65
                       : byte;
}

static inline uint32_t narrow(int byte, int bits)
{
    return narrow_mean(byte, 1, bits);
}

static inline uint32_t intensity(pk_rgba color, int bits)
{
    return narrow_mean(color.r + color.g + color.b, 3, bits);
}

static inline uint32_t intensity_and_alpha(pk_rgba color, int bits)
{
    return narrow_mean(pk_min(color.r + color.g + color.b, 3 * color.a), 3, bits);
}

static inline uint32_t pack_rgb(pk_rgba color, int bits, int green_bits)
{
    return narrow(color.r, bits) << (green_bits + bits) | narrow(color.g, green_bits) << bits |
           narrow(color.b, bits);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a colour is stored as a word");

/* Whole words vectorise far better than a struct's four bytes. */
static inline uint32_t word_of(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha)
{
    return red | green << 8 | blue << 16 | alpha << 24;
}

static inline uint32_t unpack_rgb(uint32_t value, int bits, int green_bits, int alpha)
{
    return word_of(widen(value >> (green_bits + bits), bits), widen(value >> bits, green_bits),
                   widen(value, bits), alpha);
}

static inline uint32_t grey(int level, int alpha)
{
    return word_of(level, level, level, alpha);
}

static inline int channel_error(int byte, int bits)
{
    int difference = byte - widen(narrow(byte, bits), bits);
    return difference * difference;
}

static inline int rgb_error(pk_rgba color, int bits)
{
    return channel_error(color.r, bits) + channel_error(color.g, bits) +
           channel_error(color.b, bits);
}

enum { RGB5A3_OPAQUE = 0x8000, RGB5A3_FULL_ALPHA = 7 };

/* The highest 3-bit alpha is opaque too, so an opaque colour takes the nearer of two lattices. */
static inline uint32_t pack_rgb5a3(pk_rgba color)
{
    uint32_t alpha = narrow(color.a, 3);
    uint32_t fine = RGB5A3_OPAQUE | pack_rgb(color, 5, 5);
    uint32_t coarse = alpha << 12 | pack_rgb(color, 4, 4);
    int is_fine = (alpha == RGB5A3_FULL_ALPHA) & (rgb_error(color, 5) <= rgb_error(color, 4));
    return is_fine ? fine : coarse;
}

static inline uint32_t unpack_rgb5a3(uint32_t value)
{
    uint32_t fine = unpack_rgb(value, 5, 5, 255);
    uint32_t coarse = unpack_rgb(value, 4, 4, widen(value >> 12, 3));
    return value & RGB5A3_OPAQUE ? fine : coarse;
}

/* Each code, the value of `color`, and the colour of `value`. */
#define CODES(X)                                                                 \
    X(I4, intensity_and_alpha(color, 4), grey(widen(value, 4), widen(value, 4))) \
    X(I8, intensity_and_alpha(color, 8), grey(widen(value, 8), widen(value, 8))) \
    X(I3A1, intensity(color, 3) << 1 | narrow(color.a, 1),                       \
      grey(widen(value >> 1, 3), widen(value, 1)))                               \
    X(I4A4, intensity(color, 4) << 4 | narrow(color.a, 4),                       \
      grey(widen(value >> 4, 4), widen(value, 4)))                               \
    X(I8A8, intensity(color, 8) << 8 | narrow(color.a, 8),                       \
      grey(widen(value >> 8, 8), widen(value, 8)))                               \
    X(A4I4, narrow(color.a, 4) << 4 | intensity(color, 4),                       \
      grey(widen(value, 4), widen(value >> 4, 4)))                               \
    X(A8I8, narrow(color.a, 8) << 8 | intensity(color, 8),                       \
      grey(widen(value, 8), widen(value >> 8, 8)))                               \
    X(RGB565, pack_rgb(color, 5, 6), unpack_rgb(value, 5, 6, 255))               \
    X(RGB5A3, pack_rgb5a3(color), unpack_rgb5a3(value))                          \
    X(RGBA5551, pack_rgb(color, 5, 5) << 1 | narrow(color.a, 1),                 \
      unpack_rgb(value >> 1, 5, 5, widen(value, 1)))                             \
    X(RGBA8888, pk_pack_rgba(color), __builtin_bswap32(value))

#define ENCODE(name, encoded, decoded)       \
    case PK_CODE_##name:                     \
        for (size_t i = 0; i < count; i++) { \
            pk_rgba color = colors[i];       \
            values[i] = (encoded);           \
        }                                    \
        break;

#define DECODE(name, encoded, decoded)                    \
    case PK_CODE_##name:                                  \
        for (size_t i = 0; i < count; i++) {              \
            uint32_t value = values[i], word = (decoded); \
            memcpy(&colors[i], &word, sizeof word);       \
        }                                                 \
        break;

void PK_KERNEL(pk_encode_colors)(pk_color_code code, const pk_rgba *restrict colors, size_t count,
                                 uint32_t *restrict values)
{
    switch (code) {
        CODES(ENCODE)
    }
}

void PK_KERNEL(pk_decode_colors)(pk_color_code code, const uint32_t *restrict values, size_t count,
                                 pk_rgba *restrict colors)
{
    switch (code) {
        CODES(DECODE)
    }
}
