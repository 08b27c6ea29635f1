/* Reading and writing a vector of pixels in a 16-bit image. Neighbouring lanes are mostly
 * neighbours in memory, and AVX-512 moves each such stretch at once. The other sets go lane by
 * lane. */
#pragma once

#include "base/bytes.h"
#include "base/vector.h"
#include "n64/render/rdp.h"

enum { PK_HIDDEN_SHIFT = 16 }; /* in a lane, a pixel's hidden bits lie above the others */

typedef struct pk_rdp_image {
    uint8_t *bytes, *hidden_bits;
} pk_rdp_image;

static inline pk_rdp_image pk_rdp_image_at(const pk_rdram *memory, uint32_t address)
{
    return (pk_rdp_image){memory->bytes + address, memory->hidden_bits + address / 2};
}

/* RDRAM is big-endian, and the host is not. The high halves become zero. */
PK_INLINE pk_ints pk_swap_low_bytes(pk_ints values)
{
    return (values & 255) << 8 | (values >> 8 & 255);
}

#if defined PK_X86 && PK_SIMD_BYTES == 64

typedef struct pk_stretch {
    __mmask16 lanes;
    int origin; /* the pixel that lane 0 would be */
} pk_stretch;

/* A bit for the last lane of each stretch that has one of `lanes`, and perhaps of some others. */
PK_INLINE uint32_t pk_stretch_ends(pk_ints pixels, uint32_t lanes)
{
    uint32_t last = 0x80000000u >> __builtin_clz(lanes);
    pk_ints next = pk_permute_ints(pixels, pk_lane_numbers() + 1);
    return (pk_mask_bits(next != pixels + 1) & (last - 1)) | last;
}

PK_INLINE pk_stretch pk_take_stretch(pk_ints pixels, uint32_t *ends, uint32_t *lanes)
{
    int last = __builtin_ctz(*ends);
    pk_stretch stretch = {(__mmask16)(*lanes & (*ends ^ (*ends - 1))), pixels[last] - last};
    *lanes ^= stretch.lanes;
    *ends &= *ends - 1;
    return stretch;
}

PK_INLINE pk_ints pk_read_pixels(pk_rdp_image image, pk_ints pixels, uint32_t lanes,
                                 bool with_hidden)
{
    __m256i values = _mm256_setzero_si256();
    __m128i hidden = _mm_setzero_si128();
    for (uint32_t ends = pk_stretch_ends(pixels, lanes); ends;) {
        pk_stretch at = pk_take_stretch(pixels, &ends, &lanes);
        values = _mm256_mask_loadu_epi16(values, at.lanes, image.bytes + 2 * at.origin);
        if (with_hidden)
            hidden = _mm_mask_loadu_epi8(hidden, at.lanes, image.hidden_bits + at.origin);
    }
    return pk_swap_low_bytes((pk_ints)_mm512_cvtepu16_epi32(values)) |
           (pk_ints)_mm512_cvtepu8_epi32(hidden) << PK_HIDDEN_SHIFT;
}

PK_INLINE void pk_write_pixels(pk_rdp_image image, pk_ints pixels, uint32_t lanes, pk_ints values,
                               bool with_hidden)
{
    __m256i halves = _mm512_cvtepi32_epi16((__m512i)pk_swap_low_bytes(values));
    __m128i hidden = _mm512_cvtepi32_epi8((__m512i)(values >> PK_HIDDEN_SHIFT));
    for (uint32_t ends = pk_stretch_ends(pixels, lanes); ends;) {
        pk_stretch at = pk_take_stretch(pixels, &ends, &lanes);
        _mm256_mask_storeu_epi16(image.bytes + 2 * at.origin, at.lanes, halves);
        if (with_hidden)
            _mm_mask_storeu_epi8(image.hidden_bits + at.origin, at.lanes, hidden);
    }
}

#else

/* `lanes` has a bit for each that matters, and at least one. All pixels must lie in the memory. */
PK_INLINE pk_ints pk_read_pixels(pk_rdp_image image, pk_ints pixels, uint32_t lanes,
                                 bool with_hidden)
{
    (void)lanes;
    pk_ints values = pk_swap_low_bytes(pk_gather_ints(image.bytes, pixels * 2));
    if (with_hidden)
        values |= (pk_gather_ints(image.hidden_bits, pixels) & 3) << PK_HIDDEN_SHIFT;
    return values;
}

/* Where lanes name the same pixel, the last one counts. */
PK_INLINE void pk_write_pixels(pk_rdp_image image, pk_ints pixels, uint32_t lanes, pk_ints values,
                               bool with_hidden)
{
    int32_t places[PK_LANES], contents[PK_LANES];
    pk_store_ints(places, pixels);
    pk_store_ints(contents, values);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), place = places[lane], content = contents[lane];
        pk_write16(image.bytes + 2 * place, content);
        if (with_hidden)
            image.hidden_bits[place] = (uint8_t)(content >> PK_HIDDEN_SHIFT);
    }
}

#endif
