#include "gx/compile/strip_graph.h"

#include <string.h>

/* The mesh's triangles and then its bridges, indexed as a patch is. */
typedef struct graph {
    uint32_t real_count, triangle_count;
    uint32_t *starts, *twins;
} graph;

static uint32_t *all_none(pk_arena *arena, size_t count)
{
    return memset(PK_NEW(arena, uint32_t, count), 0xFF, count * sizeof(uint32_t));
}

static uint32_t side_at(uint32_t corner)
{
    return pk_gx_side(corner / 3, corner % 3);
}

static uint32_t end_of(const graph *mesh, uint32_t side)
{
    return mesh->starts[pk_gx_next_side(side)];
}

static uint32_t apex_of(const graph *mesh, uint32_t side)
{
    return mesh->starts[pk_gx_previous_side(side)];
}

static void pair(graph *mesh, uint32_t side, uint32_t twin)
{
    mesh->twins[side] = twin;
    mesh->twins[twin] = side;
}

/* Numbers the sides, by corner, so that those between the same two places are equal. The lowest bit
 * tells which way a side runs. */
static uint32_t *number_ways(pk_arena *arena, const graph *mesh, const uint32_t *places,
                             uint32_t *way_count)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t count = 3 * mesh->real_count, *ways = PK_NEW(arena, uint32_t, count);
    uint64_t *ends = PK_NEW(&scratch, uint64_t, count);
    bool *rises = PK_NEW(&scratch, bool, count);
    for (uint32_t corner = 0; corner < count; corner++) {
        uint64_t a = places[mesh->starts[side_at(corner)]],
                 b = places[end_of(mesh, side_at(corner))];
        rises[corner] = a < b;
        ends[corner] = a < b ? a << 32 | b : b << 32 | a;
    }
    *way_count = 2 * pk_number_distinct(arena, ends, count, sizeof *ends, ways);
    for (uint32_t corner = 0; corner < count; corner++)
        ways[corner] = 2 * ways[corner] + rises[corner];
    pk_release(&scratch);
    return ways;
}

/* Pairs two sides that run opposite ways between two places, directly or by a bridge, if they share
 * that many vertices. A face is not paired with its own back, which would cut both off from their
 * neighbours. */
static bool try_pairing(graph *mesh, uint32_t side, uint32_t other, int shared_vertices)
{
    bool shares_start = mesh->starts[side] == end_of(mesh, other);
    bool shares_end = end_of(mesh, side) == mesh->starts[other];
    if (shares_start + shares_end != shared_vertices || apex_of(mesh, side) == apex_of(mesh, other))
        return false;
    if (shared_vertices == 2) {
        pair(mesh, side, other);
        return true;
    }
    uint32_t leaving = shares_start ? side : other, arriving = shares_start ? other : side;
    uint32_t bridge = pk_gx_side(mesh->triangle_count++, 0);
    mesh->starts[bridge] = end_of(mesh, leaving);
    mesh->starts[bridge + 1] = mesh->starts[leaving];
    mesh->starts[bridge + 2] = mesh->starts[arriving];
    mesh->twins[bridge + 2] = mesh->twins[bridge + 3] = PK_NONE;
    pair(mesh, bridge, leaving);
    pair(mesh, bridge + 1, arriving);
    return true;
}

/* Each unpaired side looks among the latest that wait in the other direction, or else waits too. */
static void pair_sides(const pk_arena *parent, graph *mesh, const uint32_t *ways,
                       uint32_t way_count, int shared_vertices)
{
    enum { MOST_TRIED = 8 };
    pk_arena scratch = pk_scratch(parent);
    uint32_t *waiting = all_none(&scratch, way_count); /* a stack of sides for each way */
    uint32_t *below = PK_NEW(&scratch, uint32_t, pk_gx_side(mesh->real_count, 0));
    for (uint32_t corner = 0; corner < 3 * mesh->real_count; corner++) {
        uint32_t side = side_at(corner), *other = &waiting[ways[corner] ^ 1];
        if (mesh->twins[side] != PK_NONE)
            continue;
        for (int tries = 0; tries < MOST_TRIED && *other != PK_NONE; tries++) {
            if (try_pairing(mesh, side, *other, shared_vertices)) {
                *other = below[*other];
                break;
            }
            other = &below[*other];
        }
        if (mesh->twins[side] == PK_NONE) {
            below[side] = waiting[ways[corner]];
            waiting[ways[corner]] = side;
        }
    }
    pk_release(&scratch);
}

static graph make_graph(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                        const uint32_t *places)
{
    /* A bridge takes two sides. */
    size_t room = pk_gx_side(triangle_count + 3 * triangle_count / 2, 0);
    graph mesh = {triangle_count, triangle_count, PK_NEW(arena, uint32_t, room),
                  PK_NEW(arena, uint32_t, room)};
    memset(mesh.twins, 0xFF, pk_gx_side(triangle_count, 0) * sizeof *mesh.twins);
    for (uint32_t corner = 0; corner < 3 * triangle_count; corner++)
        mesh.starts[side_at(corner)] = indices[corner];

    pk_arena scratch = pk_scratch(arena);
    uint32_t way_count, *ways = number_ways(&scratch, &mesh, places, &way_count);
    pair_sides(&scratch, &mesh, ways, way_count, 2);
    pair_sides(&scratch, &mesh, ways, way_count, 1);
    pk_release(&scratch);
    return mesh;
}

typedef struct grower {
    graph mesh;
    uint32_t *order, *ranks; /* the triangles as patches take them, and the inverse */
    uint32_t taken;
    /* Those of all patches, one after another. */
    bool *is_bridge, *links;
    uint32_t *starts, *twins;
} grower;

static void take(grower *state, uint32_t triangle)
{
    state->is_bridge[state->taken] = triangle >= state->mesh.real_count;
    state->ranks[triangle] = state->taken;
    state->order[state->taken++] = triangle;
}

/* Takes the free triangles that are nearest to `seed`. */
static pk_gx_patch grow_patch(grower *state, uint32_t seed, uint32_t most_triangles)
{
    uint32_t first = state->taken, first_side = pk_gx_side(first, 0);
    take(state, seed);
    for (uint32_t rank = first; rank < state->taken; rank++) {
        for (uint32_t s = 0; s < 3; s++) {
            uint32_t side = pk_gx_side(state->order[rank], s), twin = state->mesh.twins[side];
            state->starts[pk_gx_side(rank, s)] = state->mesh.starts[side];
            if (twin == PK_NONE)
                continue;
            const uint32_t *its_rank = &state->ranks[pk_gx_triangle_of(twin)];
            if (*its_rank == PK_NONE && state->taken - first < most_triangles)
                take(state, pk_gx_triangle_of(twin));
            if (*its_rank != PK_NONE && *its_rank >= first)
                state->twins[pk_gx_side(rank, s)] = pk_gx_side(*its_rank - first, twin % 4);
        }
    }
    return (pk_gx_patch){state->taken - first,       state->is_bridge + first,
                         state->starts + first_side, state->twins + first_side,
                         state->links + first_side,  false};
}

pk_gx_patches pk_gx_find_patches(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                                 const uint32_t *places, uint32_t most_triangles)
{
    pk_arena scratch = pk_scratch(arena);
    graph mesh = make_graph(&scratch, indices, triangle_count, places);
    uint32_t side_count = pk_gx_side(mesh.triangle_count, 0);
    grower state = {.mesh = mesh,
                    .order = PK_NEW(&scratch, uint32_t, mesh.triangle_count),
                    .ranks = all_none(&scratch, mesh.triangle_count),
                    .is_bridge = PK_NEW(arena, bool, mesh.triangle_count),
                    .links = PK_NEW(arena, bool, side_count),
                    .starts = PK_NEW(arena, uint32_t, side_count),
                    .twins = all_none(arena, side_count)};
    pk_gx_patches patches = {0};
    for (uint32_t seed = 0; seed < triangle_count; seed++)
        if (state.ranks[seed] == PK_NONE)
            PK_PUSH(arena, &patches, grow_patch(&state, seed, most_triangles));
    pk_release(&scratch);
    return patches;
}
