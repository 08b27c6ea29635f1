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

/* An unsigned byte for each lane. */
PK_INLINE pk_ints pk_load_bytes(const void *from)
{
#if defined PK_X86 && PK_SIMD_BYTES > 16
    __m128i bytes = {0};
    memcpy(&bytes, from, PK_LANES);
    return (pk_ints)PK_X86(cvtepu8_epi32)(bytes);
#elif defined PK_X86
    __m128i zeros = {0};
    return (pk_ints)_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_loadu_si32(from), zeros), zeros);
#else
    const uint8_t *bytes = from;
    return (pk_ints){bytes[0], bytes[1], bytes[2], bytes[3]};
#endif
}

/* The lanes must be from 0 to 255. */
PK_INLINE void pk_store_bytes(void *to, pk_ints vector)
{
    typedef uint8_t narrow __attribute__((vector_size(PK_LANES)));
    narrow bytes = __builtin_convertvector(vector, narrow);
    memcpy(to, &bytes, sizeof bytes);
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

PK_INLINE pk_floats pk_square_roots(pk_floats vector)
{
#ifdef PK_X86
    return PK_X86(sqrt_ps)(vector);
#else
    return (pk_floats){sqrtf(vector[0]), sqrtf(vector[1]), sqrtf(vector[2]), sqrtf(vector[3])};
#endif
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

PK_INLINE pk_ints pk_clamp_ints(pk_ints vector, int32_t low, int32_t high)
{
    return pk_min_ints(pk_max_ints(vector, pk_splat_int(low)), pk_splat_int(high));
}

/* The place of the highest bit, for values from 1 to 2^24. */
PK_INLINE pk_ints pk_log2_ints(pk_ints vector)
{
    return ((pk_ints)pk_to_floats(vector) >> 23) - 127;
}

/* 0, 1, 2 and so on. */
PK_INLINE pk_ints pk_lane_numbers(void)
{
    static const int32_t numbers[PK_MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                  8, 9, 10, 11, 12, 13, 14, 15};
    return pk_load_ints(numbers);
}

/* In each lane, the four bytes at that lane's offset from `base`. */
PK_INLINE pk_ints pk_gather_ints(const void *base, pk_ints byte_offsets)
{
#if defined PK_X86 && PK_SIMD_BYTES == 64
    return (pk_ints)_mm512_i32gather_epi32((__m512i)byte_offsets, base, 1);
#elif defined PK_X86 && PK_SIMD_BYTES == 32
    return (pk_ints)_mm256_i32gather_epi32(base, (__m256i)byte_offsets, 1);
#else
    int32_t lanes[PK_LANES];
    for (int lane = 0; lane < PK_LANES; lane++)
        memcpy(&lanes[lane], (const char *)base + byte_offsets[lane], sizeof *lanes);
    return (pk_ints){lanes[0], lanes[1], lanes[2], lanes[3]};
#endif
}

/* Each lane takes the lane of `vector` that `order` names, modulo PK_LANES. */
PK_INLINE pk_ints pk_permute_ints(pk_ints vector, pk_ints order)
{
#if defined PK_X86 && PK_SIMD_BYTES == 64
    return (pk_ints)_mm512_permutexvar_epi32((__m512i)order, (__m512i)vector);
#elif defined PK_X86 && PK_SIMD_BYTES == 32
    return (pk_ints)_mm256_permutevar8x32_epi32((__m256i)vector, (__m256i)order);
#else
    order &= PK_LANES - 1;
    return (pk_ints){vector[order[0]], vector[order[1]], vector[order[2]], vector[order[3]]};
#endif
}

/* The order for pk_permute_ints that brings the lanes of pk_mask_bits to the front. */
PK_INLINE pk_ints pk_packing_order(uint32_t mask_bits)
{
#if defined PK_X86 && PK_SIMD_BYTES == 64
    return (pk_ints)_mm512_maskz_compress_epi32((__mmask16)mask_bits, (__m512i)pk_lane_numbers());
#elif defined PK_X86 && PK_SIMD_BYTES == 32
    uint32_t nibbles = _pext_u32(0x76543210, _pdep_u32(mask_bits, 0x11111111) * 15);
    return pk_splat_int((int32_t)nibbles) >> pk_lane_numbers() * 4 & 15;
#else
    pk_ints order = {0};
    for (int lane = 0; mask_bits; mask_bits &= mask_bits - 1)
        order[lane++] = __builtin_ctz(mask_bits);
    return order;
#endif
}
