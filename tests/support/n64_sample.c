#include "n64_sample.h"

static uint8_t widen(uint32_t value, int bits)
{
    uint32_t field = value & ((1u << bits) - 1), wide = 0;
    for (int filled = 0; filled < 24; filled += bits)
        wide = wide << bits | field;
    return (uint8_t)(wide >> ((23 / bits + 1) * bits - 8));
}

static pk_rgba decode(uint32_t format, int bits, uint32_t value)
{
    if (format == PK_G_IM_FMT_RGBA && bits == 32)
        return pk_unpack_rgba(value);
    if (format == PK_G_IM_FMT_RGBA)
        return (pk_rgba){widen(value >> 11, 5), widen(value >> 6, 5), widen(value >> 1, 5),
                         widen(value, 1)};
    int alpha_bits = format == PK_G_IM_FMT_I ? 0 : bits == 4 ? 1 : bits / 2;
    uint8_t grey = widen(value >> alpha_bits, bits - alpha_bits);
    return (pk_rgba){grey, grey, grey, alpha_bits ? widen(value, alpha_bits) : grey};
}

static int tile_index(int index, pk_tile_axis axis, int side)
{
    if (axis.mode & PK_G_TX_CLAMP || axis.mask == 0)
        return pk_clamp(index, 0, side - 1);
    bool is_flipped = axis.mode & PK_G_TX_MIRROR && index >> axis.mask & 1;
    return (is_flipped ? ~index : index) & ((1 << axis.mask) - 1);
}

pk_rgba n64_texel(const n64_face *face, int s, int t)
{
    const pk_n64_state *rdp = face->state;
    const pk_tile *tile = &rdp->tiles[rdp->texture.tile].tile;
    uint32_t value = pk_n64_read_texel(rdp, tile, tile_index(s, tile->s, n64_texture_width(face)),
                                       tile_index(t, tile->t, n64_texture_height(face)));
    if (tile->format != PK_G_IM_FMT_CI)
        return decode(tile->format, (int)pk_texel_bits(tile->size), value);
    const uint8_t *entry = rdp->tmem + PK_TMEM_BYTES / 2 + PK_TMEM_WORD_BYTES * value;
    bool is_grey = (rdp->other_mode_high & PK_G_TT_MASK) == PK_G_TT_IA16;
    return decode(is_grey ? PK_G_IM_FMT_IA : PK_G_IM_FMT_RGBA, 16, entry[0] << 8 | entry[1]);
}

static pk_rgba bilinear(const pk_rgba corners[4], double x, double y)
{
    double right = x - floor(x), below = y - floor(y), r = 0.5, g = 0.5, b = 0.5, a = 0.5;
    for (int i = 0; i < 4; i++) {
        double weight = (i % 2 ? right : 1 - right) * (i / 2 ? below : 1 - below);
        r += weight * corners[i].r;
        g += weight * corners[i].g;
        b += weight * corners[i].b;
        a += weight * corners[i].a;
    }
    return (pk_rgba){(uint8_t)r, (uint8_t)g, (uint8_t)b, (uint8_t)a};
}

pk_rgba n64_sample(const n64_face *face, const double weights[3])
{
    double s = 0, t = 0;
    for (int i = 0; i < 3; i++) {
        s += weights[i] * face->corners[i].s;
        t += weights[i] * face->corners[i].t;
    }
    pk_rgba texels[4];
    for (int i = 0; i < 4; i++)
        texels[i] = n64_texel(face, (int)floor(s) + i % 2, (int)floor(t) + i / 2);
    bool is_point = (face->state->other_mode_high & PK_G_TF_MASK) == PK_G_TF_POINT;
    return is_point ? texels[0] : bilinear(texels, s, t);
}

static int image_index(double coordinate, int side, pk_wrap wrap)
{
    double centre = floor(coordinate) + 0.5;
    if (wrap == PK_WRAP_MIRROR)
        return (int)fabs(remainder(centre, 2.0 * side));
    return (int)(wrap == PK_WRAP_REPEAT ? centre - side * floor(centre / side)
                                        : fmin(fmax(centre, 0), side - 1));
}

pk_rgba sample_image(pk_pixels image, pk_map map, double u, double v)
{
    double x = u * image.width - (map.nearest ? 0 : 0.5);
    double y = v * image.height - (map.nearest ? 0 : 0.5);
    pk_rgba pixels[4];
    for (int i = 0; i < 4; i++)
        pixels[i] = image.rgba[image_index(y + (i >> 1), image.height, map.wrap_v) * image.width +
                               image_index(x + (i & 1), image.width, map.wrap_u)];
    return map.nearest ? pixels[0] : bilinear(pixels, x, y);
}
