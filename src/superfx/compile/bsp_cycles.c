/* Strongly connected components (Tarjan, 1972), which come out in the order of painting. */
#include "superfx/compile/bsp_cycles.h"

typedef struct search {
    const bool *hides;
    uint32_t count;
    uint32_t *place; /* on the stack, from 1; 0 before the visit */
    uint32_t *group; /* PK_NONE while on the stack */
    uint32_t *stack, height, group_count;
} search;

/* Returns the lowest place on the stack that can be reached from the polygon. */
static uint32_t visit(search *state, uint32_t polygon)
{
    state->stack[state->height++] = polygon;
    state->group[polygon] = PK_NONE;
    uint32_t lowest = state->place[polygon] = state->height;
    for (uint32_t other = 0; other < state->count; other++) {
        if (!state->hides[polygon * state->count + other])
            continue;
        uint32_t reached = !state->place[other]             ? visit(state, other)
                           : state->group[other] == PK_NONE ? state->place[other]
                                                            : lowest;
        lowest = reached < lowest ? reached : lowest;
    }
    if (lowest == state->place[polygon]) {
        while (state->height >= lowest)
            state->group[state->stack[--state->height]] = state->group_count;
        state->group_count++;
    }
    return lowest;
}

uint32_t pk_group_cycles(pk_arena *arena, const bool *hides, uint32_t count, pk_groups *groups)
{
    search state = {hides, count, PK_NEW(arena, uint32_t, count), PK_NEW(arena, uint32_t, count),
                    PK_NEW(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        if (!state.place[i])
            visit(&state, i);
    *groups = pk_group_by(arena, state.group, count, state.group_count);
    return state.group_count;
}
