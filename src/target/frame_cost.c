#include "target/frame_cost.h"

#include "base/parallel.h"

enum { VIEW_COUNT = 6, LISTED_MATERIALS = 5 };

typedef struct turntable_survey {
    const pk_renderer *renderer;
    pk_frame_cost frames[VIEW_COUNT], *materials[VIEW_COUNT];
} turntable_survey;

int pk_bottleneck(const pk_frame_cost *cost)
{
    int slowest = 0;
    for (int stage = 1; stage < PK_FRAME_STAGES; stage++)
        if (cost->stage_ms[stage] > cost->stage_ms[slowest])
            slowest = stage;
    return slowest;
}

static void estimate_view(pk_job *job, void *context, uint32_t index)
{
    turntable_survey *survey = context;
    const pk_renderer *renderer = survey->renderer;
    pk_view view = PK_DEFAULT_VIEW;
    view.yaw_degrees += 360.0f * index / VIEW_COUNT;
    survey->materials[index] = PK_NEW(&job->arena, pk_frame_cost, renderer->material_count);
    renderer->estimate(job, renderer->model, &view, &survey->frames[index],
                       survey->materials[index]);
}

static void add_to_mean(pk_frame_cost *mean, const pk_frame_cost *cost)
{
    for (int stage = 0; stage < PK_FRAME_STAGES; stage++)
        mean->stage_ms[stage] += cost->stage_ms[stage] / VIEW_COUNT;
}

static void add_time(pk_tree *map, const char *name, double ms)
{
    pk_add_real(map, pk_format(map->arena, "%s_ms", name), round(ms * 1000) / 1000);
}

static void add_stages(pk_tree *map, const pk_renderer *renderer, const pk_frame_cost *cost)
{
    for (int stage = 0; stage < PK_FRAME_STAGES && renderer->stage_names[stage]; stage++)
        add_time(map, renderer->stage_names[stage], cost->stage_ms[stage]);
}

/* Ranks the materials by their time in the stage that limits the frame. */
static void add_costliest(pk_tree *estimate, const turntable_survey *survey, int stage)
{
    const pk_renderer *renderer = survey->renderer;
    if (!renderer->material_count)
        return;
    pk_frame_cost *means = PK_NEW(estimate->arena, pk_frame_cost, renderer->material_count);
    for (int view = 0; view < VIEW_COUNT; view++)
        for (uint32_t i = 0; i < renderer->material_count; i++)
            add_to_mean(&means[i], &survey->materials[view][i]);

    pk_tree *list = pk_add_list(estimate, "costliest_materials");
    for (int rank = 0; rank < LISTED_MATERIALS; rank++) {
        uint32_t worst = 0;
        for (uint32_t i = 1; i < renderer->material_count; i++)
            if (means[i].stage_ms[stage] > means[worst].stage_ms[stage])
                worst = i;
        if (means[worst].stage_ms[stage] <= 0)
            break;
        pk_tree *row = pk_add_map(list, NULL);
        pk_add_text(row, "name", renderer->material_names[worst]);
        add_stages(row, renderer, &means[worst]);
        means[worst] = (pk_frame_cost){0};
    }
}

bool pk_describe_frame_cost(pk_job *job, const pk_renderer *renderer, pk_tree *report)
{
    if (!renderer->estimate)
        return true;
    turntable_survey survey = {.renderer = renderer};
    if (!pk_parallel_for(job, VIEW_COUNT, estimate_view, &survey))
        return false;
    pk_frame_cost mean = {0};
    double mean_ms = 0, worst_ms = 0;
    for (int view = 0; view < VIEW_COUNT; view++) {
        add_to_mean(&mean, &survey.frames[view]);
        mean_ms += pk_frame_ms(&survey.frames[view]) / VIEW_COUNT;
        worst_ms = fmax(worst_ms, pk_frame_ms(&survey.frames[view]));
    }
    pk_tree *estimate = pk_add_map(report, "estimated_frame");
    pk_add_text(estimate, "basis", "estimates from exact counts and published rates; not measured");
    pk_add_integer(estimate, "views", VIEW_COUNT);
    if (renderer->faster_console)
        pk_add_text(estimate, "console", renderer->console);
    add_time(estimate, "mean", mean_ms);
    add_time(estimate, "worst", worst_ms);
    add_stages(estimate, renderer, &mean);
    pk_add_text(estimate, "bottleneck", renderer->stage_names[pk_bottleneck(&mean)]);
    if (renderer->faster_console) {
        pk_tree *faster = pk_add_map(estimate, renderer->faster_console);
        add_time(faster, "mean", mean_ms / renderer->faster_by);
        add_time(faster, "worst", worst_ms / renderer->faster_by);
    }
    add_costliest(estimate, &survey, pk_bottleneck(&mean));
    return true;
}

bool pk_describe_file(pk_job *job, const pk_file_format *format, pk_bytes bytes, pk_tree *report)
{
    if (!format->describe(job, bytes, report))
        return false;
    pk_renderer renderer = {0};
    return !format->open_renderer || (format->open_renderer(job, bytes, &renderer) &&
                                      pk_describe_frame_cost(job, &renderer, report));
}

bool pk_describe_view_cost(pk_job *job, const pk_renderer *renderer, const pk_view *view,
                           pk_tree *report)
{
    pk_frame_cost cost = {0};
    if (!renderer->estimate || !renderer->estimate(job, renderer->model, view, &cost, NULL))
        return !job->error;
    pk_tree *estimate = pk_add_map(report, "estimated_for_this_view");
    add_stages(estimate, renderer, &cost);
    pk_add_text(estimate, "bottleneck", renderer->stage_names[pk_bottleneck(&cost)]);
    return true;
}

static void copy_entries(pk_tree *to, const pk_tree *from, const char *const *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const pk_tree *entry = pk_find_child(from, keys[i]);
        if (entry && pk_is_number(entry))
            pk_add_integer(to, keys[i], (int64_t)entry->number);
    }
}

pk_tree *pk_summarise_report(pk_arena *arena, const pk_tree *report)
{
    static const char *const counts[] = {
        "triangles",     "faces",         "glyphs",        "vertices",   "vertices_loaded",
        "vertices_sent", "texture_loads", "state_changes", "tev_stages", "tmem_bytes",
        "texture_bytes", "size_bytes",    "bytes"};
    pk_tree *summary = pk_make_tree(arena);
    copy_entries(summary, report, counts, PK_COUNT(counts));

    const pk_tree *frame = pk_find_child(report, "estimated_frame");
    pk_tree *times = frame ? pk_add_map(summary, "estimated_frame") : NULL;
    for (const pk_tree *entry = frame ? frame->first : NULL; entry; entry = entry->next) {
        if (entry->kind == PK_TREE_REAL)
            pk_add_real(times, pk_format(arena, "%s", entry->key), entry->number);
        else if (strcmp(entry->key, "bottleneck") == 0)
            pk_add_text(times, "bottleneck", pk_format(arena, "%s", entry->text));
    }

    const pk_tree *clocks = pk_find_child(report, "predicted_clocks");
    pk_tree *means = clocks ? pk_add_map(summary, "mean_predicted_clocks") : NULL;
    for (const pk_tree *row = clocks ? clocks->first : NULL; row; row = row->next)
        pk_add_integer(means,
                       pk_format(arena, "at_scale_%.0f", pk_find_child(row, "scale")->number),
                       (int64_t)pk_find_child(row, "mean")->number);
    return summary;
}
