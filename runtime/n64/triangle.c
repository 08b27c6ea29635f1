/* The RDP takes no corners. It walks three edges down the screen, a quarter of a line at a time,
 * and takes each value as a plane: its level where the long edge meets the top corner's whole line,
 * and its change across, down, and along that edge. All are in 16.16 fixed point. */
#include "stages.h"

#include "../common/polykiln_maths.h"

enum { QUARTERS = 4, QUARTER_PIXEL = 1 << 14, LONG_EDGE_IS_LEFT = 55 };

/* What turns the differences between the corners into a plane. */
typedef struct plane_weights {
    float across_middle, across_bottom, down_middle, down_bottom, along_edge;
    float lines_to_start;
} plane_weights;

typedef struct value_plane {
    pk_word_quad start, across, along_edge, down;
} value_plane;

PK_QUAD_INLINE value_plane fit_plane(const plane_weights *weights, pk_quad top, pk_quad middle,
                                     pk_quad bottom)
{
    pk_quad to_middle = middle - top, to_bottom = bottom - top;
    pk_quad across = to_middle * weights->across_middle + to_bottom * weights->across_bottom;
    pk_quad down = to_middle * weights->down_middle + to_bottom * weights->down_bottom;
    pk_quad along_edge = pk_saturate_quad(to_bottom * weights->along_edge);
    /* The start lies outside the triangle and may wrap around. The RDP's sums wrap back. */
    return (value_plane){(pk_word_quad)pk_truncate_quad(top * 0x1p16f) +
                             (pk_word_quad)pk_truncate_quad(along_edge * weights->lines_to_start),
                         (pk_word_quad)pk_truncate_quad(pk_saturate_quad(across)),
                         (pk_word_quad)pk_truncate_quad(along_edge),
                         (pk_word_quad)pk_truncate_quad(pk_saturate_quad(down))};
}

PK_QUAD_INLINE pk_gfx join(uint32_t high, uint32_t low)
{
    return (pk_gfx)high << 32 | low;
}

/* A word of four integer halves for each of two quads, and then a word of fractions for each. */
PK_QUAD_INLINE pk_gfx *put_halves(pk_gfx *out, pk_word_quad first, pk_word_quad second)
{
    /* Lanes are ordered so that each pair of them is one word in this machine's memory. */
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    pk_word_quad left = __builtin_shufflevector(first, second, 0, 2, 4, 6);
    pk_word_quad right = __builtin_shufflevector(first, second, 1, 3, 5, 7);
#else
    pk_word_quad left = __builtin_shufflevector(first, second, 2, 0, 6, 4);
    pk_word_quad right = __builtin_shufflevector(first, second, 3, 1, 7, 5);
#endif
    typedef pk_word_quad two_words __attribute__((aligned(PK_GFX_BYTES), may_alias));
    *(two_words *)out = (left & 0xFFFF0000) | right >> 16;
    *(two_words *)(out + 2) = left << 16 | (right & 0xFFFF);
    return out + 4;
}

PK_QUAD_INLINE pk_gfx *put_plane(pk_gfx *out, const value_plane *plane)
{
    return put_halves(put_halves(out, plane->start, plane->across), plane->along_edge, plane->down);
}

/* The RDP steps by a quarter of the slope, less its lowest bit. Backing up by those very steps
 * makes an edge the same in both of the triangles that share it. */
PK_QUAD_INLINE pk_gfx edge_word(const pk_n64_point *from, int32_t slope, int quarters_early)
{
    uint32_t step = (uint32_t)(slope >> 2) & ~1u;
    return join((uint32_t)(from->x * QUARTER_PIXEL) - quarters_early * step, (uint32_t)slope);
}

/* From top to bottom, and from left to right at one height. It takes no branch, as none of them
 * could be predicted. */
PK_QUAD_INLINE void sort_corners(const pk_n64_point *const corners[3],
                                 const pk_n64_point *sorted[3])
{
    int32_t a = corners[0]->y * 65536 + corners[0]->x, b = corners[1]->y * 65536 + corners[1]->x,
            c = corners[2]->y * 65536 + corners[2]->x;
    sorted[(a > b) + (a > c)] = corners[0];
    sorted[(a <= b) + (b > c)] = corners[1];
    sorted[(a <= c) + (b <= c)] = corners[2];
}

PK_QUAD_INLINE pk_gfx *put_edges(pk_gfx *out, pk_gfx command, const pk_n64_point *const sorted[3],
                                 plane_weights *weights)
{
    const pk_n64_point *top = sorted[0], *middle = sorted[1], *bottom = sorted[2];
    int long_x = bottom->x - top->x, upper_x = middle->x - top->x, lower_x = long_x - upper_x;
    int long_y = bottom->y - top->y, upper_y = middle->y - top->y, lower_y = long_y - upper_y;
    int twice_area = upper_x * long_y - long_x * upper_y, quarters_early = top->y & (QUARTERS - 1);

    pk_quad widths = pk_float_quad((pk_int_quad){long_x, upper_x, lower_x, QUARTERS});
    pk_quad heights =
        pk_float_quad((pk_int_quad){long_y, upper_y + !upper_y, lower_y + !lower_y, twice_area});
    pk_quad ratios = widths * 0x1p16f / heights;
    pk_int_quad slopes = pk_truncate_quad(ratios);
    *weights = (plane_weights){.across_middle = heights[0] * ratios[3],
                               .across_bottom = (float)-upper_y * ratios[3],
                               .down_middle = -widths[0] * ratios[3],
                               .down_bottom = widths[1] * ratios[3],
                               .along_edge = QUARTERS * 0x1p16f / heights[0],
                               .lines_to_start = (float)quarters_early * (-1.0f / QUARTERS)};

    out[0] = command | pk_gfx_bits(twice_area > 0, LONG_EDGE_IS_LEFT, 1) |
             pk_gfx_bits(bottom->y, 32, 14) | pk_gfx_bits(middle->y, 16, 14) |
             pk_gfx_bits(top->y, 0, 14);
    out[1] = edge_word(middle, slopes[2], 0);
    out[2] = edge_word(top, slopes[0], quarters_early);
    out[3] = edge_word(top, slopes[1], quarters_early);
    return out + 4;
}

/* A flat triangle takes its colour from one point. From F3DEX2 on, each corner keeps its alpha. */
PK_QUAD_INLINE pk_gfx *put_shade(pk_gfx *out, const plane_weights *weights,
                                 const pk_n64_point *const sorted[3], const pk_n64_point *flat,
                                 const pk_n64_player *player)
{
    pk_quad top = sorted[0]->shade, middle = sorted[1]->shade, bottom = sorted[2]->shade;
    bool is_flat = !(player->geometry_mode & PK_G_SHADING_SMOOTH);
    if (is_flat && player->dialect->flattens_alpha) {
        top = middle = bottom = flat->shade;
    } else if (is_flat) {
        top = __builtin_shufflevector(flat->shade, top, 0, 1, 2, 7);
        middle = __builtin_shufflevector(flat->shade, middle, 0, 1, 2, 7);
        bottom = __builtin_shufflevector(flat->shade, bottom, 0, 1, 2, 7);
    }
    value_plane plane = fit_plane(weights, top, middle, bottom);
    return put_plane(out, &plane);
}

/* One plane holds s, t, 1 over w and the depth. The first three are scaled as the microcode scales
 * them, to a half at the nearest corner; the RDP's division cancels that. */
PK_QUAD_INLINE pk_gfx *put_texture_and_depth(pk_gfx *out, const plane_weights *weights,
                                             const pk_n64_point *const sorted[3], uint32_t parts)
{
    pk_quad top = sorted[0]->projected, middle = sorted[1]->projected,
            bottom = sorted[2]->projected;
    float half = 0.5f / pk_greater(top[2], pk_greater(middle[2], bottom[2]));
    pk_quad scale = {half, half, half * 0x8000, 1};
    value_plane plane = fit_plane(weights, top * scale, middle * scale, bottom * scale);
    /* The RDP ignores the fourth column of a texture's words. */
    if (parts & PK_TRI_TEXTURE)
        out = put_plane(out, &plane);
    if (parts & PK_TRI_DEPTH) {
        *out++ = join(plane.start[3], plane.across[3]);
        *out++ = join(plane.along_edge[3], plane.down[3]);
    }
    return out;
}

static void set_up(pk_n64_player *player, const pk_n64_point *const corners[3],
                   const pk_n64_point *flat)
{
    uint32_t mode = player->geometry_mode;
    uint32_t parts = (mode & PK_G_SHADE ? PK_TRI_SHADE : 0) |
                     (player->texture.on ? PK_TRI_TEXTURE : 0) |
                     (mode & PK_G_ZBUFFER ? PK_TRI_DEPTH : 0);
    pk_gfx command = pk_gfx_command(PK_G_TRI_FILL | parts, 0) |
                     pk_gfx_bits(player->texture.last_level, 51, 3) |
                     pk_gfx_bits(player->texture.tile, 48, 3);
    pk_gfx *out = pk_n64_begin_command(&player->output);
    const pk_n64_point *sorted[3];
    plane_weights weights;
    sort_corners(corners, sorted);
    out = put_edges(out, command, sorted, &weights);
    if (parts & PK_TRI_SHADE)
        out = put_shade(out, &weights, sorted, flat, player);
    if (parts & (PK_TRI_TEXTURE | PK_TRI_DEPTH))
        out = put_texture_and_depth(out, &weights, sorted, parts);
    player->output.next = out;
}

void pk_n64_draw_triangle(pk_n64_player *player, const pk_n64_point *const corners[3],
                          const pk_n64_point *flat)
{
    const pk_n64_point *a = corners[0], *b = corners[1], *c = corners[2];
    /* The screen's y runs down, so the area of a front face is negative. */
    int twice_area = (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
    uint32_t side = (twice_area < 0) * PK_G_CULL_FRONT | (twice_area > 0) * PK_G_CULL_BACK;
    if (!(side & ~player->geometry_mode)) {
        player->triangles.culled++;
        return;
    }
    player->triangles.drawn++;
    if (player->observer.triangle)
        player->observer.triangle(player->observer.context, corners);
    set_up(player, corners, flat);
}
