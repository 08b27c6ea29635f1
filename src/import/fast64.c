#include "import/fast64.h"

#include "base/text.h"
#include "runtime/n64/rdp.h"

#define SHARED PK_IN_TEXEL0, PK_IN_TEXEL1, PK_IN_PRIMITIVE, PK_IN_SHADE, PK_IN_ENVIRONMENT

pk_bytes pk_fast64_menu(int formula, int term)
{
    static const uint8_t color_a[] = {PK_IN_COMBINED, SHARED, PK_IN_ONE, PK_IN_NOISE, PK_IN_ZERO};
    static const uint8_t color_b[] = {PK_IN_COMBINED, SHARED, PK_IN_KEY_CENTRE, PK_IN_K4,
                                      PK_IN_ZERO};
    static const uint8_t color_c[] = {PK_IN_COMBINED,
                                      SHARED,
                                      PK_IN_KEY_SCALE,
                                      PK_IN_COMBINED_ALPHA,
                                      PK_IN_TEXEL0_ALPHA,
                                      PK_IN_TEXEL1_ALPHA,
                                      PK_IN_PRIMITIVE_ALPHA,
                                      PK_IN_SHADE_ALPHA,
                                      PK_IN_ENVIRONMENT_ALPHA,
                                      PK_IN_LOD_FRACTION,
                                      PK_IN_PRIM_LOD_FRACTION,
                                      PK_IN_K5,
                                      PK_IN_ZERO};
    static const uint8_t alpha_c[] = {PK_IN_LOD_FRACTION, SHARED, PK_IN_PRIM_LOD_FRACTION,
                                      PK_IN_ZERO};
    static const uint8_t usual[] = {PK_IN_COMBINED, SHARED, PK_IN_ONE, PK_IN_ZERO};
#define MENU(inputs)           \
    {                          \
        inputs, sizeof(inputs) \
    }
    static const pk_bytes menus[PK_FORMULA_COUNT][PK_TERM_COUNT] = {
        {MENU(color_a), MENU(color_b), MENU(color_c), MENU(usual)},
        {MENU(usual), MENU(usual), MENU(alpha_c), MENU(usual)}};
    return menus[formula][term];
}

int pk_fast64_find_input(int formula, int term, const char *name)
{
    int input = pk_find_name(name, pk_input_names, PK_INPUT_COUNT);
    pk_bytes menu = pk_fast64_menu(formula, term);
    return input >= 0 && memchr(menu.data, input, menu.size) ? input : -1;
}

#define FIRST_CYCLE PK_BLENDER_FIRST_CYCLE
#define SECOND_CYCLE (PK_BLENDER_FIRST_CYCLE >> 2)
#define PASS PK_BLENDER(PK_G_BL_CLR_IN, PK_G_BL_0, PK_G_BL_CLR_IN, PK_G_BL_1)
#define FOG(alpha) PK_BLENDER((uint32_t)PK_G_BL_CLR_FOG, alpha, PK_G_BL_CLR_IN, PK_G_BL_1MA)

enum {
    AA_DECAL = (PK_G_RM_AA_ZB_OPA_SURF & ~PK_Z_UPD) | PK_CVG_DST_WRAP | PK_ZMODE_DEC,
    AA_INTERSECTING = PK_G_RM_AA_ZB_OPA_SURF | PK_ZMODE_INTER,
    AA_TRANSLUCENT = PK_G_RM_AA_ZB_XLU_SURF & ~PK_ZMODE_MASK, /* still without its depth mode */
    TERRAIN = (PK_G_RM_AA_ZB_TEX_EDGE & ~PK_BLEND_BY_COVERAGE) | PK_BLEND_BY_ALPHA,
    ADD = PK_IM_RD | PK_CVG_DST_SAVE | PK_FORCE_BL |
          PK_BLENDER(PK_G_BL_CLR_IN, PK_G_BL_A_FOG, PK_G_BL_CLR_MEM, PK_G_BL_1),
};

bool pk_fast64_find_render_mode(const char *name, int cycle, uint32_t *mode)
{
    static const struct {
        const char *name;
        uint32_t bits;
    } presets[] = {
        {"AA_ZB_OPA_SURF", PK_G_RM_AA_ZB_OPA_SURF},
        {"AA_ZB_OPA_DECAL", AA_DECAL},
        {"AA_ZB_OPA_INTER", AA_INTERSECTING},
        {"AA_ZB_TEX_EDGE", PK_G_RM_AA_ZB_TEX_EDGE},
        {"AA_ZB_TEX_TERR", TERRAIN},
        {"AA_ZB_XLU_SURF", PK_G_RM_AA_ZB_XLU_SURF},
        {"AA_ZB_XLU_DECAL", AA_TRANSLUCENT | PK_ZMODE_DEC},
        {"AA_ZB_XLU_INTER", AA_TRANSLUCENT | PK_ZMODE_INTER},
        {"ZB_OPA_SURF", PK_G_RM_ZB_OPA_SURF},
        {"ZB_OPA_DECAL", (PK_G_RM_ZB_OPA_SURF & ~PK_Z_UPD) | PK_ZMODE_DEC},
        {"ZB_XLU_SURF", PK_G_RM_ZB_XLU_SURF},
        {"ZB_XLU_DECAL", PK_G_RM_ZB_XLU_SURF | PK_ZMODE_DEC},
        {"ZB_CLD_SURF", PK_G_RM_ZB_XLU_SURF | PK_CVG_DST_SAVE},
        {"ZB_OVL_SURF", PK_G_RM_ZB_XLU_SURF | PK_CVG_DST_SAVE | PK_ZMODE_DEC},
        {"OPA_SURF", PK_FORCE_BL | PASS},
        {"ADD", ADD},
        {"FOG_SHADE_A", FOG(PK_G_BL_A_SHADE)},
        {"FOG_PRIM_A", FOG(PK_G_BL_A_FOG)},
        {"PASS", PASS},
        {"NOOP", 0},
    };
    for (size_t i = 0; i < PK_COUNT(presets); i++) {
        size_t length = strlen(presets[i].name);
        if (strncmp(name, presets[i].name, length) == 0 &&
            (!name[length] || strcmp(name + length, "2") == 0)) {
            *mode = presets[i].bits & ~(cycle ? FIRST_CYCLE : SECOND_CYCLE);
            return true;
        }
    }
    return false;
}

uint32_t pk_fast64_one_cycle_mode(uint32_t first, uint32_t second)
{
    bool has_flags = first & ~FIRST_CYCLE;
    return has_flags ? first | (first & FIRST_CYCLE) >> 2 : second | (second & SECOND_CYCLE) << 2;
}

uint32_t pk_fast64_layer_mode(uint32_t layer, bool fog)
{
    static const uint32_t modes[PK_FAST64_LAYERS] = {PK_G_RM_ZB_OPA_SURF,
                                                     PK_G_RM_AA_ZB_OPA_SURF,
                                                     AA_DECAL,
                                                     AA_INTERSECTING,
                                                     PK_G_RM_AA_ZB_TEX_EDGE,
                                                     PK_G_RM_AA_ZB_XLU_SURF,
                                                     AA_TRANSLUCENT | PK_ZMODE_DEC,
                                                     AA_TRANSLUCENT | PK_ZMODE_INTER};
    return fog ? (modes[layer] & ~FIRST_CYCLE) | (FOG(PK_G_BL_A_SHADE) & FIRST_CYCLE)
               : modes[layer];
}

static pk_alpha_mode alpha_of(uint32_t mode)
{
    uint32_t inputs = mode & PK_BLENDER_CYCLE2(3u, 0u, 3u, 0u);
    uint32_t weight = mode & PK_BLENDER_CYCLE2(0u, 0u, 0u, 3u);
    if (mode & PK_FORCE_BL && inputs == PK_BLENDER_CYCLE2(PK_G_BL_CLR_IN, 0, PK_G_BL_CLR_MEM, 0))
        return weight == PK_BLENDER_CYCLE2(0, 0, 0, PK_G_BL_1) ? PK_ALPHA_ADDITIVE : PK_ALPHA_BLEND;
    return mode & (PK_CVG_X_ALPHA | PK_G_AC_THRESHOLD) ? PK_ALPHA_CUTOUT : PK_ALPHA_OPAQUE;
}

/* A texture has one level, so the fraction towards the next is 0. */
static void tidy_formula(pk_formula *formula)
{
    uint8_t *terms = formula->terms;
    if (terms[PK_TERM_A] == terms[PK_TERM_B] || terms[PK_TERM_C] == PK_IN_ZERO ||
        terms[PK_TERM_C] == PK_IN_LOD_FRACTION)
        terms[PK_TERM_A] = terms[PK_TERM_B] = terms[PK_TERM_C] = PK_IN_ZERO;
}

/* Leaves the material the images that the combiner reads. One alone is the colour map. */
static void tidy_textures(pk_fast64 *stated, pk_material *material)
{
    if (pk_combiner_reads(stated, PK_IN_TEXEL1) && !pk_combiner_reads(stated, PK_IN_TEXEL0)) {
        for (int cycle = 0; cycle < stated->cycle_count; cycle++)
            pk_swap_texels(stated->cycles[cycle]);
        stated->tiles[0] = stated->tiles[1];
        material->maps[PK_MAP_COLOR] = material->maps[PK_MAP_SECOND];
    }
    int count = pk_texture_count(stated);
    for (int role = 0; role < PK_MAP_ROLE_COUNT; role++)
        if (!(role == PK_MAP_COLOR && count > 0) && !(role == PK_MAP_SECOND && count > 1))
            material->maps[role].image = PK_NONE;
    if (count == 0)
        stated->texgen = PK_TEXGEN_NONE;
}

/* The combiner's result where the texels and the shade are white. */
static pk_color color_of(const pk_fast64 *stated)
{
    enum { CHANNELS = 4, ALPHA = 3 };
    pk_rgba colors[PK_INPUT_COUNT] = {0};
    for (int input = PK_IN_COMBINED; input <= PK_IN_ONE; input++)
        colors[input] = pk_color_to_rgba(input == PK_IN_PRIMITIVE     ? stated->primitive
                                         : input == PK_IN_ENVIRONMENT ? stated->environment
                                                                      : PK_WHITE);
    memset(&colors[PK_IN_PRIM_LOD_FRACTION], pk_unit_to_byte(stated->lod_fraction), CHANNELS);
    for (int cycle = 0; cycle < stated->cycle_count; cycle++) {
        for (int input = PK_IN_COMBINED; input < PK_IN_ONE; input++)
            memset(&colors[PK_IN_COMBINED_ALPHA + input], colors[input].a, CHANNELS);
        uint8_t values[PK_INPUT_COUNT][CHANNELS], result[CHANNELS];
        memcpy(values, colors, sizeof values);
        for (int i = 0; i < CHANNELS; i++) {
            const uint8_t *terms = stated->cycles[cycle][i == ALPHA].terms;
            int difference = values[terms[PK_TERM_A]][i] - values[terms[PK_TERM_B]][i];
            int product = difference * values[terms[PK_TERM_C]][i] / 255;
            result[i] = pk_clamp(product + values[terms[PK_TERM_D]][i], 0, 255);
        }
        memcpy(&colors[PK_IN_COMBINED], result, CHANNELS);
    }
    return pk_rgba_to_color(colors[PK_IN_COMBINED]);
}

void pk_fast64_attach(pk_arena *arena, pk_fast64 stated, pk_material *material)
{
    for (int cycle = 0; cycle < stated.cycle_count; cycle++)
        for (int formula = 0; formula < PK_FORMULA_COUNT; formula++)
            tidy_formula(&stated.cycles[cycle][formula]);
    tidy_textures(&stated, material);
    material->color = color_of(&stated);
    material->specular = material->emission = (pk_color){0};
    if (stated.render_mode && stated.render_mode_alpha == PK_ALPHA_UNSTATED)
        material->alpha_mode = stated.render_mode_alpha = alpha_of(stated.render_mode);
    material->fast64 = PK_COPY(arena, &stated, 1);
}
