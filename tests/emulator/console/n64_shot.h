/* What the tests and their N64 program agree on. The ROM is the boot block, the program padded to
 * SHOT_ROM_OFFSET, an n64_shot and the model's block. */
#pragma once

#include <stdint.h>

enum { SHOT_ROM_OFFSET = 0x4000, SHOT_WIDTH = 320, SHOT_HEIGHT = 240, SHOT_MOST_BONES = 64 };

/* Fog hides this many 256ths: the depth, from -1 to 1, times the scale, plus the offset. */
enum { SHOT_FOG_SCALE = 128, SHOT_FOG_OFFSET = 128, SHOT_FOG_COLOR = 0x4020F0FF };

/* Big-endian. A matrix is 16 integer halves, then 16 fractions. */
typedef struct n64_shot {
    uint8_t projection[64], modelview[64];
    uint8_t light[16], ambient[16]; /* a colour twice, then the direction towards the light */
    uint8_t background[4];          /* two RGBA16 pixels */
    uint8_t entry_offset[2], unused;
    uint8_t microcode;                  /* as a block's table numbers it: F3DEX2, F3D or F3DEX */
    uint8_t bones[SHOT_MOST_BONES][64]; /* segment 2 */
} n64_shot;
