/* The registers and the data cache, for the console layer's own files. */
#pragma once

#include <stdint.h>

enum {
    DP_START = 0x4100000,
    DP_END = 0x4100004,
    DP_STATUS = 0x410000C,
    MI_MODE = 0x4300000,
    MI_INTERRUPTS = 0x4300008,
    VI_CONTROL = 0x4400000,
    VI_ORIGIN = 0x4400004,
    VI_WIDTH = 0x4400008,
    VI_INTERRUPT_LINE = 0x440000C,
    VI_CURRENT_LINE = 0x4400010,
    VI_TIMINGS = 0x4400014,
    VI_X_SCALE = 0x4400030,
    VI_Y_SCALE = 0x4400034,
    PI_RAM_ADDRESS = 0x4600000,
    PI_ROM_ADDRESS = 0x4600004,
    PI_WRITE_LENGTH = 0x460000C,
    PI_STATUS = 0x4600010,
    SI_RAM_ADDRESS = 0x4800000,
    SI_READ_PIF = 0x4800004,
    SI_WRITE_PIF = 0x4800010,
    SI_STATUS = 0x4800018,
    CARTRIDGE = 0x10000000,
    PIF_RAM = 0x1FC007C0,
};

enum { DMA_OR_IO_BUSY = 3 }; /* in PI_STATUS and SI_STATUS */
enum { CACHE_LINE_BYTES = 16 };

/* Past the cache. */
static inline volatile uint32_t *word_at(uint32_t physical_address)
{
    return (volatile uint32_t *)(uintptr_t)(0xA0000000 | physical_address);
}

static inline void wait_until_clear(uint32_t address, uint32_t bits)
{
    while (*word_at(address) & bits) {
    }
}

/* Writes these bytes' lines back and forgets them. No other chip sees the cache, so this comes
 * before any of them reads the bytes or writes them. */
static inline void evict(const void *start, uint32_t size_bytes)
{
    uintptr_t line = (uintptr_t)start / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
    for (; line < (uintptr_t)start + size_bytes; line += CACHE_LINE_BYTES)
        __asm__ volatile(".set push; .set mips3; cache 0x15, 0(%0); .set pop" ::"r"(line)
                         : "memory");
}
