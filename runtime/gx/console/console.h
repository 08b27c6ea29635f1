/* A GameCube or a Wii with no libogc: start-up, the television, the FIFO, the pad and the way back
 * to the loader. With the GX calls of ../bare, it is all that a small program needs:
 *
 *     int main(void)
 *     {
 *         pk_console console;
 *         pk_console_open(&console);
 *         while (!(pk_console_read_pad().buttons & PK_PAD_START)) {
 *             ... GX calls ...
 *             pk_console_show_frame(&console);
 *         }
 *         return 0; // to the loader
 *     }
 *
 * Compile it, and the .c and .S files here and in ../bare, and ../../common/freestanding.c, with
 *
 *     clang --target=powerpc-none-eabi -mcpu=750 -ffreestanding -fno-pic -O2 -I ../bare -c
 *
 * and -DHW_RVL for the Wii. `ld.lld -T dol.ld --oformat binary` then writes the .dol.
 * Interrupts stay off throughout: whatever waits, polls. */
#pragma once

#include "../bare/context.h"

typedef struct pk_console {
    float aspect; /* the picture's width over its height, as a 4:3 television shows it */
    int fields_per_second;

    /* The rest is private. */
    pk_gx_context gx;
    int hidden_buffer;
    uint32_t unchecked_fifo_bytes, shown_at_ticks;
} pk_console;

/* Shows 640 x 480 interlaced pixels in the loader's television standard, and starts GX in the state
 * of pk_gx_reset. GX calls go through `console` from then on, so it must not move. */
void pk_console_open(pk_console *console);

/* Fills the embedded frame buffer, now and after each frame. It is black until then. */
void pk_console_set_background(pk_console *console, GXColor color);

/* Sets a viewport of 4 by 3, which pk_camera frames. On PAL the whole picture is wider. */
void pk_console_use_four_by_three(const pk_console *console);

/* Waits for GX to finish, shows what it drew from the next field on, and clears colour and depth.
 * Returns the seconds for which the frame before was shown, which is a whole number of fields. */
float pk_console_show_frame(pk_console *console);

enum pk_pad_button {
    PK_PAD_LEFT = 1 << 0,
    PK_PAD_RIGHT = 1 << 1,
    PK_PAD_DOWN = 1 << 2,
    PK_PAD_UP = 1 << 3,
    PK_PAD_Z = 1 << 4,
    PK_PAD_R = 1 << 5,
    PK_PAD_L = 1 << 6,
    PK_PAD_A = 1 << 8,
    PK_PAD_B = 1 << 9,
    PK_PAD_X = 1 << 10,
    PK_PAD_Y = 1 << 11,
    PK_PAD_START = 1 << 12,
    PK_PAD_RESET = 1 << 16, /* the button on the console */
};

typedef struct pk_pad {
    uint32_t buttons;                             /* those that are held */
    float stick_x, stick_y, c_stick_x, c_stick_y; /* -1 to 1, right and up; exactly 0 at rest */
} pk_pad;

/* The GameCube pad in the first port. With none there, it is at rest. */
pk_pad pk_console_read_pad(void);

/* Whether the loader left a way back. A disc's boot code leaves none. */
bool pk_console_has_loader(void);

/* Stops the hardware and returns to the loader, or with none halts. Returning from main does too.
 */
_Noreturn void pk_console_exit(void);

/* The 32-byte boundary after the program's own memory, where a tool may add a section to the .dol.
 * Everything that is loaded must end by 0x81200000 (see dol.ld). */
extern uint8_t pk_console_program_end[];
