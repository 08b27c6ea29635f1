#include "n64/compile/state.h"

#include "n64/compile/fast64_material.h"
#include "n64/compile/live.h"

enum {
    PLAIN_GEOMETRY = PK_G_ZBUFFER | PK_G_SHADING_SMOOTH,
    PLAIN_HIGH_MODES = PK_G_TC_FILT | PK_G_TP_PERSP,
    /* Coverage would take the place of the alpha that is compared with the cutoff. Without it the
     * blender cannot weigh the two sides of an inner edge, so a cut-out is not anti-aliased. */
    CUTOUT_RENDER_MODE = PK_G_RM_ZB_OPA_SURF & ~PK_ALPHA_CVG_SEL,
};

/* The inputs that the combiner multiplies together. */
typedef struct product {
    int count;
    uint8_t factors[3];
} product;

static void multiply_if(product *result, bool condition, uint8_t input)
{
    if (condition)
        result->factors[result->count++] = input;
}

/* The first two factors, times each other, plus `addend`. */
static pk_combiner_terms terms_of(product from, uint8_t addend)
{
    if (from.count >= 2)
        return (pk_combiner_terms){from.factors[0], PK_CC_0, from.factors[1], addend};
    uint8_t only = from.count ? from.factors[0] : PK_CC_1;
    if (addend == PK_CC_0)
        return (pk_combiner_terms){PK_CC_0, PK_CC_0, PK_CC_0, only};
    return (pk_combiner_terms){PK_CC_1, PK_CC_0, only, addend};
}

static const uint32_t passing_blender =
    PK_BLENDER(PK_G_BL_CLR_IN, PK_G_BL_0, PK_G_BL_CLR_IN, PK_G_BL_1);
static const uint32_t fogging_blender =
    PK_BLENDER((uint32_t)PK_G_BL_CLR_FOG, PK_G_BL_A_SHADE, PK_G_BL_CLR_IN, PK_G_BL_1MA);

uint32_t pk_n64_with_first_blender_cycle(uint32_t render_mode, bool has_fog)
{
    return (render_mode & ~PK_BLENDER_FIRST_CYCLE) |
           ((has_fog ? fogging_blender : passing_blender) & PK_BLENDER_FIRST_CYCLE);
}

/* Without the colour read, memory counts as fully covered, and the second cycle blends only when it
 * is forced to. So the fog can take its place. A forced blend adds the coverages up, and their sum
 * wraps round to the pixel's own. Returns 0 if one cycle cannot do. */
static uint32_t one_cycle_render_mode(uint32_t mode)
{
    uint32_t first = mode & PK_BLENDER_FIRST_CYCLE, second = mode & PK_BLENDER_FIRST_CYCLE >> 2;
    uint32_t flags = mode & ~(first | second);
    if (first == (passing_blender & PK_BLENDER_FIRST_CYCLE))
        return flags | second << 2 | second;
    bool only_fogs = first == (fogging_blender & PK_BLENDER_FIRST_CYCLE) &&
                     (second | second << 2) == PK_BLEND_BY_COVERAGE &&
                     !(flags & (PK_IM_RD | PK_FORCE_BL | PK_CLR_ON_CVG | PK_CVG_X_ALPHA));
    if (!only_fogs)
        return 0;
    return flags | fogging_blender | PK_FORCE_BL | (flags & PK_CVG_DST_MASK ? 0 : PK_CVG_DST_WRAP);
}

pk_n64_draw_state pk_n64_in_fewest_cycles(pk_n64_draw_state state)
{
    uint32_t mode = state.one_cycle_combiner ? one_cycle_render_mode(state.mode_low) : 0;
    if (mode) {
        state.mode_low = mode;
        state.mode_high &= ~PK_G_CYC_2CYCLE;
        state.combiner = state.one_cycle_combiner;
    }
    return state;
}

/* A cycle multiplies once, so three factors take two, as fog does. A cut-out's alpha is finished in
 * the first, which is the one that the RDP compares with a cutoff. */
static void set_combiner(pk_n64_draw_state *state, const pk_n64_material *material)
{
    bool is_textured = state->texture != PK_NONE;
    bool has_alpha = material->alpha_mode != PK_ALPHA_OPAQUE;
    /* Plain white goes through the primitive colour too, so that it mixes with other colours. */
    bool is_plain = !is_textured && material->shade != PK_N64_SHADE_COLORS;
    bool is_tinted = is_plain || material->recolors || state->primitive >> 8 != 0xFFFFFF;
    bool is_faded = has_alpha && (material->primitive.a != 255 ||
                                  (material->recolors && pk_n64_is_translucent(material)));
    state->uses_primitive = is_tinted || is_faded;

    product color = {0}, alpha = {0};
    multiply_if(&color, is_textured, PK_CC_TEXEL0);
    multiply_if(&color, material->shade != PK_N64_SHADE_NONE, PK_CC_SHADE);
    multiply_if(&color, is_tinted, PK_CC_PRIMITIVE);
    multiply_if(&alpha, has_alpha && is_textured, PK_CC_TEXEL0);
    multiply_if(&alpha, material->has_vertex_alpha, PK_CC_SHADE);
    multiply_if(&alpha, is_faded, PK_CC_PRIMITIVE);

    uint8_t addend = state->uses_environment ? PK_CC_ENVIRONMENT : PK_CC_0;
    pk_combiner_cycle first = {terms_of(color, addend), terms_of(alpha, PK_CC_0)}, second = first;
    bool has_two_cycles = color.count == 3 || alpha.count == 3 || material->has_fog;
    if (has_two_cycles && color.count < 3 && alpha.count < 3)
        state->one_cycle_combiner = pk_dp_set_combine(first, first);
    if (color.count == 3) {
        first.color = terms_of(color, PK_CC_0);
        second.color = terms_of((product){2, {PK_CC_COMBINED, color.factors[2]}}, addend);
    } else if (has_two_cycles) {
        second.color = terms_of((product){1, {PK_CC_COMBINED}}, PK_CC_0);
    }
    if (has_two_cycles) {
        product rest = {alpha.count == 3 ? 2 : 1, {PK_CC_COMBINED, alpha.factors[2]}};
        second.alpha = terms_of(rest, PK_CC_0);
        state->mode_high |= PK_G_CYC_2CYCLE;
        state->mode_low = pk_n64_with_first_blender_cycle(state->mode_low, material->has_fog);
    }
    state->combiner = pk_dp_set_combine(first, second);
}

static pk_tile_axis tile_axis(pk_wrap wrap, uint32_t side)
{
    /* A mask of 0 clamps, which is also all that repeating a single texel comes to. */
    if (wrap == PK_WRAP_CLAMP || side == 1)
        return (pk_tile_axis){.mode = PK_G_TX_CLAMP};
    return (pk_tile_axis){.mode = wrap == PK_WRAP_MIRROR ? PK_G_TX_MIRROR : PK_G_TX_WRAP,
                          .mask = __builtin_ctz(side)};
}

static void set_sampling(pk_n64_draw_state *state, const pk_n64_texture *texture, pk_map map)
{
    state->mode_high |= texture->palette_type | (map.nearest ? PK_G_TF_POINT : PK_G_TF_BILERP);
    if (state->tiling.count > 0)
        return;
    state->tiling.count = 1;
    state->tiling.areas[0] = pk_whole_area(texture->width, texture->height);
    state->tiling.tiles[0] =
        (pk_tile){.format = texture->format,
                  .size = texture->size,
                  .line_words = pk_tile_line_words(texture->size, texture->width),
                  .s = tile_axis(map.wrap_u, texture->width),
                  .t = tile_axis(map.wrap_v, texture->height)};
}

static uint32_t geometry_mode_of(const pk_n64_material *material)
{
    bool is_shaded =
        material->shade != PK_N64_SHADE_NONE || material->has_vertex_alpha || material->has_fog;
    return PLAIN_GEOMETRY | (material->has_fog ? PK_G_FOG : 0) | (is_shaded ? PK_G_SHADE : 0) |
           (material->shade == PK_N64_SHADE_LIT ? PK_G_LIGHTING : 0) |
           (material->lights_colors ? PK_G_LIGHTING | PK_G_PACKED_NORMALS : 0) |
           (material->two_sided ? 0 : PK_G_CULL_BACK);
}

static uint32_t mode_low_of(const pk_n64_material *material)
{
    if (material->alpha_mode == PK_ALPHA_CUTOUT)
        return CUTOUT_RENDER_MODE | PK_G_AC_THRESHOLD;
    return pk_n64_is_translucent(material) ? PK_G_RM_AA_ZB_XLU_SURF : PK_G_RM_AA_ZB_OPA_SURF;
}

pk_n64_draw_state pk_n64_state_of(const pk_n64_surfaces *fitted, uint32_t surface)
{
    const pk_n64_material *material = &fitted->surfaces.items[surface].material;
    pk_n64_draw_state state = {
        .is_translucent = pk_n64_is_translucent(material),
        .part = fitted->surfaces.items[surface].part,
        .geometry_mode = geometry_mode_of(material),
        .mode_high = PLAIN_HIGH_MODES,
        .mode_low = mode_low_of(material),
        .uses_environment = pk_pack_rgba(material->emission) != 0,
        .uses_blend = material->alpha_mode == PK_ALPHA_CUTOUT,
        .primitive = pk_n64_first_primitive(material),
        .live_number = material->live_number,
        .environment = pk_pack_rgba(material->emission),
        .blend = material->cutoff,
        .texture = fitted->surfaces.items[surface].texture,
        .tiling = fitted->surfaces.items[surface].tiling,
    };
    if (state.texture != PK_NONE)
        set_sampling(&state, &fitted->textures.items[state.texture], material->map);
    if (material->fast64)
        pk_n64_state_fast64(material, &state);
    else
        set_combiner(&state, material);
    return state;
}

void pk_n64_lessen_antialiasing(pk_n64_draw_state *state, pk_antialias antialias)
{
    if (antialias == PK_ANTIALIAS_FULL || state->is_translucent || state->mode_low & PK_FORCE_BL)
        return;
    state->mode_low &= ~PK_IM_RD;
    if (antialias == PK_ANTIALIAS_NONE)
        state->mode_low = (state->mode_low & ~PK_AA_EN) | PK_CVG_DST_FULL;
}

pk_n64_draw_state pk_n64_resting_state(void)
{
    const pk_n64_material plain = {.shade = PK_N64_SHADE_LIT};
    return (pk_n64_draw_state){.geometry_mode = geometry_mode_of(&plain),
                               .mode_high = PLAIN_HIGH_MODES,
                               .mode_low = mode_low_of(&plain),
                               .texture = PK_NONE};
}

/* What ignores depth is a background, and a decal needs its surface to be there. */
static uint64_t layer_of(const pk_n64_draw_state *state)
{
    if (!(state->mode_low & PK_Z_CMP))
        return state->is_translucent ? 3 : 0;
    return (state->mode_low & PK_ZMODE_MASK) == PK_ZMODE_DEC ? 2 : 1;
}

static int compare_tilings(const pk_n64_tiling *a, const pk_n64_tiling *b)
{
    int order = memcmp(a->areas, b->areas, sizeof a->areas);
    order = order ? order : memcmp(a->sphere_scale, b->sphere_scale, sizeof a->sphere_scale);
    pk_gfx first = pk_dp_set_tile(1, a->tiles[1]), second = pk_dp_set_tile(1, b->tiles[1]);
    return order ? order : (first > second) - (first < second);
}

int pk_n64_compare_states(const pk_n64_draw_state *a, const pk_n64_draw_state *b)
{
    const uint64_t keys[][2] = {
        {a->is_translucent, b->is_translucent},
        {a->part, b->part},
        {layer_of(a), layer_of(b)},
        {a->texture, b->texture},
        {a->tiling.second_texture, b->tiling.second_texture},
        {a->geometry_mode & PK_N64_VERTEX_MODES, b->geometry_mode & PK_N64_VERTEX_MODES},
        {a->mode_low, b->mode_low},
        {a->mode_high, b->mode_high},
        {a->combiner, b->combiner},
        {pk_dp_set_tile(0, a->tiling.tiles[0]), pk_dp_set_tile(0, b->tiling.tiles[0])},
        {a->environment, b->environment},
        {a->blend, b->blend},
        {a->fog_color, b->fog_color},
        {a->lod_fraction, b->lod_fraction},
        {a->uses_primitive << 1 | a->uses_environment,
         b->uses_primitive << 1 | b->uses_environment},
        {a->geometry_mode | PK_G_SHADING_SMOOTH, b->geometry_mode | PK_G_SHADING_SMOOTH},
        {a->live_number, b->live_number},
    };
    for (size_t i = 0; i < PK_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return compare_tilings(&a->tiling, &b->tiling);
}
