/* Rides in the padding of a ROM and becomes its entry point. It starts the ROM's own program with a
 * timer running, and prints the address and the pixels of the first frames that go on screen. */
#include "n64_print.h"

enum { VI_ORIGIN = 0x4400004, EXCEPTION_VECTOR = 0x180, IMAGE_BYTES = 320 * 240 * 2 };
enum { BLACK_FRAMES = 1, PRINTED_FRAMES = 2 };

void arm(void), tick(void);
extern const uint32_t vector[4];

__asm__(".section .text.start, \"ax\"; .set push; .set mips3; .set noat; .set reorder\n"
        "li $sp, 0x80100000; jal arm\n"
        "mfc0 $t0, $12; ori $t0, 0x8001; mtc0 $t0, $12; li $t0, 0x80000400; jr $t0\n"
        "vector: la $k0, handler; jr $k0\n"
        "handler: addiu $sp, -160; mfhi $k0; mflo $k1\n"
        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,24,25,31; sw $\\n, 16+4*\\n($sp); .endr\n"
        "jal tick\n"
        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,24,25,31; lw $\\n, 16+4*\\n($sp); .endr\n"
        "mthi $k0; mtlo $k1; addiu $sp, 160; eret\n"
        ".set pop; .text");

static void set_timer(void)
{
    uint32_t ticks;
    __asm__ volatile("mfc0 %0, $9; addiu %0, 30000; mtc0 %0, $11" : "=r"(ticks));
}

void arm(void)
{
    for (int i = 0; i < 4; i++)
        word_at(EXCEPTION_VECTOR)[i] = vector[i];
    set_timer();
}

void tick(void)
{
    static uint32_t last_origin, frames;
    uint32_t origin = *word_at(VI_ORIGIN);
    if (origin != last_origin && ++frames > BLACK_FRAMES) {
        print(word_at(VI_ORIGIN), word_at(VI_ORIGIN + 4));
        print(word_at(origin), word_at(origin + IMAGE_BYTES));
    }
    if (frames == BLACK_FRAMES + PRINTED_FRAMES)
        print_end();
    last_origin = origin;
    set_timer();
}
