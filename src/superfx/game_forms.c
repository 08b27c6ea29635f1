#include "superfx/game_forms.h"

#include "superfx/compile/lettering.h"
#include "superfx/format/patch.h"

#include <stdlib.h>

static bool require_prisms(pk_job *job, const pk_scene *scene)
{
    return scene->prisms.count > 0 ||
           pk_fail(job, "the game's letters are flat shapes, from --text or an SVG; build a model "
                        "as .bin, .s or .sfc");
}

static bool is_text(const pk_scene *scene)
{
    return scene->prisms.items[0].glyph.character != 0;
}

/* A drawing counts as one. */
static uint32_t count_letters(const pk_scene *scene)
{
    return is_text(scene) ? scene->nodes.count : 1;
}

bool pk_build_letter(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    if (!require_prisms(job, request->scene))
        return false;
    if (count_letters(request->scene) > 1)
        return pk_fail(job,
                       "a .letter holds one glyph, and the text has %u; give one character, "
                       "or build .asm, .bin or .s",
                       count_letters(request->scene));
    pk_lettering lettering;
    if (!pk_compile_lettering(job, request, PK_FOR_GAME, artifact->choices, &lettering))
        return false;
    pk_writer out = {.arena = &job->arena};
    pk_write_letter(&out, &lettering.models.items[0].letter);
    PK_PUSH(&job->arena, &artifact->files, (pk_file){request->output_path, pk_written(&out)});
    return true;
}

static bool parse_pointers(pk_job *job, const char *text, int *pointers, uint32_t wanted)
{
    uint32_t count = 0;
    for (const char *next = text; next; count++) {
        char *end;
        long number = strtol(next, &end, 10);
        if (end == next || (*end && *end != ',') || number < 0 || number >= PK_GAME_POINTERS)
            return pk_fail(job,
                           "--pointers takes numbers from 0 to %d with commas between, as in "
                           "0,1,2, and not '%s'",
                           PK_GAME_POINTERS - 1, pk_printable_text(&job->arena, text));
        if (count < wanted)
            pointers[count] = (int)number;
        next = *end ? end + 1 : NULL;
    }
    return count == wanted ||
           pk_fail(job,
                   "--pointers gives %u number%s for %u letter%s; give one for each, spaces aside",
                   count, count == 1 ? "" : "s", wanted, wanted == 1 ? "" : "s");
}

static bool find_game_pointers(pk_job *job, const pk_scene *scene, int *pointers)
{
    for (uint32_t i = 0; i < count_letters(scene); i++) {
        const pk_prism *prism = &scene->prisms.items[scene->nodes.items[i].prism];
        pointers[i] = pk_game_pointer_of(prism->glyph.character);
        if (pointers[i] < 0)
            return pk_fail(job,
                           "the game has no '%s' to replace; say where each letter goes with "
                           "--pointers, as in --pointers 0,1,2",
                           prism->name);
    }
    return true;
}

bool pk_build_patch(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    const pk_scene *scene = request->scene;
    if (!require_prisms(job, scene))
        return false;
    const char *chosen = request->options->pointers;
    int *pointers = PK_NEW(&job->arena, int, count_letters(scene));
    pk_lettering lettering;
    if (!(chosen ? parse_pointers(job, chosen, pointers, count_letters(scene))
                 : find_game_pointers(job, scene, pointers)) ||
        !pk_compile_lettering(job, request, PK_FOR_GAME, artifact->choices, &lettering))
        return false;

    pk_replacement replacements[PK_GAME_POINTERS] = {0};
    for (uint32_t i = 0; i < lettering.text.placements.count; i++) {
        const pk_lettering_model *model =
            &lettering.models.items[lettering.text.placements.items[i].glyph];
        pk_replacement *entry = &replacements[pointers[i]];
        if (entry->letter && entry->letter != &model->letter)
            return pk_fail(job,
                           "--pointers puts both '%s' and '%s' at %d; give each its own number",
                           entry->name, model->name, pointers[i]);
        *entry = (pk_replacement){model->name, &model->letter};
    }
    pk_writer patch = {.arena = &job->arena};
    if (!pk_write_patch(job, replacements, &patch))
        return false;
    PK_PUSH(&job->arena, &artifact->files, (pk_file){request->output_path, pk_written(&patch)});
    return true;
}
