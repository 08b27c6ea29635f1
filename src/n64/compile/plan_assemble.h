/* The last stage of planning: cutting what each load makes drawable into batches of one group, and
 * storing the vertices. */
#pragma once

#include "n64/compile/plan.h"
#include "n64/compile/plan_slots.h"

/* A load of any length, and where the triangles that follow it end. */
typedef struct pk_step {
    pk_slot_run run;
    uint32_t end_triangle;
} pk_step;

/* Fills in the loads and batches. The plan's triangles are in the order of the steps, and its
 * vertices are those of each load in turn; the first get sorted and the second fewer. */
void pk_assemble_plan(pk_arena *arena, const pk_indexed_mesh *mesh, const pk_load_rules *rules,
                      const pk_step *steps, uint32_t step_count, pk_batch_plan *plan);
