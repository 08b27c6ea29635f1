/* The order in which polygons must be painted, as far as one order can serve every eye. */
#pragma once

#include "base/index.h"

/* `hides[a * count + b]` says that a must be painted after b. Each group is one polygon, or several
 * that hide each other in cycles, and no group hides a later one. Returns how many there are. */
uint32_t pk_group_cycles(pk_arena *arena, const bool *hides, uint32_t count, pk_groups *groups);
