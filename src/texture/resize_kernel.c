#include "texture/resize_kernel.h"

#include "base/vector.h"

typedef float sample __attribute__((vector_size(16), aligned(4), may_alias));

enum { WIDE_SAMPLES = PK_LANES / 4, CHUNK_SAMPLES = 64 };

/* Hidden pixels weigh next to nothing, but a place that has no others keeps their colour. */
static const float least_alpha = 1e-4f;

PK_INLINE pk_ints is_alpha(void)
{
    return (pk_lane_numbers() & 3) == 3;
}

PK_INLINE pk_floats spread_alpha(pk_floats samples)
{
    return (pk_floats)pk_permute_ints((pk_ints)samples, pk_lane_numbers() | 3);
}

/* A table cannot be read a vector at a time, so the curved part of sRGB is a minimax polynomial in
 * each direction. Both are within an eightieth of an 8-bit step. */
PK_INLINE pk_floats to_linear(pk_floats x)
{
    pk_floats square = x * x;
    pk_floats curve =
        (0.000924073816f + 0.0325746343f * x) +
        square * ((0.520605259f + 0.663709762f * x) + square * (-0.303287062f + 0.0855765029f * x));
    return pk_select_floats(x < 0.04045f, x * (1 / 12.92f), curve);
}

PK_INLINE pk_floats to_steps(pk_floats linear)
{
    pk_floats square = pk_square_roots(linear), x = pk_square_roots(square);
    pk_floats curve = (-16.4751453f + 50.0102924f * x) +
                      square * (286.291068f - 85.5564525f * x + 20.7388721f * square);
    return pk_select_floats(linear < 0.0031308f, linear * (12.92f * 255), curve);
}

PK_INLINE pk_floats decode(const pk_rgba *pixels)
{
    pk_floats encoded = pk_to_floats(pk_load_bytes(pixels)) * (1 / 255.0f);
    return pk_select_floats(is_alpha(), pk_splat_float(1), to_linear(encoded)) *
           (spread_alpha(encoded) + least_alpha);
}

void PK_KERNEL(pk_resize_add_row)(const pk_rgba *pixels, int width, const pk_resize_sum *sums,
                                  int sum_count)
{
    pk_floats chunk[CHUNK_SAMPLES / WIDE_SAMPLES];
    for (int x = 0; x < width; x += CHUNK_SAMPLES) {
        int count = pk_min(CHUNK_SAMPLES, width - x), vectors = count / WIDE_SAMPLES;
        for (int i = 0; i < vectors; i++)
            chunk[i] = decode(pixels + x + i * WIDE_SAMPLES);
        if (count % WIDE_SAMPLES) {
            pk_rgba rest[WIDE_SAMPLES] = {0};
            memcpy(rest, pixels + x + vectors * WIDE_SAMPLES, count % WIDE_SAMPLES * sizeof *rest);
            chunk[vectors++] = decode(rest);
        }
        for (int row = 0; row < sum_count; row++) {
            float weight = sums[row].weight, *sum = (float *)(sums[row].samples + x);
#pragma GCC unroll 4
            for (int i = 0; i < vectors; i++, sum += PK_LANES)
                pk_store_floats(sum, pk_load_floats(sum) + chunk[i] * weight);
        }
    }
}

PK_INLINE void encode(pk_floats sums, pk_rgba *pixels)
{
    pk_floats alpha = pk_max_floats(spread_alpha(sums), pk_splat_float(least_alpha));
    pk_floats steps = pk_select_floats(is_alpha(), pk_clamp_floats(sums, 0, 1) * 255,
                                       to_steps(pk_clamp_floats(sums / alpha, 0, 1)));
    pk_store_bytes(pixels, pk_to_ints(steps + 0.5f));
}

PK_INLINE void filter_chunk(const pk_resize_filter *filter, int taps, const pk_color *samples,
                            int first, int count, sample *sums)
{
    const float *weights = filter->weights + (size_t)first * taps;
    for (int i = 0; i < count; i++, weights += taps) {
        const sample *inputs = (const sample *)(samples + filter->first[first + i]);
        sample even = inputs[0] * weights[0], odd = inputs[1] * weights[1];
#pragma GCC unroll 4
        for (int tap = 2; tap < taps; tap += 2) {
            even += inputs[tap] * weights[tap];
            odd += inputs[tap + 1] * weights[tap + 1];
        }
        sums[i] = even + odd;
    }
}

void PK_KERNEL(pk_resize_finish_row)(const pk_resize_filter *filter, const pk_color *samples,
                                     pk_rgba *pixels, int width)
{
    enum { ENLARGING_TAPS = 4, HALVING_TAPS = 8 };
    pk_floats sums[CHUNK_SAMPLES / WIDE_SAMPLES];
    pk_rgba encoded[CHUNK_SAMPLES];
    for (int x = 0; x < width; x += CHUNK_SAMPLES) {
        int count = pk_min(CHUNK_SAMPLES, width - x), last = (count - 1) / WIDE_SAMPLES;
        sums[last] = (pk_floats){0};
        if (filter->taps == HALVING_TAPS)
            filter_chunk(filter, HALVING_TAPS, samples, x, count, (sample *)sums);
        else if (filter->taps == ENLARGING_TAPS)
            filter_chunk(filter, ENLARGING_TAPS, samples, x, count, (sample *)sums);
        else
            filter_chunk(filter, filter->taps, samples, x, count, (sample *)sums);
        for (int i = 0; i <= last; i++)
            encode(sums[i], encoded + i * WIDE_SAMPLES);
        memcpy(pixels + x, encoded, count * sizeof *pixels);
    }
}
