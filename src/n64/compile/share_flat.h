/* With smooth shading off, the RSP gives a whole triangle the colour of its first corner. The other
 * two corners of a faceted triangle may then be any vertices with the right position, UV and alpha,
 * so far fewer need loading. High-level emulators ignore the mode, and smear such a model. */
#pragma once

#include "n64/compile/plan.h"

typedef struct pk_welded_mesh {
    pk_indexed_mesh mesh;
    /* 16-byte vertices in the RSP's layout and either byte order: bytes 12 to 14 are the
     * normal or colour, and 6 and 7 are a packed normal or zero. Only their bones may tell two
     * apart. */
    const void *vertices;
    /* For each group, or NULL for none: every corner needs its own normal, as it does for generated
     * texture coordinates. */
    const bool *needs_every_normal;
    bool flattens_alpha; /* the first corner gives the alpha too, as in F3D and F3DEX */
} pk_welded_mesh;

typedef struct pk_group_shading {
    uint32_t source; /* the group of the welded mesh that these triangles came from */
    bool flat;       /* draw with smooth shading off */
} pk_group_shading;

typedef struct pk_shared_mesh {
    /* The same triangles and winding, over the same vertex numbers, some of which are now unused.
     * Each group has become a smooth one, a flat one, or one of each. */
    pk_indexed_mesh mesh;
    const pk_group_shading *shading; /* for each group of `mesh` */
} pk_shared_mesh;

/* Chooses few vertices that serve every triangle. The result lives in the job's arena, and may
 * point into the input. */
pk_shared_mesh pk_share_flat(pk_job *job, const pk_welded_mesh *welded, pk_effort effort);

/* pk_share_flat followed by pk_plan_batches, whose plan is of `shared->mesh`. It never loads more
 * than the plan of the welded mesh: where it would, nothing is shared. */
pk_batch_plan pk_plan_sharing_flat(pk_job *job, const pk_welded_mesh *welded,
                                   const pk_load_rules *rules, pk_shared_mesh *shared);

/* Roughly what share of the vertices pk_share_flat would save, from 0 to 1. It works from a sample,
 * and is cheap enough for every build. */
float pk_estimate_flat_saving(pk_job *job, const pk_welded_mesh *welded);
