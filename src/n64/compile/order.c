#include "n64/compile/order.h"

#include <stdlib.h>

static void merge_equal_textures(pk_arena *arena, pk_n64_surfaces *fitted)
{
    uint32_t *numbers = PK_NEW(arena, uint32_t, fitted->textures.count);
    fitted->textures.count = pk_weld(arena, fitted->textures.items, fitted->textures.count,
                                     sizeof(pk_n64_texture), numbers);
    for (uint32_t i = 0; i < fitted->surfaces.count; i++) {
        pk_n64_surface *surface = &fitted->surfaces.items[i];
        if (surface->texture != PK_NONE)
            surface->texture = numbers[surface->texture];
        if (surface->tiling.count > 0)
            surface->tiling.second_texture = numbers[surface->tiling.second_texture];
    }
}

void pk_n64_separate_subsets(pk_arena *arena, pk_n64_surfaces *fitted)
{
    pk_mesh *mesh = &fitted->mesh;
    if (!mesh->subsets)
        return;
    uint64_t *pairs = PK_NEW(arena, uint64_t, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        pairs[i] = (uint64_t)mesh->subsets[i] << 32 | mesh->materials[i];
    mesh->materials = PK_NEW(arena, uint32_t, mesh->triangle_count);
    uint32_t count = pk_weld(arena, pairs, mesh->triangle_count, sizeof *pairs, mesh->materials);
    pk_n64_surface *surfaces = PK_NEW(arena, pk_n64_surface, count);
    for (uint32_t i = 0; i < count; i++) {
        surfaces[i] = fitted->surfaces.items[(uint32_t)pairs[i]];
        surfaces[i].subset = (uint32_t)(pairs[i] >> 32);
    }
    fitted->surfaces.items = surfaces;
    fitted->surfaces.count = fitted->surfaces.capacity = count;
}

static int compare_draws(const void *first, const void *second)
{
    const pk_n64_draw *a = first, *b = second;
    /* Each list holds its own levels of detail. */
    if (a->state.is_translucent == b->state.is_translucent && a->state.part == b->state.part &&
        a->subset != b->subset)
        return a->subset < b->subset ? -1 : 1;
    int order = pk_n64_compare_states(&a->state, &b->state);
    if (order != 0)
        return order;
    if (a->state.primitive != b->state.primitive)
        return a->state.primitive < b->state.primitive ? -1 : 1;
    return a->surface < b->surface ? -1 : 1;
}

pk_n64_draw *pk_n64_order_surfaces(pk_arena *arena, pk_n64_surfaces *fitted)
{
    if (fitted->textures.count > 1)
        merge_equal_textures(arena, fitted);
    pk_n64_draw *draws = PK_NEW(arena, pk_n64_draw, fitted->surfaces.count);
    for (uint32_t i = 0; i < fitted->surfaces.count; i++)
        draws[i] = (pk_n64_draw){i, pk_n64_state_of(fitted, i),
                                 .subset = fitted->surfaces.items[i].subset, .chunk = PK_NONE};
    qsort(draws, fitted->surfaces.count, sizeof *draws, compare_draws);
    return draws;
}

/* The RSP lights a vertex and scales its UV as it loads it. Only generated coordinates have a scale
 * of their own, so they, lighting and fog make a loaded vertex useless to the next. */
void pk_n64_link_groups(const pk_n64_draw *draws, pk_triangle_group *groups, uint32_t count)
{
    groups[0].starts_empty = true;
    for (uint32_t i = 1; i < count; i++) {
        const pk_n64_draw_state *previous = &draws[i - 1].state, *state = &draws[i].state;
        bool is_apart = draws[i].subset != draws[i - 1].subset ||
                        draws[i].chunk != draws[i - 1].chunk || state->part != previous->part;
        groups[i].starts_empty =
            is_apart || state->is_translucent != previous->is_translucent ||
            (state->geometry_mode ^ previous->geometry_mode) & PK_N64_VERTEX_MODES ||
            memcmp(state->tiling.sphere_scale, previous->tiling.sphere_scale,
                   sizeof state->tiling.sphere_scale) != 0;
        /* Alternating translucent materials would show as patches where they overlap. */
        groups[i].mixes_with_previous =
            !is_apart && !state->is_translucent && pk_n64_compare_states(previous, state) == 0;
    }
}
