/* Triangles and rectangles in one form: three edges, and a plane for each attribute. */
#pragma once

#include "n64/render/rdp_state.h"

/* In the order of a triangle's words. */
typedef enum pk_rdp_attribute {
    PK_RDP_RED,
    PK_RDP_S = PK_RDP_RED + PK_RDP_CHANNELS,
    PK_RDP_T,
    PK_RDP_W,
    PK_RDP_Z,
    PK_RDP_ATTRIBUTES
} pk_rdp_attribute;

/* In 16.16. The sums wrap round, as the hardware's do, so all is unsigned. */
typedef struct pk_rdp_edge {
    uint32_t x, per_quarter_row;
} pk_rdp_edge;

typedef struct pk_rdp_plane {
    uint32_t start, per_x, along_edge, per_y;
} pk_rdp_plane;

/* In quarter rows. */
typedef struct pk_rdp_extent {
    int32_t top, middle, bottom;
} pk_rdp_extent;

typedef struct pk_rdp_primitive {
    pk_rdp_extent extent;
    pk_rdp_edge long_edge, upper_edge, lower_edge;
    bool long_edge_is_left, long_edge_leans_left;
    pk_rdp_plane planes[PK_RDP_ATTRIBUTES];
    uint32_t depth_slope;
} pk_rdp_primitive;

static inline int32_t pk_gfx_signed_field(pk_gfx word, int shift, int width)
{
    return (int32_t)((int64_t)(word << (64 - shift - width)) >> (64 - width));
}

/* The RDP ignores the top two bits of an opcode. This sets them, as display lists do. */
static inline uint32_t pk_rdp_opcode(pk_gfx command)
{
    return pk_gfx_opcode(command) | PK_G_RDPNOOP;
}

static inline bool pk_rdp_is_triangle(pk_gfx command)
{
    return (pk_rdp_opcode(command) & ~7u) == PK_G_TRI_FILL;
}

uint32_t pk_rdp_command_words(pk_gfx command);

/* These take the first word of a triangle, or of a fill or texture rectangle. */
static inline pk_rdp_extent pk_read_rdp_extent(pk_gfx command)
{
    if (pk_rdp_is_triangle(command))
        return (pk_rdp_extent){pk_gfx_signed_field(command, 0, 14),
                               pk_gfx_signed_field(command, 16, 14),
                               pk_gfx_signed_field(command, 32, 14)};
    int32_t bottom = (int32_t)pk_gfx_field(command, 32, 12);
    return (pk_rdp_extent){(int32_t)pk_gfx_field(command, 0, 12), bottom, bottom};
}

void pk_read_rdp_primitive(const pk_gfx *words, const pk_rdp_registers *registers,
                           pk_rdp_primitive *primitive);
