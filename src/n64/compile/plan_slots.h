/* Which slot each stay gets. A command fills adjacent slots, so the aim is that neighbours fall
 * free together. Each load goes to a long run of free slots, which leaves short ones to merge, and
 * its vertices are sorted by how long they stay. A beam search picks the run and the
 * direction of the sort, for the fewest commands and the fewest triangles left without a pair. */
#pragma once

#include "n64/compile/plan.h"
#include "n64/compile/plan_stays.h"

typedef struct pk_slot_run {
    uint8_t first, count;
} pk_slot_run;

typedef struct pk_slot_layout {
    uint32_t load_count;
    pk_slot_run *loads; /* each begins the next `count` stays */
    uint8_t *slots;     /* of each stay */
} pk_slot_layout;

/* A load may be longer than `rules->longest_load`. */
pk_slot_layout pk_assign_slots(pk_arena *arena, const pk_stays *stays, const pk_load_rules *rules);
