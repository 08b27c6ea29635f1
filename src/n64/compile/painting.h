/* An N64 model with no z-buffer: its clusters as groups for the planner, and their orders. */
#pragma once

#include "n64/compile/vertices.h"
#include "passes/paint.h"

/* The RSP's cycles in each frame that a byte of memory is worth. A small model's bytes go cheaply,
 * as several times a little is still little. */
static inline float pk_n64_byte_cycles(uint32_t vertex_count)
{
    return pk_clampf((float)vertex_count / 2500, 0.1f, 0.5f);
}

/* pk_prepare_painting, for a mesh of surfaces. */
bool pk_n64_prepare_painting(pk_job *job, const pk_scene *scene, const pk_options *options,
                             const pk_live_list *live, pk_n64_surfaces *fitted);

/* Makes each cluster a group that relies on no other and uses no depth, and reports on them. NULL
 * on failure. */
const pk_painting *pk_n64_paint(pk_job *job, pk_n64_geometry *geometry, pk_bounds bounds,
                                pk_tree *choices);
