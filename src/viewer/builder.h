/* A thread that compiles the model each time that it is saved, so the window never waits. */
#pragma once

#include "cli/cli.h"

#include <SDL.h>

/* One try at compiling. It owns all its memory, itself included. */
typedef struct build {
    pk_job job; /* if that has failed, only it and `target` are set */
    const pk_target *target;
    compiled_input compiled;
    pk_renderer renderer;
    uint64_t started; /* on SDL's performance counter */
} build;

/* Takes NULL too. */
void free_build(build *done);

typedef struct builder builder;

/* Each build arrives as `data1` of an SDL_USEREVENT, the first one at once. The command's words are
 * parsed again for each, as they may name settings. With no target, the first console that the
 * model builds for is taken. NULL if the job fails. */
builder *start_builder(pk_job *job, char **words, const pk_target *target);

/* Builds again, for this console from now on. */
void build_for(builder *worker, const pk_target *target);

/* Waits for any build that is under way. */
void stop_builder(builder *worker);
