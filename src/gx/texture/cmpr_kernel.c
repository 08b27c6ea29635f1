/* Fits CMPR blocks, one in each lane. Two steps alternate: every texel takes its nearest palette
 * entry, and then, with those clusters fixed, each channel finds the pair of 5- or 6-bit endpoints
 * with the least error under GX's own blend and rounding. That settles in a local minimum, so it is
 * begun from several spans of the colours' principal axis, and again from nudges of the best so
 * far. Errors are exact integers, less the texels' own squares, which no choice changes. */
#include "base/bytes.h"
#include "base/random.h"
#include "base/vector.h"
#include "gx/texture/cmpr_block.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a texel is read as a word, red lowest");

enum { RED, GREEN, BLUE, CHANNELS, TEXELS = PK_CMPR_BLOCK_TEXELS, ENTRIES = 4 };

/* A colour, or a sum of colours, beside their number. A hidden texel is all zeros. */
typedef struct tally {
    pk_pairs red_green, blue_count;
} tally;

typedef struct blocks {
    tally texels[TEXELS], total;
    pk_ints has_holes;
} blocks;

typedef struct fit {
    pk_pairs ends[CHANNELS]; /* the two endpoints, as 8-bit values */
    pk_ints is_halved;       /* the mode with three colours */
    pk_ints error;
} fit;

PK_INLINE pk_ints channel_of(tally colors, int channel)
{
    pk_pairs pairs = channel == BLUE ? colors.blue_count : colors.red_green;
    return channel == GREEN ? pk_high_halves(pairs) : (pk_ints)pairs & 0xFFFF;
}

PK_INLINE pk_ints count_of(tally colors)
{
    return pk_high_halves(colors.blue_count);
}

PK_INLINE pk_ints is_hidden(tally texel)
{
    return count_of(texel) - 1;
}

PK_INLINE void add_where(tally *sum, pk_ints mask, tally colors)
{
    sum->red_green += colors.red_green & (pk_pairs)mask;
    sum->blue_count += colors.blue_count & (pk_pairs)mask;
}

PK_INLINE pk_pairs swap_halves(pk_pairs pairs)
{
    return (pk_pairs)((pk_uints)pairs << 16 | (pk_uints)pairs >> 16);
}

PK_INLINE pk_pairs widen(pk_pairs codes, int bits)
{
    return codes << (8 - bits) | codes >> (2 * bits - 8);
}

static void load_blocks(const pk_cmpr_batch *batch, int first, blocks *out)
{
    tally total = {0};
    for (int i = 0; i < TEXELS; i++) {
        pk_ints word = pk_load_ints(&batch->texels[i][first]);
        pk_ints is_visible = word >> 31;
        pk_ints red_green = (word & 0xFF) | (word & 0xFF00) << 8;
        pk_ints blue_count = (word >> 16 & 0xFF) | 1 << 16;
        out->texels[i] =
            (tally){(pk_pairs)(red_green & is_visible), (pk_pairs)(blue_count & is_visible)};
        add_where(&total, pk_splat_int(-1), out->texels[i]);
    }
    out->total = total;
    out->has_holes = pk_load_ints(&batch->has_holes[first]) != 0;
}

/* ---- Choosing each texel's entry ---- */

/* How many eighths of the far endpoint are in entries 2 and 3, in both halves. */
PK_INLINE pk_pairs far_eighths(pk_ints is_halved)
{
    return 3 - (pk_pairs)is_halved;
}

/* Entries 2 and 3. */
PK_INLINE pk_pairs blend(pk_pairs ends, pk_pairs eighths)
{
    return ends + ((swap_halves(ends) - ends) * eighths >> 3);
}

/* For entries 1 to 3, a linear function of a texel: four times how much its squared distance
 * exceeds that from entry 0, plus the index. The least of them and zero thus names the nearest. */
typedef struct palette {
    tally slopes[ENTRIES];
    pk_ints offsets[ENTRIES];
} palette;

PK_INLINE palette make_palette(const fit *from)
{
    pk_pairs blends[CHANNELS];
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++)
        blends[channel] = blend(from->ends[channel], far_eighths(from->is_halved));
    palette result;
#pragma GCC unroll 4
    for (int entry = 0; entry < ENTRIES; entry++) {
        const pk_pairs *source = entry < 2 ? from->ends : blends;
        pk_uints color[CHANNELS];
#pragma GCC unroll 3
        for (int channel = 0; channel < CHANNELS; channel++)
            color[channel] = (pk_uints)source[channel] >> (entry % 2 * 16) & 0xFFFF;
        pk_pairs red_green = (pk_pairs)(color[RED] | color[GREEN] << 16);
        pk_pairs blue = (pk_pairs)color[BLUE];
        result.slopes[entry] = (tally){red_green * -8, blue * -8};
        result.offsets[entry] =
            (pk_dot_pairs(red_green, red_green) + pk_dot_pairs(blue, blue)) * 4 + entry;
        if (entry > 0) {
            result.slopes[entry].red_green -= result.slopes[0].red_green;
            result.slopes[entry].blue_count -= result.slopes[0].blue_count;
            result.offsets[entry] -= result.offsets[0];
        }
    }
    return result;
}

/* The lower index wins a tie, so the mode with three colours never gives 3. */
PK_INLINE pk_ints nearest_entry(const palette *entries, tally texel)
{
    pk_ints least = {0};
#pragma GCC unroll 3
    for (int entry = 1; entry < ENTRIES; entry++) {
        tally slope = entries->slopes[entry];
        least = pk_min_ints(least, pk_dot_pairs(texel.red_green, slope.red_green) +
                                       pk_dot_pairs(texel.blue_count, slope.blue_count) +
                                       entries->offsets[entry]);
    }
    return least & 3;
}

PK_INLINE void find_clusters(const blocks *source, const fit *from, tally clusters[ENTRIES])
{
    palette entries = make_palette(from);
    tally sums[ENTRIES] = {source->total};
    for (int i = 0; i < TEXELS; i++) {
        pk_ints nearest = nearest_entry(&entries, source->texels[i]);
#pragma GCC unroll 3
        for (int entry = 1; entry < ENTRIES; entry++)
            add_where(&sums[entry], nearest == entry, source->texels[i]);
    }
#pragma GCC unroll 3
    for (int entry = 1; entry < ENTRIES; entry++) {
        sums[0].red_green -= sums[entry].red_green;
        sums[0].blue_count -= sums[entry].blue_count;
        clusters[entry] = sums[entry];
    }
    clusters[0] = sums[0];
}

/* ---- Choosing the endpoints ---- */

/* The least-squares system for endpoints a and b, which the channels share. */
typedef struct equations {
    pk_pairs eighths, blend_weights, end_counts, blend_counts;
    pk_floats aa, ab, bb, inverse_aa, inverse_bb, inverse_determinant;
} equations;

/* A slight pull towards the present endpoints settles the case of a single cluster. */
#define INERTIA 0.002f

PK_INLINE equations make_equations(const tally clusters[ENTRIES], pk_ints is_halved)
{
    equations system;
    system.eighths = far_eighths(is_halved);
    system.end_counts = pk_make_pairs(count_of(clusters[0]), count_of(clusters[1]));
    system.blend_counts = pk_make_pairs(count_of(clusters[2]), count_of(clusters[3]));
    pk_ints eighths = pk_high_halves(system.eighths);
    system.blend_weights = pk_make_pairs(8 - eighths, eighths);
    pk_floats far = pk_to_floats(eighths) * 0.125f, near = 1 - far;
    pk_floats counts[ENTRIES];
#pragma GCC unroll 4
    for (int entry = 0; entry < ENTRIES; entry++)
        counts[entry] = pk_to_floats(count_of(clusters[entry]));
    system.aa = counts[0] + INERTIA + counts[2] * (near * near) + counts[3] * (far * far);
    system.bb = counts[1] + INERTIA + counts[2] * (far * far) + counts[3] * (near * near);
    system.ab = (counts[2] + counts[3]) * (near * far);
    system.inverse_aa = 1 / system.aa;
    system.inverse_bb = 1 / system.bb;
    system.inverse_determinant = 1 / (system.aa * system.bb - system.ab * system.ab);
    return system;
}

/* Solves for a without rounding, then tries `width` codes around it, each with the two codes for b
 * that suit it best. That follows the long, narrow valley of error in a block of low contrast. */
PK_INLINE pk_ints fit_channel(const equations *system, const tally clusters[ENTRIES], int channel,
                              int width, pk_pairs *ends)
{
    pk_ints sums[ENTRIES];
#pragma GCC unroll 4
    for (int entry = 0; entry < ENTRIES; entry++)
        sums[entry] = channel_of(clusters[entry], channel);
    pk_pairs end_sums = pk_make_pairs(sums[0], sums[1]),
             blend_sums = pk_make_pairs(sums[2], sums[3]);

    /* A blend loses about 3/8 by rounding down, so it aims that much higher. */
    pk_pairs aims = blend_sums * 8 + system->blend_counts * 3;
    pk_pairs weights = system->blend_weights;
    pk_floats for_a = pk_to_floats(sums[0] * 64 + pk_dot_pairs(aims, weights)) * (1.0f / 64) +
                      pk_to_floats(pk_low_halves(*ends)) * INERTIA;
    pk_floats for_b =
        pk_to_floats(sums[1] * 64 + pk_dot_pairs(aims, swap_halves(weights))) * (1.0f / 64) +
        pk_to_floats(pk_high_halves(*ends)) * INERTIA;
    pk_floats b = (for_b * system->aa - for_a * system->ab) * system->inverse_determinant;
    pk_floats a = (for_a - system->ab * pk_clamp_floats(b, 0, 255)) * system->inverse_aa;

    int bits = channel == GREEN ? 6 : 5, top = (1 << bits) - 1;
    float scale = (float)top / 255;
    pk_ints code = pk_to_ints(pk_clamp_floats(a * scale + (1 - 0.5f * width), 0, top + 1 - width));
    pk_floats b_at_zero = for_b * system->inverse_bb * scale;
    pk_floats b_slope = system->ab * system->inverse_bb;
    pk_ints least = pk_splat_int(INT32_MAX), best = {0};
    for (int i = 0; i < width; i++, code += 1) {
        pk_floats other = pk_clamp_floats(b_at_zero - b_slope * pk_to_floats(code), 0, top - 1);
        pk_ints codes = code | pk_to_ints(other) << 16;
#pragma GCC unroll 2
        for (int j = 0; j < 2; j++, codes += 1 << 16) {
            pk_pairs tried = widen((pk_pairs)codes, bits);
            pk_pairs blends = blend(tried, system->eighths);
            pk_ints error = pk_dot_pairs(tried, tried * system->end_counts - end_sums * 2) +
                            pk_dot_pairs(blends, blends * system->blend_counts - blend_sums * 2);
            best = pk_select_ints(error < least, (pk_ints)tried, best);
            least = pk_min_ints(least, error);
        }
    }
    *ends = (pk_pairs)best;
    return least;
}

PK_INLINE void fit_endpoints(const tally clusters[ENTRIES], int width, fit *result)
{
    equations system = make_equations(clusters, result->is_halved);
    pk_ints error = {0};
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++)
        error += fit_channel(&system, clusters, channel, width, &result->ends[channel]);
    result->error = error;
}

static void improve(const blocks *source, int width, fit *result)
{
    tally clusters[ENTRIES];
    find_clusters(source, result, clusters);
    fit_endpoints(clusters, width, result);
}

PK_INLINE void keep_better(fit *best, const fit *tried)
{
    pk_ints is_better = tried->error < best->error;
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++)
        best->ends[channel] = (pk_pairs)pk_select_ints(is_better, (pk_ints)tried->ends[channel],
                                                       (pk_ints)best->ends[channel]);
    best->is_halved = pk_select_ints(is_better, tried->is_halved, best->is_halved);
    best->error = pk_min_ints(tried->error, best->error);
}

/* ---- Where to begin ---- */

/* The part of the principal axis that the texels cover. */
typedef struct segment {
    pk_floats origin[CHANNELS], extent[CHANNELS];
} segment;

PK_INLINE pk_floats mean_of(const blocks *source, int channel)
{
    return pk_to_floats(channel_of(source->total, channel)) /
           pk_max_floats(pk_to_floats(count_of(source->total)), pk_splat_float(1));
}

PK_INLINE pk_floats dot(const pk_floats a[CHANNELS], const pk_floats b[CHANNELS])
{
    return a[RED] * b[RED] + a[GREEN] * b[GREEN] + a[BLUE] * b[BLUE];
}

/* Scaled by the square of the number of texels, which keeps it whole. */
PK_INLINE void find_covariance(const blocks *source, pk_floats covariance[CHANNELS][CHANNELS])
{
#pragma GCC unroll 3
    for (int row = 0; row < CHANNELS; row++) {
#pragma GCC unroll 3
        for (int column = 0; column <= row; column++) {
            pk_ints products = {0};
#pragma GCC unroll 16
            for (int i = 0; i < TEXELS; i++)
                products += pk_dot_pairs((pk_pairs)channel_of(source->texels[i], row),
                                         (pk_pairs)channel_of(source->texels[i], column));
            covariance[row][column] = covariance[column][row] =
                pk_to_floats(products * count_of(source->total) -
                             channel_of(source->total, row) * channel_of(source->total, column));
        }
    }
}

/* Power iteration, from the channel that varies most. A flat block gives zero. */
PK_INLINE void find_axis(const blocks *source, pk_floats axis[CHANNELS])
{
    pk_floats covariance[CHANNELS][CHANNELS];
    find_covariance(source, covariance);
    pk_floats red = covariance[RED][RED], green = covariance[GREEN][GREEN],
              blue = covariance[BLUE][BLUE];
    pk_floats scale = 1 / (red + green + blue + 1);
    pk_ints is_red = red > pk_max_floats(green, blue), is_green = green >= blue;
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++) {
        const pk_floats *row = covariance[channel];
        axis[channel] = scale * pk_select_floats(is_red, row[RED],
                                                 pk_select_floats(is_green, row[GREEN], row[BLUE]));
    }
    for (int step = 0; step < 3; step++) {
        pk_floats before[CHANNELS] = {axis[RED], axis[GREEN], axis[BLUE]};
#pragma GCC unroll 3
        for (int channel = 0; channel < CHANNELS; channel++)
            axis[channel] = dot(covariance[channel], before) * scale;
    }
}

static segment find_segment(const blocks *source)
{
    pk_floats axis[CHANNELS], mean[CHANNELS];
    find_axis(source, axis);
    pk_floats far_away = pk_splat_float(1e9f), low = far_away, high = -far_away;
    for (int i = 0; i < TEXELS; i++) {
        tally texel = source->texels[i];
        pk_floats color[CHANNELS] = {pk_to_floats(channel_of(texel, RED)),
                                     pk_to_floats(channel_of(texel, GREEN)),
                                     pk_to_floats(channel_of(texel, BLUE))};
        pk_floats along = dot(color, axis);
        pk_floats penalty = (pk_floats)(is_hidden(texel) & (pk_ints)far_away);
        low = pk_min_floats(low, along + penalty);
        high = pk_max_floats(high, along - penalty);
    }
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++)
        mean[channel] = mean_of(source, channel);
    pk_floats scale = 1 / (dot(axis, axis) + 1e-20f);
    pk_floats offset = low - dot(mean, axis), length = high - low;
    segment result;
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++) {
        result.origin[channel] = mean[channel] + axis[channel] * scale * offset;
        result.extent[channel] = axis[channel] * scale * length;
    }
    return result;
}

PK_INLINE pk_pairs round_ends(pk_floats a, pk_floats b)
{
    return pk_make_pairs(pk_to_ints(pk_clamp_floats(a + 0.5f, 0, 255)),
                         pk_to_ints(pk_clamp_floats(b + 0.5f, 0, 255)));
}

/* Every texel takes entry 2, whose blend reaches the colours between the codes. */
static fit fit_mean(const blocks *source, pk_ints is_halved, int width)
{
    fit result = {.is_halved = is_halved};
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++)
        result.ends[channel] = round_ends(mean_of(source, channel), mean_of(source, channel));
    const tally clusters[ENTRIES] = {[2] = source->total};
    fit_endpoints(clusters, width, &result);
    return result;
}

/* Where the endpoints begin, with 0 and 1 at the ends of the segment. */
typedef struct start {
    bool is_halved;
    float from, to;
} start;

static fit place(const blocks *source, const segment *line, start where)
{
    fit result = {.is_halved = source->has_holes | -(int)where.is_halved};
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++)
        result.ends[channel] =
            round_ends(line->origin[channel] + line->extent[channel] * where.from,
                       line->origin[channel] + line->extent[channel] * where.to);
    return result;
}

/* Picked greedily: each start gains the most over those before it. Endpoints far outside leave the
 * texels to the blends, which lie closer together than the codes do. */
static const start starts[] = {
    {false, 0.05f, 0.95f}, {false, -0.6f, 1.6f},  {false, -0.3f, 0.95f}, {false, 0.05f, 1.3f},
    {false, 0.2f, 0.95f},  {false, 0.05f, 0.8f},  {true, 0.05f, 0.8f},   {false, 0.05f, 1.6f},
    {false, 0.05f, 1.1f},  {false, -0.1f, 0.95f}, {false, -0.1f, 3},     {false, -1, 0.8f},
    {false, 0.2f, 0.8f},   {false, -0.3f, 2},     {true, -0.3f, 0.95f},  {false, -2, 0.95f},
};

/* Moves each endpoint along the segment and by a code or two, and at times changes the mode. */
static fit nudge(const blocks *source, const segment *line, fit result, pk_random *random)
{
    float slide_a = pk_random_between(random, -0.25f, 0.25f);
    float slide_b = pk_random_between(random, -0.25f, 0.25f);
    if (pk_random_below(random, 5) == 0)
        result.is_halved = ~result.is_halved | source->has_holes;
    for (int channel = 0; channel < CHANNELS; channel++) {
        float reach = channel == GREEN ? 10 : 16;
        pk_floats a = pk_to_floats(pk_low_halves(result.ends[channel]));
        pk_floats b = pk_to_floats(pk_high_halves(result.ends[channel]));
        a += line->extent[channel] * slide_a + pk_random_between(random, -reach, reach);
        b += line->extent[channel] * slide_b + pk_random_between(random, -reach, reach);
        result.ends[channel] = round_ends(a, b);
    }
    return result;
}

/* ---- The search ---- */

/* Enough codes to find the nearest blend that there is to any one colour. */
enum { FLAT_WIDTH = 6 };

/* Three colours win a tie, because holes then have the colour of the texels around them. */
static fit fit_flat(const blocks *source, int width)
{
    fit best = fit_mean(source, pk_splat_int(-1), width);
    fit other = fit_mean(source, source->has_holes, width);
    keep_better(&best, &other);
    return best;
}

typedef struct plan {
    int starts, nudges, rounds; /* each start and nudge is improved for that many rounds */
    int width, flat_width;
} plan;

static const plan plans[] = {
    [PK_EFFORT_FAST] = {.starts = 3, .rounds = 1, .width = 1, .flat_width = 2},
    [PK_EFFORT_NORMAL] = {.starts = 16, .rounds = 1, .width = 1, .flat_width = FLAT_WIDTH},
    [PK_EFFORT_BEST] =
        {.starts = 16, .nudges = 24, .rounds = 2, .width = 3, .flat_width = FLAT_WIDTH},
};

static fit search(const blocks *source, const plan *work)
{
    fit best = fit_flat(source, work->flat_width);
    segment line = find_segment(source);
    pk_random random = {1}; /* the same nudges for every block, whatever its lane */
    for (int i = 0; i < work->starts + work->nudges; i++) {
        fit tried = i < work->starts ? place(source, &line, starts[i])
                                     : nudge(source, &line, best, &random);
        for (int round = 0; round < work->rounds; round++)
            improve(source, work->width, &tried);
        keep_better(&best, &tried);
    }
    fit polished = best;
    improve(source, work->width + 1, &polished);
    keep_better(&best, &polished);
    return best;
}

/* ---- Writing ---- */

/* The order of the words selects the mode. Equal words give three colours, all alike, and then
 * every visible texel takes index 0. */
static void write_blocks(const blocks *source, fit best, uint8_t *const *outputs, int count)
{
    pk_uints words = (pk_uints)(best.ends[RED] >> 3) << 11 |
                     (pk_uints)(best.ends[GREEN] >> 2) << 5 | (pk_uints)(best.ends[BLUE] >> 3);
    pk_ints is_reversed = ((words & 0xFFFF) > words >> 16) == best.is_halved;
    pk_ints header =
        pk_select_ints(is_reversed, (pk_ints)words, (pk_ints)swap_halves((pk_pairs)words));
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++) {
        pk_pairs ends = best.ends[channel];
        best.ends[channel] =
            (pk_pairs)pk_select_ints(is_reversed, (pk_ints)swap_halves(ends), (pk_ints)ends);
    }
    palette entries = make_palette(&best);
    pk_uints indices = {0};
    for (int i = 0; i < TEXELS; i++) {
        pk_ints if_hidden = is_hidden(source->texels[i]) & 3;
        indices = indices << 2 | (pk_uints)(nearest_entry(&entries, source->texels[i]) | if_hidden);
    }
    for (int lane = 0; lane < count; lane++) {
        pk_write32(outputs[lane], (uint32_t)header[lane]);
        pk_write32(outputs[lane] + PK_CMPR_INDICES_OFFSET, indices[lane]);
    }
}

void PK_KERNEL(pk_fit_cmpr_blocks)(const pk_cmpr_batch *batch, pk_effort effort)
{
    for (int first = 0; first < batch->count; first += PK_LANES) {
        blocks source;
        load_blocks(batch, first, &source);
        fit best = batch->is_flat ? fit_flat(&source, FLAT_WIDTH) : search(&source, &plans[effort]);
        write_blocks(&source, best, batch->outputs + first, pk_min(batch->count - first, PK_LANES));
    }
}
