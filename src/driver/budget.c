/* Nothing here predicts a compiler: each candidate is compiled, and its bytes are measured. For
 * each size of the textures a search finds the most triangles that fit, and pictures then decide
 * between the sizes. */
#include "driver/budget.h"

#include "driver/budget_trial.h"
#include "texture/resize.h"

enum {
    MOST_TRIALS = 14,
    SMALLEST_TEXTURE_SIDE = 8,
    FEW_TRIANGLES = 50,
    MOST_FIRST_TRIANGLES = 8192, /* so that a large model is not compiled whole for nothing */
    /* Below this, time is saved only by covering fewer pixels, with what is no longer the model. */
    FEWEST_TIMED_TRIANGLES = 32,
};

/* A trial that takes this much of a limit ends the search. */
static const double full_load = 0.97;
/* The share of --triangles that is promised. */
static const double least_fill = 0.9;

typedef struct search {
    pk_job *job;
    pk_builder *build;
    pk_request request;
    pk_simplifier *simplifier;
    uint32_t fewest, most; /* triangles to ask for; the latter is the whole model */
    /* The least of each measure among the trials with the fewest triangles that built. A search
     * that finds nothing always tries those, so it can meet these. */
    uint32_t least_asked;
    double least_triangles, least_bytes, least_ms;
    const char *error;   /* of the last trial that did not build */
    bool ends_in_a_leap; /* the last search ended just below a count that built but was over */
} search;

static pk_trial *try_count(search *state, uint32_t triangles)
{
    pk_trial *trial =
        pk_run_trial(state->job, state->build, &state->request, state->simplifier, triangles);
    if (trial->job.error) {
        state->error = pk_format(&state->job->arena, "%s", trial->job.error);
    } else if (triangles <= state->least_asked) {
        if (triangles < state->least_asked)
            state->least_triangles = state->least_bytes = state->least_ms = INFINITY;
        state->least_asked = triangles;
        state->least_triangles = fmin(state->least_triangles, trial->triangles);
        state->least_bytes = fmin(state->least_bytes, trial->bytes);
        state->least_ms = fmin(state->least_ms, trial->frame_ms);
    }
    return trial;
}

typedef struct sample {
    double triangles, load;
} sample;

typedef struct bracket {
    sample fits, over; /* at first just outside the counts that may be asked for */
    sample last[2];    /* that built, the latest first; at first the origin */
    int trial_count;
} bracket;

/* Where the line through the last two samples reaches a load; infinite if it does not rise. */
static double count_at_load(const bracket *known, double load)
{
    sample a = known->last[0], b = known->last[1];
    double slope = (a.load - b.load) / (a.triangles - b.triangles);
    return slope > 0 ? a.triangles + (load - a.load) / slope : INFINITY;
}

static bool is_settled(const search *state, const bracket *known, const pk_trial *best)
{
    int limit = state->request.options->most_triangles;
    double fits = known->fits.triangles, gap = known->over.triangles - fits;
    if (gap <= 1 || (best && limit && best->triangles >= full_load * limit))
        return true;
    if (!best || known->over.triangles > state->most)
        return false;
    /* A trial that fails to build is the slowest kind, and tells the least. */
    double close_enough = isfinite(known->over.load) ? 1 - full_load : 1 - least_fill;
    return gap <= close_enough * fits || known->trial_count >= MOST_TRIALS ||
           (best->load >= full_load && count_at_load(known, 1) < fits + fits / 16);
}

/* Follows the line through the last two samples at first, and later only halves the bracket, which
 * bounds the search where loads are erratic. */
static uint32_t next_count(const search *state, const bracket *known)
{
    enum { TRUSTED_TRIALS = 5 };
    double low = known->fits.triangles + 1, high = known->over.triangles - 1;
    double guess = count_at_load(known, (1 + full_load) / 2);
    if (known->over.triangles > state->most)
        guess = fmax(guess, low * (1 + ldexp(1 - full_load, known->trial_count)));
    else if (low == state->fewest && guess < low)
        guess = low;
    else if (!(guess >= low && guess <= high) || known->trial_count > TRUSTED_TRIALS)
        guess = sqrt(fmax(low, high / 8) * high);
    return (uint32_t)fmin(fmax(guess, low), high);
}

/* Takes over `trial`, the first. NULL if not even the fewest triangles fit. */
static pk_trial *find_most_triangles(search *state, pk_trial *trial)
{
    pk_trial *best = NULL;
    bracket known = {.fits = {state->fewest - 1.0, 0}, .over = {state->most + 1.0, INFINITY}};
    for (;; trial = try_count(state, next_count(state, &known))) {
        sample found = {trial->asked, trial->load};
        known.trial_count++;
        if (isfinite(found.load)) {
            known.last[1] = known.last[0];
            known.last[0] = found;
        }
        if (found.load <= 1) {
            pk_end_trial(best);
            best = trial;
            known.fits = found;
        } else {
            pk_end_trial(trial);
            known.over = found;
        }
        if (is_settled(state, &known, best)) {
            state->ends_in_a_leap = isfinite(known.over.load);
            return best;
        }
    }
}

/* A model just over --triangles may fit once the compiler has dropped what it cannot draw. */
static uint32_t first_count(const search *state)
{
    uint32_t limit = (uint32_t)state->request.options->most_triangles;
    if (!limit)
        limit = MOST_FIRST_TRIANGLES;
    return state->most <= limit + limit / 8 ? state->most : limit;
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

/* A contest between sizes of the textures, which pictures decide. */
typedef struct contest {
    pk_trial *reference, *best;
    double least_error;
} contest;

/* Takes over `rival`. Returns whether it shows that still smaller textures would only be worse. */
static bool judge_rival(contest *state, pk_trial *rival)
{
    static const double least_gain = 0.97;
    double error = pk_compare_trials(state->reference, rival);
    if (!state->best || error < least_gain * state->least_error) {
        pk_end_trial(state->best);
        state->best = rival;
        state->least_error = error;
        return false;
    }
    bool is_past_best = rival->asked > state->best->asked + state->best->asked / 8 &&
                        rival->asked > FEW_TRIANGLES && error * least_gain > state->least_error;
    pk_end_trial(rival);
    return is_past_best;
}

/* Takes over `best`, which has the scene's own textures and may be NULL. A size that saves nothing
 * says nothing of smaller ones: a compiler may have shrunk the textures further already. */
static pk_trial *try_smaller_textures(search *state, pk_trial *best)
{
    const pk_scene *scene = state->request.scene;
    uint32_t count = best ? best->asked : state->fewest;
    uint64_t fine = 4 * (uint64_t)count + first_count(state);
    contest sizes = {.reference =
                         try_count(state, fine < state->most ? (uint32_t)fine : state->most),
                     .best = best};
    sizes.least_error = best ? pk_compare_trials(sizes.reference, best) : INFINITY;
    double load = best ? best->load : INFINITY;
    for (int side = longest_texture_side(scene) / 2;
         side >= SMALLEST_TEXTURE_SIDE && count < state->most; side /= 2) {
        state->request.scene = shrink_textures(state->job, state->request.scene, side);
        pk_trial *rival = try_count(state, count);
        if (rival->load > fmin(full_load * load, 1)) {
            pk_end_trial(rival);
            continue;
        }
        rival = find_most_triangles(state, rival);
        count = rival->asked;
        load = rival->load;
        if (judge_rival(&sizes, rival))
            break;
    }
    pk_end_trial(sizes.reference);
    return sizes.best;
}

/* Cuts can make one more triangle cost many faces, and so leap over the promised share. At another
 * effort the collapses come in another order, and the leaps elsewhere. Takes over `best`. */
static pk_trial *try_other_collapses(search *state, pk_trial *best)
{
    pk_options other = *state->request.options;
    other.effort = other.effort == PK_EFFORT_FAST ? PK_EFFORT_NORMAL : PK_EFFORT_FAST;
    pk_arena scratch = pk_scratch(&state->job->arena);
    search again = *state;
    again.simplifier = pk_open_simplifier(&scratch, state->request.scene, &other);
    pk_trial *rival = find_most_triangles(&again, try_count(&again, best->asked));
    pk_release(&scratch);
    bool is_fuller = rival && rival->triangles > best->triangles;
    pk_end_trial(is_fuller ? best : rival);
    return is_fuller ? rival : best;
}

static pk_trial *find_best_looking(search *state)
{
    const pk_options *options = state->request.options;
    pk_trial *best = find_most_triangles(state, try_count(state, first_count(state)));
    if (!options->most_bytes && options->budget_ms == 0)
        return best && state->ends_in_a_leap &&
                       best->triangles < least_fill * options->most_triangles
                   ? try_other_collapses(state, best)
                   : best;
    bool is_full =
        best &&
        (best->asked == state->most ||
         (options->most_triangles && best->triangles >= full_load * options->most_triangles));
    if (is_full || longest_texture_side(state->request.scene) <= SMALLEST_TEXTURE_SIDE)
        return best;
    return try_smaller_textures(state, best);
}

static bool refuse(const search *state)
{
    pk_job *job = state->job;
    const pk_options *options = state->request.options;
    if (state->least_asked == UINT32_MAX) {
        job->error = state->error;
        return false;
    }
    if (options->most_bytes && state->least_bytes > options->most_bytes)
        return pk_fail(job, "--max-bytes %d cannot be met; the least that can is %.0f",
                       options->most_bytes, state->least_bytes);
    if (options->budget_ms > 0 && state->least_ms > options->budget_ms)
        return pk_fail(job,
                       "--budget %g cannot be met; the least that can is %g; fewer triangles do "
                       "not save the time of clearing and filling pixels",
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
    else if (best->triangles < least_fill * options->most_triangles)
        pk_note(job,
                "the model keeps only %s: more would pass the budget or a limit of the console",
                kept);
}

/* A tree may still grow, so it must name an arena that lives on. */
static void move_tree(pk_tree *tree, pk_arena *arena)
{
    tree->arena = arena;
    for (pk_tree *child = tree->first; child; child = child->next)
        move_tree(child, arena);
}

/* The winner's files, or the form that was asked for from its scene. */
static bool deliver(pk_job *job, pk_builder *build, const pk_request *request, bool is_measured,
                    const pk_trial *best, pk_artifact *artifact)
{
    pk_request reduced = *request;
    reduced.scene = &best->scene;
    if (is_measured) {
        *artifact = best->artifact;
        for (uint32_t i = 0; i < best->job.notes.count; i++)
            PK_PUSH(&job->arena, &job->notes, best->job.notes.items[i]);
        for (uint32_t i = 0; i < best->job.files_read.count; i++)
            PK_PUSH(&job->arena, &job->files_read, best->job.files_read.items[i]);
    } else if (!build(job, &reduced, artifact)) {
        return false;
    }
    tell_what_was_given_up(job, request, best, artifact->choices);
    return true;
}

bool pk_build_within_budget(pk_job *job, pk_builder *build, const pk_request *request,
                            pk_artifact *artifact)
{
    const pk_options *options = request->options;
    if (!options->most_triangles && !options->most_bytes && options->budget_ms == 0)
        return build(job, request, artifact);
    const pk_scene *scene = request->scene;
    search state = {.job = job,
                    .build = build,
                    .request = *request,
                    .fewest = 1,
                    .most = scene->meshes.count ? scene->meshes.items[0].triangle_count : 1,
                    .least_asked = UINT32_MAX};
    if (options->budget_ms > 0 && !options->most_triangles)
        state.fewest = pk_min((int)state.most, FEWEST_TIMED_TRIANGLES);
    /* Source, demos and logs all hold the block. Only Tiny3D's file is compiled another way. */
    bool is_measured =
        pk_has_ending(request->output_path, ".bin") || pk_has_ending(request->output_path, ".t3dm");
    if (!is_measured)
        state.request.output_path = "model.bin";
    pk_arena scratch = pk_scratch(&job->arena);
    state.simplifier = pk_open_simplifier(&scratch, scene, options);
    pk_trial *best = find_best_looking(&state);
    pk_release(&scratch);
    if (!best)
        return refuse(&state);

    bool built = deliver(job, build, request, is_measured, best, artifact);
    pk_adopt(&job->arena, &best->job.arena);
    if (built)
        move_tree(artifact->choices, &job->arena);
    return built;
}
