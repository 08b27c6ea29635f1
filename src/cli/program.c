/* The start and the end of a run, for polykiln and its viewer alike. */
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

/* Outputs are written last and all at once, so leaving here loses nothing. */
static void out_of_memory(void)
{
    fputs("polykiln: error: out of memory\n", stderr);
    _Exit(BAD_INPUT);
}

void print_messages(const pk_job *job, bool quiet)
{
    for (uint32_t i = 0; i < job->notes.count && !quiet; i++)
        fprintf(stderr, "polykiln: note: %s\n", job->notes.items[i]);
    if (job->error)
        fprintf(stderr, "polykiln: error: %s\n", job->error);
}

int run_program(exit_status (*run)(pk_job *job, char **words, invocation *call), char **words)
{
    pk_prepare_heap();
    pk_prepare_for_writing();
    pk_job job = pk_make_job();
    job.arena.out_of_memory = out_of_memory;
    invocation call = {0};
    exit_status status = run(&job, words, &call);
    print_messages(&job, call.quiet);
    pk_release(&job.arena);
    return (int)status;
}
