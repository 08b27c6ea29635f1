/* Which console an output is for, from -t and from its ending. */
#include "cli/cli.h"

/* The endings that a command writes for a console. Every texture can also become a picture. */
static pk_texts endings_of(pk_arena *arena, const command *chosen, const pk_target *target)
{
    pk_texts endings = {0};
    if (chosen->compiles_models) {
        for (const pk_output_form *form = target->forms; form->ending; form++)
            PK_PUSH(arena, &endings, form->ending);
    } else if (target->texture_forms) {
        for (const pk_texture_form *form = target->texture_forms; form->ending; form++)
            PK_PUSH(arena, &endings, form->ending);
        PK_PUSH(arena, &endings, ".png");
    }
    return endings;
}

const char *list_forms(pk_arena *arena, const command *chosen, const pk_target *only,
                       const char *separator)
{
    pk_writer out = {.arena = arena};
    for (const pk_target *const *target = pk_targets; *target; target++) {
        pk_texts endings = endings_of(arena, chosen, *target);
        if (!endings.count || (only && only != *target))
            continue;
        pk_print(&out, "%s%s takes", out.size ? separator : "", (*target)->name);
        for (uint32_t i = 0; i < endings.count; i++)
            pk_print(&out, " %s", endings.items[i]);
    }
    return pk_written_text(&out);
}

exit_status choose_target(pk_job *job, const invocation *call, const char *output_path,
                          const pk_target **target)
{
    const command *chosen = call->command;
    const pk_target *named = call->target_name ? pk_find_target(call->target_name) : NULL;
    if (named && !endings_of(&job->arena, chosen, named).count)
        return misuse(job, "polykiln makes no textures for %s", named->name);

    pk_writer candidates = {.arena = &job->arena};
    bool is_ambiguous = false;
    *target = NULL;
    for (const pk_target *const *each = pk_targets; *each; each++) {
        pk_texts endings = endings_of(&job->arena, chosen, *each);
        if ((named && named != *each) ||
            pk_find_name(pk_path_ending(output_path), endings.items, endings.count) < 0)
            continue;
        pk_print(&candidates, "%s-t %s", *target ? " or " : "", (*each)->name);
        /* The GameCube and the Wii have the same textures, which need no telling apart. */
        is_ambiguous |= *target && (chosen->compiles_models ||
                                    (*target)->texture_forms != (*each)->texture_forms);
        *target = *each;
    }
    if (!*target)
        return misuse(job, "the ending of '%s' names no output form; %s", output_path,
                      list_forms(&job->arena, chosen, named, "; "));
    return is_ambiguous ? misuse(job, "say which console: %s", pk_written_text(&candidates))
                        : SUCCEEDED;
}
