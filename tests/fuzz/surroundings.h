/* What a fuzzed parser finds around it. No path that an input names reaches the operating system:
 * there is one file, which lies in memory and is also every `.sdata`, and no program can start. */
#pragma once

#include "base/bytes.h"

#define ONLY_FILE "input"

void set_only_file(pk_bytes bytes);
