#include "gx/compile/painting.h"

#include "passes/split_edges.h"

/* Only their ratios count. The processor's work to call a cluster outweighs the GX's to draw it. */
static const pk_paint_prices prices = {.vertex = 12,
                                       .drawn_triangle = 24,
                                       .culled_triangle = 12,
                                       .cluster = 160,
                                       .material_change = 400,
                                       .stored_vertex = 2,
                                       .place = 1,
                                       .order = 2};

/* A back has vertices of its own, so that it is lit as it faces. */
static void add_backs(pk_mesh *mesh, const pk_gx_material *materials)
{
    uint32_t count = mesh->triangle_count;
    for (uint32_t front = 0; front < count; front++) {
        if (!(materials[mesh->materials[front]].record.flags & PK_GX_TWO_SIDED))
            continue;
        uint32_t back = mesh->triangle_count++;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = mesh->indices[3 * front + 2 - corner];
            uint32_t added = mesh->indices[3 * back + corner] =
                pk_add_vertex_between(mesh, vertex, vertex, 0);
            if (mesh->normals)
                mesh->normals[added] = pk_scale(mesh->normals[vertex], -1);
        }
        if (mesh->nodes)
            mesh->nodes[back] = mesh->nodes[front];
        mesh->materials[back] = mesh->materials[front];
    }
}

bool pk_gx_prepare_painting(pk_job *job, const pk_options *options, const pk_live_list *live,
                            pk_scene *scene, pk_gx_material *materials)
{
    pk_mesh cut = scene->meshes.items[0];
    if (!pk_prepare_painting(job, scene, options, live, pk_opaque_sides(&job->arena, scene), &cut))
        return false;
    pk_mesh sided = pk_copy_with_room(&job->arena, &cut, 3 * cut.triangle_count);
    add_backs(&sided, materials);
    scene->meshes.items = PK_COPY(&job->arena, &sided, 1);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        materials[i].record.flags &= ~PK_GX_TWO_SIDED;
    return true;
}

/* Its fronts run anticlockwise again. */
static pk_mesh join_meshes(pk_arena *arena, const pk_gx_welded_mesh *meshes, uint32_t count)
{
    size_t vertex_count = 0, triangle_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        vertex_count += meshes[i].vertex_count;
        triangle_count += meshes[i].triangle_count;
    }
    pk_mesh all = {.positions = PK_NEW(arena, pk_vec3, vertex_count),
                   .indices = PK_NEW(arena, uint32_t, 3 * triangle_count),
                   .materials = PK_NEW(arena, uint32_t, triangle_count)};
    for (uint32_t material = 0; material < count; material++) {
        const pk_gx_welded_mesh *mesh = &meshes[material];
        for (uint32_t i = 0; i < mesh->triangle_count; i++) {
            for (int corner = 0; corner < 3; corner++)
                all.indices[3 * all.triangle_count + corner] =
                    all.vertex_count + mesh->indices[3 * i + 2 - corner];
            all.materials[all.triangle_count++] = material;
        }
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            all.positions[all.vertex_count++] = mesh->positions[i];
    }
    return all;
}

bool pk_gx_paint(pk_job *job, const pk_gx_vertex_source *source, const pk_gx_welded_mesh *meshes,
                 pk_gx_geometry *geometry)
{
    uint32_t count = source->material_count;
    pk_mesh mesh = join_meshes(&job->arena, meshes, count);
    bool *is_see_through = PK_NEW(&job->arena, bool, count);
    for (uint32_t i = 0; i < count; i++)
        is_see_through[i] = source->needs[i].is_see_through;
    pk_paint_request request = {.mesh = mesh,
                                .bounds = geometry->bounds,
                                .material_count = count,
                                .is_see_through = is_see_through,
                                .prices = prices};
    geometry->painting = pk_plan_painting(job, &request);
    return geometry->painting != NULL;
}

uint32_t pk_gx_zones_by_cluster(pk_arena *arena, const pk_gx_welded_mesh *mesh,
                                const uint32_t *clusters, pk_groups *zones)
{
    /* One material's clusters have consecutive numbers, since its triangles do. */
    uint32_t lowest = PK_NONE, count = 0, *keys = PK_NEW(arena, uint32_t, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (clusters[i] == PK_NONE)
            continue;
        lowest = count ? lowest : clusters[i];
        count += clusters[i] - lowest == count;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        keys[i] = clusters[i] == PK_NONE ? count : clusters[i] - lowest;
    *zones = pk_group_by(arena, keys, mesh->triangle_count, count + 1);
    return count;
}

void pk_gx_put_orders(pk_writer *out, pk_block_header *header, const pk_painting *painting,
                      const uint32_t *clusters, uint32_t chunk_count)
{
    pk_arena scratch = pk_scratch(out->arena);
    pk_groups chunks = pk_group_by(&scratch, clusters, chunk_count, painting->cluster_count);
    pk_writer list = {.arena = &scratch};
    pk_gx_orders_record record = {0};
    pk_store_float(record.wrong_share, painting->wrong_share);
    pk_store_float(record.fixed_wrong_share, painting->fixed_wrong_share);
    pk_write32(record.order_count, painting->order_count);
    memcpy(record.order_of_cell, painting->order_of_cell, sizeof record.order_of_cell);
    pk_begin_section(out, header, PK_GX_ORDERS_TAG, sizeof(float));
    pk_put_bytes(out, &record, sizeof record);
    pk_put32(out, 0);
    for (uint32_t number = 0; number < painting->order_count; number++) {
        pk_draw_order order = painting->orders[number];
        for (uint32_t turn = 0; turn < order.count; turn++) {
            const uint32_t *first = &chunks.first[order.clusters[turn]];
            for (uint32_t i = first[0]; i < first[1]; i++)
                pk_put16(&list, chunks.members[i]);
        }
        pk_put32(out, list.size / sizeof(pk_stored16));
    }
    pk_put_bytes(out, list.data, list.size);
    pk_end_section(out, header);
    pk_release(&scratch);
}
