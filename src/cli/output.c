/* The only place where results leave the program. */
#include "cli/cli.h"

#include "target/c_source.h"

#include <errno.h>
#include <stdio.h>

/* Escapes as compilers do, which make and ninja both read. */
static void put_rule_path(pk_writer *out, const char *path)
{
    for (; *path; path++) {
        if (strchr(" \t#:", *path))
            pk_put8(out, '\\');
        if (*path == '$')
            pk_put8(out, '$');
        pk_put8(out, (uint8_t)*path);
    }
}

/* Each input also gets an empty rule, so that deleting one does not stop make. */
static pk_bytes make_rule(pk_job *job, const char *output_path)
{
    pk_writer rule = {.arena = &job->arena}, empty_rules = {.arena = &job->arena};
    put_rule_path(&rule, output_path);
    pk_put_text(&rule, ":");
    for (uint32_t i = 0; i < job->files_read.count; i++) {
        const char *path = job->files_read.items[i];
        uint32_t first = 0;
        while (strcmp(job->files_read.items[first], path) != 0)
            first++;
        if (first != i)
            continue;
        if (strpbrk(path, "\n\r"))
            pk_fail(job, "a depfile cannot name '%s', which has a line break; rename it", path);
        pk_put_text(&rule, " \\\n  ");
        put_rule_path(&rule, path);
        put_rule_path(&empty_rules, path);
        pk_put_text(&empty_rules, ":\n");
    }
    pk_print(&rule, "\n\n%s", pk_written_text(&empty_rules));
    return pk_written(&rule);
}

/* The user names `player.c` and gets `player.h` too, which may well be a file of their own. */
static bool is_foreign_header(const pk_job *job, const char *path)
{
    pk_job reading = {.arena = pk_scratch(&job->arena)};
    pk_bytes text;
    bool is_foreign = pk_has_ending(path, ".h") &&
                      pk_read_file(&reading, &reading.arena, path, &text) && text.size > 0 &&
                      !pk_starts_with(text, PK_C_NOTICE);
    pk_release(&reading.arena);
    return is_foreign;
}

static exit_status check_paths(pk_job *job, const pk_file *files, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const char *path = files[i].path;
        for (uint32_t k = 0; k < job->files_read.count; k++)
            if (!strcmp(pk_file_identity(&job->arena, path),
                        pk_file_identity(&job->arena, job->files_read.items[k])))
                return misuse(job, "writing '%s' would destroy an input; choose another name",
                              path);
        if (i > 0 && is_foreign_header(job, path))
            return misuse(job,
                          "the output's header would replace '%s', which polykiln did not write; "
                          "choose another name, or remove that file",
                          path);
        for (uint32_t k = 0; k < i; k++)
            if (!strcmp(pk_file_identity(&job->arena, path),
                        pk_file_identity(&job->arena, files[k].path)))
                return misuse(job, "two outputs are both '%s'; choose another name", path);
    }
    return SUCCEEDED;
}

exit_status write_artifact(pk_job *job, const invocation *call, pk_artifact *artifact)
{
    job->subject = NULL;
    if (call->depfile_path) {
        pk_file depfile = {call->depfile_path, make_rule(job, artifact->files.items[0].path)};
        PK_PUSH(&job->arena, &artifact->files, depfile);
    }
    if (job->error)
        return BAD_INPUT;
    exit_status status = check_paths(job, artifact->files.items, artifact->files.count);
    if (status == SUCCEEDED && !pk_write_files(job, artifact->files.items, artifact->files.count))
        return BAD_INPUT;
    return status;
}

exit_status print_text(pk_job *job, pk_bytes text)
{
    if (fwrite(text.data, 1, text.size, stdout) == text.size && fflush(stdout) == 0)
        return SUCCEEDED;
    job->subject = NULL;
    pk_fail(job, "cannot write to standard output: %s", strerror(errno));
    return BAD_INPUT;
}
