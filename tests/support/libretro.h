/* A headless front end for bsnes-mercury's accuracy core. One console can be open at a time. */
#pragma once

#include "base/color.h"
#include "support/support.h"

enum { SNES_WIDTH = 256, SNES_HEIGHT = 224, SNES_FRAME_CLOCKS = 357366 };

/* The bits of `buttons`, in libretro's order. */
enum {
    PAD_B = 1 << 0,
    PAD_Y = 1 << 1,
    PAD_SELECT = 1 << 2,
    PAD_START = 1 << 3,
    PAD_UP = 1 << 4,
    PAD_DOWN = 1 << 5,
    PAD_LEFT = 1 << 6,
    PAD_RIGHT = 1 << 7,
    PAD_A = 1 << 8,
    PAD_X = 1 << 9,
    PAD_L = 1 << 10,
    PAD_R = 1 << 11,
};

/* The memories are live: they may be read and written between frames. */
typedef struct snes_console {
    uint8_t *cartridge_ram; /* the GSU's */
    size_t cartridge_ram_bytes;
    uint8_t *work_ram;
    unsigned buttons;  /* held on the first pad */
    pk_pixels picture; /* the last frame */
} snes_console;

/* Fails the test if the core or the ROM does not load. */
snes_console *open_snes(pk_job *job, pk_bytes rom);
void run_snes_frame(void);
void close_snes(void);
