#include "gx/compile/arrange.h"

#include "passes/chunks.h"
#include "passes/face_order.h"

/* The GX is so fast that only large chunks repay a call and the strips that their borders cut. */
static const pk_chunk_rules chunk_rules = {
    .test_price = 40, .fewest_triangles = 128, .most_depth = 1};

uint32_t pk_gx_zones_by_place(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones)
{
    pk_faces faces = {mesh->positions, mesh->indices, bounds, .is_clockwise = true};
    pk_chunks chunks = {0};
    zones->members = pk_make_sets(arena, mesh->triangle_count);
    pk_divide_into_chunks(arena, &faces, &chunk_rules, &(pk_contacts){0}, zones->members, mesh->triangle_count,
                          &chunks);
    uint32_t count = chunks.count ? chunks.count : 1;
    zones->first = PK_NEW(arena, uint32_t, count + 1);
    for (uint32_t i = 0; i < chunks.count; i++)
        zones->first[i] = chunks.items[i].firsts[PK_ANY_HEADING];
    zones->first[count] = mesh->triangle_count;
    return count;
}

uint32_t pk_gx_zones_by_layer(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones)
{
    pk_faces faces = {mesh->positions, mesh->indices, bounds, .is_clockwise = true};
    zones->members = pk_make_sets(arena, mesh->triangle_count);
    zones->first = PK_NEW(arena, uint32_t, PK_MOST_LAYERS + 1);
    return pk_order_translucent_faces(arena, &faces, zones->members, mesh->triangle_count,
                                      zones->first + 1);
}

/* A two-sided strip may have either winding, so a figure is judged by a face at each vertex. */
void pk_gx_order_figures(const pk_arena *parent, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                         pk_gx_figures *figures)
{
    enum { MOST_FACES_JUDGED = 8 };
    pk_faces faces = {mesh->positions, mesh->indices, bounds, .is_clockwise = true};
    pk_arena scratch = pk_scratch(parent);
    uint32_t *face_at = PK_NEW(&scratch, uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        face_at[mesh->indices[i]] = i / 3;
    for (uint32_t i = 0; i < figures->figures.count; i++) {
        pk_gx_figure *figure = &figures->figures.items[i];
        const uint32_t *vertices = &figures->vertices.items[figure->first_vertex];
        pk_moments moments = {0};
        for (uint32_t at = 2; at < figure->vertex_count; at += figure->vertex_count / MOST_FACES_JUDGED + 1)
            pk_add_face_moments(&moments, &faces, face_at[vertices[at]]);
        figure->turn = PK_OUTERMOST_RANK - pk_rank_faces(&faces, &moments);
    }
    pk_release(&scratch);
}
