/* Fewer triangles that look alike. docs/budgets.md says what is kept. */
#pragma once

#include "scene/scene.h"

typedef struct pk_simplified {
    /* A lowered mesh with the attributes of the original. It stays within the original's bounds. */
    pk_mesh mesh;
    float error_metres; /* about how far its visible surface lies from the original's, at worst */
} pk_simplified;

/* Simplifies a lowered scene's mesh to each of `level_count` budgets, which must not rise. A level
 * has at least one triangle and at most its budget, which it nearly fills. Where the budget is not
 * below the mesh's count, the level is the mesh itself, with no error. Errors never fall from one
 * level to the next. */
void pk_simplify_levels(pk_arena *arena, const pk_scene *scene, const uint32_t *budgets,
                        uint32_t level_count, pk_simplified *levels);

static inline pk_simplified pk_simplify(pk_arena *arena, const pk_scene *scene, uint32_t budget)
{
    pk_simplified level;
    pk_simplify_levels(arena, scene, &budget, 1, &level);
    return level;
}
