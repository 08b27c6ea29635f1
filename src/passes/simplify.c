/* The surface is halved again and again, and each stage is kept. A budget is reached from the last
 * stage above it, and the result is fitted to pictures of the original. */
#include "passes/simplify.h"

#include "passes/simplify_cluster.h"
#include "passes/simplify_collapse.h"
#include "passes/simplify_distance.h"
#include "passes/simplify_refit.h"
#include "passes/simplify_rooms.h"

enum {
    /* Clustering stops so far above the budget that the collapses decide the shape. */
    CLUSTERED_PER_KEPT = 8,
    FEWEST_CLUSTERED = 16000,
    /* Finer surfaces than this stray by less than the silhouettes' pixels. */
    MOST_FITTED_TRIANGLES = 4400,
    MOST_STAGES = 32,
};

/* The count down to which collapses are priced by quadrics alone. */
static const uint32_t most_watched_triangles[] = {
    [PK_EFFORT_FAST] = 0, [PK_EFFORT_NORMAL] = 1100, [PK_EFFORT_BEST] = MOST_FITTED_TRIANGLES};

struct pk_simplifier {
    pk_arena *arena;
    const pk_scene *scene;
    const pk_options *options;
    uint32_t cluster_goal; /* that the rest was made for; 0 at first */
    pk_surface original;
    pk_survey survey;
    pk_silhouettes *silhouettes; /* NULL until they are needed */
    pk_surface buried_last;      /* the original, of which the first stage is the rest */
    pk_stage stages[MOST_STAGES];
    uint32_t stage_count;
};

pk_simplifier *pk_open_simplifier(pk_arena *arena, const pk_scene *scene, const pk_options *options)
{
    pk_simplifier *state = PK_NEW(arena, pk_simplifier, 1);
    *state = (pk_simplifier){.arena = arena, .scene = scene, .options = options};
    return state;
}

/* Buried faces go before any other, unless a pose or a game may uncover them. */
static void make_first_stage(pk_simplifier *state, const bool *is_buried)
{
    const pk_surface *from = &state->original;
    pk_surface *to = &state->buried_last;
    *to = *from;
    to->corners = PK_NEW(state->arena, pk_surface_corner, 3 * (size_t)from->triangle_count);
    to->sources = PK_NEW(state->arena, uint32_t, from->triangle_count);
    float *exposures = PK_NEW(state->arena, float, from->triangle_count);
    bool may_move = state->options->has_parts || state->scene->rig.bones.count;
    uint32_t front = 0, back = from->triangle_count;
    for (uint32_t i = 0; i < from->triangle_count; i++) {
        uint32_t place = is_buried[i] && !may_move ? --back : front++;
        memcpy(&to->corners[3 * place], &from->corners[3 * i], 3 * sizeof *from->corners);
        to->sources[place] = from->sources[i];
        exposures[place] = state->survey.exposures[i];
    }
    pk_stage *first = &state->stages[0];
    first->surface = *to;
    first->surface.triangle_count = front ? front : from->triangle_count;
    first->costs = pk_measure_costs(state->arena, &first->surface, exposures);
    state->stage_count = 1;
}

static void study(pk_simplifier *state, uint32_t cluster_goal)
{
    pk_arena *arena = state->arena;
    state->cluster_goal = cluster_goal;
    state->original = pk_make_surface(arena, state->scene, state->options->has_parts);
    if (cluster_goal < state->original.triangle_count)
        pk_cluster_surface(arena, &state->original, cluster_goal, cluster_goal / 2);
    state->survey = pk_survey_surface(arena, &state->original);
    state->silhouettes = NULL;
    make_first_stage(state, pk_explore_rooms(arena, &state->original, state->survey.exposures));
}

static uint32_t choose_cluster_goal(uint32_t triangle_count, uint32_t budget)
{
    uint64_t goal = FEWEST_CLUSTERED;
    while (goal < (uint64_t)budget * CLUSTERED_PER_KEPT)
        goal *= 2;
    return triangle_count > 3 * goal ? (uint32_t)goal : UINT32_MAX;
}

static pk_silhouettes *silhouettes_of(pk_simplifier *state)
{
    if (!state->silhouettes)
        state->silhouettes = pk_trace_silhouettes(state->arena, &state->original);
    return state->silhouettes;
}

static pk_stage collapse(pk_arena *arena, pk_simplifier *state, const pk_stage *from,
                         uint32_t budget)
{
    bool is_watched = budget <= most_watched_triangles[state->options->effort];
    return pk_collapse(arena, from, is_watched ? silhouettes_of(state) : NULL, budget);
}

static pk_stage descend_to(pk_arena *scratch, pk_simplifier *state, uint32_t budget)
{
    for (uint32_t i = 0;; i++) {
        uint32_t half = state->stages[i].surface.triangle_count / 2;
        if (half < budget)
            return collapse(scratch, state, &state->stages[i], budget);
        if (i + 1 == state->stage_count)
            state->stages[state->stage_count++] =
                collapse(state->arena, state, &state->stages[i], half);
    }
}

static void refit(pk_arena *scratch, pk_simplifier *state, pk_surface *simple)
{
    if (simple->triangle_count <= MOST_FITTED_TRIANGLES)
        pk_fit_to_silhouettes(silhouettes_of(state), simple);
    pk_refit_normals(scratch, &state->original, &state->survey, simple);
    pk_remove_blotches(scratch, &state->original, &state->survey, simple);
    pk_regrow_cards(scratch, &state->original, simple);
}

/* Within the outline a surface moves mostly towards the eye or away, which shows less. Paint may
 * also slide, or fade, where nothing moves, and that only the costs tell. */
static float measure_error(pk_arena *scratch, pk_simplifier *state, const pk_stage *simple)
{
    static const float inner_share = 0.2f;
    const pk_surface *original = &state->original;
    bool *is_seen = PK_NEW(scratch, bool, state->scene->meshes.items[0].triangle_count);
    for (uint32_t i = 0; i < original->triangle_count; i++)
        is_seen[original->sources[i]] = state->survey.exposures[i] > 0;
    float surface = pk_surface_distance(scratch, original, &simple->surface, is_seen);
    float outline = pk_outline_distance(silhouettes_of(state), &simple->surface, surface);
    return pk_maxf(outline, pk_maxf(inner_share * surface, pk_mean_stage_error(simple)));
}

pk_mesh pk_simplify(pk_arena *arena, pk_simplifier *state, uint32_t budget, float *error_metres)
{
    pk_mesh mesh = state->scene->meshes.items[0];
    if (error_metres)
        *error_metres = 0;
    if (budget >= mesh.triangle_count)
        return mesh;
    uint32_t cluster_goal = choose_cluster_goal(mesh.triangle_count, budget);
    if (cluster_goal != state->cluster_goal)
        study(state, cluster_goal);
    if (state->original.triangle_count == 0) { /* none has an area, so any one stands for all */
        mesh.triangle_count = 1;
        return mesh;
    }
    if (budget >= state->stages[0].surface.triangle_count) {
        pk_surface unearthed = state->buried_last;
        unearthed.triangle_count = pk_min((int)unearthed.triangle_count, (int)budget);
        return pk_surface_to_mesh(arena, &unearthed);
    }
    pk_arena scratch = pk_scratch(arena);
    pk_stage simple = descend_to(&scratch, state, budget);
    refit(&scratch, state, &simple.surface);
    mesh = pk_surface_to_mesh(arena, &simple.surface);
    if (error_metres)
        *error_metres = measure_error(&scratch, state, &simple) * simple.surface.diagonal_metres;
    pk_release(&scratch);
    return mesh;
}
