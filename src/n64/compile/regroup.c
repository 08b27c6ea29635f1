#include "n64/compile/regroup.h"

pk_faces pk_n64_faces_of(pk_arena *arena, const pk_n64_geometry *geometry)
{
    uint32_t count = geometry->mesh.vertex_count;
    pk_vec3 *positions = PK_NEW(arena, pk_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        const pk_n64_vertex *vertex = &geometry->vertices[i];
        positions[i] = (pk_vec3){vertex->x, vertex->y, vertex->z};
    }
    return (pk_faces){.positions = positions,
                      .indices = geometry->mesh.indices,
                      .bounds = pk_bounds_of(positions, count)};
}

pk_n64_regrouper pk_n64_begin_regrouping(pk_arena *arena, const pk_n64_geometry *source)
{
    return (pk_n64_regrouper){.arena = arena,
                              .source = source,
                              .indices =
                                  PK_NEW(arena, uint32_t, 3 * (size_t)source->mesh.triangle_count)};
}

void pk_n64_add_group(pk_n64_regrouper *regrouper, const pk_n64_draw *draw,
                      const uint32_t *triangles, uint32_t count)
{
    PK_PUSH(regrouper->arena, &regrouper->draws, *draw);
    PK_PUSH(
        regrouper->arena, &regrouper->groups,
        (pk_triangle_group){.first_triangle = regrouper->triangle_count, .triangle_count = count});
    for (uint32_t i = 0; i < count; i++)
        memcpy(&regrouper->indices[3 * regrouper->triangle_count++],
               &regrouper->source->mesh.indices[3 * triangles[i]], 3 * sizeof(uint32_t));
}

pk_n64_geometry pk_n64_end_regrouping(pk_n64_regrouper *regrouper)
{
    pk_n64_link_groups(regrouper->draws.items, regrouper->groups.items, regrouper->groups.count);
    pk_n64_geometry result = *regrouper->source;
    result.mesh.indices = regrouper->indices;
    result.mesh.groups = regrouper->groups.items;
    result.mesh.group_count = regrouper->groups.count;
    result.draws = regrouper->draws.items;
    return result;
}
