#include "superfx/compile/mesh_advice.h"

#include "passes/simplify.h"
#include "superfx/compile/mesh.h"

static const uint32_t budgets[] = {1000, 800, 650, 500, 400, 300, 200, 100};

static bool fits(const pk_job *job, const pk_scene *whole, pk_mesh mesh, const pk_options *options)
{
    pk_job trial = {.arena = pk_scratch(&job->arena),
                    .thread_count = job->thread_count,
                    .instruction_set = job->instruction_set};
    pk_scene scene = *whole;
    scene.meshes.items = &mesh;
    scene.full_mesh = whole->meshes.items;
    bool is_compiled =
        pk_compile_sfx_mesh(&trial, &scene, options, &(pk_sfx_mesh){0}, &(pk_sfx_palette){0});
    pk_release(&trial.arena);
    return is_compiled;
}

uint32_t pk_find_fitting_triangles(const pk_job *job, const pk_scene *scene,
                                   const pk_options *options)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_options hasty = *options;
    hasty.effort = PK_EFFORT_FAST;
    pk_simplifier *simplifier = pk_open_simplifier(&scratch, scene, &hasty);
    size_t low = 0, high = PK_COUNT(budgets); /* `high` fits, and those before `low` do not */
    while (low < high) {
        size_t middle = (low + high - 1) / 2;
        if (budgets[middle] < scene->meshes.items[0].triangle_count &&
            fits(job, scene, pk_simplify(&scratch, simplifier, budgets[middle], NULL), &hasty))
            high = middle;
        else
            low = middle + 1;
    }
    pk_release(&scratch);
    return high < PK_COUNT(budgets) ? budgets[high] : 0;
}
