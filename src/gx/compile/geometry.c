#include "gx/compile/geometry.h"

#include "base/limits.h"
#include "gx/compile/chunk_encode.h"

/* Half of what the rasteriser's texture coordinates hold, with their 17 bits of whole texels. */
enum { REACH_TEXELS = 1 << 15 };

static pk_uv_axis reach_of(pk_wrap wrap, int texels)
{
    double reach = (double)REACH_TEXELS / texels;
    return (pk_uv_axis){.wrap = wrap, .start = 0, .length = 1, .low = -reach, .high = reach};
}

static const pk_uv_range *find_uv_ranges(pk_arena *arena, const pk_scene *scene,
                                         const pk_gx_vertex_needs *needs)
{
    pk_uv_range *ranges = PK_NEW(arena, pk_uv_range, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (needs[i].texture_width > 0)
            ranges[i] = (pk_uv_range){.material_name = scene->materials.items[i].name,
                                      .is_textured = true,
                                      .axes = {reach_of(needs[i].wrap_u, needs[i].texture_width),
                                               reach_of(needs[i].wrap_v, needs[i].texture_height)}};
    return ranges;
}

static bool split_wide_faces(pk_job *job, pk_mesh *mesh, const pk_uv_range *ranges)
{
    uint32_t before = mesh->triangle_count;
    if (!pk_split_wide_faces(job, mesh, ranges, PK_MAX_TRIANGLES))
        return false;
    if (mesh->triangle_count > before)
        pk_note(job,
                "faces that span more texels than the GX can address are split, which adds %u "
                "triangles",
                mesh->triangle_count - before);
    return true;
}

static void build_shape(pk_job *job, const pk_gx_vertex_source *source, uint32_t material,
                        pk_effort effort, int vertex_format, pk_gx_shape *shape)
{
    pk_job search = *job;
    search.arena = pk_scratch(&job->arena);
    pk_gx_welded_mesh welded = pk_gx_weld_material(&search.arena, source, material, shape);
    uint32_t *places = PK_NEW(&search.arena, uint32_t, welded.vertex_count);
    for (uint32_t i = 0; i < welded.vertex_count; i++)
        places[i] = welded.vertices[i].entries[PK_GX_ARRAY_POSITIONS];
    pk_gx_figures figures =
        pk_gx_find_figures(&search, welded.indices, welded.triangle_count, places, effort);
    pk_gx_encode_chunks(&job->arena, &welded, &figures, vertex_format, shape);
    pk_release(&search.arena);
}

bool pk_gx_build_geometry(pk_job *job, const pk_scene *scene, const pk_options *options,
                          const pk_gx_vertex_needs *needs, int vertex_format,
                          pk_gx_geometry *geometry)
{
    uint32_t material_count = scene->materials.count;
    pk_mesh mesh = scene->meshes.items[0];
    pk_gx_vertex_source source = {
        .mesh = &mesh, .needs = needs, .ranges = find_uv_ranges(&job->arena, scene, needs)};
    if (!pk_uvs_are_in_range(&mesh, source.ranges)) {
        if (!split_wide_faces(job, &mesh, source.ranges))
            return false;
        source.shifts = pk_choose_uv_shifts(&job->arena, &mesh, source.ranges, material_count);
    }

    pk_scene working = *scene;
    working.meshes.items = &mesh;
    pk_quantised_mesh quantised;
    if (!pk_quantise_positions(job, &working, options, &quantised))
        return false;
    *geometry = (pk_gx_geometry){quantised.units_per_metre, quantised.bounds,
                                 PK_NEW(&job->arena, pk_gx_shape, material_count)};

    pk_arena scratch = pk_scratch(&job->arena);
    source.positions = quantised.positions;
    source.by_material = pk_group_by_material(&scratch, &mesh, &quantised, material_count);
    source.marks = PK_NEW(&scratch, uint32_t, mesh.vertex_count);
    pk_make_srgb_encoder(&source.encoder);
    for (uint32_t i = 0; i < material_count; i++)
        if (source.by_material.first[i + 1] > source.by_material.first[i])
            build_shape(job, &source, i, options->effort, vertex_format, &geometry->shapes[i]);
    pk_release(&scratch);
    return true;
}
