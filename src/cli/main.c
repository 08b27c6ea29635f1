#include "cli/cli.h"

static const command *const commands[] = {&build_command, &texture_command, &render_command,
                                          &view_command, &info_command};

static void print_overview(pk_writer *out)
{
    pk_put_text(out,
                "polykiln compiles models, images and fonts for the N64, the GameCube and Wii,\n"
                "and the SNES Super FX, and shows what they will look like and cost.\n\n"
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
    return run_program(run, arguments + (argument_count > 0));
}
