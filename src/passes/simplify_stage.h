/* A surface on its way down, which remembers in its costs what it stands for. */
#pragma once

#include "passes/simplify_quadrics.h"

typedef struct pk_stage {
    pk_surface surface;
    pk_surface_costs costs;
} pk_stage;

/* A copy whose points, corners and costs may be changed. */
pk_stage pk_copy_stage(pk_arena *arena, const pk_stage *from);

/* The first `count` triangles that are not dead, with only the points and wedges that they use. The
 * wedges take their values from the costs. */
pk_stage pk_compact_stage(pk_arena *arena, const pk_stage *from, const bool *is_dead,
                          uint32_t count);

/* The root mean square of what the points have strayed by, in shape and in paint, as a share of the
 * diagonal. */
float pk_mean_stage_error(const pk_stage *stage);
