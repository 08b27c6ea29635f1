/* The coarse order of a mesh: its connected pieces, sorted into stretches.
 *
 * A pass is a group and those after it that mix with it. Most pieces of a pass fit the slots whole
 * and are packed into bins. The others are lined up to be swept; those that share vertices with the
 * pass before come first, and those that share with the pass after come last. A mesh with
 * bones has no bins, since a load takes one bone: its pieces are lined up by their bones. */
#pragma once

#include "n64/compile/plan.h"

typedef struct pk_triangle_span {
    uint32_t first, count;
} pk_triangle_span;

/* Triangles that are planned on their own, starting with empty slots. */
typedef struct pk_plan_stretch {
    pk_triangle_span triangles;
    bool is_bin; /* one load holds all its vertices */
} pk_plan_stretch;

typedef struct pk_plan_outline {
    PK_LIST(pk_plan_stretch) stretches;
    PK_LIST(pk_triangle_span) patches; /* the parts of the other stretches, each to be swept */
} pk_plan_outline;

/* Sets the `source` of each of `triangles`, which the spans then refer to. No span is longer than a
 * fixed limit, so that a large mesh makes many tasks of a size that fits a processor's cache. */
typedef pk_plan_outline pk_outliner(pk_arena *arena, const pk_indexed_mesh *mesh, int slots,
                                    pk_planned_triangle *triangles);

pk_outliner pk_outline_mesh;
