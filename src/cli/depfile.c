#include "cli/depfile.h"

#include "base/name_table.h"

/* No escape for these serves both make and ninja. A ';' would start a recipe, a '=' an assignment,
 * a last ')' would name a member of an archive, and a last '&' would group targets. */
static bool check_path(pk_job *job, const char *path)
{
    for (const char *at = path; *at; at++)
        if ((uint8_t)*at < ' ' || strchr(at[1] ? ";=|\\" : ";=|\\)&", *at))
            return pk_fail(
                job, "a depfile cannot name '%s', as make would misread its %s; rename it", path,
                (uint8_t)*at < ' ' ? "control character" : pk_format(&job->arena, "'%c'", *at));
    return true;
}

static void put_path(pk_writer *out, const char *path, const char *escaped)
{
    for (; *path; path++) {
        if (strchr(escaped, *path))
            pk_put8(out, '\\');
        if (*path == '$')
            pk_put8(out, '$');
        pk_put8(out, (uint8_t)*path);
    }
}

/* As a target, such a name would be a pattern, or an order to make such as .IGNORE. */
static bool can_have_empty_rule(const char *path)
{
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    return !strchr(path, '%') && !(path[0] == '.' && path[1] >= 'A' && path[1] <= 'Z');
}

bool put_rule(pk_job *job, pk_writer *out, const char *target, pk_texts prerequisites)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_writer rule = {.arena = &scratch}, empty_rules = {.arena = &scratch};
    pk_name_table listed = {.arena = &scratch};
    check_path(job, target);
    put_path(&rule, target, " #:%");
    pk_put8(&rule, ':');
    for (uint32_t i = 0; i < prerequisites.count; i++) {
        const char *path = prerequisites.items[i];
        if ((*pk_name_value(&listed, path))++ || !check_path(job, path))
            continue;
        pk_put_text(&rule, " \\\n  ");
        put_path(&rule, path, " #:");
        if (can_have_empty_rule(path)) {
            put_path(&empty_rules, path, " #:");
            pk_put_text(&empty_rules, ":\n");
        }
    }
    if (!job->error)
        pk_print(out, "%s\n\n%s", pk_written_text(&rule), pk_written_text(&empty_rules));
    pk_release(&scratch);
    return !job->error;
}
