/* Vectors of the native width, for *_kernel.c files (base/simd.h). C's operators work lane by lane,
 * and a comparison gives a mask: all ones where it holds, and zero elsewhere. Every helper gives
 * the same bits on every instruction set, so long as no lane is a NaN. */
#pragma once

#include "base/simd.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifndef PK_SIMD_BYTES
#define PK_SIMD_BYTES 16
#endif

/* PK_X86(min_ps) is the intrinsic of that name at this width. It serves only where compilers do
 * not find the instruction by themselves. */
#ifdef __x86_64__
#include <immintrin.h>
#if PK_SIMD_BYTES == 64
#define PK_X86(name) _mm512_##name
#elif PK_SIMD_BYTES == 32
#define PK_X86(name) _mm256_##name
#else
#define PK_X86(name) _mm_##name
#endif
typedef long long pk_x86_bits __attribute__((vector_size(PK_SIMD_BYTES)));
#endif

enum { PK_LANES = PK_SIMD_BYTES / 4, PK_MAX_LANES = 16 };

typedef float pk_floats __attribute__((vector_size(PK_SIMD_BYTES)));
typedef int32_t pk_ints __attribute__((vector_size(PK_SIMD_BYTES)));
typedef uint32_t pk_uints __attribute__((vector_size(PK_SIMD_BYTES)));

#define PK_INLINE static inline __attribute__((always_inline))

PK_INLINE pk_floats pk_splat_float(float value)
{
    return value - (pk_floats){0};
}

PK_INLINE pk_ints pk_splat_int(int32_t value)
{
    return value - (pk_ints){0};
}

/* Loads and stores need no alignment. */
PK_INLINE pk_floats pk_load_floats(const float *from)
{
    pk_floats vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

PK_INLINE pk_ints pk_load_ints(const void *from)
{
    pk_ints vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

PK_INLINE void pk_store_floats(float *to, pk_floats vector)
{
    memcpy(to, &vector, sizeof vector);
}

PK_INLINE void pk_store_ints(void *to, pk_ints vector)
{
    memcpy(to, &vector, sizeof vector);
}

PK_INLINE pk_floats pk_to_floats(pk_ints vector)
{
    return __builtin_convertvector(vector, pk_floats);
}

/* Rounds towards zero. The values must fit. */
PK_INLINE pk_ints pk_to_ints(pk_floats vector)
{
    return __builtin_convertvector(vector, pk_ints);
}

PK_INLINE pk_ints pk_select_ints(pk_ints mask, pk_ints where_set, pk_ints elsewhere)
{
    return (mask & where_set) | (~mask & elsewhere);
}

PK_INLINE pk_floats pk_select_floats(pk_ints mask, pk_floats where_set, pk_floats elsewhere)
{
    return (pk_floats)pk_select_ints(mask, (pk_ints)where_set, (pk_ints)elsewhere);
}

PK_INLINE pk_floats pk_min_floats(pk_floats a, pk_floats b)
{
#ifdef PK_X86
    return PK_X86(min_ps)(a, b);
#else
    return pk_select_floats(a < b, a, b);
#endif
}

PK_INLINE pk_floats pk_max_floats(pk_floats a, pk_floats b)
{
#ifdef PK_X86
    return PK_X86(max_ps)(a, b);
#else
    return pk_select_floats(a > b, a, b);
#endif
}

PK_INLINE pk_floats pk_clamp_floats(pk_floats vector, float low, float high)
{
    return pk_min_floats(pk_max_floats(vector, pk_splat_float(low)), pk_splat_float(high));
}

/* A mask as one bit a lane, the first lane lowest. */
PK_INLINE uint32_t pk_mask_bits(pk_ints mask)
{
#if defined PK_X86 && PK_SIMD_BYTES == 64
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined PK_X86
    return (uint32_t)PK_X86(movemask_ps)((pk_floats)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

PK_INLINE bool pk_any(pk_ints mask)
{
    return pk_mask_bits(mask) != 0;
}

PK_INLINE pk_ints pk_min_ints(pk_ints a, pk_ints b)
{
#if defined PK_X86 && PK_SIMD_BYTES > 16
    return (pk_ints)PK_X86(min_epi32)((pk_x86_bits)a, (pk_x86_bits)b);
#else
    return pk_select_ints(a < b, a, b);
#endif
}

PK_INLINE pk_ints pk_max_ints(pk_ints a, pk_ints b)
{
#if defined PK_X86 && PK_SIMD_BYTES > 16
    return (pk_ints)PK_X86(max_epi32)((pk_x86_bits)a, (pk_x86_bits)b);
#else
    return pk_select_ints(a > b, a, b);
#endif
}

/* Two signed 16-bit numbers in each lane, which operators treat separately. */
typedef int16_t pk_pairs __attribute__((vector_size(PK_SIMD_BYTES)));

PK_INLINE pk_pairs pk_make_pairs(pk_ints low, pk_ints high)
{
    return (pk_pairs)(((pk_uints)low & 0xFFFF) | (pk_uints)high << 16);
}

PK_INLINE pk_ints pk_low_halves(pk_pairs pairs)
{
    return (pk_ints)((pk_uints)pairs << 16) >> 16;
}

PK_INLINE pk_ints pk_high_halves(pk_pairs pairs)
{
    return (pk_ints)pairs >> 16;
}

/* The product of the low halves plus that of the high halves. */
PK_INLINE pk_ints pk_dot_pairs(pk_pairs a, pk_pairs b)
{
#ifdef PK_X86
    return (pk_ints)PK_X86(madd_epi16)((pk_x86_bits)a, (pk_x86_bits)b);
#else
    return pk_low_halves(a) * pk_low_halves(b) + pk_high_halves(a) * pk_high_halves(b);
#endif
}
