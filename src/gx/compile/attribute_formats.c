#include "gx/compile/attribute_formats.h"

#include "runtime/gx/bare/gccore.h"

#include <stdlib.h>

/* The type of a normal fixes these. */
enum { SHORT_NORMAL_FRACTION_BITS = 6, LONG_NORMAL_FRACTION_BITS = 14 };

static pk_gx_entry append(pk_gx_entry entry, int64_t component, int bits)
{
    return entry << bits | ((uint64_t)component & ((UINT64_C(1) << bits) - 1));
}

static pk_gx_entry pack_triple(int x, int y, int z, int bits)
{
    return append(append(append(0, x, bits), y, bits), z, bits);
}

pk_gx_attribute_array pk_gx_pack_positions(const pk_point16 *positions, uint32_t count,
                                           pk_gx_entry *entries)
{
    bool is_small = true;
    for (const pk_point16 *at = positions; is_small && at < positions + count; at++)
        is_small = at->x == (int8_t)at->x && at->y == (int8_t)at->y && at->z == (int8_t)at->z;
    for (uint32_t i = 0; i < count; i++)
        entries[i] = pack_triple(positions[i].x, positions[i].y, positions[i].z, is_small ? 8 : 16);
    return (pk_gx_attribute_array){.stride_bytes = is_small ? 3 : 6,
                                   .type = is_small ? GX_S8 : GX_S16};
}

pk_gx_attribute_array pk_gx_pack_normals(const pk_vec3 *normals, uint32_t count,
                                         pk_gx_normal_use use, pk_gx_entry *entries)
{
    if (use == PK_GX_NORMALS_FOR_LIGHTING) {
        for (uint32_t i = 0; i < count; i++) {
            int8_t bytes[3];
            pk_quantise_normal(normals[i], bytes);
            entries[i] = pack_triple(bytes[0], bytes[1], bytes[2], 8);
        }
        return (pk_gx_attribute_array){
            .stride_bytes = 3, .type = GX_S8, .fraction_bits = SHORT_NORMAL_FRACTION_BITS};
    }
    /* Steps of a quarter texel of the largest map: finer ones would only keep vertices apart. */
    enum { STEPS = 2048, STEP = (1 << LONG_NORMAL_FRACTION_BITS) / STEPS };
    for (uint32_t i = 0; i < count; i++) {
        pk_vec3 steps = pk_scale(normals[i], STEPS);
        entries[i] = pack_triple(STEP * pk_round(steps.x), STEP * pk_round(steps.y),
                                 STEP * pk_round(steps.z), 16);
    }
    return (pk_gx_attribute_array){
        .stride_bytes = 6, .type = GX_S16, .fraction_bits = LONG_NORMAL_FRACTION_BITS};
}

typedef struct color_format {
    uint8_t type, stride_bytes, bits[4];
} color_format;

/* The GX widens a channel by repeating its bits, and reads a missing alpha as 255. */
static bool pack_channel(int value, int bits, pk_gx_entry *entry)
{
    if (bits == 0)
        return value == 255;
    int narrow = (value * ((1 << bits) - 1) + 127) / 255;
    *entry = append(*entry, narrow, bits);
    return abs((narrow << (8 - bits) | narrow >> (2 * bits - 8)) - value) <= 1;
}

static bool pack_colors_as(const color_format *format, const pk_rgba *colors, uint32_t count,
                           pk_gx_entry *entries)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t channels[] = {colors[i].r, colors[i].g, colors[i].b, colors[i].a};
        entries[i] = 0;
        for (int channel = 0; channel < 4; channel++)
            if (!pack_channel(channels[channel], format->bits[channel], &entries[i]))
                return false;
    }
    return true;
}

pk_gx_attribute_array pk_gx_pack_colors(const pk_rgba *colors, uint32_t count, pk_gx_entry *entries)
{
    static const color_format smallest_first[] = {
        {GX_RGB565, 2, {5, 6, 5, 0}}, {GX_RGBA4, 2, {4, 4, 4, 4}}, {GX_RGB8, 3, {8, 8, 8, 0}},
        {GX_RGBA6, 3, {6, 6, 6, 6}},  {GX_RGBA8, 4, {8, 8, 8, 8}},
    };
    const color_format *format = smallest_first;
    while (!pack_colors_as(format, colors, count, entries))
        format++;
    return (pk_gx_attribute_array){.stride_bytes = format->stride_bytes, .type = format->type};
}

/* The UVs of a material, and what to subtract from them. */
typedef struct uv_set {
    const pk_gx_uv *uvs;
    uint32_t count;
    pk_gx_uv least, most, offset;
} uv_set;

static uv_set measure_uvs(const pk_gx_uv *uvs, uint32_t count)
{
    uv_set set = {.uvs = uvs, .count = count, .least = uvs[0], .most = uvs[0]};
    for (uint32_t i = 1; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            set.least.axes[axis] = fmin(set.least.axes[axis], uvs[i].axes[axis]);
            set.most.axes[axis] = fmax(set.most.axes[axis], uvs[i].axes[axis]);
        }
    }
    return set;
}

static int64_t to_steps(const uv_set *set, pk_gx_uv uv, int axis, int fraction_bits)
{
    return llrint((uv.axes[axis] - set->offset.axes[axis]) * (1 << fraction_bits));
}

/* How many of the fraction bits are zero in every coordinate. */
static int count_idle_bits(const uv_set *set, int fraction_bits)
{
    uint64_t used = 1u << fraction_bits;
    for (uint32_t i = 0; i < set->count && !(used & 1); i++)
        used |= (uint64_t)to_steps(set, set->uvs[i], 0, fraction_bits) |
                (uint64_t)to_steps(set, set->uvs[i], 1, fraction_bits);
    return __builtin_ctzll(used);
}

static bool pack_fixed_uvs(const uv_set *set, int fraction_bits, pk_gx_entry *entries,
                           pk_gx_attribute_array *array)
{
    fraction_bits -= count_idle_bits(set, fraction_bits);
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (int axis = 0; axis < 2; axis++) {
        int64_t low = to_steps(set, set->least, axis, fraction_bits);
        int64_t high = to_steps(set, set->most, axis, fraction_bits);
        least = low < least ? low : least;
        most = high > most ? high : most;
    }
    static const struct {
        int type, bits, least, most;
    } types[] = {{GX_U8, 8, 0, UINT8_MAX},
                 {GX_S8, 8, INT8_MIN, INT8_MAX},
                 {GX_U16, 16, 0, UINT16_MAX},
                 {GX_S16, 16, INT16_MIN, INT16_MAX}};
    size_t fit = 0;
    while (least < types[fit].least || most > types[fit].most)
        if (++fit == PK_COUNT(types))
            return false;

    int bits = types[fit].bits;
    for (uint32_t i = 0; i < set->count; i++)
        entries[i] = append(append(0, to_steps(set, set->uvs[i], 0, fraction_bits), bits),
                            to_steps(set, set->uvs[i], 1, fraction_bits), bits);
    *array = (pk_gx_attribute_array){.stride_bytes = (uint8_t)(2 * bits / 8),
                                     .type = (uint8_t)types[fit].type,
                                     .fraction_bits = (uint8_t)fraction_bits};
    return true;
}

/* Floats are rounded to steps too, so that noise keeps no vertices apart. */
static pk_gx_attribute_array pack_float_uvs(const uv_set *set, int fraction_bits,
                                            pk_gx_entry *entries)
{
    for (uint32_t i = 0; i < set->count; i++) {
        entries[i] = 0;
        for (int axis = 0; axis < 2; axis++) {
            float value =
                ldexpf((float)to_steps(set, set->uvs[i], axis, fraction_bits), -fraction_bits);
            uint32_t word;
            memcpy(&word, &value, sizeof word);
            entries[i] = append(entries[i], word, 32);
        }
    }
    return (pk_gx_attribute_array){.stride_bytes = 8, .type = GX_F32};
}

static double whole_periods_below(double value, pk_wrap wrap)
{
    double period = wrap == PK_WRAP_MIRROR ? 2 : 1;
    return wrap == PK_WRAP_CLAMP ? 0 : floor(value / period) * period;
}

pk_gx_attribute_array pk_gx_pack_uvs(const pk_gx_uv *uvs, uint32_t count,
                                     const pk_gx_vertex_needs *needs, pk_gx_entry *entries)
{
    /* Steps are 1/8 texel or finer. A small texture is often magnified, so it gets the steps of a
     * larger one if they fit, and never any above 1/16 texel. */
    int texel_bits = ilogb(2 * pk_max(needs->texture_width, needs->texture_height) - 1);
    int finest = pk_max(texel_bits + 3, 12), coarsest = pk_min(finest, texel_bits + 4);

    uv_set as_given = measure_uvs(uvs, count), moved = as_given;
    moved.offset = (pk_gx_uv){{whole_periods_below(as_given.least.axes[0], needs->wrap_u),
                               whole_periods_below(as_given.least.axes[1], needs->wrap_v)}};
    pk_gx_attribute_array array;
    for (int fraction_bits = finest; fraction_bits >= coarsest; fraction_bits--)
        if (pack_fixed_uvs(&as_given, fraction_bits, entries, &array) ||
            pack_fixed_uvs(&moved, fraction_bits, entries, &array))
            return array;
    return pack_float_uvs(&as_given, finest, entries);
}
