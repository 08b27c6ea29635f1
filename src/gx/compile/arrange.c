#include "gx/compile/arrange.h"

#include "passes/chunks.h"
#include "passes/face_order.h"
#include "passes/ties.h"

/* The GX is so fast that only large chunks repay a call and the strips that their borders cut. */
static const pk_chunk_rules chunk_rules = {
    .test_price = 40, .fewest_triangles = 128, .most_depth = 1};

static pk_faces faces_of(const pk_gx_welded_mesh *mesh, pk_bounds bounds)
{
    return (pk_faces){mesh->positions, mesh->indices, bounds, .is_clockwise = true};
}

uint32_t pk_gx_zones_by_place(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones)
{
    pk_faces faces = faces_of(mesh, bounds);
    pk_chunks chunks = {0};
    zones->members = pk_make_sets(arena, mesh->triangle_count);
    pk_divide_into_chunks(arena, &faces, &chunk_rules, &(pk_contacts){0}, zones->members,
                          mesh->triangle_count, &chunks);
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
    pk_faces faces = faces_of(mesh, bounds);
    zones->members = pk_make_sets(arena, mesh->triangle_count);
    zones->first = PK_NEW(arena, uint32_t, PK_MOST_LAYERS + 1);
    return pk_order_translucent_faces(arena, &faces, zones->members, mesh->triangle_count,
                                      zones->first + 1);
}

typedef struct vertex_faces {
    uint32_t any;
    bool has_tie;
} vertex_faces;

/* A two-sided strip may have either winding, so a figure is judged by faces at its vertices. */
static uint32_t choose_turn(const pk_faces *faces, const vertex_faces *around,
                            const uint32_t *vertices, uint32_t count)
{
    enum { MOST_FACES_JUDGED = 8 };
    for (uint32_t i = 0; i < count; i++)
        if (around[vertices[i]].has_tie)
            return PK_OUTERMOST_RANK;
    pk_moments moments = {0};
    for (uint32_t i = 2; i < count; i += count / MOST_FACES_JUDGED + 1)
        pk_add_face_moments(&moments, faces, around[vertices[i]].any);
    return PK_OUTERMOST_RANK - pk_rank_faces(faces, &moments);
}

void pk_gx_order_figures(const pk_arena *parent, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                         bool is_two_sided, pk_gx_figures *figures)
{
    pk_faces faces = faces_of(mesh, bounds);
    pk_arena scratch = pk_scratch(parent);
    const bool *is_tied = pk_find_ties(&scratch, &faces, mesh->triangle_count, is_two_sided);
    vertex_faces *around = PK_NEW(&scratch, vertex_faces, mesh->vertex_count);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        around[mesh->indices[i]].any = i / 3;
        around[mesh->indices[i]].has_tie |= is_tied[i / 3];
    }
    for (uint32_t i = 0; i < figures->figures.count; i++) {
        pk_gx_figure *figure = &figures->figures.items[i];
        figure->turn = choose_turn(&faces, around, &figures->vertices.items[figure->first_vertex],
                                   figure->vertex_count);
    }
    pk_release(&scratch);
}
