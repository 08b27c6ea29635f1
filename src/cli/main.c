#include "cli/cli.h"

static void print_overview(pk_writer *out)
{
    pk_put_text(out,
                "polykiln compiles models, images and fonts for the N64, the GameCube and Wii,\n"
                "and the SNES Super FX, and shows what they will look like and cost.\n\n"
                "usage: polykiln COMMAND ARGUMENTS...\n\n");
    for (size_t i = 0; commands[i]; i++)
        pk_print(out, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    pk_put_text(out, "\n'polykiln COMMAND --help' lists a command's options, with examples.\n"
                     "'polykiln --version' prints the version.\n");
}

/* NULL if the job fails. */
static const command *find_command(pk_job *job, const char *name)
{
    pk_texts names = {0};
    for (size_t i = 0; commands[i]; i++)
        PK_PUSH(&job->arena, &names, commands[i]->name);
    int index = pk_find_name(name, names.items, names.count);
    if (index >= 0)
        return commands[index];
    const char *option = pk_nearest_name(name, (const char *[]){"--help", "--version"}, 2);
    if (option)
        misuse(job, "there is no option %s; did you mean '%s'?", name, option);
    else if (*name == '-' || pk_is_regular_file(name))
        misuse(job, "the command comes first, as in 'polykiln build %s ...'", name);
    else
        misuse(job, "there is no command '%s'; %s", name,
               pk_suggest(&job->arena, name, names.items, names.count));
    return NULL;
}

static exit_status run(pk_job *job, char **arguments, invocation *call)
{
    const char *name = arguments[0];
    if (!name)
        return misuse(job, "no command was given; 'polykiln --help' lists them");
    bool asks_for_help = pk_find_name(name, (const char *[]){"--help", "-h", "help"}, 3) >= 0;
    pk_writer out = {.arena = &job->arena};
    if (strcmp(name, "--version") == 0) {
        pk_put_text(&out, "polykiln " PK_VERSION "\n");
    } else if (asks_for_help && !arguments[1]) {
        print_overview(&out);
    } else {
        const command *chosen = find_command(job, arguments[asks_for_help]);
        if (!chosen)
            return BAD_USAGE;
        if (!asks_for_help) {
            exit_status status = parse_arguments(job, chosen, arguments + 1, call);
            if (status != SUCCEEDED || !call->help)
                return status == SUCCEEDED ? chosen->run(job, call) : status;
        }
        print_command_help(&out, chosen);
    }
    return print_text(job, pk_written(&out));
}

int main(int argument_count, char **arguments)
{
    return run_program(run, arguments + (argument_count > 0));
}
