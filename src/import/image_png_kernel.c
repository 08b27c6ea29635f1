/* A filter predicts a pixel from those to its left and above it, so no two in a row or a column can
 * be found at once. Those on a diagonal can. Each lane takes one row of a band, and runs one pixel
 * behind the lane before it, whose last result is thus the pixel above its own. */
#include "import/image_png_kernel.h"

#include "base/vector.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pixel is read as a word, red lowest");
_Static_assert((int)PK_LANES <= (int)PK_PNG_BAND_ROWS, "a band has a row for each lane");

enum { TILE_STEPS = 128 };

typedef uint8_t channels __attribute__((vector_size(PK_SIMD_BYTES)));

/* What each lane takes, and then gives, at some successive steps. */
typedef uint32_t tile[TILE_STEPS][PK_LANES];

typedef struct wave {
    pk_ints filters;
    channels left, corner;
} wave;

PK_INLINE channels pick(channels mask, channels where_set, channels elsewhere)
{
    return (mask & where_set) | (~mask & elsewhere);
}

/* a - b, but not under 0. */
PK_INLINE channels excess(channels a, channels b)
{
#ifdef PK_X86
    return (channels)PK_X86(subs_epu8)((pk_x86_bits)a, (pk_x86_bits)b);
#else
    return (a - b) & (channels)(a > b);
#endif
}

/* Whichever is nearest to left + up - corner. That is the corner only while it lies in the middle
 * third between the others, and otherwise the one that it lies farther from. */
PK_INLINE channels paeth(channels left, channels up, channels corner)
{
    channels gap = excess(left, up), low = left - gap, high = up + gap;
    channels over_low = excess(corner, low), under_high = excess(high, corner);
    return pick((channels)(over_low <= excess(under_high, over_low)), high,
                pick((channels)(under_high <= excess(over_low, under_high)), low, corner));
}

/* `above` is the row over the first lane's, from this tile's first step on. */
static void advance(wave *state, const uint32_t *above, int above_count, tile steps, int step_count)
{
    pk_ints filters = state->filters, lanes = pk_lane_numbers();
    channels left = state->left, corner = state->corner;
    for (int step = 0; step < step_count; step++) {
        channels up = (channels)pk_select_ints(
            lanes == 0, pk_splat_int(step < above_count ? (int32_t)above[step] : 0),
            pk_permute_ints((pk_ints)left, lanes - 1));
        channels mean = (left & up) + ((left ^ up) >> 1);
        channels simple = (left & (channels)(filters == PK_PNG_LEFT)) |
                          (up & (channels)(filters == PK_PNG_UP)) |
                          (mean & (channels)(filters == PK_PNG_AVERAGE));
        left = (channels)pk_load_ints(steps[step]) + simple +
               (paeth(left, up, corner) & (channels)(filters == PK_PNG_PAETH));
        corner = up;
        pk_store_ints(steps[step], (pk_ints)left);
    }
    state->left = left;
    state->corner = corner;
}

/* Until a lane reaches its row it takes zeros, and so gives the zeros that lie left of a row. */
static void unfilter_band(const uint8_t *rows, size_t stride, size_t pixel_bytes, pk_pixels band)
{
    int width = band.width, step_count = width + band.height - 1;
    uint32_t opaque = pixel_bytes == 3 ? 0xFF000000 : 0;
    wave state = {0};
    for (int lane = 0; lane < band.height; lane++)
        state.filters[lane] = rows[lane * stride];
    _Alignas(PK_SIMD_BYTES) tile steps = {0};
    for (int first = 0; first < step_count; first += TILE_STEPS) {
        for (ptrdiff_t lane = 0; lane < band.height; lane++) {
            ptrdiff_t end = pk_min(TILE_STEPS, (int)lane + width - first), x = first - lane;
            const uint8_t *row = rows + lane * stride + 1;
#pragma GCC unroll 8
            for (ptrdiff_t step = x < 0 ? -x : 0; step < end; step++)
                memcpy(&steps[step][lane], row + (x + step) * pixel_bytes, sizeof **steps);
        }
        uint32_t above[TILE_STEPS];
        int above_count = pk_clamp(width - first, 0, TILE_STEPS);
        memcpy(above, band.rgba - width + pk_min(first, width), above_count * sizeof *above);
        advance(&state, above, above_count, steps, pk_min(TILE_STEPS, step_count - first));
        for (ptrdiff_t lane = 0; lane < band.height; lane++) {
            ptrdiff_t end = pk_min(TILE_STEPS, (int)lane + width - first), x = first - lane;
            pk_rgba *row = band.rgba + lane * width;
#pragma GCC unroll 8
            for (ptrdiff_t step = x < 0 ? -x : 0; step < end; step++)
                memcpy(&row[x + step], &(uint32_t){steps[step][lane] | opaque}, sizeof *row);
        }
    }
}

void PK_KERNEL(pk_unfilter_png)(const uint8_t *rows, int pixel_bytes, pk_pixels pixels)
{
    size_t stride = 1 + (size_t)pixels.width * pixel_bytes;
    for (int y = 0; y < pixels.height; y += PK_LANES)
        unfilter_band(rows + y * stride, stride, pixel_bytes,
                      (pk_pixels){pixels.width, pk_min(PK_LANES, pixels.height - y),
                                  pixels.rgba + (size_t)y * pixels.width});
}
