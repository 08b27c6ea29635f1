#include "texture/resize_kernel.h"

typedef float wide __attribute__((vector_size(PK_SIMD_BYTES), aligned(4), may_alias));
typedef float sample __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t whole_sample __attribute__((vector_size(16)));

enum { WIDE_SAMPLES = PK_SIMD_BYTES / sizeof(sample), CHUNK_SAMPLES = 64 };

/* Hidden pixels weigh next to nothing, but a place that has no others keeps their colour. */
static const float least_alpha = 1e-4f;

static void decode(const float *linear, const pk_rgba *pixels, int count, sample *samples)
{
    for (int i = 0; i < count; i++) {
        pk_rgba pixel = pixels[i];
        sample color = {linear[pixel.r], linear[pixel.g], linear[pixel.b], 1};
        if (__builtin_expect(pixel.a != 255, 0))
            color *= pixel.a * (1 / 255.0f) + least_alpha;
        samples[i] = color;
    }
}

void PK_KERNEL(pk_resize_add_row)(const pk_resize_tables *tables, const pk_rgba *pixels, int width,
                                  const pk_resize_sum *sums, int sum_count)
{
    _Alignas(PK_SIMD_BYTES) sample chunk[CHUNK_SAMPLES];
    for (int x = 0; x < width; x += CHUNK_SAMPLES) {
        int count = pk_min(CHUNK_SAMPLES, width - x);
        decode(tables->linear, pixels + x, count, chunk);
        for (; count % PK_RESIZE_RUN; count++)
            chunk[count] = (sample){0};
        for (int row = 0; row < sum_count; row++) {
            float weight = sums[row].weight;
            pk_color *sum = sums[row].samples + x;
#pragma GCC unroll 4
            for (int i = 0; i < count; i += WIDE_SAMPLES)
                *(wide *)(sum + i) += *(const wide *)(chunk + i) * weight;
        }
    }
}

static pk_rgba encode(const pk_srgb_encoder *encoder, sample sum)
{
    const sample one = {1, 1, 1, 1};
    float alpha = pk_maxf(sum[3], least_alpha);
    sample color = sum / (sample){alpha, alpha, alpha, 1};
    color = (sample)((whole_sample)color & (color > 0));
    whole_sample over = color > one;
    color = (sample)(((whole_sample)color & ~over) | ((whole_sample)one & over));

    whole_sample step =
        __builtin_convertvector(color * (sample){PK_SRGB_STEPS, PK_SRGB_STEPS, PK_SRGB_STEPS, 255} +
                                    (sample){0, 0, 0, 0.5f},
                                whole_sample);
    return (pk_rgba){pk_encode_srgb_at(encoder, color[0], step[0]),
                     pk_encode_srgb_at(encoder, color[1], step[1]),
                     pk_encode_srgb_at(encoder, color[2], step[2]), (uint8_t)step[3]};
}

void PK_KERNEL(pk_resize_finish_row)(const pk_resize_tables *tables, const pk_resize_filter *filter,
                                     const pk_color *samples, pk_rgba *pixels, int width)
{
    int taps = filter->taps;
    const float *weights = filter->weights;
    for (int x = 0; x < width; x++, weights += taps) {
        const sample *inputs = (const sample *)(samples + filter->first[x]);
        sample even = {0}, odd = {0};
        for (int tap = 0; tap < taps; tap += 2) {
            even += inputs[tap] * weights[tap];
            odd += inputs[tap + 1] * weights[tap + 1];
        }
        pixels[x] = encode(&tables->encoder, even + odd);
    }
}
