/* One material's vertices as entries of separate arrays, each stored once. */
#pragma once

#include "base/srgb.h"
#include "gx/compile/attribute_formats.h"
#include "passes/uv_range.h"

typedef struct pk_gx_vertex {
    uint32_t entries[PK_GX_ARRAY_KINDS]; /* 0 for an attribute that is not sent */
} pk_gx_vertex;

typedef struct pk_gx_welded_mesh {
    pk_gx_entry *entries[PK_GX_ARRAY_KINDS];
    uint32_t entry_counts[PK_GX_ARRAY_KINDS]; /* 0 for an attribute that is not sent */
    pk_gx_vertex *vertices;
    uint32_t *indices; /* front faces run clockwise */
    uint32_t vertex_count, triangle_count;
} pk_gx_welded_mesh;

/* What all materials draw on. */
typedef struct pk_gx_vertex_source {
    const pk_mesh *mesh;
    const pk_point16 *positions;
    const pk_gx_vertex_needs *needs;
    const pk_uv_range *ranges;
    const pk_uv_shift *shifts; /* for each triangle, or NULL if all UVs are in range */
    pk_groups by_material;
    pk_srgb_encoder encoder;
    uint32_t *marks; /* working space: a zero for each vertex of the mesh, between calls */
} pk_gx_vertex_source;

/* Welds the corners whose sent attributes agree once they are packed, and drops repeated triangles.
 * Gives `shape` its formats and constants. The material must have a triangle. */
pk_gx_welded_mesh pk_gx_weld_material(pk_arena *arena, const pk_gx_vertex_source *source,
                                      uint32_t material, pk_gx_shape *shape);
