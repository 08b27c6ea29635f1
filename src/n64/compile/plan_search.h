/* The search for a cheap order of a patch's triangles, by iterated greedy construction (Ruiz and
 * Stützle, 2007): keep some of the best order so far, sweep the rest anew in a random style, and
 * take the result if it costs less. An order costs about the same backwards, and a sweep tends to
 * end at a tip, which is the best place to start; so either end may be the one that is kept. */
#pragma once

#include "n64/compile/plan.h"
#include "n64/compile/plan_stays.h"

/* Lists the triangles of `patch` in the order to draw them. */
uint32_t *pk_search_order(pk_arena *arena, const pk_patch *patch, const pk_load_rules *rules);
