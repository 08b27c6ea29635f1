#include "passes/simplify.h"

#include "passes/simplify_cluster.h"
#include "passes/simplify_collapse.h"
#include "passes/simplify_refit.h"

/* Clustering stops so far above the budget that the collapses decide the shape. */
enum { CLUSTERED_PER_KEPT = 8, FEWEST_CLUSTERED = 16000 };

static void cluster_if_fine(pk_arena *arena, pk_surface *surface, uint32_t budget)
{
    uint64_t wanted = (uint64_t)budget * CLUSTERED_PER_KEPT;
    wanted = wanted > FEWEST_CLUSTERED ? wanted : FEWEST_CLUSTERED;
    if (surface->triangle_count > 3 * wanted)
        pk_cluster_surface(arena, surface, (uint32_t)wanted, (uint32_t)wanted / 2);
}

void pk_simplify_levels(pk_arena *arena, const pk_scene *scene, const uint32_t *budgets,
                        uint32_t level_count, pk_simplified *levels)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    uint32_t level = 0;
    for (; level < level_count && budgets[level] >= mesh->triangle_count; level++)
        levels[level] = (pk_simplified){*mesh};
    if (level == level_count)
        return;

    pk_arena scratch = pk_scratch(arena);
    pk_surface surface = pk_make_surface(&scratch, scene);
    cluster_if_fine(&scratch, &surface, budgets[level]);
    pk_survey survey = pk_survey_surface(&scratch, &surface);
    pk_collapser *collapser = pk_begin_collapsing(&scratch, &surface, survey.exposures);
    for (; level < level_count; level++) {
        float error;
        pk_surface simple =
            pk_collapse_to(&scratch, collapser, budgets[level] ? budgets[level] : 1, &error);
        pk_refit_to_views(&scratch, &surface, &survey, &simple);
        pk_regrow_cards(&scratch, &surface, &simple);
        levels[level] = (pk_simplified){*mesh, error * surface.diagonal_metres};
        if (simple.triangle_count)
            levels[level].mesh = pk_surface_to_mesh(arena, &simple);
        else /* no triangle had an area, so any one stands for them all */
            levels[level].mesh.triangle_count = 1;
    }
    pk_release(&scratch);
}
