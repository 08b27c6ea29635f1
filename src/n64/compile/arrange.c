#include "n64/compile/arrange.h"

#include <stdlib.h>

#include "passes/face_order.h"

/* A test takes the RSP about 450 cycles and costs some shared vertices, and a triangle that is out
 * of view takes about 80. Each level of chunks takes one of the calls that a game may nest. */
static const pk_chunk_rules chunk_rules = {
    .test_price = 7, .fewest_triangles = 24, .most_depth = 4};

typedef struct ranked_group {
    uint32_t group;
    float rank;
} ranked_group;

typedef struct arranger {
    pk_arena *arena, *scratch;
    const pk_n64_geometry *source;
    pk_faces faces;
    uint32_t *numbers, *groups_of; /* for each triangle of the source: itself, and its group */
    uint32_t *order, placed_count; /* the source's triangles in their new order */
    PK_LIST(pk_triangle_group) groups;
    PK_LIST(pk_n64_draw) draws;
} arranger;

static int compare_ranks(const void *first, const void *second)
{
    const ranked_group *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->group < b->group ? -1 : 1;
}

static const ranked_group *rank_groups(const arranger *state, uint32_t first, uint32_t count,
                                       pk_face_order order)
{
    ranked_group *ranked = PK_NEW(state->scratch, ranked_group, count);
    for (uint32_t i = 0; i < count; i++) {
        pk_triangle_group group = state->source->mesh.groups[first + i];
        float outwardness =
            count == 1 ? 0
                       : pk_outwardness(&state->faces, &state->numbers[group.first_triangle],
                                        group.triangle_count);
        ranked[i] =
            (ranked_group){first + i, order == PK_OUTERMOST_FIRST ? -outwardness : outwardness};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    return ranked;
}

static void place_group(arranger *state, uint32_t index, pk_face_order order, uint32_t *islands)
{
    pk_triangle_group group = state->source->mesh.groups[index];
    uint32_t *placed = &state->order[state->placed_count];
    memcpy(placed, &state->numbers[group.first_triangle], group.triangle_count * sizeof *placed);
    pk_order_faces(state->scratch, &state->faces, order, placed, group.triangle_count, islands);
    state->placed_count += group.triangle_count;
}

/* Makes a group of each run of placed triangles that came from one. */
static void add_groups(arranger *state, uint32_t first, uint32_t end, uint32_t chunk)
{
    while (first < end) {
        uint32_t source = state->groups_of[state->order[first]], next = first;
        while (next < end && state->groups_of[state->order[next]] == source)
            next++;
        pk_n64_draw draw = state->source->draws[source];
        draw.chunk = chunk;
        PK_PUSH(state->arena, &state->draws, draw);
        PK_PUSH(state->arena, &state->groups, (pk_triangle_group){first, next - first});
        first = next;
    }
}

static void keep_order(arranger *state, uint32_t first_group, uint32_t count)
{
    const pk_triangle_group *groups = &state->source->mesh.groups[first_group];
    for (uint32_t group = 0; group < count; group++)
        for (uint32_t i = 0; i < groups[group].triangle_count; i++)
            state->order[state->placed_count++] = groups[group].first_triangle + i;
}

static void sort_opaque(arranger *state, uint32_t first_group, uint32_t count)
{
    const ranked_group *ranked = rank_groups(state, first_group, count, PK_OUTERMOST_FIRST);
    for (uint32_t i = 0; i < count; i++)
        place_group(state, ranked[i].group, PK_OUTERMOST_FIRST, NULL);
}

/* Sorting changes the pixels on smoothed edges, so it waits until less smoothing is asked for. */
static void arrange_opaque(arranger *state, uint32_t first_group, uint32_t count, pk_chunks *chunks)
{
    uint32_t first = state->placed_count, first_chunk = chunks ? chunks->count : 0;
    if (state->source->draws[first_group].state.mode_low & PK_IM_RD)
        keep_order(state, first_group, count);
    else
        sort_opaque(state, first_group, count);
    if (chunks)
        pk_divide_into_chunks(state->arena, &state->faces, &chunk_rules, &state->order[first],
                              state->placed_count - first, chunks);
    if (!chunks || chunks->count == first_chunk) {
        add_groups(state, first, state->placed_count, PK_NONE);
        return;
    }
    for (uint32_t i = first_chunk; i < chunks->count; i++) {
        pk_chunk chunk = chunks->items[i];
        if (chunk.is_leaf)
            add_groups(state, first + chunk.first, first + chunk.first + chunk.count, i);
    }
}

static void arrange_translucent(arranger *state, uint32_t first_group, uint32_t count)
{
    const ranked_group *ranked = rank_groups(state, first_group, count, PK_INNERMOST_FIRST);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = state->placed_count;
        uint32_t size = state->source->mesh.groups[ranked[i].group].triangle_count;
        uint32_t *islands = PK_NEW(state->scratch, uint32_t, size);
        place_group(state, ranked[i].group, PK_INNERMOST_FIRST, islands);
        for (uint32_t start = 0, end; start < size; start = end) {
            end = pk_end_of_layer(islands, start, size);
            add_groups(state, first + start, first + end, PK_NONE);
        }
    }
}

/* How many groups from `first` on may be drawn in any order. */
static uint32_t count_free_groups(const pk_n64_geometry *geometry, uint32_t first)
{
    const pk_n64_draw *draws = geometry->draws;
    uint32_t end = first + 1;
    while (end < geometry->mesh.group_count && draws[end].subset == draws[first].subset &&
           draws[end].state.part == draws[first].state.part &&
           (draws[first].state.is_translucent
                ? draws[end].state.is_translucent &&
                      draws[end].state.mode_low == draws[first].state.mode_low
                : geometry->mesh.groups[end].mixes_with_previous))
        end++;
    return end - first;
}

static pk_faces faces_of(pk_arena *arena, const pk_n64_geometry *geometry)
{
    uint32_t count = geometry->mesh.vertex_count;
    pk_vec3 *positions = PK_NEW(arena, pk_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        const pk_n64_vertex *vertex = &geometry->vertices[i];
        positions[i] = (pk_vec3){vertex->x, vertex->y, vertex->z};
    }
    return (pk_faces){positions, geometry->mesh.indices, pk_bounds_of(positions, count)};
}

static bool has_any_to_sort(const pk_n64_geometry *geometry)
{
    for (uint32_t i = 0; i < geometry->mesh.group_count; i++)
        if (geometry->draws[i].state.is_translucent ||
            !(geometry->draws[i].state.mode_low & PK_IM_RD))
            return true;
    return false;
}

void pk_n64_arrange_faces(pk_arena *arena, pk_n64_geometry *geometry, pk_chunks *chunks)
{
    if (!chunks && !has_any_to_sort(geometry))
        return;
    pk_arena scratch = pk_scratch(arena);
    pk_indexed_mesh *mesh = &geometry->mesh;
    arranger state = {.arena = arena,
                      .scratch = &scratch,
                      .source = geometry,
                      .faces = faces_of(&scratch, geometry),
                      .numbers = pk_make_sets(&scratch, mesh->triangle_count),
                      .groups_of = PK_NEW(&scratch, uint32_t, mesh->triangle_count),
                      .order = PK_NEW(&scratch, uint32_t, mesh->triangle_count)};
    for (uint32_t group = 0; group < mesh->group_count; group++)
        for (uint32_t i = 0; i < mesh->groups[group].triangle_count; i++)
            state.groups_of[mesh->groups[group].first_triangle + i] = group;
    for (uint32_t first = 0, count; first < mesh->group_count; first += count) {
        count = count_free_groups(geometry, first);
        uint32_t mode = geometry->draws[first].state.mode_low;
        if (!(mode & PK_Z_CMP) || (mode & PK_ZMODE_MASK) == PK_ZMODE_DEC) {
            /* Backgrounds and decals cover each other in the order that the artist gave them. */
            uint32_t start = state.placed_count;
            keep_order(&state, first, count);
            add_groups(&state, start, state.placed_count, PK_NONE);
        } else if (geometry->draws[first].state.is_translucent) {
            arrange_translucent(&state, first, count);
        } else {
            arrange_opaque(&state, first, count, chunks);
        }
    }

    uint32_t *indices = PK_NEW(arena, uint32_t, 3 * (size_t)mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        memcpy(&indices[3 * i], &mesh->indices[3 * state.order[i]], 3 * sizeof *indices);
    pk_n64_link_groups(state.draws.items, state.groups.items, state.groups.count);
    mesh->indices = indices;
    mesh->groups = state.groups.items;
    mesh->group_count = state.groups.count;
    geometry->draws = state.draws.items;
    pk_release(&scratch);
}
