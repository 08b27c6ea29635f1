#include "n64/compile/fast64_material.h"

#include "scene/fast64.h"

static const pk_formula passed_on = {{PK_IN_ZERO, PK_IN_ZERO, PK_IN_ZERO, PK_IN_COMBINED}};

static void add_second_cycle(pk_fast64 *own)
{
    own->cycles[1][PK_COLOR_FORMULA] = own->cycles[1][PK_ALPHA_FORMULA] = passed_on;
    own->cycle_count = 2;
}

/* Whether a formula is an input, or that input times another. */
static bool is_multiple_of(pk_formula formula, pk_input input)
{
    const uint8_t *terms = formula.terms;
    if (terms[PK_TERM_C] == PK_IN_ZERO)
        return terms[PK_TERM_D] == input;
    return terms[PK_TERM_B] == PK_IN_ZERO && terms[PK_TERM_D] == PK_IN_ZERO &&
           (terms[PK_TERM_A] == input) != (terms[PK_TERM_C] == input);
}

/* Moves a colour that every vertex has into the primitive colour, so that the vertices can hold
 * normals. False if the combiner has no place for it. */
static bool take_tint(pk_fast64 *own, pk_color tint)
{
    pk_formula color = own->cycles[0][PK_COLOR_FORMULA];
    if (own->cycle_count == 2 || !is_multiple_of(color, PK_IN_SHADE))
        return false;
    if (!pk_combiner_reads(own, PK_IN_PRIMITIVE)) {
        own->primitive = PK_WHITE;
        own->sets_primitive = true;
        bool is_shade_alone = color.terms[PK_TERM_C] == PK_IN_ZERO;
        if (!is_shade_alone)
            add_second_cycle(own);
        own->cycles[!is_shade_alone][PK_COLOR_FORMULA] =
            (pk_formula){{is_shade_alone ? PK_IN_SHADE : PK_IN_COMBINED, PK_IN_ZERO,
                          PK_IN_PRIMITIVE, PK_IN_ZERO}};
    } else if (!own->sets_primitive || !is_multiple_of(color, PK_IN_PRIMITIVE)) {
        return false;
    }
    own->primitive = pk_modulate(own->primitive, (pk_color){tint.r, tint.g, tint.b, 1});
    return true;
}

static pk_n64_shade choose_shade(const pk_material *source, const pk_n64_surroundings *around,
                                 pk_fast64 *own)
{
    if (!pk_combiner_reads_color(own, PK_IN_SHADE))
        return own->texgen ? PK_N64_SHADE_LIT : PK_N64_SHADE_NONE;
    if (!source->lit && !own->texgen)
        return PK_N64_SHADE_COLORS;
    uint32_t least = pk_pack_rgba(pk_color_to_rgba(around->least)) >> 8;
    uint32_t most = pk_pack_rgba(pk_color_to_rgba(around->most)) >> 8;
    if (least == 0xFFFFFF)
        return PK_N64_SHADE_LIT;
    if (around->lights_colors)
        return PK_N64_SHADE_COLORS;
    bool is_lit = (least == most && take_tint(own, around->most)) || own->texgen;
    return is_lit ? PK_N64_SHADE_LIT : PK_N64_SHADE_COLORS;
}

static bool asks_for_fog(const pk_fast64 *own)
{
    uint32_t fog_input = PK_BLENDER_CYCLE2((uint32_t)PK_G_BL_CLR_FOG, 0u, 0u, 0u) << 2;
    bool blends_fog = !own->render_mode || (own->render_mode & fog_input) == fog_input;
    return own->insists_on_fog || (own->fog && own->cycle_count == 2 && blends_fog);
}

pk_n64_material pk_n64_lower_fast64(pk_arena *arena, const pk_material *source,
                                    const pk_n64_surroundings *around)
{
    pk_fast64 *own = PK_COPY(arena, source->fast64, 1);
    /* The game's colour would not outlast the model's other materials. */
    own->sets_primitive |= around->sets_primitive;
    own->sets_environment |= around->sets_environment;
    if (own->render_mode_alpha != source->alpha_mode)
        own->render_mode = 0;
    bool shows_shade_alpha =
        pk_combiner_reads_color(own, PK_IN_SHADE_ALPHA) ||
        (pk_combiner_reads_alpha(own, PK_IN_SHADE) &&
         (source->alpha_mode != PK_ALPHA_OPAQUE || pk_combiner_reads(own, PK_IN_COMBINED)));
    pk_n64_material lowered = {
        .name = source->name,
        .fast64 = own,
        .map = source->maps[PK_MAP_COLOR],
        .alpha_mode = source->alpha_mode == PK_ALPHA_ADDITIVE ? PK_ALPHA_BLEND : source->alpha_mode,
        .two_sided = source->two_sided,
        .has_fog = asks_for_fog(own) || (around->fog && !shows_shade_alpha),
        .vertex_factor = PK_WHITE,
        .cutoff = pk_unit_to_byte(source->alpha_cutoff),
    };
    lowered.has_vertex_alpha = shows_shade_alpha && !lowered.has_fog;
    lowered.shade = choose_shade(source, around, own);
    lowered.lights_colors = lowered.shade == PK_N64_SHADE_COLORS && around->lights_colors &&
                            (source->lit || own->texgen);
    lowered.primitive = pk_color_to_rgba(own->primitive);
    /* One cycle fetches one texel, and blends once. */
    if (own->cycle_count == 1 && (lowered.has_fog || pk_texture_count(own) == 2))
        add_second_cycle(own);
    return lowered;
}

_Static_assert((int)PK_IN_PRIM_LOD_FRACTION == PK_CC_PRIM_LOD_FRAC, "the inputs have one order");

static pk_combiner_terms encode_formula(pk_formula formula, bool is_alpha)
{
    uint8_t codes[PK_TERM_COUNT];
    for (int i = 0; i < PK_TERM_COUNT; i++)
        codes[i] = formula.terms[i] == PK_IN_ZERO ? PK_CC_0 : formula.terms[i];
    /* Alpha's factor has the fraction where the other terms have one. */
    if (is_alpha && codes[PK_TERM_C] == PK_CC_PRIM_LOD_FRAC)
        codes[PK_TERM_C] = PK_CC_1;
    return (pk_combiner_terms){codes[0], codes[1], codes[2], codes[3]};
}

static pk_gfx encode_combiner(pk_fast64 own)
{
    pk_swap_texels(own.cycles[1]);
    pk_combiner_cycle cycles[2];
    for (int i = 0; i < 2; i++) {
        const pk_formula *formulas = own.cycles[own.cycle_count == 2 ? i : 0];
        cycles[i] = (pk_combiner_cycle){encode_formula(formulas[PK_COLOR_FORMULA], false),
                                        encode_formula(formulas[PK_ALPHA_FORMULA], true)};
    }
    return pk_dp_set_combine(cycles[0], cycles[1]);
}

/* Only two cycles can fetch two texels or find the LOD fraction. */
static pk_gfx encode_in_one_cycle(pk_fast64 own)
{
    if (own.cycle_count == 1 || !pk_is_just(own.cycles[1][PK_COLOR_FORMULA], PK_IN_COMBINED) ||
        !pk_is_just(own.cycles[1][PK_ALPHA_FORMULA], PK_IN_COMBINED) ||
        pk_texture_count(&own) == 2 || pk_combiner_reads(&own, PK_IN_LOD_FRACTION))
        return 0;
    own.cycle_count = 1;
    return encode_combiner(own);
}

/* In the first of two cycles, memory is still the last pixel's. */
static bool first_cycle_reads_memory(uint32_t mode)
{
    uint32_t terms = (mode & PK_BLENDER_FIRST_CYCLE) >> 2;
    return pk_gfx_field(terms, 28, 2) == PK_G_BL_CLR_MEM ||
           pk_gfx_field(terms, 20, 2) == PK_G_BL_CLR_MEM ||
           pk_gfx_field(terms, 16, 2) == PK_G_BL_A_MEM;
}

static void set_modes(const pk_n64_material *material, pk_n64_draw_state *state)
{
    const pk_fast64 *own = material->fast64;
    if (own->render_mode)
        state->mode_low = own->render_mode;
    if (own->cycle_count == 2) {
        state->mode_high |= PK_G_CYC_2CYCLE;
        if (material->has_fog || first_cycle_reads_memory(state->mode_low))
            state->mode_low = pk_n64_with_first_blender_cycle(state->mode_low, material->has_fog);
    }
    if (!(state->mode_low & (PK_Z_CMP | PK_Z_UPD)))
        state->geometry_mode &= ~PK_G_ZBUFFER;
    if (pk_combiner_reads(own, PK_IN_SHADE) || own->cycle_count == 2)
        state->geometry_mode |= PK_G_SHADE;
    if (own->culls_front && !material->two_sided)
        state->geometry_mode ^= PK_G_CULL_BACK | PK_G_CULL_FRONT;
    if (own->texgen)
        state->geometry_mode |=
            PK_G_TEXTURE_GEN | (own->texgen == PK_TEXGEN_LINEAR ? PK_G_TEXTURE_GEN_LINEAR : 0);
}

void pk_n64_state_fast64(const pk_n64_material *material, pk_n64_draw_state *state)
{
    const pk_fast64 *own = material->fast64;
    set_modes(material, state);
    state->combiner = encode_combiner(*own);
    state->one_cycle_combiner = encode_in_one_cycle(*own);
    bool reads_fraction = pk_combiner_reads(own, PK_IN_PRIM_LOD_FRACTION);
    state->uses_primitive =
        own->sets_primitive && (pk_combiner_reads(own, PK_IN_PRIMITIVE) || reads_fraction);
    state->uses_environment = own->sets_environment && pk_combiner_reads(own, PK_IN_ENVIRONMENT);
    state->uses_blend = state->mode_low & PK_G_AC_THRESHOLD;
    state->lod_fraction = reads_fraction ? pk_unit_to_byte(own->lod_fraction) : 0;
    state->environment =
        state->uses_environment ? pk_pack_rgba(pk_color_to_rgba(own->environment)) : 0;
    state->uses_fog_color = own->sets_fog && own->cycle_count == 2;
    state->fog_color = state->uses_fog_color ? pk_pack_rgba(pk_color_to_rgba(own->fog_color)) : 0;
}
