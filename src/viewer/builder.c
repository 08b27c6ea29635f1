#include "viewer/builder.h"

#include "viewer/watch.h"

#include <stdatomic.h>

struct builder {
    char **words;
    pk_job blank_job;
    watch *files;
    SDL_Thread *thread;
    const pk_target *_Atomic target;
    atomic_bool is_stopping;
};

void free_build(build *done)
{
    if (!done)
        return;
    pk_arena arena = done->job.arena;
    pk_release(&arena);
}

static build *compile_for(const builder *worker, const pk_target *target)
{
    pk_job blank = worker->blank_job;
    build *made = PK_NEW(&blank.arena, build, 1);
    *made = (build){.job = blank, .target = target, .started = SDL_GetPerformanceCounter()};
    invocation call;
    if (parse_arguments(&made->job, &view_command, worker->words, &call) != SUCCEEDED)
        return made;
    call.target_name = target->name;
    if (open_compiled(&made->job, &call, &made->compiled) != SUCCEEDED)
        return made;
    if (made->compiled.format->open_renderer)
        made->compiled.format->open_renderer(&made->job, made->compiled.bytes, &made->renderer);
    else
        pk_fail(&made->job, "this file holds no model; 'polykiln render' makes a PNG of a texture");
    return made;
}

/* If it builds for none, the first console's error stands. */
static build *compile_for_any(const builder *worker)
{
    build *first = compile_for(worker, pk_targets[0]);
    for (const pk_target *const *target = pk_targets + 1; *target && first->job.error; target++) {
        build *other = compile_for(worker, *target);
        bool is_better = !other->job.error;
        free_build(is_better ? first : other);
        first = is_better ? other : first;
    }
    return first;
}

static int keep_building(void *context)
{
    builder *worker = context;
    while (!worker->is_stopping) {
        const pk_target *wanted = worker->target;
        build *made = wanted ? compile_for(worker, wanted) : compile_for_any(worker);
        if (!wanted && !made->job.error)
            atomic_compare_exchange_strong(&worker->target, &wanted, made->target);
        watch_files_of(worker->files, &made->job);
        if (SDL_PushEvent(&(SDL_Event){.user = {.type = SDL_USEREVENT, .data1 = made}}) != 1)
            free_build(made);
        wait_for_save(worker->files);
    }
    return 0;
}

builder *start_builder(pk_job *job, char **words, const pk_target *target)
{
    builder *worker = PK_NEW(&job->arena, builder, 1);
    worker->words = words;
    worker->blank_job = pk_make_job();
    worker->blank_job.arena = pk_scratch(&job->arena);
    worker->target = target;
    worker->files = open_watch(job);
    if (!worker->files)
        return NULL;
    worker->thread =
        SDL_CreateThreadWithStackSize(keep_building, "builder", PK_STACK_BYTES, worker);
    if (worker->thread)
        return worker;
    pk_fail(job, "cannot start a thread: %s", SDL_GetError());
    close_watch(worker->files);
    return NULL;
}

void build_for(builder *worker, const pk_target *target)
{
    worker->target = target;
    wake_watch(worker->files);
}

void stop_builder(builder *worker)
{
    worker->is_stopping = true;
    wake_watch(worker->files);
    SDL_WaitThread(worker->thread, NULL);
    close_watch(worker->files);
    for (SDL_Event event;
         SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_USEREVENT, SDL_USEREVENT) > 0;)
        free_build(event.user.data1);
}
