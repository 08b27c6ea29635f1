/* Cross-compiles the N64 programs of the tests. */
#pragma once

#include "support/support.h"

/* The start of a ROM: the boot block, and the program from a file in tests/emulator/console. */
pk_bytes build_n64_program(pk_job *job, const char *source);
