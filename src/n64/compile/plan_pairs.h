/* Loads under pk_pair_rules. The slots were chosen so that few loads spoil a vertex that is still
 * needed. Here a load is cut where its length would spoil one, and carried on over one that it
 * would overrun, so that none is lost. */
#pragma once

#include "n64/compile/plan_assemble.h"

/* Takes and gives steps and a plan as pk_assemble_plan wants them. Each new step has an even number
 * of vertices of one bone. */
pk_step *pk_pair_steps(pk_arena *arena, const pk_indexed_mesh *mesh, const pk_load_rules *rules,
                       const pk_step *steps, uint32_t *step_count, pk_batch_plan *plan);
