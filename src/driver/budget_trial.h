/* One try at a budget: a reduced scene, compiled, and measured from its bytes. */
#pragma once

#include "driver/budget.h"
#include "passes/simplify.h"

typedef struct pk_trial {
    pk_job job; /* its own, so that one that loses leaves no notes and no memory */
    pk_scene scene;
    pk_artifact artifact;
    uint32_t asked; /* triangles, of the simplifier */
    double triangles, bytes, frame_ms;
    double load; /* the greatest share of a limit that it takes; infinite if it did not build */
    pk_renderer renderer;
} pk_trial;

/* The request's scene with at most `triangles`. The trial ends with pk_end_trial. */
pk_trial *pk_run_trial(pk_job *job, pk_builder *build, const pk_request *request,
                       pk_simplifier *simplifier, uint32_t triangles);
void pk_end_trial(pk_trial *trial);

/* The sum of squared differences between pictures of two trials from several sides. */
double pk_compare_trials(pk_trial *a, pk_trial *b);
