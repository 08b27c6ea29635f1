/* The order of the opaque faces within each state, and the chunks that a list can skip.
 *
 * The planner's order decides the pixels where faces touch (passes/contacts.h). So this starts from
 * a finished plan, moves what can move without changing them, and has the loads planned again. The
 * order of the states stays, since changing one costs more than it could save. */
#pragma once

#include "n64/compile/vertices.h"
#include "passes/chunks.h"

/* `plan` is of `geometry`, which has no bones. Replaces both unless nothing is to be gained. With
 * `chunks`, the faces of each state are divided too, and their draws name their leaves. */
void pk_n64_arrange_opaque_faces(pk_job *job, const pk_load_rules *rules, pk_antialias antialias,
                                 pk_n64_geometry *geometry, pk_batch_plan *plan, pk_chunks *chunks);
