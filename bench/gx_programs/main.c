/* bench_strips MODEL
 * Welds the model as for GX, and prints the least CPU milliseconds on one thread of meshoptimizer's
 * cache ordering and stripifier, of our search at `normal`, and of our search at `best`. */
#include "base/platform.h"
#include "bench/timing.h"
#include "driver/driver.h"
#include "gx/compile/attribute.h"
#include "gx/compile/strip.h"

#include <meshoptimizer.h>
#include <stdio.h>

typedef struct workload {
    pk_job *job;
    PK_LIST(pk_gx_welded_mesh) meshes;
    PK_LIST(bool) are_two_sided;
    pk_effort effort;
} workload;

static pk_gx_vertex_needs needs_of(const pk_scene *scene, const pk_material *material)
{
    uint32_t image = material->maps[PK_MAP_COLOR].image;
    pk_pixels texture = image == PK_NONE ? (pk_pixels){0} : scene->images.items[image].pixels;
    return (pk_gx_vertex_needs){.normals = material->lit ? PK_GX_NORMALS_FOR_LIGHTING
                                                         : PK_GX_NORMALS_UNUSED,
                                .color = true,
                                .color_factor = material->color,
                                .texture_width = pk_min(texture.width, 1024),
                                .texture_height = pk_min(texture.height, 1024)};
}

static bool load_meshes(const char *path, workload *work)
{
    pk_job *job = work->job;
    pk_options options = pk_default_options();
    options.size_units = 8192;
    options.crease_degrees = 180;
    pk_file file = {.path = path};
    pk_scene scene;
    if (!pk_read_file(job, &job->arena, path, &file.bytes) ||
        !pk_load_scene(job, file, &options, &scene))
        return false;

    pk_gx_vertex_needs *needs = PK_NEW(&job->arena, pk_gx_vertex_needs, scene.materials.count);
    for (uint32_t i = 0; i < scene.materials.count; i++)
        needs[i] = needs_of(&scene, &scene.materials.items[i]);
    pk_gx_vertex_source source;
    if (!pk_gx_prepare_vertices(job, &scene, &options, needs, &source))
        return false;
    for (uint32_t i = 0; i < scene.materials.count; i++) {
        if (source.by_material.first[i + 1] == source.by_material.first[i])
            continue;
        PK_PUSH(&job->arena, &work->meshes,
                pk_gx_weld_material(&job->arena, &source, i, &(pk_gx_shape){0}));
        PK_PUSH(&job->arena, &work->are_two_sided, scene.materials.items[i].two_sided);
    }
    return true;
}

static void run_meshoptimizer(void *context)
{
    const workload *work = context;
    pk_arena scratch = pk_scratch(&work->job->arena);
    for (uint32_t i = 0; i < work->meshes.count; i++) {
        const pk_gx_welded_mesh *mesh = &work->meshes.items[i];
        size_t count = 3 * (size_t)mesh->triangle_count;
        uint32_t *ordered = PK_NEW(&scratch, uint32_t, count);
        uint32_t *strips = PK_NEW(&scratch, uint32_t, meshopt_stripifyBound(count));
        meshopt_optimizeVertexCacheStrip(ordered, mesh->indices, count, mesh->vertex_count);
        meshopt_stripify(strips, ordered, count, mesh->vertex_count, PK_NONE);
    }
    pk_release(&scratch);
}

static void run_search(void *context)
{
    const workload *work = context;
    pk_job job = *work->job;
    job.arena = pk_scratch(&work->job->arena);
    for (uint32_t i = 0; i < work->meshes.count; i++) {
        const pk_gx_welded_mesh *mesh = &work->meshes.items[i];
        bool is_two_sided = work->are_two_sided.items[i];
        int windings = work->effort == PK_EFFORT_BEST && !is_two_sided ? 2 : 1;
        for (int pass = 0; pass < windings; pass++)
            pk_gx_find_figures(&job, mesh->indices, mesh->triangle_count, mesh->places,
                               is_two_sided, work->effort);
    }
    pk_release(&job.arena);
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fprintf(stderr, "usage: %s MODEL\n", arguments[0]);
        return 2;
    }
    pk_job job = pk_make_job();
    job.thread_count = 1;
    workload work = {.job = &job, .effort = PK_EFFORT_NORMAL};
    if (!load_meshes(arguments[1], &work)) {
        fprintf(stderr, "%s\n", job.error);
        return 1;
    }
    double peer_ms = least_cpu_ms(run_meshoptimizer, &work);
    double normal_ms = least_cpu_ms(run_search, &work);
    work.effort = PK_EFFORT_BEST;
    printf("%.4f %.4f %.4f\n", peer_ms, normal_ms, least_cpu_ms(run_search, &work));
    pk_release(&job.arena);
    return 0;
}
