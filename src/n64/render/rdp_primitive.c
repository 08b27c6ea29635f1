#include "n64/render/rdp_primitive.h"

enum { EDGE_WORDS = 4, PLANE_WORDS = 8, DEPTH_WORDS = 2, TEXTURE_RECTANGLE_WORDS = 2 };

uint32_t pk_rdp_command_words(pk_gfx command)
{
    uint32_t opcode = pk_rdp_opcode(command);
    if (!pk_rdp_is_triangle(command))
        return opcode == PK_G_TEXRECT || opcode == PK_G_TEXRECTFLIP ? TEXTURE_RECTANGLE_WORDS : 1;
    return EDGE_WORDS + (opcode & PK_TRI_SHADE ? PLANE_WORDS : 0) +
           (opcode & PK_TRI_TEXTURE ? PLANE_WORDS : 0) + (opcode & PK_TRI_DEPTH ? DEPTH_WORDS : 0);
}

static pk_rdp_edge read_edge(pk_gfx word)
{
    return (pk_rdp_edge){(uint32_t)(word >> 32) & ~1u,
                         (uint32_t)pk_gfx_signed_field(word, 2, 28) & ~1u};
}

/* The integer halves of four numbers share a word, and their fractions lie two words on. */
static uint32_t join_halves(const pk_gfx *words, int column)
{
    int shift = 48 - 16 * column;
    return pk_gfx_field(words[0], shift, 16) << 16 | pk_gfx_field(words[2], shift, 16);
}

static inline void read_planes(const pk_gfx *words, pk_rdp_plane *planes, int count)
{
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        planes[i] = (pk_rdp_plane){join_halves(words, i), join_halves(words + 1, i),
                                   join_halves(words + 4, i), join_halves(words + 5, i)};
}

static void read_triangle(const pk_gfx *words, pk_rdp_primitive *primitive)
{
    uint32_t opcode = pk_rdp_opcode(words[0]);
    primitive->long_edge_is_left = pk_gfx_field(words[0], 55, 1);
    primitive->long_edge_leans_left = pk_gfx_field(words[2], 31, 1);
    primitive->lower_edge = read_edge(words[1]);
    primitive->long_edge = read_edge(words[2]);
    primitive->upper_edge = read_edge(words[3]);
    words += EDGE_WORDS;
    if (opcode & PK_TRI_SHADE) {
        read_planes(words, &primitive->planes[PK_RDP_RED], PK_RDP_CHANNELS);
        words += PLANE_WORDS;
    }
    if (opcode & PK_TRI_TEXTURE) {
        read_planes(words, &primitive->planes[PK_RDP_S], PK_RDP_Z - PK_RDP_S);
        words += PLANE_WORDS;
    }
    if (opcode & PK_TRI_DEPTH)
        primitive->planes[PK_RDP_Z] =
            (pk_rdp_plane){(uint32_t)(words[0] >> 32), (uint32_t)words[0],
                           (uint32_t)(words[1] >> 32), (uint32_t)words[1]};
}

/* A coordinate in 10.5 texels, which changes along one axis of the screen at a rate in 5.10. */
static pk_rdp_plane rectangle_plane(pk_gfx word, int shift, bool runs_down)
{
    uint32_t start = pk_gfx_field(word, 32 + shift, 16) << 16;
    uint32_t rate = (uint32_t)pk_gfx_signed_field(word, shift, 16) << 11;
    return runs_down ? (pk_rdp_plane){start, 0, rate, rate} : (pk_rdp_plane){start, rate, 0, 0};
}

static void read_rectangle(const pk_gfx *words, pk_rdp_primitive *primitive)
{
    uint32_t opcode = pk_rdp_opcode(words[0]);
    primitive->long_edge_is_left = true;
    primitive->long_edge_leans_left = false;
    primitive->long_edge = (pk_rdp_edge){pk_gfx_field(words[0], 12, 12) << 14};
    primitive->upper_edge = (pk_rdp_edge){pk_gfx_field(words[0], 44, 12) << 14};
    primitive->lower_edge = primitive->upper_edge;
    if (opcode == PK_G_FILLRECT)
        return;
    primitive->planes[PK_RDP_S] = rectangle_plane(words[1], 16, opcode == PK_G_TEXRECTFLIP);
    primitive->planes[PK_RDP_T] = rectangle_plane(words[1], 0, opcode != PK_G_TEXRECTFLIP);
}

/* The whole part of a rate's size, by inverting the bits of a negative one. */
static uint32_t whole_size(uint32_t rate)
{
    return (rate >> 31 ? ~rate : rate) >> 16;
}

/* The next power of two above the change in depth across a pixel, up to 2^15. */
static uint32_t depth_slope_of(pk_rdp_plane depth)
{
    uint32_t change = whole_size(depth.per_x) + whole_size(depth.per_y);
    int bits = change ? 32 - __builtin_clz(change) : 0;
    return 1u << (bits < 15 ? bits : 15);
}

void pk_read_rdp_primitive(const pk_gfx *words, const pk_rdp_registers *registers,
                           pk_rdp_primitive *primitive)
{
    primitive->extent = pk_read_rdp_extent(words[0]);
#pragma GCC unroll 8
    for (int i = 0; i < PK_RDP_ATTRIBUTES; i++)
        primitive->planes[i] = (pk_rdp_plane){0};
    if (pk_rdp_is_triangle(words[0]))
        read_triangle(words, primitive);
    else
        read_rectangle(words, primitive);
    primitive->depth_slope = depth_slope_of(primitive->planes[PK_RDP_Z]);
    if (registers->mode_low & PK_G_ZS_PRIM) {
        primitive->planes[PK_RDP_Z] = (pk_rdp_plane){(uint32_t)registers->prim_depth << 16};
        primitive->depth_slope = registers->prim_depth_slope;
    }
}
