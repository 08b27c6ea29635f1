#include "cli/changes.h"
#include "cli/produce.h"
#include "driver/movie.h"
#include "driver/textures.h"

enum { TURNTABLE_FRAMES = 72, FRAME_CENTISECONDS = 4 };

typedef struct render_options {
    int frame_count; /* 0 if not given */
    game_changes changes;
} render_options;

static void show_progress(int frames_done, int frame_count)
{
    print_progress("frame %d of %d", frames_done, frame_count);
}

/* A file with no model holds textures. */
static exit_status render_textures(pk_job *job, const invocation *call,
                                   const compiled_input *compiled, pk_artifact *artifact)
{
    if (!pk_has_ending(call->output_path, ".png"))
        return misuse(job, "a texture does not move; write a .png");
    pk_textures textures;
    if (!compiled->format->read_textures)
        pk_fail(job, "this file holds nothing to draw by itself");
    else if (compiled->format->read_textures(job, compiled->bytes, &textures))
        pk_write_texture_pictures(job, textures, call->output_path, artifact);
    return job->error ? BAD_INPUT : SUCCEEDED;
}

static pk_bytes render_movie(pk_job *job, const invocation *call, const pk_renderer *renderer,
                             pk_view view)
{
    const render_options *own = call->own;
    pk_movie movie = {.view = view,
                      .frame_count = own->frame_count,
                      .frame_centiseconds = FRAME_CENTISECONDS,
                      .progress = shows_progress(call) ? show_progress : NULL};
    pk_plan_movie(&movie, &renderer->clips, TURNTABLE_FRAMES);
    pk_bytes gif = pk_render_gif(job, renderer, &movie);
    if (movie.progress)
        end_progress();
    return gif;
}

static exit_status render_input(pk_job *job, const invocation *call, pk_artifact *artifact)
{
    const render_options *own = call->own;
    compiled_input compiled;
    exit_status status = open_compiled(job, call, &compiled);
    if (status != SUCCEEDED)
        return status;
    if (!compiled.format->open_renderer)
        return render_textures(job, call, &compiled, artifact);
    pk_renderer renderer;
    pk_view view = call->options.view;
    if (!compiled.format->open_renderer(job, compiled.bytes, &renderer) ||
        !pk_choose_clip(job, &renderer.clips, call->options.clip, &view) ||
        !apply_changes(job, &own->changes, compiled.bytes, &view))
        return BAD_INPUT;
    pk_file picture = {call->output_path, pk_has_ending(call->output_path, ".gif")
                                              ? render_movie(job, call, &renderer, view)
                                              : pk_render_png(job, &renderer, &view)};
    PK_PUSH(&job->arena, &artifact->files, picture);
    return job->error ? BAD_INPUT : SUCCEEDED;
}

static exit_status check_render(pk_job *job, const invocation *call)
{
    const render_options *own = call->own;
    const char *path = call->output_path;
    if (!path || (!pk_has_ending(path, ".gif") && !pk_has_ending(path, ".png")))
        return misuse(job, "say what to write with -o: a .png, or a .gif for an animation");
    if (pk_has_ending(path, ".png") && own->frame_count > 1)
        return misuse(job, "a PNG has one frame; write a .gif for --frames");
    return SUCCEEDED;
}

static exit_status run_render(pk_job *job, const invocation *call)
{
    const render_options *own = call->own;
    return produce(job, call,
                   &(producer){.usual_ending = own->frame_count > 1 ? ".gif" : ".png",
                               .check = check_render,
                               .make = render_input});
}

static const pk_field render_fields[] = {
    {"frames", PK_FIELD_INTEGER, offsetof(render_options, frame_count), "N",
     "how many frames a GIF has", 1, PK_MAX_MOVIE_FRAMES},
    {"hide", PK_FIELD_TEXTS, offsetof(render_options, changes.hidden), "NAME",
     "leave out a part and those below it"},
    {"scroll", PK_FIELD_TEXTS, offsetof(render_options, changes.scrolls), "NAME=U,V",
     "scroll a live material, as a game would"},
    {"color", PK_FIELD_TEXTS, offsetof(render_options, changes.colors), "NAME=#RRGGBB",
     "recolour one"},
    {0},
};

const command render_command = {
    .name = "render",
    .summary = "Draw a compiled file, or a source, as the console would.",
    .usage = "  polykiln render FILE -o OUT.png|OUT.gif\n"
             "  polykiln render FILE... -o FOLDER/%.png|FOLDER/%.gif\n",
    .examples = "  polykiln render hero.glb -t n64 --clip walk -o walk.gif\n"
                "  polykiln render A.letter --yaw 20 --pitch 10 -o A.png\n"
                "  polykiln render models/*.glb -t wii -o pictures/%.png\n"
                "  polykiln render --text PAUSE -t snes -o pause.gif\n",
    .fields = render_fields,
    .defaults = &(const render_options){0},
    .own_bytes = sizeof(render_options),
    .compiles_models = true,
    .writes_files = true,
    .run = run_render,
};
