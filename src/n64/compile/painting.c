#include "n64/compile/painting.h"

#include "n64/format/layout.h"

bool pk_n64_prepare_painting(pk_job *job, const pk_scene *scene, const pk_options *options,
                             const pk_live_list *live, pk_n64_surfaces *fitted)
{
    const pk_sides *of_materials = pk_opaque_sides(&job->arena, scene);
    pk_sides *sides = PK_NEW(&job->arena, pk_sides, fitted->surfaces.count);
    for (uint32_t i = 0; i < fitted->surfaces.count; i++)
        sides[i] = of_materials[fitted->surfaces.items[i].material.source];
    return pk_prepare_painting(job, scene, options, live, sides, &fitted->mesh);
}

/* F3DEX2's cycles, with the fetching. A cluster often takes a load and a call of its own. */
static pk_paint_prices find_prices(const pk_n64_geometry *geometry)
{
    enum { COLOR_CYCLES = 30, TEXTURE_CYCLES = 400, PLACE_BYTES = 6, ORDER_BYTES = 100 };
    float byte_cycles = pk_n64_byte_cycles(geometry->mesh.vertex_count);
    bool changes_texture = false;
    for (uint32_t i = 1; i < geometry->mesh.group_count; i++)
        changes_texture |= geometry->draws[i].state.texture != geometry->draws[0].state.texture;
    return (pk_paint_prices){.vertex = 44,
                             .drawn_triangle = 180,
                             .culled_triangle = 46,
                             .cluster = 60,
                             .material_change = changes_texture ? TEXTURE_CYCLES : COLOR_CYCLES,
                             .stored_vertex = PK_VERTEX_BYTES * byte_cycles,
                             .place = PLACE_BYTES * byte_cycles,
                             .order = ORDER_BYTES * byte_cycles};
}

static void add_faces(pk_mesh *mesh, const pk_indexed_mesh *from, uint32_t group, bool is_reversed)
{
    const uint32_t *corners = &from->indices[3 * from->groups[group].first_triangle];
    for (uint32_t i = 0; i < from->groups[group].triangle_count; i++, corners += 3) {
        uint32_t *added = &mesh->indices[3 * mesh->triangle_count];
        added[0] = corners[0];
        added[1] = corners[is_reversed ? 2 : 1];
        added[2] = corners[is_reversed ? 1 : 2];
        mesh->materials[mesh->triangle_count++] = group;
    }
}

/* Each group is a material, and each side of a face that is drawn is a face. So the inside of a
 * closed two-sided model is never seen, and is dropped. */
static pk_paint_request make_request(pk_arena *arena, const pk_n64_geometry *geometry,
                                     pk_bounds bounds)
{
    const pk_indexed_mesh *from = &geometry->mesh;
    size_t most_faces = 2 * (size_t)from->triangle_count;
    pk_mesh mesh = {.vertex_count = from->vertex_count,
                    .positions = PK_NEW(arena, pk_vec3, from->vertex_count),
                    .indices = PK_NEW(arena, uint32_t, 3 * most_faces),
                    .materials = PK_NEW(arena, uint32_t, most_faces)};
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const pk_n64_vertex *vertex = &geometry->vertices[i];
        mesh.positions[i] = (pk_vec3){vertex->x, vertex->y, vertex->z};
    }
    bool *is_see_through = PK_NEW(arena, bool, from->group_count);
    for (uint32_t group = 0; group < from->group_count; group++) {
        const pk_n64_draw_state *state = &geometry->draws[group].state;
        is_see_through[group] =
            state->is_translucent || state->mode_low & (PK_G_AC_THRESHOLD | PK_CVG_X_ALPHA);
        if (!(state->geometry_mode & PK_G_CULL_FRONT))
            add_faces(&mesh, from, group, false);
        if (!(state->geometry_mode & PK_G_CULL_BACK))
            add_faces(&mesh, from, group, true);
    }
    return (pk_paint_request){.mesh = mesh,
                              .bounds = bounds,
                              .material_count = from->group_count,
                              .is_see_through = is_see_through,
                              .prices = find_prices(geometry)};
}

/* An opaque face that reads no colour still writes its coverage, so the VI smooths its edges. */
static pk_n64_draw_state without_depth(pk_n64_draw_state state)
{
    state.geometry_mode =
        (state.geometry_mode & ~(PK_G_ZBUFFER | PK_G_CULL_FRONT)) | PK_G_CULL_BACK;
    state.mode_low &=
        ~(PK_Z_CMP | PK_Z_UPD | PK_ZMODE_XLU | (state.mode_low & PK_FORCE_BL ? 0 : PK_IM_RD));
    return state;
}

static void group_by_cluster(pk_arena *arena, pk_n64_geometry *geometry, const pk_mesh *mesh,
                             const pk_painting *painting)
{
    uint32_t count = painting->cluster_count, *places = PK_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        places[painting->sequence[i]] = i;
    uint32_t *keys = PK_NEW(arena, uint32_t, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        keys[i] = painting->clusters[i] == PK_NONE ? count : places[painting->clusters[i]];
    pk_groups faces = pk_group_by(arena, keys, mesh->triangle_count, count + 1);
    uint32_t *indices = PK_NEW(arena, uint32_t, 3 * (size_t)faces.first[count]);
    for (uint32_t i = 0; i < faces.first[count]; i++)
        memcpy(&indices[3 * i], &mesh->indices[3 * faces.members[i]], 3 * sizeof *indices);

    pk_triangle_group *groups = PK_NEW(arena, pk_triangle_group, count);
    pk_n64_draw *draws = PK_NEW(arena, pk_n64_draw, count);
    for (uint32_t i = 0; i < count; i++) {
        groups[i] = (pk_triangle_group){faces.first[i], faces.first[i + 1] - faces.first[i],
                                        .starts_empty = true};
        draws[i] = geometry->draws[mesh->materials[faces.members[faces.first[i]]]];
        draws[i].state = without_depth(draws[i].state);
        draws[i].cluster = painting->sequence[i];
    }
    geometry->mesh =
        (pk_indexed_mesh){mesh->vertex_count, faces.first[count], count, indices, groups};
    geometry->draws = draws;
}

const pk_painting *pk_n64_paint(pk_job *job, pk_n64_geometry *geometry, pk_bounds bounds,
                                pk_tree *choices)
{
    pk_paint_request request = make_request(&job->arena, geometry, bounds);
    const pk_painting *painting = pk_plan_painting(job, &request);
    if (!painting)
        return NULL;
    group_by_cluster(&job->arena, geometry, &request.mesh, painting);
    pk_report_painting(job, painting, choices);
    return painting;
}
