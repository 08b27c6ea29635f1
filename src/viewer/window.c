#include "viewer/window.h"

#include "driver/movie.h"
#include "target/frame_cost.h"
#include "viewer/builder.h"
#include "viewer/controls.h"
#include "viewer/screen.h"

#include <stdio.h>

/* The first size shows every console's picture at about 640 x 480. */
enum { FIRST_WIDTH = 640 + PANEL_WIDTH, FIRST_HEIGHT = 560, LEAST_SIDE = 320 };

/* Costs take longer than a picture, so they wait for this much quiet. */
enum { FRAME_MS = 16, COSTS_DELAY_MS = 60 };

typedef struct viewer {
    const invocation *call;
    pk_job blank_job;
    SDL_Window *window;
    const typeface *face;
    builder *worker;
    controls state;

    build *good, *failed;  /* the last that succeeded, and the last of all if it failed */
    const pk_tree *report; /* on `good`, once it is asked for */
    pk_job frame, costs;   /* each holds its memory until it is made again */
    pk_pixels picture;
    const pk_tree *cost_lines;
    const build *unannounced;
    bool picture_is_old, costs_are_old, window_is_old;
} viewer;

static void renew_job(const viewer *app, pk_job *job)
{
    pk_release(&job->arena);
    *job = app->blank_job;
}

static void accept_build(viewer *app, build *made)
{
    free_build(app->failed);
    app->failed = made->job.error ? made : NULL;
    app->unannounced = made;
    app->window_is_old = true;
    if (app->failed)
        return;
    free_build(app->good);
    app->good = made;
    offer_clips(&app->state, &made->renderer.clips);
    app->report = NULL;
    app->picture_is_old = true;
}

static void handle_event(viewer *app, const SDL_Event *event)
{
    const pk_target *target = app->state.target;
    if (event->type == SDL_USEREVENT)
        accept_build(app, event->user.data1);
    else if (event->type == SDL_WINDOWEVENT)
        app->window_is_old |= event->window.event == SDL_WINDOWEVENT_EXPOSED ||
                              event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
    else if (apply_event(&app->state, event))
        app->picture_is_old = app->window_is_old = true;
    if (app->state.target != target)
        build_for(app->worker, app->state.target);
}

static void draw_model(viewer *app)
{
    const pk_renderer *renderer = &app->good->renderer;
    renew_job(app, &app->frame);
    app->picture = pk_make_picture(&app->frame.arena, renderer);
    renderer->draw(&app->frame, renderer->model, &app->state.view, app->picture);
    app->costs_are_old = app->window_is_old = true;
}

/* The report's counts, and the time of the very frame that is shown. The lines outlive the build,
 * so they are copies. */
static void work_out_costs(viewer *app)
{
    build *good = app->good;
    if (!app->report) {
        pk_tree *report = pk_make_tree(&good->job.arena);
        good->compiled.format->describe(&good->job, good->compiled.bytes, report);
        app->report = report;
    }
    renew_job(app, &app->costs);
    pk_tree *lines = pk_summarise_report(&app->costs.arena, app->report);
    pk_describe_view_cost(&app->costs, &good->renderer, &app->state.view, lines);
    app->cost_lines = lines;
    app->costs_are_old = false;
    app->window_is_old = true;
}

static const char *console_of(const build *made)
{
    return made->compiled.choices ? made->target->name : "compiled file";
}

static screen lay_out(const viewer *app, pk_arena *arena)
{
    screen shown = {.picture = app->picture,
                    .title = input_title(app->call),
                    .subtitle = app->failed ? "" : "building...",
                    .costs = app->cost_lines,
                    .keys = list_keys(arena),
                    .error = app->frame.error,
                    .has_panel = !app->state.hides_panel};
    if (app->good)
        shown.subtitle =
            pk_format(arena, "%s, %s", console_of(app->good), name_of_show(app->state.view.show));
    if (app->state.clip_count && app->state.view.clip != PK_NO_CLIP)
        shown.subtitle = pk_format(arena, "%s, %s", shown.subtitle,
                                   app->good->renderer.clips.names[app->state.view.clip]);
    if (app->failed)
        shown.error = app->failed->job.error;
    return shown;
}

static void paint_window(const viewer *app)
{
    SDL_Surface *surface = SDL_GetWindowSurface(app->window);
    if (!surface)
        return;
    pk_arena scratch = pk_scratch(&app->blank_job.arena);
    pk_pixels canvas = {surface->w, surface->h, PK_NEW(&scratch, pk_rgba, surface->w * surface->h)};
    screen shown = lay_out(app, &scratch);
    draw_screen(&scratch, app->face, &shown, canvas);
    SDL_ConvertPixels(canvas.width, canvas.height, SDL_PIXELFORMAT_RGBA32, canvas.rgba,
                      canvas.width * (int)sizeof(pk_rgba), surface->format->format, surface->pixels,
                      surface->pitch);
    SDL_UpdateWindowSurface(app->window);
    pk_release(&scratch);
}

static void announce(const viewer *app, const build *made)
{
    print_messages(&made->job, app->call->quiet);
    double ticks = (double)(SDL_GetPerformanceCounter() - made->started);
    if (!made->job.error && !app->call->quiet)
        fprintf(stderr, "polykiln: shown (%s) after %.1f ms\n", console_of(made),
                1000 * ticks / (double)SDL_GetPerformanceFrequency());
}

static void bring_up_to_date(viewer *app)
{
    if (app->picture_is_old && app->good)
        draw_model(app);
    if (app->window_is_old)
        paint_window(app);
    if (app->unannounced)
        announce(app, app->unannounced);
    app->picture_is_old = app->window_is_old = false;
    app->unannounced = NULL;
}

static void follow_events(viewer *app)
{
    for (uint64_t last_ms = SDL_GetTicks64(); !app->state.wants_to_quit;) {
        bring_up_to_date(app);
        bool moves = is_moving(&app->state);
        int until_frame_ms = pk_max(FRAME_MS - (int)(SDL_GetTicks64() - last_ms), 0);
        SDL_Event event;
        if (SDL_WaitEventTimeout(&event, moves                ? until_frame_ms
                                         : app->costs_are_old ? COSTS_DELAY_MS
                                                              : -1)) {
            do
                handle_event(app, &event);
            while (SDL_PollEvent(&event));
        } else if (app->costs_are_old && (!moves || !app->report)) {
            work_out_costs(app);
        }
        uint64_t now_ms = SDL_GetTicks64();
        if (moves) {
            advance_clock(&app->state, (float)(now_ms - last_ms) / 1000);
            app->picture_is_old = true;
        }
        last_ms = now_ms;
    }
}

/* Without a display SDL falls back on drivers that show nothing. */
static SDL_Window *open_window(pk_job *job, const char *title)
{
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    static const char *const unseen[] = {"offscreen", "dummy", "evdev"};
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    if (!driver || pk_find_name(driver, unseen, PK_COUNT(unseen)) >= 0) {
        pk_fail(job, "there is no display to open a window on; 'polykiln render' writes the same "
                     "picture to a file");
        return NULL;
    }
    /* X11 takes plain pixels, and loading OpenGL to copy them would only cost time. */
    if (strcmp(driver, "x11") == 0)
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_Window *window =
        SDL_CreateWindow(pk_format(&job->arena, "%s - polykiln", title), SDL_WINDOWPOS_UNDEFINED,
                         SDL_WINDOWPOS_UNDEFINED, FIRST_WIDTH, FIRST_HEIGHT, SDL_WINDOW_RESIZABLE);
    if (!window) {
        pk_fail(job, "cannot open a window: %s", SDL_GetError());
        return NULL;
    }
    SDL_SetWindowMinimumSize(window, LEAST_SIDE + PANEL_WIDTH, LEAST_SIDE);
    SDL_StopTextInput();
    return window;
}

bool run_window(pk_job *job, const invocation *call, const pk_target *target)
{
    viewer app = {.call = call,
                  .blank_job = pk_make_job(),
                  .window = open_window(job, input_title(call)),
                  .face = make_typeface(job),
                  .state = {call->options.view, call->options.view, target, call->options.clip},
                  .window_is_old = true};
    app.blank_job.arena = pk_scratch(&job->arena);
    app.worker = app.window ? start_builder(job, call->words, target) : NULL;
    if (app.worker) {
        follow_events(&app);
        SDL_HideWindow(app.window);
        stop_builder(app.worker);
    }
    free_build(app.good);
    free_build(app.failed);
    pk_release(&app.frame.arena);
    pk_release(&app.costs.arena);
    SDL_Quit();
    return !job->error;
}
