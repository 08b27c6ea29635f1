/* What the tests and their program for the RDP agree on. The ROM is the boot block and the program,
 * and from RDP_SCRIPT_OFFSET a script: steps of four big-endian words, in the order of rdp_step. */
#pragma once

#include <stdint.h>

enum { RDP_SCRIPT_OFFSET = 0x4000 };

typedef enum rdp_action {
    RDP_END,   /* prints END */
    RDP_COPY,  /* from the ROM to RDRAM */
    RDP_DRAW,  /* runs the commands in RDRAM */
    RDP_PRINT, /* words of RDRAM as 8 hex digits; '*' and 8 more say how often one repeats */
} rdp_action;

typedef struct rdp_step {
    uint32_t action, address, size_bytes, rom_offset;
} rdp_step;
