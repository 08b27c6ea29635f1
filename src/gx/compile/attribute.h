/* One material's vertices as entries of separate arrays, each stored once. */
#pragma once

#include "gx/compile/attribute_formats.h"
#include "gx/compile/attribute_source.h"

typedef struct pk_gx_welded_vertex {
    uint32_t entries[PK_GX_ATTRIBUTE_COUNT]; /* 0 for an attribute that is not sent */
    uint32_t matrix;                         /* 0 in a static model */
} pk_gx_welded_vertex;

typedef struct pk_gx_welded_mesh {
    pk_gx_entry *entries[PK_GX_ATTRIBUTE_COUNT];
    uint32_t entry_counts[PK_GX_ATTRIBUTE_COUNT]; /* 0 for an attribute that is not sent */
    pk_gx_welded_vertex *vertices;
    pk_vec3 *positions; /* of each vertex, in units */
    uint32_t *places;   /* for each vertex; equal for those that are transformed to one point */
    uint32_t *indices;  /* front faces run clockwise */
    uint32_t vertex_count, triangle_count;
    uint32_t matrix_count; /* of the whole model; 0 if it is static */
} pk_gx_welded_mesh;

/* Welds the corners whose sent attributes agree once they are packed, and drops repeated triangles.
 * Gives `shape` its formats and constants. `group` is one of `by_material`, with a triangle. */
pk_gx_welded_mesh pk_gx_weld_material(pk_arena *arena, const pk_gx_vertex_source *source,
                                      uint32_t group, pk_gx_shape *shape);
