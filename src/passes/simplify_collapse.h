/* Edge collapses, the cheapest first. None is forbidden: seams, borders, holes and whole parts give
 * way when their cost comes up, so any count can be reached. */
#pragma once

#include "passes/simplify_silhouette.h"
#include "passes/simplify_stage.h"

/* Collapses a copy of a stage until at most `budget` triangles are left, and at least one. Unless
 * `silhouettes` is NULL, each collapse also costs what it does to them. */
pk_stage pk_collapse(pk_arena *arena, const pk_stage *from, pk_silhouettes *silhouettes,
                     uint32_t budget);
