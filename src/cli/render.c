#include "cli/cli.h"

#include "cli/changes.h"
#include "driver/movie.h"
#include "driver/textures.h"

#include <stdio.h>

enum { TURNTABLE_FRAMES = 72, FRAME_CENTISECONDS = 4 };

typedef struct render_options {
    int frame_count; /* 0 if not given */
    game_changes changes;
} render_options;

static void show_progress(int frames_done, int frame_count)
{
    if (frames_done < frame_count)
        fprintf(stderr, "\rframe %d of %d", frames_done, frame_count);
    else
        fputs("\r\x1B[K", stderr);
}

/* A file with no model holds textures. */
static exit_status render_textures(pk_job *job, const invocation *call,
                                   const compiled_input *compiled)
{
    if (!pk_has_ending(call->output_path, ".png"))
        return misuse(job, "a texture does not move; write a .png");
    pk_textures textures;
    pk_artifact artifact = {0};
    if (!compiled->format->read_textures)
        pk_fail(job, "this file holds nothing to draw by itself");
    else if (compiled->format->read_textures(job, compiled->bytes, &textures))
        pk_write_texture_pictures(job, textures, call->output_path, &artifact);
    return job->error ? BAD_INPUT : write_artifact(job, call, &artifact);
}

static exit_status run_render(pk_job *job, const invocation *call)
{
    const render_options *own = call->own;
    bool animated = call->output_path && pk_has_ending(call->output_path, ".gif");
    if (!animated && !(call->output_path && pk_has_ending(call->output_path, ".png")))
        return misuse(job, "say what to write with -o: a .png, or a .gif for an animation");
    if (!animated && own->frame_count > 1)
        return misuse(job, "a PNG has one frame; write a .gif for --frames");
    compiled_input compiled;
    exit_status status = open_compiled(job, call, &compiled);
    if (status != SUCCEEDED)
        return status;
    if (!compiled.format->open_renderer)
        return render_textures(job, call, &compiled);
    pk_renderer renderer;
    if (!compiled.format->open_renderer(job, compiled.bytes, &renderer))
        return BAD_INPUT;

    pk_movie movie = {.view = call->options.view,
                      .frame_count = own->frame_count,
                      .frame_centiseconds = FRAME_CENTISECONDS,
                      .progress =
                          !call->quiet && pk_errors_go_to_terminal() ? show_progress : NULL};
    if (!pk_choose_clip(job, &renderer.clips, call->options.clip, &movie.view) ||
        !apply_changes(job, &own->changes, compiled.bytes, &movie.view))
        return BAD_INPUT;
    if (animated)
        pk_plan_movie(&movie, &renderer.clips, TURNTABLE_FRAMES);
    pk_file picture = {call->output_path, animated ? pk_render_gif(job, &renderer, &movie)
                                                   : pk_render_png(job, &renderer, &movie.view)};
    pk_artifact artifact = {0};
    PK_PUSH(&job->arena, &artifact.files, picture);
    return write_artifact(job, call, &artifact);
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
    .usage = "  polykiln render FILE -o OUT.png|OUT.gif\n",
    .examples = "  polykiln render hero.glb -t n64 --clip walk -o walk.gif\n"
                "  polykiln render A.letter --yaw 20 --pitch 10 -o A.png\n"
                "  polykiln render --text PAUSE -t snes -o pause.gif\n",
    .fields = render_fields,
    .defaults = &(const render_options){0},
    .own_bytes = sizeof(render_options),
    .compiles_models = true,
    .writes_files = true,
    .run = run_render,
};
