/* A lowered scene's nodes as parts that a game draws one by one. */
#pragma once

#include "passes/quantise.h"

typedef struct pk_part {
    const char *name;
    uint32_t parent; /* an earlier part, or PK_NONE */
    pk_vec3 pivot;
    pk_bounds bounds;
    /* A copy stores nothing, and draws the triangles of its original through `placement`, which
     * only turns, moves and shrinks evenly. Any other part has PK_NONE. */
    uint32_t original;
    pk_mat4 placement;
} pk_part;

/* The triangles that one part has in one material. */
typedef struct pk_portion {
    uint32_t part, material;
} pk_portion;

typedef struct pk_parts {
    PK_LIST(pk_part) list; /* empty without --parts */
    uint32_t *of_node;
    pk_portion *portions;
    uint32_t portion_count;
} pk_parts;

/* Makes a part of each named node that has triangles. Those of a node with no name go to the
 * nearest named one above it. Lengths are metres. */
bool pk_find_parts(pk_job *job, const pk_scene *scene, pk_parts *parts);

/* Finds the portions of a copy of the scene's mesh, and makes its `materials` index them. */
void pk_divide_into_portions(pk_arena *arena, pk_parts *parts, pk_mesh *mesh);

/* Turns lengths into units. A copy that must then move further than `farthest_units` along an axis
 * ceases to be one. */
void pk_scale_parts(pk_parts *parts, float units_per_metre, float farthest_units);

static inline bool pk_is_stored_portion(const pk_parts *parts, uint32_t portion)
{
    return parts->list.items[parts->portions[portion].part].original == PK_NONE;
}
