#include "gx/compile/attribute_source.h"

#include "base/limits.h"
#include "passes/levels.h"

_Static_assert(PK_MAX_BONES + PK_MAX_BLENDS <= PK_GX_MAX_MATRICES,
               "the demo has room for any pose");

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

static pk_groups group_triangles(pk_arena *arena, const pk_scene *scene,
                                 const pk_gx_vertex_source *source)
{
    pk_mesh keyed = source->mesh;
    if (keyed.subsets) {
        keyed.materials = PK_COPY(arena, keyed.materials, keyed.triangle_count);
        for (uint32_t i = 0; i < keyed.triangle_count; i++)
            keyed.materials[i] +=
                scene->subsets.items[keyed.subsets[i]].level * source->material_count;
    }
    return pk_group_by_material(arena, &keyed, &source->quantised,
                                pk_level_count(scene) * source->material_count);
}

bool pk_gx_prepare_vertices(pk_job *job, const pk_scene *scene, const pk_options *options,
                            const pk_gx_vertex_needs *needs, pk_gx_vertex_source *source)
{
    uint32_t material_count = scene->materials.count;
    *source = (pk_gx_vertex_source){.mesh = scene->meshes.items[0],
                                    .needs = needs,
                                    .ranges = find_uv_ranges(&job->arena, scene, needs)};
    pk_mesh *mesh = &source->mesh;
    if (!pk_uvs_are_in_range(mesh, source->ranges)) {
        if (!pk_split_wide_faces(job, mesh, source->ranges))
            return false;
        source->shifts = pk_choose_uv_shifts(&job->arena, mesh, source->ranges, material_count);
    }

    pk_scene working = *scene;
    working.meshes.items = mesh;
    if (!pk_quantise_positions(job, &working, options, &source->quantised))
        return false;
    if (scene->rig.bones.count)
        source->skinning = pk_reduce_weights(job, &scene->rig, mesh, options->most_blends);
    source->material_count = material_count;
    source->by_material = group_triangles(&job->arena, scene, source);
    source->marks = PK_NEW(&job->arena, uint32_t, mesh->vertex_count);
    pk_make_srgb_encoder(&source->encoder);
    return true;
}
