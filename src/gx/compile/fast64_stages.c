/* A stage computes d + a * (1 - c) + b * c, or takes the mix from d. So (A - B) * C + D is one
 * stage where B is zero or D, and two otherwise. A stage sees one texture and one constant; the
 * first stages copy any others into registers. */
#include "gx/compile/fast64_stages.h"

#include "scene/fast64.h"

enum { NOWHERE = -1, IN_THE_STAGE = -2, ALPHA_OF = PK_IN_COMBINED_ALPHA };

typedef struct translator {
    pk_job *job;
    const pk_material *source;
    pk_fast64 own;
    pk_gx_material *lowered;
    int places[PK_INPUT_COUNT]; /* a register, or one of the above */
    int next_register, constant_count, usual_constant;
} translator;

static int map_of_tile(const pk_material *source, int tile)
{
    return tile                     ? PK_GX_SPECULAR_MAP
           : source->fast64->texgen ? PK_GX_ENVIRONMENT_MAP
                                    : PK_GX_COLOR_MAP;
}

static int take_register(translator *state, pk_input input)
{
    if (state->next_register <= GX_TEVREG2)
        return state->next_register++;
    pk_fail(state->job,
            "material '%s': the TEV has no register left for the combiner's %s; simplify it, or "
            "give the material \"tev\" stages",
            state->source->name, pk_input_names[input]);
    return GX_TEVREG2;
}

static pk_gx_formula_record formula_of(int a, int b, int c, int d, int output)
{
    return (pk_gx_formula_record){{a, b, c, d}, .clamps = GX_TRUE, .output = output};
}

static pk_gx_stage_record *add_stage(translator *state, int map, int constant)
{
    pk_gx_material *lowered = state->lowered;
    pk_gx_stage_record *stage = &lowered->stages[lowered->record.stage_count++];
    *stage = (pk_gx_stage_record){.map = map, .channel = GX_COLOR0A0, .constant = constant};
    return stage;
}

static void copy_to_register(translator *state, pk_input input, int map, int constant)
{
    int place = state->places[input] = take_register(state, input);
    bool is_texel = map != GX_TEXMAP_NULL;
    pk_gx_stage_record *stage = add_stage(state, map, constant);
    stage->color =
        formula_of(GX_CC_ZERO, GX_CC_ZERO, GX_CC_ZERO, is_texel ? GX_CC_TEXC : GX_CC_KONST, place);
    stage->alpha =
        formula_of(GX_CA_ZERO, GX_CA_ZERO, GX_CA_ZERO, is_texel ? GX_CA_TEXA : GX_CA_KONST, place);
}

/* A colour formula can read a register's alpha, but not a constant's. */
static void place_constant(translator *state, pk_input input, pk_rgba color)
{
    int slot = state->constant_count++;
    pk_write32(state->lowered->record.constants[slot], pk_pack_rgba(color));
    if (state->usual_constant < PK_GX_MAX_CONSTANTS ||
        (input < PK_IN_ONE && pk_combiner_reads_color(&state->own, input + ALPHA_OF))) {
        copy_to_register(state, input, GX_TEXMAP_NULL, slot);
    } else {
        state->places[input] = IN_THE_STAGE;
        state->usual_constant = slot;
    }
}

static void place_inputs(translator *state)
{
    const pk_fast64 *own = &state->own;
    uint8_t fraction = pk_unit_to_byte(own->lod_fraction);
    if (pk_combiner_reads(own, PK_IN_TEXEL1))
        copy_to_register(state, PK_IN_TEXEL1, map_of_tile(state->source, 1), PK_GX_MAX_CONSTANTS);
    if (pk_combiner_reads(own, PK_IN_PRIMITIVE))
        place_constant(state, PK_IN_PRIMITIVE, pk_color_to_rgba(own->primitive));
    if (pk_combiner_reads(own, PK_IN_ENVIRONMENT))
        place_constant(state, PK_IN_ENVIRONMENT, pk_color_to_rgba(own->environment));
    if (pk_combiner_reads(own, PK_IN_PRIM_LOD_FRACTION))
        place_constant(state, PK_IN_PRIM_LOD_FRACTION,
                       (pk_rgba){fraction, fraction, fraction, fraction});
    /* Alpha has no input that is one. */
    for (int cycle = 0; cycle < own->cycle_count; cycle++) {
        pk_formula alpha = own->cycles[cycle][PK_ALPHA_FORMULA];
        if (pk_reads(alpha, PK_IN_ONE) && !pk_is_just(alpha, PK_IN_ONE) &&
            state->places[PK_IN_ONE] == NOWHERE)
            place_constant(state, PK_IN_ONE, (pk_rgba){255, 255, 255, 255});
    }
}

/* A register's colour, and after it its alpha, are the colour inputs 2n and 2n + 1; its alpha is
 * the alpha input n. */
static int input_of(const translator *state, pk_input input, bool is_alpha)
{
    bool is_alpha_as_color = input >= PK_IN_COMBINED_ALPHA && input <= PK_IN_ENVIRONMENT_ALPHA;
    pk_input whole = is_alpha_as_color ? input - ALPHA_OF : input;
    if (input == PK_IN_ZERO)
        return is_alpha ? GX_CA_ZERO : GX_CC_ZERO;
    if (input == PK_IN_ONE && !is_alpha)
        return GX_CC_ONE;
    if (whole == PK_IN_TEXEL0)
        return is_alpha ? GX_CA_TEXA : GX_CC_TEXC + is_alpha_as_color;
    if (whole == PK_IN_SHADE)
        return is_alpha ? GX_CA_RASA : GX_CC_RASC + is_alpha_as_color;
    int place = state->places[whole];
    if (place == IN_THE_STAGE)
        return is_alpha ? GX_CA_KONST : GX_CC_KONST;
    return is_alpha ? place : 2 * place + is_alpha_as_color;
}

static bool takes_two_stages(pk_formula formula)
{
    uint8_t b = formula.terms[PK_TERM_B];
    return b != PK_IN_ZERO && b != formula.terms[PK_TERM_D];
}

/* Fills the last stage, and the one before, which leaves D + A * C in `spare` if that is needed. */
static void translate_formula(const translator *state, pk_formula formula, bool is_alpha, int spare,
                              pk_gx_formula_record stages[2])
{
    int zero = input_of(state, PK_IN_ZERO, is_alpha);
    stages[0] = formula_of(zero, zero, zero, zero, spare);
    if (is_alpha && pk_is_just(formula, PK_IN_ONE)) {
        stages[1] = formula_of(zero, zero, zero, zero, GX_TEVPREV);
        stages[1].bias = GX_TB_ADDHALF;
        stages[1].scale = GX_CS_SCALE_2;
        return;
    }
    int a = input_of(state, formula.terms[PK_TERM_A], is_alpha);
    int b = input_of(state, formula.terms[PK_TERM_B], is_alpha);
    int c = input_of(state, formula.terms[PK_TERM_C], is_alpha);
    int d = input_of(state, formula.terms[PK_TERM_D], is_alpha);
    if (!takes_two_stages(formula)) {
        stages[1] = formula_of(b, a, c, b == zero ? d : zero, GX_TEVPREV);
        return;
    }
    stages[0] = formula_of(zero, a, c, d, spare);
    stages[0].clamps = GX_FALSE;
    stages[1] = formula_of(zero, b, c, is_alpha ? spare : 2 * spare, GX_TEVPREV);
    stages[1].operation = GX_TEV_SUB;
}

static void translate_cycle(translator *state, int cycle)
{
    const pk_formula *formulas = state->own.cycles[cycle];
    bool takes_two = takes_two_stages(formulas[0]) || takes_two_stages(formulas[1]);
    int spare = takes_two && cycle == 1 ? take_register(state, PK_IN_COMBINED) : GX_TEVPREV;
    pk_gx_formula_record color[2], alpha[2];
    translate_formula(state, formulas[PK_COLOR_FORMULA], false, spare, color);
    translate_formula(state, formulas[PK_ALPHA_FORMULA], true, spare, alpha);

    pk_fast64 alone = {.cycle_count = 1, .cycles = {{formulas[0], formulas[1]}}};
    int map =
        pk_combiner_reads(&alone, PK_IN_TEXEL0) ? map_of_tile(state->source, 0) : GX_TEXMAP_NULL;
    for (int i = !takes_two; i < 2; i++) {
        pk_gx_stage_record *stage = add_stage(state, map, state->usual_constant);
        stage->color = color[i];
        stage->alpha = alpha[i];
    }
}

/* An opaque material shows no alpha but what its colours read, and a second cycle may do nothing.
 */
static void drop_idle_formulas(const pk_material *source, pk_fast64 *own)
{
    const pk_formula one = {{PK_IN_ZERO, PK_IN_ZERO, PK_IN_ZERO, PK_IN_ONE}};
    bool is_opaque = source->alpha_mode == PK_ALPHA_OPAQUE;
    if (own->cycle_count == 2 && pk_is_just(own->cycles[1][PK_COLOR_FORMULA], PK_IN_COMBINED) &&
        (is_opaque || pk_is_just(own->cycles[1][PK_ALPHA_FORMULA], PK_IN_COMBINED)))
        own->cycle_count = 1;
    if (is_opaque)
        own->cycles[1][PK_ALPHA_FORMULA] = one;
    if (is_opaque && !pk_combiner_reads_color(own, PK_IN_COMBINED_ALPHA))
        own->cycles[0][PK_ALPHA_FORMULA] = one;
}

bool pk_gx_translate_combiner(pk_job *job, const pk_material *source, pk_gx_material *lowered)
{
    translator state = {job,
                        source,
                        *source->fast64,
                        lowered,
                        .next_register = GX_TEVREG0,
                        .usual_constant = PK_GX_MAX_CONSTANTS};
    for (int input = 0; input < PK_INPUT_COUNT; input++)
        state.places[input] = input == PK_IN_COMBINED ? GX_TEVPREV : NOWHERE;
    for (int map = 0; map < PK_GX_MAP_COUNT; map++)
        lowered->maps[map].image = PK_NONE;
    for (int tile = 0; tile < pk_texture_count(source->fast64); tile++)
        lowered->maps[map_of_tile(source, tile)] = pk_tile_map(source, tile);
    lowered->color_factor = PK_WHITE;

    drop_idle_formulas(source, &state.own);
    place_inputs(&state);
    for (int cycle = 0; cycle < state.own.cycle_count; cycle++)
        translate_cycle(&state, cycle);
    return !job->error;
}
