#include "driver/unused_options.h"

#include "driver/driver.h"

bool pk_form_takes(const pk_output_form *form, const char *option)
{
    for (const char *word = form->options; word && *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (length == strlen(option) && memcmp(word, option, length) == 0)
            return true;
        word += length;
    }
    return false;
}

static bool is_given(const pk_options *options, const pk_field *field)
{
    static const size_t sizes_bytes[PK_FIELD_TEXTS + 1] = {[PK_FIELD_FLAG] = sizeof(bool),
                                                           [PK_FIELD_INTEGER] = sizeof(int),
                                                           [PK_FIELD_REAL] = sizeof(float),
                                                           [PK_FIELD_CHOICE] = sizeof(int),
                                                           [PK_FIELD_TEXT] = sizeof(char *)};
    pk_options defaults = pk_default_options();
    return memcmp((const char *)options + field->offset, (const char *)&defaults + field->offset,
                  sizes_bytes[field->kind]) != 0;
}

/* "n64 .bin .c; wii .bin". Empty if no form lists the option, which is then for all. */
static const char *list_takers(pk_arena *arena, const char *option)
{
    pk_writer out = {.arena = arena};
    for (const pk_target *const *target = pk_targets; *target; target++) {
        size_t start = out.size;
        for (const pk_output_form *form = (*target)->forms; form->ending; form++) {
            if (!pk_form_takes(form, option))
                continue;
            if (out.size == start)
                pk_print(&out, "%s%s", start ? "; " : "", (*target)->name);
            pk_print(&out, " %s", form->ending);
        }
    }
    return pk_written_text(&out);
}

/* Why an option that the form takes has nothing to act on, or NULL. */
static const char *find_obstacle(const pk_request *request, const char *option)
{
    const pk_options *options = request->options;
    if (pk_matches_pattern("lod-*", option) && options->level_count <= 1)
        return "it acts on the levels that --lods adds";
    if (strcmp(option, "chunks") != 0 || options->chunking != PK_CHUNKS_ALWAYS)
        return NULL;
    return options->is_plain                 ? "--plain divides nothing"
           : options->no_zbuffer             ? "--no-zbuffer draws the model whole"
           : request->scene->rig.bones.count ? "an animated model is not divided; add --static"
                                             : NULL;
}

static void check_option(pk_job *job, const pk_request *request, const char *option)
{
    if (pk_form_takes(pk_find_form(request->target, request->output_path), option)) {
        const char *obstacle = find_obstacle(request, option);
        if (obstacle)
            pk_note(job, "--%s is left out: %s", option, obstacle);
        return;
    }
    const char *takers = list_takers(&job->arena, option);
    if (*takers)
        pk_note(job, "--%s is left out: it is only for %s", option, takers);
}

void pk_note_unused_options(pk_job *job, const pk_request *request)
{
    for (const pk_field *field = pk_option_fields; field->name; field++)
        if (is_given(request->options, field))
            check_option(job, request, field->name);
    if (request->options->ipl3_path)
        check_option(job, request, "ipl3");
}
