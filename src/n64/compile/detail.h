/* Where a list changes from one level of detail to the next. The RSP can only compare the depth of
 * a vertex on the screen with a constant, so the distances are fixed for one projection. */
#pragma once

#include "base/limits.h"
#include "n64/compile/vertices.h"
#include "n64/format/layout.h"

typedef struct pk_n64_detail {
    uint32_t level_count;
    pk_n64_vertex probe; /* the middle of the model */
    uint32_t probe_bone;
    /* Each level but the last is drawn while the probe is nearer: a viewport's depth, in 16.16. */
    uint32_t depths[PK_MAX_DETAIL_LEVELS];
    pk_n64_detail_view view;
} pk_n64_detail;

/* Fails if the microcode has no such branch, or the options describe no camera. */
bool pk_n64_check_detail_options(pk_job *job, const pk_options *options);

/* Adds the distances to `choices`. */
pk_n64_detail pk_n64_choose_depths(pk_job *job, const pk_scene *scene, const pk_options *options,
                                   const pk_n64_geometry *geometry, float units_per_metre,
                                   pk_tree *choices);
