/* The start and the end of a run, and all that it prints, for polykiln and its viewer alike. */
#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define CLEAR_LINE "\r\x1B[K"

const command *const commands[] = {&build_command, &texture_command, &render_command,
                                   &view_command,  &info_command,    NULL};

/* Outputs are written last, so leaving here harms none. */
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

exit_status print_text(pk_job *job, pk_bytes text)
{
    if (fwrite(text.data, 1, text.size, stdout) == text.size && fflush(stdout) == 0)
        return SUCCEEDED;
    job->subject = NULL;
    pk_fail(job, "cannot write to standard output: %s", strerror(errno));
    return BAD_INPUT;
}

bool shows_progress(const invocation *call)
{
    return !call->quiet && !call->is_one_of_many && pk_errors_go_to_terminal();
}

/* In one write, as several threads may call it. */
void print_progress(const char *format, ...)
{
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, CLEAR_LINE "%s", line);
}

void end_progress(void)
{
    fputs(CLEAR_LINE, stderr);
}

exit_status misuse(pk_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = pk_format_list(&job->arena, format, arguments);
    va_end(arguments);
    job->subject = NULL;
    pk_fail(job, "%s", message);
    return BAD_USAGE;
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
