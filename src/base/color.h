/* Colours. Floats are linear light and bytes are sRGB, which is what all three consoles store and
 * compute in. Alpha is never premultiplied and never gamma-converted. */
#pragma once

#include "base/maths.h"

typedef struct pk_color {
    float r, g, b, a;
} pk_color;

typedef struct pk_rgba {
    uint8_t r, g, b, a;
} pk_rgba;

/* Rows run from the top, with no padding. */
typedef struct pk_pixels {
    int width, height;
    pk_rgba *rgba;
} pk_pixels;

#define PK_WHITE ((pk_color){1, 1, 1, 1})

static inline float pk_srgb_to_linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static inline float pk_linear_to_srgb(float value)
{
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

/* Maps 0..1 to 0..255, clamping. */
static inline uint8_t pk_unit_to_byte(float value)
{
    return (uint8_t)pk_round(pk_clampf(value, 0, 1) * 255);
}

static inline pk_rgba pk_color_to_rgba(pk_color color)
{
    return (pk_rgba){pk_unit_to_byte(pk_linear_to_srgb(color.r)),
                     pk_unit_to_byte(pk_linear_to_srgb(color.g)),
                     pk_unit_to_byte(pk_linear_to_srgb(color.b)), pk_unit_to_byte(color.a)};
}

static inline pk_color pk_rgba_to_color(pk_rgba rgba)
{
    return (pk_color){pk_srgb_to_linear(rgba.r / 255.0f), pk_srgb_to_linear(rgba.g / 255.0f),
                      pk_srgb_to_linear(rgba.b / 255.0f), rgba.a / 255.0f};
}

static inline pk_color pk_modulate(pk_color a, pk_color b)
{
    return (pk_color){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}

/* 0xRRGGBBAA */
static inline uint32_t pk_pack_rgba(pk_rgba rgba)
{
    return (uint32_t)rgba.r << 24 | (uint32_t)rgba.g << 16 | (uint32_t)rgba.b << 8 | rgba.a;
}

static inline pk_rgba pk_unpack_rgba(uint32_t word)
{
    return (pk_rgba){(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8),
                     (uint8_t)word};
}
