/* The commands that the RSP runs itself, in the F3DEX2 microcode's encoding, and its vertex.
 * Freestanding C. */
#pragma once

#include "rdp.h"

enum {
    PK_G_VTX = 0x01,
    PK_G_TRI1 = 0x05,
    PK_G_TRI2 = 0x06,
    PK_G_TEXTURE = 0xD7,
    PK_G_POPMTX = 0xD8,
    PK_G_GEOMETRYMODE = 0xD9,
    PK_G_MTX = 0xDA,
    PK_G_MOVEWORD = 0xDB,
    PK_G_MOVEMEM = 0xDC,
    PK_G_DL = 0xDE,
    PK_G_ENDDL = 0xDF,
    PK_G_SETOTHERMODE_L = 0xE2,
    PK_G_SETOTHERMODE_H = 0xE3,
};

enum {
    PK_F3DEX2_SLOTS = 32,
    PK_F3DEX2_NESTING = 18, /* the depth of its stack of calls */
    PK_SEGMENT_COUNT = 16,
    PK_SEGMENT_BYTES = 1 << 24,
    PK_DMA_ALIGNMENT = 8, /* of lists, vertices and texels */
    PK_VERTEX_BYTES = 16,
    PK_TEXEL_FRACTION_BITS = 5, /* of a vertex's s and t, after the texture's scale */
    PK_TEXTURE_SCALE_ONE = 0xFFFF,
};

/* The geometry mode. Lighting, fog and generated coordinates act when a vertex is loaded; the
 * rest when a triangle is drawn. */
enum {
    PK_G_ZBUFFER = 1 << 0,
    PK_G_SHADE = 1 << 2,
    PK_G_CULL_FRONT = 1 << 9,
    PK_G_CULL_BACK = 1 << 10,
    PK_G_FOG = 1 << 16,
    PK_G_LIGHTING = 1 << 17,
    PK_G_TEXTURE_GEN = 1 << 18,
    PK_G_TEXTURE_GEN_LINEAR = 1 << 19,
    PK_G_SHADING_SMOOTH = 1 << 21,
    PK_G_CLIPPING = 1 << 23,
    PK_GEOMETRY_MODE_MASK = 0xFFFFFF,
};

/* It has no padding, so equal vertices have equal bytes. */
typedef struct pk_n64_vertex {
    int16_t x, y, z;
    uint16_t flag;
    int16_t s, t;
    union {
        uint8_t color[3];
        int8_t normal[3]; /* with lighting on; 127 is 1 */
    };
    uint8_t alpha;
} pk_n64_vertex;

static inline uint32_t pk_segmented(uint32_t segment, uint32_t offset)
{
    return segment << 24 | offset;
}

static inline pk_gfx pk_sp_vertex(uint32_t address, uint32_t count, uint32_t first_slot)
{
    return pk_gfx_command(PK_G_VTX, address) | pk_gfx_bits(count, 44, 8) |
           pk_gfx_bits(first_slot + count, 33, 7);
}

static inline pk_gfx pk_triangle_bits(const uint8_t slots[3])
{
    return pk_gfx_bits(slots[0], 17, 7) | pk_gfx_bits(slots[1], 9, 7) | pk_gfx_bits(slots[2], 1, 7);
}

/* Anticlockwise is the front. With smooth shading off, the first slot gives the colour. */
static inline pk_gfx pk_sp_1_triangle(const uint8_t slots[3])
{
    return pk_gfx_command(PK_G_TRI1, 0) | pk_triangle_bits(slots) << 32;
}

/* The arguments are in the order of the command's words. The RSP draws `second` first. */
static inline pk_gfx pk_sp_2_triangles(const uint8_t first[3], const uint8_t second[3])
{
    return pk_gfx_command(PK_G_TRI2, 0) | pk_triangle_bits(first) << 32 | pk_triangle_bits(second);
}

/* The scales are fractions of 65536, and apply to vertices as they are loaded. */
static inline pk_gfx pk_sp_texture(uint32_t scale_s, uint32_t scale_t, uint32_t last_level,
                                   uint32_t tile, bool on)
{
    return pk_gfx_command(PK_G_TEXTURE, scale_s << 16 | scale_t) | pk_gfx_bits(last_level, 43, 3) |
           pk_gfx_bits(tile, 40, 3) | pk_gfx_bits(on, 33, 7);
}

/* Clears, then sets. */
static inline pk_gfx pk_sp_geometry_mode(uint32_t clear, uint32_t set)
{
    return pk_gfx_command(PK_G_GEOMETRYMODE, set) | pk_gfx_bits(~clear, 32, 24);
}

/* Replaces the adjacent bits of `mask` in one word of the other modes, and keeps the rest.
 * `opcode` is PK_G_SETOTHERMODE_H or _L. */
static inline pk_gfx pk_sp_set_other_mode(uint32_t opcode, uint32_t mask, uint32_t value)
{
    uint32_t bits_above = 0, length = 0;
    for (; mask && !(mask >> 31); mask <<= 1)
        bits_above++;
    for (; mask; mask <<= 1)
        length++;
    return pk_gfx_command(opcode, value) | pk_gfx_bits(bits_above, 40, 8) |
           pk_gfx_bits(length - 1, 32, 8);
}

static inline pk_gfx pk_sp_display_list(uint32_t address)
{
    return pk_gfx_command(PK_G_DL, address);
}

/* A jump that does not return. */
static inline pk_gfx pk_sp_branch_list(uint32_t address)
{
    return pk_sp_display_list(address) | pk_gfx_bits(1, 48, 8);
}

static inline pk_gfx pk_sp_end_display_list(void)
{
    return pk_gfx_command(PK_G_ENDDL, 0);
}

/* What follows is a game's to set. A matrix multiplies a row on its left, and is stored as 16
 * integer halves and then 16 fractions. A viewport is a scale and an offset, each of four halves,
 * in quarter pixels. A light is its colour twice and then the direction towards it, each of four
 * bytes. */
enum {
    PK_MATRIX_BYTES = 64,
    PK_VIEWPORT_BYTES = 16,
    PK_LIGHT_BYTES = 16,
    PK_LIGHT_DIRECTION = 8, /* its offset in a light */
    PK_F3DEX2_LIGHTS = 7,   /* and the ambient one */
    PK_G_MAXZ = 0x3FF,
};

/* Without them, a matrix multiplies the model-view matrix from the left. */
enum { PK_G_MTX_PUSH = 1, PK_G_MTX_LOAD = 2, PK_G_MTX_PROJECTION = 4 };

/* The tables in the RSP's memory. That of the lights starts with the two look-at directions. */
enum { PK_G_MW_NUMLIGHT = 2, PK_G_MW_SEGMENT = 6, PK_G_MW_FOG = 8 };
enum { PK_G_MV_MMTX = 2, PK_G_MV_VIEWPORT = 8, PK_G_MV_LIGHT = 10 };
enum { PK_LOOK_AT_COUNT = 2, PK_LIGHT_STRIDE = 24 };

static inline pk_gfx pk_dma_command(uint32_t opcode, uint32_t address, uint32_t size_bytes,
                                    uint32_t table, uint32_t offset)
{
    return pk_gfx_command(opcode, address) | pk_gfx_bits((size_bytes - 1) / 8, 51, 5) |
           pk_gfx_bits(offset / 8, 40, 8) | pk_gfx_bits(table, 32, 8);
}

static inline pk_gfx pk_move_word(uint32_t table, uint32_t offset, uint32_t value)
{
    return pk_gfx_command(PK_G_MOVEWORD, value) | pk_gfx_bits(table, 48, 8) |
           pk_gfx_bits(offset, 32, 16);
}

static inline pk_gfx pk_sp_matrix(uint32_t address, uint32_t flags)
{
    return pk_dma_command(PK_G_MTX, address, PK_MATRIX_BYTES, flags ^ PK_G_MTX_PUSH, 0);
}

static inline pk_gfx pk_sp_pop_matrices(uint32_t count)
{
    return pk_dma_command(PK_G_POPMTX, count * PK_MATRIX_BYTES, PK_MATRIX_BYTES, PK_G_MV_MMTX, 0);
}

static inline pk_gfx pk_sp_viewport(uint32_t address)
{
    return pk_dma_command(PK_G_MOVEMEM, address, PK_VIEWPORT_BYTES, PK_G_MV_VIEWPORT, 0);
}

/* The direction in which a generated s (axis 0) or t (axis 1) grows, stored as a light. */
static inline pk_gfx pk_sp_look_at(uint32_t address, uint32_t axis)
{
    return pk_dma_command(PK_G_MOVEMEM, address, PK_LIGHT_BYTES, PK_G_MV_LIGHT,
                          axis * PK_LIGHT_STRIDE);
}

/* Lights count from 0, and the one after the last is the ambient light. */
static inline pk_gfx pk_sp_light(uint32_t address, uint32_t index)
{
    return pk_sp_look_at(address, PK_LOOK_AT_COUNT + index);
}

static inline pk_gfx pk_sp_light_count(uint32_t count)
{
    return pk_move_word(PK_G_MW_NUMLIGHT, 0, count * PK_LIGHT_STRIDE);
}

static inline pk_gfx pk_sp_segment(uint32_t segment, uint32_t physical_address)
{
    return pk_move_word(PK_G_MW_SEGMENT, 4 * segment, physical_address);
}

/* Fog hides this many 256ths: the depth, from -1 to 1, times the scale, plus the offset. */
static inline pk_gfx pk_sp_fog_factor(int16_t scale, int16_t offset)
{
    return pk_move_word(PK_G_MW_FOG, 0, (uint32_t)(uint16_t)scale << 16 | (uint16_t)offset);
}
