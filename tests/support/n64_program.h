/* Cross-compiles the N64 programs of the tests. */
#pragma once

#include "support/support.h"

#define N64_COMPILER                                                                    \
    "clang --target=mips-unknown-elf -march=mips2 -mabi=32 -mno-abicalls -fno-pic -G0 " \
    "-ffreestanding -O2"

/* The start of a ROM: the boot block, and the program from a file in tests/emulator/console. */
pk_bytes build_n64_program(pk_job *job, const char *source);
