#include "n64/render/rdp_state.h"

/* Inputs that are refused, in place of a source. */
enum { UNCOVERED = PK_RDP_SOURCES, AS_ALPHA = 0x80 };

static const uint8_t shared_inputs[] = {
    [PK_CC_COMBINED] = PK_RDP_COMBINED, [PK_CC_TEXEL0] = PK_RDP_TEXEL0,
    [PK_CC_TEXEL1] = PK_RDP_TEXEL1,     [PK_CC_PRIMITIVE] = PK_RDP_PRIMITIVE,
    [PK_CC_SHADE] = PK_RDP_SHADE,       [PK_CC_ENVIRONMENT] = PK_RDP_ENVIRONMENT};

/* For a, b and d, which differ only in what follows the shared inputs. */
static uint8_t addend(uint8_t input, uint8_t seventh)
{
    if (input < PK_CC_1)
        return shared_inputs[input];
    return input == PK_CC_1 ? seventh : input == PK_CC_1 + 1 ? UNCOVERED : PK_RDP_ZERO;
}

static uint8_t color_factor(uint8_t input)
{
    if (input >= PK_CC_COMBINED_ALPHA && input <= PK_CC_ENV_ALPHA)
        return shared_inputs[input - PK_CC_COMBINED_ALPHA] | AS_ALPHA;
    if (input == PK_CC_LOD_FRACTION || input == PK_CC_PRIM_LOD_FRAC)
        return input == PK_CC_LOD_FRACTION ? PK_RDP_LOD_FRACTION : PK_RDP_PRIM_LOD_FRACTION;
    return input == PK_CC_PRIM_LOD_FRAC + 1 ? UNCOVERED : addend(input, UNCOVERED);
}

static uint8_t alpha_factor(uint8_t input)
{
    return input == PK_CC_COMBINED ? PK_RDP_LOD_FRACTION : addend(input, PK_RDP_PRIM_LOD_FRACTION);
}

/* A product that is always zero uses no input. */
static pk_combiner_terms find_sources(pk_combiner_terms inputs, bool is_alpha)
{
    pk_combiner_terms terms = {
        addend(inputs.a, PK_RDP_ONE), addend(inputs.b, is_alpha ? PK_RDP_ONE : UNCOVERED),
        is_alpha ? alpha_factor(inputs.c) : color_factor(inputs.c), addend(inputs.d, PK_RDP_ONE)};
    if (terms.c == PK_RDP_ZERO || (terms.a == terms.b && terms.a != UNCOVERED))
        terms.a = terms.b = terms.c = PK_RDP_ZERO;
    return terms;
}

/* Texels move on through the pipeline between the cycles, so the second sees each one's successor.
 */
static uint8_t use_source(pk_rdp_state *state, int cycle, int channel, uint8_t term)
{
    int source = term & ~AS_ALPHA;
    if (cycle == 1 && (source == PK_RDP_TEXEL0 || source == PK_RDP_TEXEL1))
        source++;
    state->sources |= 1u << source;
    return (uint8_t)(source * PK_RDP_CHANNELS + (term & AS_ALPHA ? PK_RDP_ALPHA : channel));
}

static void derive_combiner_cycle(pk_rdp_state *state, int cycle)
{
    /* One-cycle mode runs the combiner's second setting. */
    pk_combiner_cycle inputs =
        pk_unpack_combine(state->registers.combiner, state->cycles == 1 ? 1 : cycle);
    pk_combiner_terms color = find_sources(inputs.color, false);
    pk_combiner_terms alpha = find_sources(inputs.alpha, true);
    for (int channel = 0; channel < PK_RDP_CHANNELS; channel++) {
        pk_combiner_terms terms = channel == PK_RDP_ALPHA ? alpha : color;
        state->combiner[cycle][channel] = (pk_combiner_terms){
            use_source(state, cycle, channel, terms.a), use_source(state, cycle, channel, terms.b),
            use_source(state, cycle, channel, terms.c), use_source(state, cycle, channel, terms.d)};
    }
}

static const char *derive_combiner(pk_rdp_state *state)
{
    state->sources = 0;
    derive_combiner_cycle(state, 0);
    if (pk_rdp_uses(state, PK_RDP_COMBINED))
        return "the combiner's first cycle reads COMBINED, which is another pixel's there";
    if (state->cycles == 2)
        derive_combiner_cycle(state, 1);
    else if (pk_rdp_uses(state, PK_RDP_TEXEL1))
        return "the combiner reads TEXEL1 in one-cycle mode, where it is another pixel's";
    if (state->sources >> UNCOVERED)
        return "the combiner reads noise, the chroma key or a YUV constant";
    return NULL;
}

static const char *derive_blender(pk_rdp_state *state)
{
    for (int cycle = 0; cycle < 2; cycle++) {
        uint32_t bits = state->registers.mode_low >> (cycle ? 16 : 18);
        state->blender[cycle] =
            (pk_blender_terms){bits >> 12 & 3, bits >> 8 & 3, bits >> 4 & 3, bits & 3};
    }
    pk_blender_terms first = state->blender[0];
    if (state->cycles == 2 &&
        (first.p == PK_G_BL_CLR_MEM || first.m == PK_G_BL_CLR_MEM || first.b == PK_G_BL_A_MEM))
        return "the blender's first cycle of two reads memory, which is another pixel's there";
    return NULL;
}

static const char *derive_dither(pk_rdp_state *state)
{
    const pk_dither_square magic = 0x0617425335247160, bayer = 0x2637627315045140;
    const pk_dither_square sevens = 0x7777777777777777;
    uint32_t color = state->registers.mode_high & PK_G_CD_MASK;
    uint32_t alpha = state->registers.mode_high & PK_G_AD_MASK;
    if (color == PK_G_CD_NOISE || alpha == PK_G_AD_NOISE ||
        (state->registers.mode_low & PK_G_AC_MASK) == PK_G_AC_DITHER)
        return "the dither or the alpha compare uses noise";
    pk_dither_square pattern = color == PK_G_CD_MAGICSQ ? magic : bayer;
    state->color_dither = color == PK_G_CD_DISABLE ? sevens : pattern;
    state->alpha_dither = alpha == PK_G_AD_DISABLE   ? 0
                          : alpha == PK_G_AD_PATTERN ? pattern
                                                     : pattern ^ sevens;
    return NULL;
}

static bool is_covered_format(const pk_tile *tile)
{
    if (tile->format == PK_G_IM_FMT_YUV || tile->format > PK_G_IM_FMT_I)
        return false;
    return tile->size <= PK_G_IM_SIZ_8B || tile->format == PK_G_IM_FMT_RGBA ||
           (tile->format == PK_G_IM_FMT_IA && tile->size == PK_G_IM_SIZ_16B);
}

static const char *derive_sampling(pk_rdp_state *state)
{
    uint32_t mode = state->registers.mode_high;
    bool has_mipmaps = mode & PK_G_TL_LOD && pk_rdp_uses_texels(state);
    state->needs_lod = has_mipmaps || pk_rdp_uses(state, PK_RDP_LOD_FRACTION);
    state->needs_steps = state->needs_lod || pk_rdp_uses(state, PK_RDP_NEXT_TEXEL0);
    if (state->needs_lod && state->cycles == 1)
        return "the level of detail is used in one-cycle mode";
    if (!pk_rdp_uses_texels(state))
        return NULL;
    if ((mode & PK_G_TC_MASK) != PK_G_TC_FILT)
        return "texels are converted from YUV";
    int more_tiles = has_mipmaps ? state->last_level + !!(mode & PK_G_TD_DETAIL)
                                 : pk_rdp_uses(state, PK_RDP_TEXEL1);
    for (int i = 0; i <= more_tiles; i++)
        if (!is_covered_format(
                &state->registers.tiles[(state->first_tile + i) % PK_TILE_COUNT].tile))
            return "a tile is YUV, or has a format and a size that do not go together";
    return NULL;
}

const char *pk_derive_rdp_state(pk_rdp_state *state)
{
    uint32_t cycle_type = state->registers.mode_high & PK_G_CYC_MASK;
    if (cycle_type == PK_G_CYC_COPY)
        return "the RDP is in copy mode";
    if (cycle_type == PK_G_CYC_FILL)
        return "the RDP is in fill mode";
    if (state->registers.mode_high & PK_G_CK_MASK)
        return "the chroma key is on";
    state->cycles = cycle_type == PK_G_CYC_2CYCLE ? 2 : 1;
    state->depth_is_early = !(state->registers.mode_low & (PK_CVG_X_ALPHA | PK_G_AC_THRESHOLD));

    const char *cause = derive_combiner(state);
    cause = cause ? cause : derive_blender(state);
    cause = cause ? cause : derive_dither(state);
    return cause ? cause : derive_sampling(state);
}
