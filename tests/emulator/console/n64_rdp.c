/* An N64 program that feeds the RDP from a script, and prints memory through the IS-Viewer. */
#include "n64_rdp.h"

enum {
    DP_START = 0x4100000,
    DP_END = 0x4100004,
    DP_CURRENT = 0x4100008,
    DP_STATUS = 0x410000C,
    PI_RAM_ADDRESS = 0x4600000,
    PI_ROM_ADDRESS = 0x4600004,
    PI_WRITE_LENGTH = 0x460000C,
    PI_STATUS = 0x4600010,
    ROM = 0x10000000,
    VIEWER_LENGTH = 0x13FF0014,
    VIEWER_TEXT = 0x13FF0020,
};
enum { DP_RUN_FROM_RDRAM = 0x15, PI_BUSY = 3, LINE_WORDS = 60 };

#define LETTERS(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))

static volatile uint32_t *word_at(uint32_t physical_address)
{
    return (volatile uint32_t *)(uintptr_t)(0xA0000000 | physical_address);
}

static void end_line(uint32_t words)
{
    word_at(VIEWER_TEXT)[words] = LETTERS(' ', ' ', ' ', '\n');
    *word_at(VIEWER_LENGTH) = 4 * (words + 1);
}

/* Four digits at once: each nibble is spread to a byte, and those above 9 move on to the letters.
 */
static uint32_t hex_digits(uint32_t half)
{
    half = (half | half << 8) & 0x00FF00FF;
    half = (half | half << 4) & 0x0F0F0F0F;
    return half + 0x30303030 + ((half + 0x06060606) >> 4 & 0x01010101) * ('A' - '9' - 1);
}

static uint32_t put_hex(uint32_t words, uint32_t value)
{
    word_at(VIEWER_TEXT)[words] = hex_digits(value >> 16);
    word_at(VIEWER_TEXT)[words + 1] = hex_digits(value & 0xFFFF);
    return words + 2;
}

static void print(const volatile uint32_t *at, const volatile uint32_t *end)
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

static void run(rdp_step step)
{
    uint32_t end = step.address + step.size_bytes;
    if (step.action == RDP_COPY) {
        *word_at(PI_RAM_ADDRESS) = step.address;
        *word_at(PI_ROM_ADDRESS) = ROM + step.rom_offset;
        *word_at(PI_WRITE_LENGTH) = step.size_bytes - 1;
        while (*word_at(PI_STATUS) & PI_BUSY) {
        }
    } else if (step.action == RDP_DRAW) {
        *word_at(DP_STATUS) = DP_RUN_FROM_RDRAM;
        *word_at(DP_START) = step.address;
        *word_at(DP_END) = end;
        while (*word_at(DP_CURRENT) != end) {
        }
    } else {
        print(word_at(step.address), word_at(end));
    }
}

int main(void)
{
    for (volatile uint32_t *at = word_at(ROM + RDP_SCRIPT_OFFSET); *at != RDP_END; at += 4)
        run((rdp_step){at[0], at[1], at[2], at[3]});
    *word_at(VIEWER_TEXT) = LETTERS('E', 'N', 'D', '\n');
    *word_at(VIEWER_LENGTH) = 4;
    for (;;) {
    }
}
