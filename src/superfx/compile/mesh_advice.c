#include "superfx/compile/mesh_advice.h"

#include "passes/simplify.h"
#include "superfx/compile/mesh.h"

static const uint32_t budgets[] = {1000, 800, 650, 500, 400, 300, 200, 100};

static bool fits(const pk_job *job, const pk_scene *whole, pk_mesh mesh, pk_options options)
{
    pk_job trial = {.arena = pk_scratch(&job->arena),
                    .thread_count = job->thread_count,
                    .instruction_set = job->instruction_set};
    pk_bounds bounds = pk_model_bounds(whole);
    pk_scene scene = *whole;
    scene.meshes.items = &mesh;
    scene.full_bounds = &bounds;
    options.effort = PK_EFFORT_FAST;
    bool is_compiled =
        pk_compile_sfx_mesh(&trial, &scene, &options, &(pk_sfx_mesh){0}, &(pk_sfx_palette){0});
    pk_release(&trial.arena);
    return is_compiled;
}

uint32_t pk_find_fitting_triangles(const pk_job *job, const pk_scene *scene,
                                   const pk_options *options)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_simplified levels[PK_COUNT(budgets)];
    pk_simplify_levels(&scratch, scene, budgets, PK_COUNT(budgets), levels);
    size_t low = 0, high = PK_COUNT(budgets); /* `high` fits, and those before `low` do not */
    while (low < high) {
        size_t middle = (low + high - 1) / 2;
        if (budgets[middle] < scene->meshes.items[0].triangle_count &&
            fits(job, scene, levels[middle].mesh, *options))
            high = middle;
        else
            low = middle + 1;
    }
    pk_release(&scratch);
    return high < PK_COUNT(budgets) ? budgets[high] : 0;
}
