/* Four numbers at once: one vector on the host, and four registers on the N64.
 *
 * The N64's floats are IEEE's, so the same operations in the same order give the same bits on both,
 * provided that nothing fuses a multiply with an add. Where the host would make up a result, the
 * N64 traps: on a denormal, a NaN, or a conversion that overflows. So the player's floats start as
 * fixed-point numbers, and are clamped before they become integers. */
#pragma once

#include <stdint.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

typedef float pk_quad __attribute__((vector_size(16)));
typedef int32_t pk_int_quad __attribute__((vector_size(16)));
typedef uint32_t pk_word_quad __attribute__((vector_size(16)));

#define PK_QUAD_INLINE static inline __attribute__((always_inline))

PK_QUAD_INLINE pk_quad pk_quad_of(float value)
{
    return (pk_quad){value, value, value, value};
}

PK_QUAD_INLINE pk_quad pk_clamp_quad(pk_quad quad, pk_quad least, pk_quad most)
{
#ifdef __SSE__
    return _mm_min_ps(_mm_max_ps(quad, least), most);
#else
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        quad[i] = quad[i] < least[i] ? least[i] : quad[i] > most[i] ? most[i] : quad[i];
    return quad;
#endif
}

/* To what a 32-bit integer holds. */
PK_QUAD_INLINE pk_quad pk_saturate_quad(pk_quad quad)
{
    return pk_clamp_quad(quad, pk_quad_of(-0x1.FFFFp30f), pk_quad_of(0x1.FFFFp30f));
}

/* Rounds towards zero. The values must fit. */
PK_QUAD_INLINE pk_int_quad pk_truncate_quad(pk_quad quad)
{
    return __builtin_convertvector(quad, pk_int_quad);
}

PK_QUAD_INLINE pk_quad pk_float_quad(pk_int_quad quad)
{
    return __builtin_convertvector(quad, pk_quad);
}
