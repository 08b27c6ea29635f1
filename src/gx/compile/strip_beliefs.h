/* A first set of paths, found by passing messages between neighbours. Unlike a local search this
 * sees from one end of a strip to the other, which is what large smooth surfaces need. */
#pragma once

#include "base/job.h"
#include "base/random.h"
#include "gx/compile/strip_graph.h"

/* Replaces the patch's links. They may form loops, which the messages take to be free. */
void pk_gx_link_by_beliefs(const pk_job *job, const pk_gx_patch *patch, int sweeps,
                           pk_random *random);
