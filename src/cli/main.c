#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static const command *const commands[] = {&build_command, &texture_command, &render_command,
                                          &info_command};

/* Outputs are written last and all at once, so leaving here loses nothing. */
static void out_of_memory(void)
{
    fputs("polykiln: error: out of memory\n", stderr);
    _Exit(BAD_INPUT);
}

static void print_overview(pk_writer *out)
{
    pk_put_text(out, "polykiln compiles models for the N64.\n\n"
                     "usage: polykiln COMMAND ARGUMENTS...\n\n");
    for (size_t i = 0; i < PK_COUNT(commands); i++)
        pk_print(out, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    pk_put_text(out, "\n'polykiln COMMAND --help' lists a command's options, with examples.\n");
}

static exit_status run(pk_job *job, char **arguments, invocation *call)
{
    const char *name = arguments[0];
    pk_writer out = {.arena = &job->arena};
    if (!name)
        return misuse(job, "no command was given; 'polykiln --help' lists them");
    if (strcmp(name, "--version") == 0) {
        pk_put_text(&out, "polykiln " PK_VERSION "\n");
        return print_text(job, pk_written(&out));
    }
    if (pk_find_name(name, (const char *[]){"--help", "-h", "help"}, 3) >= 0) {
        print_overview(&out);
        return print_text(job, pk_written(&out));
    }

    const char *names[PK_COUNT(commands)];
    for (size_t i = 0; i < PK_COUNT(commands); i++)
        names[i] = commands[i]->name;
    int index = pk_find_name(name, names, PK_COUNT(names));
    if (index < 0)
        return misuse(job, "there is no command '%s'; %s", name,
                      pk_suggest(&job->arena, name, names, PK_COUNT(names)));
    exit_status status = parse_arguments(job, commands[index], arguments + 1, call);
    if (status != SUCCEEDED)
        return status;
    if (!call->help)
        return commands[index]->run(job, call);
    print_command_help(&out, commands[index]);
    return print_text(job, pk_written(&out));
}

int main(int argument_count, char **arguments)
{
    pk_prepare_heap();
    pk_job job = pk_make_job();
    job.arena.out_of_memory = out_of_memory;
    invocation call = {0};
    exit_status status = run(&job, arguments + (argument_count > 0), &call);

    for (uint32_t i = 0; i < job.notes.count && !call.quiet; i++)
        fprintf(stderr, "polykiln: note: %s\n", job.notes.items[i]);
    if (job.error)
        fprintf(stderr, "polykiln: error: %s\n", job.error);
    pk_release(&job.arena);
    return (int)status;
}
