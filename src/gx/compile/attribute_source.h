/* The mesh that all materials take their vertices from: its positions rounded, and its UVs brought
 * within what the GX can address. */
#pragma once

#include "base/srgb.h"
#include "gx/compile/geometry.h"
#include "passes/quantise.h"
#include "passes/uv_range.h"

typedef struct pk_gx_vertex_source {
    pk_mesh mesh;
    pk_quantised_mesh quantised;
    pk_skinning skinning;
    pk_groups by_material; /* the quantised triangles, level after level */
    uint32_t material_count;
    const pk_gx_vertex_needs *needs;
    const pk_uv_range *ranges;
    const pk_uv_shift *shifts; /* for each triangle, or NULL if all UVs are in range */
    pk_srgb_encoder encoder;
    uint32_t *marks; /* working space: a zero for each vertex of the mesh, between uses */
} pk_gx_vertex_source;

bool pk_gx_prepare_vertices(pk_job *job, const pk_scene *scene, const pk_options *options,
                            const pk_gx_vertex_needs *needs, pk_gx_vertex_source *source);
