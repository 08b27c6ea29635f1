#include "driver/budget_trial.h"

#include "driver/driver.h"
#include "driver/movie.h"
#include "n64/tiny3d/report.h"
#include "target/frame_cost.h"

static const double super_fx_clocks_per_ms = 21477.27;

static double number_in(const pk_tree *map, const char *key)
{
    const pk_tree *entry = pk_find_child(map, key);
    return entry ? entry->number : 0;
}

/* The worst view; where a report counts clocks instead, the worst pose at the largest scale. */
static double worst_frame_ms(const pk_tree *report)
{
    const pk_tree *clocks = pk_find_child(report, "predicted_clocks");
    return clocks ? number_in(clocks->last, "most") / super_fx_clocks_per_ms
                  : number_in(pk_find_child(report, "estimated_frame"), "worst_ms");
}

static void reduce(pk_trial *trial, pk_simplifier *simplifier)
{
    pk_scene *scene = &trial->scene;
    if (!scene->meshes.count || trial->asked >= scene->meshes.items[0].triangle_count)
        return;
    pk_mesh mesh = pk_simplify(&trial->job.arena, simplifier, trial->asked, NULL);
    scene->full_mesh = scene->meshes.items;
    scene->meshes.items = PK_COPY(&trial->job.arena, &mesh, 1);
}

static bool open_renderer(pk_trial *trial, pk_file file)
{
    const pk_file_format *format = pk_recognise(file);
    return !format->open_renderer ||
           format->open_renderer(&trial->job, file.bytes, &trial->renderer);
}

static bool inspect(pk_trial *trial, const pk_options *options, pk_tree *report)
{
    pk_file file = trial->artifact.files.items[0];
    const pk_file_format *format = pk_recognise(file);
    bool needs_renderer = options->most_bytes || options->budget_ms > 0;
    bool is_open = format == &pk_t3d_format ? pk_t3d_inspect_built(&trial->job, &trial->artifact,
                                                                   report, &trial->renderer)
                                            : format->describe(&trial->job, file.bytes, report) &&
                                                  (!needs_renderer || open_renderer(trial, file));
    return is_open && (options->budget_ms == 0 ||
                       pk_describe_frame_cost(&trial->job, &trial->renderer, report));
}

static bool measure(pk_trial *trial, const pk_options *options, const pk_tree *report)
{
    /* The Super FX draws polygons. */
    trial->triangles =
        number_in(report, pk_find_child(report, "triangles") ? "triangles" : "faces");
    for (uint32_t i = 0; i < trial->artifact.files.count; i++)
        trial->bytes += (double)trial->artifact.files.items[i].bytes.size;
    trial->frame_ms = worst_frame_ms(report);
    if (options->budget_ms > 0 && trial->frame_ms == 0)
        return pk_fail(&trial->job, "this form has no estimate of its frame time; use --triangles");
    trial->load =
        fmax(fmax(options->most_triangles ? trial->triangles / options->most_triangles : 0,
                  options->most_bytes ? trial->bytes / options->most_bytes : 0),
             options->budget_ms > 0 ? trial->frame_ms / options->budget_ms : 0);
    return true;
}

pk_trial *pk_run_trial(pk_job *job, pk_builder *build, const pk_request *request,
                       pk_simplifier *simplifier, uint32_t triangles)
{
    pk_trial *trial = PK_NEW(&job->arena, pk_trial, 1);
    *trial =
        (pk_trial){.job = {pk_scratch(&job->arena), job->subject, .thread_count = job->thread_count,
                           .instruction_set = job->instruction_set},
                   .scene = *request->scene,
                   .asked = triangles,
                   .load = INFINITY};
    reduce(trial, simplifier);
    pk_request reduced = *request;
    reduced.scene = &trial->scene;
    pk_tree *report = pk_make_tree(&trial->job.arena);
    if (build(&trial->job, &reduced, &trial->artifact) && inspect(trial, request->options, report))
        measure(trial, request->options, report);
    return trial;
}

void pk_end_trial(pk_trial *trial)
{
    if (trial)
        pk_release(&trial->job.arena);
}

double pk_compare_trials(pk_trial *a, pk_trial *b)
{
    enum { VIEW_COUNT = 3 };
    if (!a->renderer.draw || !b->renderer.draw)
        return 0;
    pk_pixels first = pk_make_picture(&b->job.arena, &a->renderer);
    pk_pixels second = pk_make_picture(&b->job.arena, &b->renderer);
    double sum = 0;
    for (int turn = 0; turn < VIEW_COUNT; turn++) {
        pk_view view = PK_DEFAULT_VIEW;
        view.yaw_degrees += 360.0f * (float)turn / VIEW_COUNT;
        a->renderer.draw(&a->job, a->renderer.model, &view, first);
        b->renderer.draw(&b->job, b->renderer.model, &view, second);
        for (int i = 0; i < first.width * first.height; i++) {
            pk_rgba p = first.rgba[i], q = second.rgba[i];
            sum +=
                (p.r - q.r) * (p.r - q.r) + (p.g - q.g) * (p.g - q.g) + (p.b - q.b) * (p.b - q.b);
        }
    }
    return sum;
}
