/* How the command processor reads a vertex's attributes, and joins vertices into triangles. */
#pragma once

#include "base/color.h"
#include "runtime/gx/bare/gccore.h"

#include <stdbool.h>

enum { PK_GX_PRIMITIVE_HEADER_BYTES = 3, PK_GX_FORMAT_MASK = 7 };

/* Of GX_U8 to GX_F32, and of GX_RGB565 to GX_RGBA8. */
int pk_gx_number_bytes(int type);
int pk_gx_color_bytes(int type);

/* A normal's type fixes its fraction. */
static inline int pk_gx_normal_fraction_bits(int type)
{
    return type == GX_S8 ? 6 : 14;
}

/* Reads one component of each of `count` positions, normals or UVs. */
void pk_gx_read_numbers(const uint8_t *const *entries, uint32_t count, int component, int type,
                        int fraction_bits, float *values);

pk_rgba pk_gx_decode_color(const uint8_t *entry, int type);

static inline bool pk_gx_draws_triangles(int type)
{
    return type == GX_QUADS || type == GX_TRIANGLES || type == GX_TRIANGLESTRIP ||
           type == GX_TRIANGLEFAN;
}

/* Whether vertex `last` of a primitive, from 2 on, completes a triangle. Its front is clockwise. */
static inline bool pk_gx_completes_triangle(int type, uint32_t last, uint32_t corners[3])
{
    uint32_t turns = type == GX_TRIANGLESTRIP && last % 2;
    corners[0] = type == GX_TRIANGLEFAN ? 0 : type == GX_QUADS ? last / 4 * 4 : last - 2;
    corners[1] = last - 1 + turns;
    corners[2] = last - turns;
    return type == GX_TRIANGLES ? last % 3 == 2 : type != GX_QUADS || last % 4 >= 2;
}
