#include "superfx/compile/lettering.h"

#include "base/parallel.h"
#include "superfx/compile/fills.h"
#include "superfx/compile/frame.h"
#include "superfx/compile/glyph.h"
#include "superfx/compile/islands.h"

/* A part of a drawing that fits worse than the first is split if it can be. A letter that fits
 * worse than the others gets a note. */
#define GOOD_OVERLAP 0.85f
#define POOR_OVERLAP 0.5f
#define POOR_MISSING_SHARE 0.1f

typedef struct part {
    uint32_t prism;
    pk_figure figure;
    pk_fitted_glyph fit;
} part;

typedef PK_LIST(part) part_list;

typedef struct compiler {
    const pk_scene *scene;
    pk_lettering_use use;
    pk_glyph_rules rules;
    bool is_text;
    pk_frame frame;
    part_list pending, done;
} compiler;

static int to_units(const compiler *c, float metres)
{
    return pk_round(metres * c->frame.units_per_metre);
}

static int choose_half_depth(pk_job *job, const compiler *c, float thickness_metres)
{
    if (thickness_metres == 0)
        return PK_LETTER_HALF_DEPTH;
    int wanted = to_units(c, thickness_metres / 2);
    int allowed =
        c->use == PK_FOR_GAME ? PK_LETTER_HALF_DEPTH : pk_clamp(wanted, 1, PK_LETTER_REACH);
    float allowed_metres = 2 * (float)allowed / c->frame.units_per_metre;
    if (c->use == PK_FOR_GAME)
        pk_note(job,
                "--thickness is left out: the game draws every letter %d units deep, which is "
                "%.2g here; .bin, .s and .sfc can hold a depth",
                2 * allowed, allowed_metres);
    else if (allowed != wanted)
        pk_note(job, "--thickness becomes %.3g, as a letter is from 2 to %d units deep",
                allowed_metres, 2 * PK_LETTER_REACH);
    return allowed;
}

static void list_parts(pk_job *job, compiler *c)
{
    bool is_one_letter = !c->is_text && c->use == PK_FOR_GAME;
    pk_outline whole = {0};
    for (uint32_t i = 0; i < c->scene->prisms.count; i++) {
        const pk_prism *prism = &c->scene->prisms.items[i];
        if (i == 0 || !is_one_letter)
            PK_PUSH(&job->arena, &c->pending, (part){i, pk_frame_prism(&c->frame, prism)});
        for (uint32_t n = 0; is_one_letter && n < prism->outline.count; n++)
            PK_PUSH(&job->arena, &whole, prism->outline.items[n]);
    }
    if (is_one_letter)
        c->pending.items[0].figure.outline = whole;
    if (is_one_letter && c->scene->prisms.count > 1)
        pk_note(job,
                "the drawing's %u colours become one shape, as the game colours its letters "
                "itself; .bin, .s and .sfc keep them apart",
                c->scene->prisms.count);
}

static void fit_part(pk_job *job, void *context, uint32_t index)
{
    const compiler *c = context;
    part *own = &c->pending.items[index];
    own->fit = pk_fit_glyph(job, &own->figure, &c->rules);
}

static const char *label_of(pk_job *job, const compiler *c, const part *own)
{
    const pk_prism *prism = &c->scene->prisms.items[own->prism];
    return c->is_text ? pk_format(&job->arena, "'%s' (U+%04X)", prism->name, prism->glyph.character)
                      : pk_format(&job->arena, "'%s'", prism->name);
}

static bool refuse_part(pk_job *job, const compiler *c, const part *own)
{
    if (own->fit.outcome == PK_GLYPH_TOO_SMALL)
        return pk_fail(job, "%s is too small or too thin for the letters' grid; enlarge it",
                       label_of(job, c, own));
    const char *way_out = c->is_text              ? "choose a plainer or bolder font"
                          : c->use == PK_FOR_GAME ? "simplify it, or build a .bin, which can hold "
                                                    "each separate part as a model of its own"
                                                  : "simplify it";
    return pk_fail(job,
                   "%s is too intricate for a letter, which has at most %d convex pieces and "
                   "an outline of %d corners; %s",
                   label_of(job, c, own), c->rules.room->pieces, c->rules.room->points, way_out);
}

/* Keeps a part, or leaves it out, or puts its halves in `again`. */
static bool settle_part(pk_job *job, compiler *c, const part *own, part_list *again)
{
    const pk_fitted_glyph *fit = &own->fit;
    bool may_split = !c->is_text && c->use != PK_FOR_GAME;
    if (may_split && fit->outcome == PK_GLYPH_TOO_SMALL) {
        pk_note(job, "specks of %s are left out, being too small to draw", label_of(job, c, own));
        return true;
    }
    pk_outline halves[2];
    bool is_good =
        fit->outcome == PK_GLYPH_FITTED && !fit->lost_loops && fit->overlap >= GOOD_OVERLAP;
    if (may_split && !is_good && pk_halve_outline(&job->arena, &own->figure.outline, halves)) {
        for (int h = 0; h < 2; h++)
            PK_PUSH(
                &job->arena, again,
                (part){own->prism, {halves[h], own->figure.origin, own->figure.units_per_metre}});
        return true;
    }
    if (fit->outcome != PK_GLYPH_FITTED)
        return refuse_part(job, c, own);
    if (fit->lost_loops)
        pk_note(job, "%s differs in %d of its holes or parts, to fit the limits of a letter",
                label_of(job, c, own), fit->lost_loops);
    else if (fit->overlap < POOR_OVERLAP || fit->missing_share > POOR_MISSING_SHARE)
        pk_note(job, "%s keeps only its rough shape (%.0f%% overlap); look at it with 'render'",
                label_of(job, c, own), 100 * fit->overlap);
    PK_PUSH(&job->arena, &c->done, *own);
    return true;
}

static bool fit_parts(pk_job *job, compiler *c)
{
    while (c->pending.count) {
        if (!pk_parallel_for(job, c->pending.count, fit_part, c))
            return false;
        part_list again = {0};
        for (uint32_t i = 0; i < c->pending.count; i++)
            if (!settle_part(job, c, &c->pending.items[i], &again))
                return false;
        c->pending = again;
    }
    return c->done.count > 0 ||
           pk_fail(job, "the drawing is too small or too thin to draw; enlarge it");
}

static void add_glyphs(pk_arena *arena, const compiler *c, const pk_ramps *ramps,
                       pk_lettering *lettering)
{
    for (uint32_t i = 0; i < c->done.count; i++) {
        const part *own = &c->done.items[i];
        const pk_prism *prism = &c->scene->prisms.items[own->prism];
        PK_PUSH(arena, &lettering->models,
                (pk_lettering_model){prism->name, own->fit.letter, prism->material});
        PK_PUSH(arena, &lettering->text.glyphs,
                (pk_sfx_glyph){.code_point = prism->glyph.character,
                               .advance = to_units(c, prism->glyph.advance),
                               .origin_x = to_units(c, own->figure.origin.x),
                               .origin_y = -to_units(c, own->figure.origin.y),
                               .wall_ramp = ramps[own->prism].wall,
                               .cap_ramp = ramps[own->prism].cap,
                               .shape = &own->fit.letter});
    }
    if (c->is_text)
        PK_PUSH(arena, &lettering->text.glyphs,
                (pk_sfx_glyph){.code_point = ' ',
                               .advance = to_units(c, c->scene->font.space_advance)});
}

/* A text has a part for each prism, in order. The parts of a drawing all turn about its middle. */
static void add_placements(pk_arena *arena, const compiler *c, pk_sfx_text *text)
{
    for (uint32_t i = 0; !c->is_text && i < c->done.count; i++)
        PK_PUSH(arena, &text->placements, (pk_sfx_placement){i});
    for (uint32_t n = 0; c->is_text && n < c->scene->nodes.count; n++) {
        const pk_node *node = &c->scene->nodes.items[n];
        pk_sfx_glyph glyph = text->glyphs.items[node->prism];
        pk_vec3 pen = node->transform.translation;
        PK_PUSH(arena, &text->placements,
                (pk_sfx_placement){node->prism, to_units(c, pen.x) + glyph.origin_x,
                                   glyph.origin_y - to_units(c, pen.y)});
    }
}

static void report_choices(const compiler *c, pk_tree *choices)
{
    pk_add_real(choices, c->is_text ? "units_per_em" : "size_units", c->frame.units_per_metre);
    if (c->is_text)
        pk_add_integer(choices, "baseline_y", to_units(c, c->frame.middle.y));
    pk_tree *list = pk_add_list(choices, "letters");
    for (uint32_t i = 0; i < c->done.count; i++) {
        const part *own = &c->done.items[i];
        pk_tree *entry = pk_add_map(list, NULL);
        pk_add_text(entry, "name", c->scene->prisms.items[own->prism].name);
        pk_add_integer(entry, "vertices", own->fit.letter.vertex_count);
        pk_add_integer(entry, "pieces", own->fit.letter.piece_count);
        if (c->use == PK_FOR_GAME)
            pk_add_integer(entry, "letter_bytes", pk_letter_size_bytes(&own->fit.letter));
        pk_add_integer(entry, "overlap_percent", pk_round(100 * own->fit.overlap));
    }
}

bool pk_compile_lettering(pk_job *job, const pk_request *request, pk_lettering_use use,
                          pk_tree *choices, pk_lettering *lettering)
{
    const pk_scene *scene = request->scene;
    compiler c = {.scene = scene,
                  .use = use,
                  .rules = {.room = use == PK_FOR_BLOCK ? &pk_block_room : &pk_game_room,
                            .effort = request->options->effort},
                  .is_text = scene->prisms.items[0].glyph.character != 0};
    if (!pk_choose_frame(job, scene, request->options, &c.frame))
        return false;
    if (request->options->origin != PK_ORIGIN_KEEP || request->options->up == PK_UP_Z)
        pk_note(job, "--origin and --up are left out: Super FX text and drawings stand upright and "
                     "turn about their middle");
    int half_depth = choose_half_depth(job, &c, request->options->thickness_metres);
    if (use == PK_FOR_GAME)
        c.rules.views = pk_make_views(&job->arena);
    list_parts(job, &c);
    if (!fit_parts(job, &c))
        return false;

    *lettering = (pk_lettering){
        .text = {.line_height = to_units(&c, scene->font.line_height), .half_depth = half_depth}};
    const pk_ramps *ramps = use != PK_FOR_GAME ? pk_choose_fills(job, scene, &lettering->palette)
                                               : PK_NEW(&job->arena, pk_ramps, scene->prisms.count);
    lettering->units_per_metre = c.frame.units_per_metre;
    add_glyphs(&job->arena, &c, ramps, lettering);
    add_placements(&job->arena, &c, &lettering->text);
    report_choices(&c, choices);
    return true;
}
