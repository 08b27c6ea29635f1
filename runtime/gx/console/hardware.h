/* What the files of the console layer share: device registers, and each other's entry points. */
#pragma once

#include "console.h"

#include <stddef.h>

/* Devices, at their uncached addresses. The Wii moved the serial interface. */
#define PK_COMMAND_PROCESSOR 0xCC000000u
#define PK_PIXEL_ENGINE 0xCC001000u
#define PK_VIDEO_INTERFACE 0xCC002000u
#define PK_PROCESSOR_INTERFACE 0xCC003000u
#define PK_GATHER_PIPE 0xCC008000u
#ifdef HW_RVL
#define PK_SERIAL_INTERFACE 0xCD006400u
#define PK_BUS_HERTZ 243000000u
#else
#define PK_SERIAL_INTERFACE 0xCC006400u
#define PK_BUS_HERTZ 162000000u
#endif

enum pk_pi_register {
    PK_PI_CAUSES = 0x00, /* of interrupts, whether or not they are masked */
    PK_PI_FIFO_BASE = 0x0C,
    PK_PI_FIFO_END = 0x10,
    PK_PI_FIFO_WRITE = 0x14,
};

enum pk_pi_cause { PK_PI_DRAWING_DONE = 1 << 10, PK_PI_RESET_RELEASED = 1 << 16 };

/* Large buffers lie where the loader was, and so start with whatever it left. */
#define PK_BUFFER __attribute__((section(".noinit"), aligned(PK_GX_ALIGNMENT)))

static inline volatile uint16_t *pk_register16(uintptr_t device, int offset)
{
    return (volatile uint16_t *)(device + offset);
}

static inline volatile uint32_t *pk_register32(uintptr_t device, int offset)
{
    return (volatile uint32_t *)(device + offset);
}

static inline uint32_t pk_physical_address(const void *memory)
{
    return (uintptr_t)memory & 0x1FFFFFFF;
}

/* processor.S. The time base counts a quarter of the bus's clock. */
uint32_t pk_read_ticks(void);
void pk_enable_gather_pipe(bool enabled);

/* video.c. The screen is black from pk_video_open until the first pk_video_show. */
void pk_video_open(pk_console *console);
void pk_video_wait_for_field(void);
void pk_video_show(const void *frame_buffer);
void pk_video_close(void);

/* fifo.c */
void pk_fifo_open(pk_console *console);
void pk_fifo_finish_drawing(void);
void pk_fifo_close(void);

/* pad.c */
void pk_pad_open(int fields_per_second);
void pk_pad_close(void);
