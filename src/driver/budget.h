/* Builds that keep within --triangles, --budget and --max-bytes. docs/budgets.md explains them. */
#pragma once

#include "target/target.h"

typedef bool pk_builder(pk_job *job, const pk_request *request, pk_artifact *artifact);

/* Runs `build` on the best-looking version of the scene whose compiled bytes meet the request's
 * limits, and notes what was given up. Fails with the least that can be met if there is none. */
bool pk_build_within_budget(pk_job *job, pk_builder *build, const pk_request *request,
                            pk_artifact *artifact);
