#include "gx/compile/arrange.h"

#include "passes/chunks.h"
#include "passes/face_order.h"

/* The GX is so fast that only large chunks repay a call and the strips that their borders cut. */
static const pk_chunk_rules chunk_rules = {
    .test_price = 40, .fewest_triangles = 128, .most_depth = 1};

uint32_t pk_gx_zones_by_place(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones)
{
    pk_faces faces = {mesh->positions, mesh->indices, bounds};
    pk_chunks chunks = {0};
    zones->members = pk_make_sets(arena, mesh->triangle_count);
    pk_divide_into_chunks(arena, &faces, &chunk_rules, zones->members, mesh->triangle_count,
                          &chunks);
    uint32_t count = chunks.count ? chunks.count : 1;
    zones->first = PK_NEW(arena, uint32_t, count + 1);
    for (uint32_t i = 0; i < chunks.count; i++)
        zones->first[i] = chunks.items[i].first;
    zones->first[count] = mesh->triangle_count;
    return count;
}

uint32_t pk_gx_zones_by_layer(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones)
{
    pk_faces faces = {mesh->positions, mesh->indices, bounds};
    uint32_t size = mesh->triangle_count, *islands = PK_NEW(arena, uint32_t, size), count = 0;
    zones->members = pk_make_sets(arena, size);
    zones->first = PK_NEW(arena, uint32_t, size + 1);
    /* These faces run clockwise, which reverses the order. */
    pk_order_faces(arena, &faces, PK_OUTERMOST_FIRST, zones->members, size, islands);
    for (uint32_t end = 0; end < size;)
        zones->first[++count] = end = pk_end_of_layer(islands, end, size);
    return count;
}
