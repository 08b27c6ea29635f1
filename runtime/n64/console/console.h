/* An N64 with no SDK and no microcode: start-up, the television, the RDP, the cartridge and the
 * pad. With the player of the folder above, it is all that a small program needs:
 *
 *     int main(void)
 *     {
 *         static pk_console console;
 *         pk_console_open(&console);
 *         for (;;) {
 *             ... write a list that draws into console.color_image ...
 *             pk_n64_play(&console.player, pk_physical(list), most_commands);
 *             pk_console_show_frame(&console);
 *         }
 *     }
 *
 * Compile it, the .c and .S files here and above, and ../../common/freestanding.c, with
 *
 *     clang --target=mips-unknown-elf -march=mips2 -mabi=32 -mno-abicalls -fno-pic -G0 -mfix4300
 *           -ffreestanding -ffp-contract=off -O2 -c
 *
 * link with `ld.lld -T z64.ld --oformat binary`, and pass that through `polykiln build` for the
 * ROM. Interrupts stay off: whatever waits, polls. */
#pragma once

#include "../player.h"
#include "../show.h"

typedef struct pk_console {
    pk_n64_player player;              /* it reads F3DEX2 from all of memory, at first */
    uint32_t color_image, depth_image; /* the physical addresses to draw the next frame at */
    uint32_t memory_bytes;             /* 4 MiB, or 8 with the Expansion Pak */
    uint32_t work_microseconds;        /* what the last frame took, up to the RDP's last pixel */

    /* The rest is private. */
    int hidden_image, command_buffer;
    uint32_t shown_at_ticks;
} pk_console;

/* The memory from here up is not the program's, and is free for data. */
#define PK_CONSOLE_FREE_MEMORY ((uint8_t *)0x80100000)

static inline uint32_t pk_physical(const void *pointer)
{
    return (uint32_t)(uintptr_t)pointer & 0x1FFFFFFF;
}

/* Tells the PIF that the boot is over, and starts the video in the console's own standard. Both
 * colour images start black. `console` must not move afterwards. */
void pk_console_open(pk_console *console);

/* Waits for the RDP to finish, shows the image from the next field on, and makes the other one the
 * colour image. Returns the seconds for which the frame before was shown. */
float pk_console_show_frame(pk_console *console);

/* `to` is a multiple of 16 and has room for the size rounded up to one. The offset is even. */
void pk_console_read_rom(void *to, uint32_t rom_offset, uint32_t size_bytes);

/* Draws capitals, digits and full stops over the colour image, in cells of 8 by 12 pixels, which
 * must lie on the screen. It leaves the RDP in fill mode. */
void pk_console_draw_text(pk_console *console, int x, int y, const char *text);

enum pk_pad_button {
    PK_PAD_C_RIGHT = 1 << 0,
    PK_PAD_C_LEFT = 1 << 1,
    PK_PAD_C_DOWN = 1 << 2,
    PK_PAD_C_UP = 1 << 3,
    PK_PAD_R = 1 << 4,
    PK_PAD_L = 1 << 5,
    PK_PAD_RIGHT = 1 << 8,
    PK_PAD_LEFT = 1 << 9,
    PK_PAD_DOWN = 1 << 10,
    PK_PAD_UP = 1 << 11,
    PK_PAD_START = 1 << 12,
    PK_PAD_Z = 1 << 13,
    PK_PAD_B = 1 << 14,
    PK_PAD_A = 1 << 15,
};

typedef struct pk_pad {
    uint32_t buttons;       /* those that are held */
    float stick_x, stick_y; /* -1 to 1, right and up; exactly 0 at rest */
} pk_pad;

/* The pad in the first port. With none there, it is at rest. */
pk_pad pk_console_read_pad(void);
