/* The order in which surfaces are drawn. */
#pragma once

#include "n64/compile/plan.h"
#include "n64/compile/state.h"

typedef struct pk_n64_draw {
    uint32_t surface;
    pk_n64_draw_state state;
    uint32_t cluster; /* in a model with no z-buffer */
    uint32_t subset;  /* the surface's */
    uint32_t chunk;   /* the leaf that holds it, or PK_NONE */
} pk_n64_draw;

/* Gives each subset of the mesh surfaces of its own. */
void pk_n64_separate_subsets(pk_arena *arena, pk_n64_surfaces *fitted);

/* Merges equal textures, and gives a draw for each surface, in the order that changes state least.
 */
pk_n64_draw *pk_n64_order_surfaces(pk_arena *arena, pk_n64_surfaces *fitted);

/* Whether going from one draw to the other takes only cheap commands. */
static inline bool pk_n64_share_state(const pk_n64_draw *a, const pk_n64_draw *b)
{
    return a == b || (a->subset == b->subset && pk_n64_compare_states(&a->state, &b->state) == 0);
}

/* Tells the planner what may carry over from one draw to the next. */
void pk_n64_link_groups(const pk_n64_draw *draws, pk_triangle_group *groups, uint32_t count);
