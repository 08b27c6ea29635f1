/* A batch's triangles as the cheapest commands that a microcode has: one or two at a time, or
 * F3DEX3's snakes. */
#pragma once

#include "base/bytes.h"
#include "n64/compile/plan.h"
#include "runtime/n64/gbi.h"

/* Keeps the winding. Snakes reorder triangles and rotate their corners, so `is_flat`, under which
 * the first corner gives the colour, rules them out. */
void pk_n64_put_triangles(pk_writer *out, const pk_n64_dialect *dialect,
                          const pk_planned_triangle *triangles, uint32_t count, bool is_flat);
