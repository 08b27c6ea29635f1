/* Nothing here predicts a compiler: each candidate is compiled, and its bytes are measured. For
 * each size of the textures a search finds the most triangles that fit, and pictures then decide
 * between the sizes. */
#include "driver/budget.h"

#include "driver/budget_trial.h"
#include "texture/resize.h"

enum { MOST_TRIALS = 14, SMALLEST_TEXTURE_SIDE = 8, FEW_TRIANGLES = 50 };

/* A trial that takes this much of a limit ends the search. */
static const double full_load = 0.97;

typedef struct search {
    pk_job *job;
    pk_builder *build;
    pk_request request;
    uint32_t triangle_count; /* of the whole model */
    /* The least of each measure in any trial that built, and the last error of one that did not. */
    double least_triangles, least_bytes, least_ms;
    const char *error;
} search;

static pk_trial *try_count(search *state, uint32_t triangles)
{
    pk_trial *trial = pk_run_trial(state->job, state->build, &state->request, triangles);
    if (trial->job.error) {
        state->error = pk_format(&state->job->arena, "%s", trial->job.error);
    } else {
        state->least_triangles = fmin(state->least_triangles, trial->triangles);
        state->least_bytes = fmin(state->least_bytes, trial->bytes);
        state->least_ms = fmin(state->least_ms, trial->frame_ms);
    }
    return trial;
}

typedef struct sample {
    double triangles, load;
} sample;

/* Interpolates between a count that fits and one that does not, but keeps clear of both. */
static uint32_t next_count(sample fits, sample over, int trial_count)
{
    double share = isfinite(over.load) ? (0.99 - fits.load) / (over.load - fits.load) : 0.4;
    double margin = trial_count < 3 ? 0.001 : 0.25;
    if (fits.triangles == 0 && trial_count >= 3)
        share /= trial_count * trial_count;
    else
        share = fmin(fmax(share, margin), 1 - margin);
    double count = fits.triangles + share * (over.triangles - fits.triangles);
    return (uint32_t)fmin(fmax(count, fits.triangles + 1), over.triangles - 1);
}

/* Takes over `trial`, the first. NULL if not even one triangle fits. */
static pk_trial *find_most_triangles(search *state, pk_trial *trial)
{
    pk_trial *best = NULL;
    sample fits = {0, 0}, over = {state->triangle_count + 1.0, INFINITY};
    for (int trial_count = 1;; trial_count++) {
        if (trial->load <= 1) {
            pk_end_trial(best);
            best = trial;
            fits = (sample){trial->asked, trial->load};
        } else {
            over = (sample){trial->asked, trial->load};
            pk_end_trial(trial);
        }
        double gap = over.triangles - fits.triangles;
        if (gap <= fmax(1, fits.triangles / 100) || (best && trial_count >= MOST_TRIALS) ||
            (best && best->load >= full_load && gap < fits.triangles / 8) ||
            (best && best->triangles >= full_load * state->request.options->most_triangles &&
             state->request.options->most_triangles))
            return best;
        if (over.triangles > state->triangle_count)
            trial = try_count(
                state, (uint32_t)fmin(ceil(fits.triangles / fits.load), state->triangle_count));
        else
            trial = try_count(state, next_count(fits, over, trial_count));
    }
}

/* A model just over --triangles may fit once the compiler has dropped what it cannot draw. */
static pk_trial *try_first(search *state)
{
    uint32_t limit = (uint32_t)state->request.options->most_triangles;
    bool tries_whole = !limit || state->triangle_count <= limit + limit / 8;
    return try_count(state, tries_whole ? state->triangle_count : limit);
}

static int longest_texture_side(const pk_scene *scene)
{
    int side = 0;
    for (uint32_t i = 0; i < scene->images.count; i++) {
        pk_pixels pixels = scene->images.items[i].pixels;
        side = pk_max(side, pk_max(pixels.width, pixels.height));
    }
    return side;
}

static pk_resize_rules rules_for(const pk_scene *scene, uint32_t image)
{
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        const pk_material *material = &scene->materials.items[i];
        const pk_map *map = &material->maps[PK_MAP_COLOR];
        if (map->image == image)
            return (pk_resize_rules){
                map->wrap_u, map->wrap_v,
                material->alpha_mode == PK_ALPHA_CUTOUT ? material->alpha_cutoff : 0, map->nearest};
    }
    return (pk_resize_rules){0};
}

/* A copy of the scene whose images are halved until no side is over `side`. */
static const pk_scene *shrink_textures(pk_job *job, const pk_scene *scene, int side)
{
    pk_scene *copy = PK_COPY(&job->arena, scene, 1);
    copy->images.items = PK_COPY(&job->arena, scene->images.items, scene->images.count);
    for (uint32_t i = 0; i < copy->images.count; i++) {
        pk_pixels *pixels = &copy->images.items[i].pixels;
        int halvings = 0;
        while (pk_max(pixels->width, pixels->height) >> halvings > side)
            halvings++;
        pk_resize_rules rules = rules_for(scene, i);
        if (halvings)
            *pixels = pk_resize(job, &job->arena, *pixels, pk_max(pixels->width >> halvings, 1),
                                pk_max(pixels->height >> halvings, 1), &rules);
    }
    return copy;
}

/* Smaller textures are tried until the picture gets worse. They must gain clearly to be taken. */
static pk_trial *find_best_looking(search *state)
{
    static const double least_gain = 0.97;
    const pk_options *options = state->request.options;
    const pk_scene *scene = state->request.scene;
    pk_trial *first = try_first(state);
    int side = longest_texture_side(scene);
    if ((!options->most_bytes && options->budget_ms == 0) || side <= SMALLEST_TEXTURE_SIDE ||
        (first->load <= 1 && first->asked == state->triangle_count))
        return find_most_triangles(state, first);

    pk_trial *reference = try_first(state), *best = find_most_triangles(state, first);
    double least_error = best ? pk_compare_trials(reference, best) : INFINITY;
    while ((side /= 2) >= SMALLEST_TEXTURE_SIDE && !(best && best->asked >= reference->asked)) {
        state->request.scene = shrink_textures(state->job, scene, side);
        pk_trial *rival =
            find_most_triangles(state, best ? try_count(state, best->asked) : try_first(state));
        double error = rival ? pk_compare_trials(reference, rival) : INFINITY;
        if (error < least_gain * least_error) {
            pk_end_trial(best);
            best = rival;
            least_error = error;
        } else {
            /* Until it buys triangles, a size says nothing of smaller ones: a compiler may have
             * shrunk the textures further already. */
            bool bought_triangles = rival && best && rival->asked > best->asked + best->asked / 8;
            bool is_past_best = bought_triangles && rival->asked > FEW_TRIANGLES &&
                                error * least_gain > least_error;
            pk_end_trial(rival);
            if (is_past_best)
                break;
        }
    }
    pk_end_trial(reference);
    return best;
}

static bool refuse(const search *state)
{
    pk_job *job = state->job;
    const pk_options *options = state->request.options;
    if (!isfinite(state->least_bytes)) {
        job->error = state->error;
        return false;
    }
    if (options->most_bytes && state->least_bytes > options->most_bytes)
        return pk_fail(job, "--max-bytes %d cannot be met; the least that can is %.0f",
                       options->most_bytes, state->least_bytes);
    if (options->budget_ms > 0 && state->least_ms > options->budget_ms)
        return pk_fail(job, "--budget %g cannot be met; the least that can is %g",
                       options->budget_ms, ceil(state->least_ms * 1000 + 0.01) / 1000);
    if (options->most_triangles && state->least_triangles > options->most_triangles)
        return pk_fail(job, "--triangles %d cannot be met; the least that can is %.0f",
                       options->most_triangles, state->least_triangles);
    return pk_fail(job, "the limits can each be met, but not together; raise one");
}

static void tell_what_was_given_up(pk_job *job, const pk_request *request, const pk_trial *best,
                                   pk_tree *choices)
{
    const pk_options *options = request->options;
    pk_writer text = {.arena = &job->arena};
    if (request->scene->meshes.count &&
        best->asked < request->scene->meshes.items[0].triangle_count)
        pk_print(&text, "%.0f of its %u triangles", best->triangles,
                 request->scene->meshes.items[0].triangle_count);
    int side = longest_texture_side(&best->scene), old_side = longest_texture_side(request->scene);
    if (side < old_side)
        pk_print(&text, "%stextures of at most %d texels a side, from %d",
                 text.size ? ", and " : "", side, old_side);
    if (!text.size)
        return;
    if (options->budget_ms > 0)
        pk_print(&text, "; its worst view takes an estimated %.3f ms", best->frame_ms);
    if (options->most_bytes)
        pk_print(&text, "; it takes %.0f bytes", best->bytes);
    const char *kept = pk_written_text(&text);
    pk_add_text(choices, "kept_within_budget", kept);
    if (options->budget_ms > 0 || options->most_bytes)
        pk_note(job, "within the budget the model keeps %s", kept);
}

/* A tree may still grow, so it must name an arena that lives on. */
static void move_tree(pk_tree *tree, pk_arena *arena)
{
    tree->arena = arena;
    for (pk_tree *child = tree->first; child; child = child->next)
        move_tree(child, arena);
}

bool pk_build_within_budget(pk_job *job, pk_builder *build, const pk_request *request,
                            pk_artifact *artifact)
{
    const pk_options *options = request->options;
    if (!options->most_triangles && !options->most_bytes && options->budget_ms == 0)
        return build(job, request, artifact);
    const pk_scene *scene = request->scene;
    search state = {job,      build,
                    *request, scene->meshes.count ? scene->meshes.items[0].triangle_count : 1,
                    INFINITY, INFINITY,
                    INFINITY};
    /* Source, demos and logs all hold the block. Only Tiny3D's file is compiled another way. */
    bool is_measured =
        pk_has_ending(request->output_path, ".bin") || pk_has_ending(request->output_path, ".t3dm");
    if (!is_measured)
        state.request.output_path = "model.bin";
    pk_trial *best = find_best_looking(&state);
    if (!best)
        return refuse(&state);

    bool built = true;
    if (is_measured) {
        *artifact = best->artifact;
        for (uint32_t i = 0; i < best->job.notes.count; i++)
            PK_PUSH(&job->arena, &job->notes, best->job.notes.items[i]);
        for (uint32_t i = 0; i < best->job.files_read.count; i++)
            PK_PUSH(&job->arena, &job->files_read, best->job.files_read.items[i]);
    } else {
        pk_request reduced = *request;
        reduced.scene = &best->scene;
        built = build(job, &reduced, artifact);
    }
    if (built)
        tell_what_was_given_up(job, request, best, artifact->choices);
    pk_adopt(&job->arena, &best->job.arena);
    if (built)
        move_tree(artifact->choices, &job->arena);
    return built;
}
