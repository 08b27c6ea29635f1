#include "gx/compile/strip_graph.h"

#include <string.h>

static uint32_t start_of(const uint32_t *indices, uint32_t side)
{
    return indices[side - pk_gx_triangle_of(side)];
}

/* Gives equal numbers to the sides between the same two vertices. It is indexed as `indices` is. */
static uint32_t *number_edges(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                              uint32_t *edge_count)
{
    pk_arena scratch = pk_scratch(arena);
    uint64_t *ends = PK_NEW(&scratch, uint64_t, 3 * (size_t)triangle_count);
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        for (uint32_t s = 0; s < 3; s++) {
            uint64_t a = indices[3 * triangle + s], b = indices[3 * triangle + (s + 1) % 3];
            ends[3 * triangle + s] = a < b ? a << 32 | b : b << 32 | a;
        }
    }
    uint32_t *edges = PK_NEW(arena, uint32_t, 3 * (size_t)triangle_count);
    *edge_count = pk_number_distinct(arena, ends, 3 * triangle_count, sizeof *ends, edges);
    pk_release(&scratch);
    return edges;
}

static uint32_t *all_none(pk_arena *arena, size_t count)
{
    return memset(PK_NEW(arena, uint32_t, count), 0xFF, count * sizeof(uint32_t));
}

/* Pairs each side with the latest unpaired one that runs the other way. A face is never paired with
 * its own back, which would cut both off from their neighbours. */
static void pair_sides(const pk_arena *parent, const uint32_t *indices, uint32_t triangle_count,
                       uint32_t *twins)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t edge_count, *edges = number_edges(&scratch, indices, triangle_count, &edge_count);
    uint32_t *waiting = all_none(&scratch, 2 * (size_t)edge_count); /* a stack for each direction */
    uint32_t *below = PK_NEW(&scratch, uint32_t, 4 * (size_t)triangle_count);
    for (uint32_t corner = 0; corner < 3 * triangle_count; corner++) {
        uint32_t side = corner + corner / 3, apex = start_of(indices, pk_gx_previous_side(side));
        uint32_t way =
            2 * edges[corner] + (indices[corner] < start_of(indices, pk_gx_next_side(side)));
        uint32_t *other = &waiting[way ^ 1];
        if (*other != PK_NONE && start_of(indices, pk_gx_previous_side(*other)) == apex)
            other = &below[*other];
        if (*other == PK_NONE) {
            below[side] = waiting[way];
            waiting[way] = side;
        } else {
            twins[side] = *other;
            twins[*other] = side;
            *other = below[*other];
        }
    }
    pk_release(&scratch);
}

typedef struct grower {
    const uint32_t *indices, *twins;
    uint32_t *order, *ranks; /* the triangles as patches take them, and the inverse */
    uint32_t taken;
} grower;

static void take(grower *state, uint32_t triangle)
{
    state->ranks[triangle] = state->taken;
    state->order[state->taken++] = triangle;
}

/* Takes the free triangles nearest to `seed`, and fills in their `starts` and `twins`. */
static uint32_t grow_patch(grower *state, uint32_t seed, uint32_t most_triangles, uint32_t *starts,
                           uint32_t *twins)
{
    uint32_t first = state->taken;
    take(state, seed);
    for (uint32_t rank = first; rank < state->taken; rank++) {
        for (uint32_t s = 0; s < 3; s++) {
            uint32_t side = pk_gx_side(state->order[rank], s), twin = state->twins[side];
            starts[pk_gx_side(rank - first, s)] = start_of(state->indices, side);
            if (twin == PK_NONE)
                continue;
            const uint32_t *its_rank = &state->ranks[pk_gx_triangle_of(twin)];
            if (*its_rank == PK_NONE && state->taken - first < most_triangles)
                take(state, pk_gx_triangle_of(twin));
            if (*its_rank != PK_NONE && *its_rank >= first)
                twins[pk_gx_side(rank - first, s)] = pk_gx_side(*its_rank - first, twin % 4);
        }
    }
    return state->taken - first;
}

pk_gx_patches pk_gx_find_patches(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                                 uint32_t most_triangles)
{
    pk_arena scratch = pk_scratch(arena);
    size_t side_count = 4 * (size_t)triangle_count;
    uint32_t *mesh_twins = all_none(&scratch, side_count);
    pair_sides(&scratch, indices, triangle_count, mesh_twins);
    grower state = {indices, mesh_twins, PK_NEW(&scratch, uint32_t, triangle_count),
                    all_none(&scratch, triangle_count), 0};

    uint32_t *starts = PK_NEW(arena, uint32_t, side_count), *twins = all_none(arena, side_count);
    bool *links = PK_NEW(arena, bool, side_count);
    pk_gx_patches patches = {0};
    for (uint32_t seed = 0; seed < triangle_count; seed++) {
        if (state.ranks[seed] != PK_NONE)
            continue;
        uint32_t first = pk_gx_side(state.taken, 0);
        uint32_t count = grow_patch(&state, seed, most_triangles, starts + first, twins + first);
        PK_PUSH(arena, &patches,
                (pk_gx_patch){count, starts + first, twins + first, links + first});
    }
    pk_release(&scratch);
    return patches;
}
