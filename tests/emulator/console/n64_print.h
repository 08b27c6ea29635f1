/* Prints memory through the IS-Viewer, for parse_printed_words. */
#pragma once

#include <stdint.h>

enum { VIEWER_LENGTH = 0x13FF0014, VIEWER_TEXT = 0x13FF0020, LINE_WORDS = 60 };

#define LETTERS(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))

static inline volatile uint32_t *word_at(uint32_t physical_address)
{
    return (volatile uint32_t *)(uintptr_t)(0xA0000000 | physical_address);
}

static inline void end_line(uint32_t words)
{
    word_at(VIEWER_TEXT)[words] = LETTERS(' ', ' ', ' ', '\n');
    *word_at(VIEWER_LENGTH) = 4 * (words + 1);
}

/* Four digits at once: each nibble is spread to a byte, and those above 9 move on to the letters.
 */
static inline uint32_t hex_digits(uint32_t half)
{
    half = (half | half << 8) & 0x00FF00FF;
    half = (half | half << 4) & 0x0F0F0F0F;
    return half + 0x30303030 + ((half + 0x06060606) >> 4 & 0x01010101) * ('A' - '9' - 1);
}

static inline uint32_t put_hex(uint32_t words, uint32_t value)
{
    word_at(VIEWER_TEXT)[words] = hex_digits(value >> 16);
    word_at(VIEWER_TEXT)[words + 1] = hex_digits(value & 0xFFFF);
    return words + 2;
}

static inline void print(const volatile uint32_t *at, const volatile uint32_t *end)
{
    uint32_t words = 0;
    while (at < end) {
        uint32_t value = *at++, repeats = 0;
        for (; at < end && *at == value; at++)
            repeats++;
        words = put_hex(words, value);
        if (repeats) {
            word_at(VIEWER_TEXT)[words] = LETTERS(' ', ' ', ' ', '*');
            words = put_hex(words + 1, repeats);
        }
        if (words >= LINE_WORDS || at == end) {
            end_line(words);
            words = 0;
        }
    }
}

static inline _Noreturn void print_end(void)
{
    *word_at(VIEWER_TEXT) = LETTERS('E', 'N', 'D', '\n');
    *word_at(VIEWER_LENGTH) = 4;
    for (;;) {
    }
}
