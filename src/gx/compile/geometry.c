#include "gx/compile/geometry.h"

#include "gx/compile/arrange.h"
#include "gx/compile/chunk_encode.h"
#include "gx/compile/chunk_zones.h"
#include "gx/compile/painting.h"
#include "passes/chunks.h"
#include "passes/levels.h"

typedef enum zoning { BY_MATRIX, BY_PLACE, BY_LAYER } zoning;

typedef struct zoned_mesh {
    pk_gx_welded_mesh welded;
    pk_groups zones;
    uint32_t zone_count;
    bool is_two_sided;
} zoned_mesh;

static void append_figures(pk_arena *arena, pk_gx_figures *all, pk_gx_figures found, uint32_t zone)
{
    for (uint32_t i = 0; i < found.figures.count; i++) {
        pk_gx_figure figure = found.figures.items[i];
        figure.first_vertex += all->vertices.count;
        figure.zone = zone;
        PK_PUSH(arena, &all->figures, figure);
    }
    for (uint32_t i = 0; i < found.vertices.count; i++)
        PK_PUSH(arena, &all->vertices, found.vertices.items[i]);
}

static pk_gx_figures search_zones(pk_job *job, const zoned_mesh *mesh, bool is_anticlockwise,
                                  pk_effort effort)
{
    const pk_gx_welded_mesh *welded = &mesh->welded;
    uint32_t *indices = PK_NEW(&job->arena, uint32_t, 3 * (size_t)welded->triangle_count);
    for (uint32_t i = 0; i < 3 * welded->triangle_count; i++)
        indices[i] =
            welded
                ->indices[3 * mesh->zones.members[i / 3] + (is_anticlockwise ? 2 - i % 3 : i % 3)];
    pk_gx_figures all = {0};
    for (uint32_t zone = 0; zone < mesh->zone_count; zone++) {
        const uint32_t *first = &mesh->zones.first[zone];
        pk_gx_figures found = pk_gx_find_figures(job, &indices[3 * first[0]], first[1] - first[0],
                                                 welded->places, mesh->is_two_sided, effort);
        if (zone == 0)
            all = found;
        else
            append_figures(&job->arena, &all, found, zone);
    }
    return all;
}

/* A ribbon that is free with one winding costs a vertex with the other, and the GX can cull either.
 * So the longest search tries both. */
static pk_gx_figures find_figures(pk_job *job, const zoned_mesh *mesh, pk_effort effort,
                                  pk_gx_shape *shape)
{
    pk_gx_figures clockwise = search_zones(job, mesh, false, effort);
    if (mesh->is_two_sided || effort != PK_EFFORT_BEST)
        return clockwise;
    pk_gx_figures anticlockwise = search_zones(job, mesh, true, effort);
    shape->is_anticlockwise = anticlockwise.vertices.count < clockwise.vertices.count;
    return shape->is_anticlockwise ? anticlockwise : clockwise;
}

static void build_shape(pk_job *job, const pk_gx_vertex_source *source, uint32_t group,
                        zoning zones, bool orders_figures, pk_effort effort, int vertex_format,
                        pk_gx_shape *shape)
{
    /* The search neither notes nor fails, so a copy of the job can hold all its temporaries. */
    pk_job search = *job;
    search.arena = pk_scratch(&job->arena);
    zoned_mesh mesh = {.welded = pk_gx_weld_material(&search.arena, source, group, shape),
                       .is_two_sided = source->needs[group % source->material_count].is_two_sided};
    pk_bounds bounds = source->quantised.bounds;
    if (zones == BY_PLACE)
        mesh.zone_count = pk_gx_zones_by_place(&search.arena, &mesh.welded, bounds, &mesh.zones);
    else if (zones == BY_LAYER)
        mesh.zone_count = pk_gx_zones_by_layer(&search.arena, &mesh.welded, bounds, &mesh.zones);
    else
        mesh.zone_count = pk_gx_find_zones(&search.arena, &mesh.welded, effort, &mesh.zones);
    pk_gx_figures figures = find_figures(&search, &mesh, effort, shape);
    if (orders_figures)
        pk_gx_order_figures(&search.arena, &mesh.welded, bounds, mesh.is_two_sided, &figures);
    pk_gx_encode_chunks(&job->arena, &mesh.welded, &figures, effort, vertex_format, shape);
    pk_release(&search.arena);
}

/* `clusters` has one for each triangle. Each that occurs becomes a zone. */
static void build_clusters(pk_job *job, const pk_gx_welded_mesh *welded, const uint32_t *clusters,
                           pk_effort effort, int vertex_format, pk_gx_shape *shape)
{
    pk_job search = *job;
    search.arena = pk_scratch(&job->arena);
    zoned_mesh mesh = {.welded = *welded};
    mesh.zone_count = pk_gx_zones_by_cluster(&search.arena, welded, clusters, &mesh.zones);
    if (mesh.zone_count) {
        pk_gx_figures figures = find_figures(&search, &mesh, effort, shape);
        pk_gx_encode_chunks(&job->arena, welded, &figures, effort, vertex_format, shape);
        for (pk_gx_list_chunk *chunk = shape->chunks; chunk < shape->chunks + shape->chunk_count;
             chunk++)
            chunk->zone = clusters[mesh.zones.members[mesh.zones.first[chunk->zone]]];
    } else {
        *shape = (pk_gx_shape){0};
    }
    pk_release(&search.arena);
}

static bool build_painted_shapes(pk_job *job, const pk_gx_vertex_source *source, pk_effort effort,
                                 int vertex_format, pk_gx_geometry *geometry)
{
    pk_gx_welded_mesh *meshes = PK_NEW(&job->arena, pk_gx_welded_mesh, source->material_count);
    for (uint32_t i = 0; i < source->material_count; i++)
        if (source->by_material.first[i + 1] > source->by_material.first[i])
            meshes[i] = pk_gx_weld_material(&job->arena, source, i, &geometry->shapes[i]);
    if (!pk_gx_paint(job, source, meshes, geometry))
        return false;
    const uint32_t *clusters = geometry->painting->clusters;
    for (uint32_t i = 0; i < source->material_count; i++) {
        build_clusters(job, &meshes[i], clusters, effort, vertex_format, &geometry->shapes[i]);
        clusters += meshes[i].triangle_count;
    }
    return true;
}

bool pk_gx_build_geometry(pk_job *job, const pk_scene *scene, const pk_options *options,
                          const pk_gx_vertex_needs *needs, int vertex_format,
                          pk_gx_geometry *geometry)
{
    pk_gx_vertex_source source;
    if (!pk_gx_prepare_vertices(job, scene, options, needs, &source))
        return false;
    uint32_t shape_count = pk_level_count(scene) * scene->materials.count;
    *geometry =
        (pk_gx_geometry){source.quantised.units_per_metre, source.quantised.bounds, source.skinning,
                         PK_NEW(&job->arena, pk_gx_shape, shape_count), options->lod_error_pixels};
    if (options->no_zbuffer)
        return build_painted_shapes(job, &source, options->effort, vertex_format, geometry);
    zoning usual = pk_wants_chunks(scene, options) ? BY_PLACE : BY_MATRIX;
    bool sorts = geometry->sorts_chunks = !options->is_plain && !scene->rig.bones.count;
    for (uint32_t i = 0; i < shape_count; i++) {
        uint32_t material = i % scene->materials.count;
        bool blends = scene->materials.items[material].alpha_mode == PK_ALPHA_BLEND;
        if (!needs[material].is_left_out &&
            source.by_material.first[i + 1] > source.by_material.first[i])
            build_shape(job, &source, i, sorts && blends ? BY_LAYER : usual,
                        !options->is_plain && !blends, options->effort, vertex_format,
                        &geometry->shapes[i]);
    }
    return true;
}
