#include "gx/compile/geometry.h"

#include "gx/compile/chunk_encode.h"

static void build_shape(pk_job *job, const pk_gx_vertex_source *source, uint32_t material,
                        pk_effort effort, int vertex_format, pk_gx_shape *shape)
{
    /* The search neither notes nor fails, so a copy of the job can hold all its temporaries. */
    pk_job search = *job;
    search.arena = pk_scratch(&job->arena);
    pk_gx_welded_mesh welded = pk_gx_weld_material(&search.arena, source, material, shape);
    pk_gx_figures figures =
        pk_gx_find_figures(&search, welded.indices, welded.triangle_count, welded.places, effort);
    pk_gx_encode_chunks(&job->arena, &welded, &figures, effort, vertex_format, shape);
    pk_release(&search.arena);
}

bool pk_gx_build_geometry(pk_job *job, const pk_scene *scene, const pk_options *options,
                          const pk_gx_vertex_needs *needs, int vertex_format,
                          pk_gx_geometry *geometry)
{
    pk_gx_vertex_source source;
    if (!pk_gx_prepare_vertices(job, scene, options, needs, &source))
        return false;
    *geometry = (pk_gx_geometry){source.quantised.units_per_metre, source.quantised.bounds,
                                 PK_NEW(&job->arena, pk_gx_shape, scene->materials.count)};
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (source.by_material.first[i + 1] > source.by_material.first[i])
            build_shape(job, &source, i, options->effort, vertex_format, &geometry->shapes[i]);
    return true;
}
