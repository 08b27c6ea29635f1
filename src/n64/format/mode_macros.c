#include "n64/format/mode_macros.h"

typedef struct named_bits {
    uint32_t bits;
    const char *name;
} named_bits;

#define NAMED(name)      \
    {                    \
        PK_##name, #name \
    }

static const named_bits geometry_bits[] = {
    NAMED(G_ZBUFFER),        NAMED(G_SHADE),          NAMED(G_CULL_FRONT),
    NAMED(G_CULL_BACK),      NAMED(G_PACKED_NORMALS), NAMED(G_FOG),
    NAMED(G_LIGHTING),       NAMED(G_TEXTURE_GEN),    NAMED(G_TEXTURE_GEN_LINEAR),
    NAMED(G_SHADING_SMOOTH), NAMED(G_CLIPPING),
};

/* A value of two bits comes before each of its halves. */
static const named_bits render_bits[] = {
    NAMED(AA_EN),         NAMED(Z_CMP),        NAMED(Z_UPD),        NAMED(IM_RD),
    NAMED(CLR_ON_CVG),    NAMED(CVG_DST_SAVE), NAMED(CVG_DST_WRAP), NAMED(CVG_DST_FULL),
    NAMED(ZMODE_DEC),     NAMED(ZMODE_INTER),  NAMED(ZMODE_XLU),    NAMED(CVG_X_ALPHA),
    NAMED(ALPHA_CVG_SEL), NAMED(FORCE_BL),
};

static const named_bits render_modes[] = {
    NAMED(G_RM_AA_ZB_OPA_SURF), NAMED(G_RM_RA_ZB_OPA_SURF), NAMED(G_RM_AA_ZB_TEX_EDGE),
    NAMED(G_RM_AA_ZB_XLU_SURF), NAMED(G_RM_ZB_OPA_SURF),    NAMED(G_RM_ZB_XLU_SURF),
};

typedef struct mode_field {
    bool is_high;
    uint32_t mask;
    const char *macro;
    const char *values[8];
} mode_field;

static const mode_field mode_fields[] = {
    {true,
     PK_G_AD_MASK,
     "gsDPSetAlphaDither",
     {"G_AD_PATTERN", "G_AD_NOTPATTERN", "G_AD_NOISE", "G_AD_DISABLE"}},
    {true,
     PK_G_CD_MASK,
     "gsDPSetColorDither",
     {"G_CD_MAGICSQ", "G_CD_BAYER", "G_CD_NOISE", "G_CD_DISABLE"}},
    {true, PK_G_CK_MASK, "gsDPSetCombineKey", {"G_CK_NONE", "G_CK_KEY"}},
    {true,
     PK_G_TC_MASK,
     "gsDPSetTextureConvert",
     {"G_TC_CONV", [5] = "G_TC_FILTCONV", "G_TC_FILT"}},
    {true,
     PK_G_TF_MASK,
     "gsDPSetTextureFilter",
     {"G_TF_POINT", NULL, "G_TF_BILERP", "G_TF_AVERAGE"}},
    {true, PK_G_TT_MASK, "gsDPSetTextureLUT", {"G_TT_NONE", NULL, "G_TT_RGBA16", "G_TT_IA16"}},
    {true, PK_G_TL_MASK, "gsDPSetTextureLOD", {"G_TL_TILE", "G_TL_LOD"}},
    {true, PK_G_TD_MASK, "gsDPSetTextureDetail", {"G_TD_CLAMP", "G_TD_SHARPEN", "G_TD_DETAIL"}},
    {true, PK_G_TP_MASK, "gsDPSetTexturePersp", {"G_TP_NONE", "G_TP_PERSP"}},
    {true,
     PK_G_CYC_MASK,
     "gsDPSetCycleType",
     {"G_CYC_1CYCLE", "G_CYC_2CYCLE", "G_CYC_COPY", "G_CYC_FILL"}},
    {true, PK_G_PM_MASK, "gsDPPipelineMode", {"G_PM_NPRIMITIVE", "G_PM_1PRIMITIVE"}},
    {false,
     PK_G_AC_MASK,
     "gsDPSetAlphaCompare",
     {"G_AC_NONE", "G_AC_THRESHOLD", NULL, "G_AC_DITHER"}},
    {false, PK_G_ZS_MASK, "gsDPSetDepthSource", {"G_ZS_PIXEL", "G_ZS_PRIM"}},
};

/* An expression of terms joined by `|`, and the bits that no term has given yet. */
typedef struct expression {
    pk_writer *out;
    uint32_t rest;
    bool has_terms;
} expression;

static pk_writer *add_term(expression *terms, uint32_t bits)
{
    if (terms->has_terms)
        pk_put_text(terms->out, " | ");
    terms->has_terms = true;
    terms->rest &= ~bits;
    return terms->out;
}

static void add_named_bits(expression *terms, const named_bits *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((terms->rest & names[i].bits) == names[i].bits)
            pk_put_text(add_term(terms, names[i].bits), names[i].name);
}

static void end_expression(expression *terms)
{
    uint32_t rest = terms->rest;
    if (rest || !terms->has_terms)
        pk_print(add_term(terms, rest), "%#x", rest);
}

static void print_geometry_bits(pk_writer *out, const pk_n64_dialect *dialect, uint32_t bits)
{
    expression terms = {.out = out, .rest = bits};
    for (size_t i = 0; i < PK_COUNT(geometry_bits); i++)
        if (geometry_bits[i].bits & dialect->geometry_modes)
            add_named_bits(&terms, &geometry_bits[i], 1);
    end_expression(&terms);
}

void pk_print_geometry_mode(pk_writer *out, const pk_n64_dialect *dialect, uint32_t clear,
                            uint32_t set)
{
    if (clear == 0 || clear == PK_GEOMETRY_MODE_MASK) {
        pk_put_text(out, clear ? "gsSPLoadGeometryMode(" : "gsSPSetGeometryMode(");
        print_geometry_bits(out, dialect, set);
    } else if (set == 0) {
        pk_put_text(out, "gsSPClearGeometryMode(");
        print_geometry_bits(out, dialect, clear);
    } else {
        pk_put_text(out, "gsSPGeometryMode(");
        print_geometry_bits(out, dialect, clear);
        pk_put_text(out, ", ");
        print_geometry_bits(out, dialect, set);
    }
    pk_put8(out, ')');
}

static void print_blender(pk_writer *out, uint32_t mode, int cycle)
{
    static const char *const colors[] = {"CLR_IN", "CLR_MEM", "CLR_BL", "CLR_FOG"};
    static const char *const first_weights[] = {"A_IN", "A_FOG", "A_SHADE", "0"};
    static const char *const second_weights[] = {"1MA", "A_MEM", "1", "0"};
    uint32_t bits = mode >> (cycle == 1 ? 18 : 16);
    pk_print(out, "GBL_c%d(G_BL_%s, G_BL_%s, G_BL_%s, G_BL_%s)", cycle, colors[bits >> 12 & 3],
             first_weights[bits >> 8 & 3], colors[bits >> 4 & 3], second_weights[bits & 3]);
}

/* A render mode is two halves, one for each cycle, which `separator` parts. */
static void print_render_mode(pk_writer *out, uint32_t mode, const char *separator)
{
    for (size_t i = 0; i < PK_COUNT(render_modes); i++)
        if (render_modes[i].bits == mode) {
            pk_print(out, "%s%s%s2", render_modes[i].name, separator, render_modes[i].name);
            return;
        }
    expression terms = {.out = out, .rest = (uint16_t)mode};
    add_named_bits(&terms, render_bits, PK_COUNT(render_bits));
    print_blender(add_term(&terms, 0), mode, 1);
    end_expression(&terms);
    pk_put_text(out, separator);
    print_blender(out, mode, 2);
}

/* Names the fields that lie wholly inside `mask`. */
static void print_mode_word(pk_writer *out, bool is_high, uint32_t mask, uint32_t value)
{
    expression terms = {.out = out, .rest = value};
    for (size_t i = 0; i < PK_COUNT(mode_fields); i++) {
        const mode_field *field = &mode_fields[i];
        const char *name = field->values[(value & field->mask) >> __builtin_ctz(field->mask)];
        if (field->is_high == is_high && (mask & field->mask) == field->mask && name)
            pk_put_text(add_term(&terms, field->mask), name);
    }
    if (!is_high && (mask & PK_G_RM_MASK) == PK_G_RM_MASK)
        print_render_mode(add_term(&terms, PK_G_RM_MASK), value & PK_G_RM_MASK, " | ");
    end_expression(&terms);
}

static const char *find_field_macro(bool is_high, uint32_t mask)
{
    for (size_t i = 0; i < PK_COUNT(mode_fields); i++)
        if (mode_fields[i].is_high == is_high && mode_fields[i].mask == mask)
            return mode_fields[i].macro;
    return NULL;
}

void pk_print_other_mode_change(pk_writer *out, const pk_n64_command *command)
{
    bool is_high = command->operation == PK_N64_OTHER_MODE_HIGH;
    uint32_t mask = command->mode.clear;
    const char *macro = find_field_macro(is_high, mask);
    if (!is_high && mask == PK_G_RM_MASK) {
        pk_put_text(out, "gsDPSetRenderMode(");
        print_render_mode(out, command->mode.set, ", ");
    } else {
        if (macro)
            pk_print(out, "%s(", macro);
        else
            pk_print(out, "gsSPSetOtherMode(G_SETOTHERMODE_%c, %d, %d, ", is_high ? 'H' : 'L',
                     __builtin_ctz(mask), __builtin_popcount(mask));
        print_mode_word(out, is_high, mask, command->mode.set);
    }
    pk_put8(out, ')');
}

void pk_print_other_modes(pk_writer *out, uint32_t high, uint32_t low)
{
    pk_put_text(out, "gsDPSetOtherMode(");
    print_mode_word(out, true, UINT32_MAX, high);
    pk_put_text(out, ", ");
    print_mode_word(out, false, UINT32_MAX, low);
    pk_put8(out, ')');
}

enum { TERMS_PER_CYCLE = 8, ALPHA_C_TERM = 6, SHARED_INPUT_COUNT = PK_CC_1, OWN_INPUT_COUNT = 10 };

/* The first six inputs are the same for every term; the rest differ. */
static const char *name_input(int term, int input)
{
    static const char *const shared[SHARED_INPUT_COUNT] = {"COMBINED",  "TEXEL0", "TEXEL1",
                                                           "PRIMITIVE", "SHADE",  "ENVIRONMENT"};
    static const char *const own[TERMS_PER_CYCLE][OWN_INPUT_COUNT] = {
        {"1", "NOISE"},
        {"CENTER", "K4"},
        {"SCALE", "COMBINED_ALPHA", "TEXEL0_ALPHA", "TEXEL1_ALPHA", "PRIMITIVE_ALPHA",
         "SHADE_ALPHA", "ENV_ALPHA", "LOD_FRACTION", "PRIM_LOD_FRAC", "K5"},
        {"1"},
        {"1"},
        {"1"},
        {"PRIM_LOD_FRAC"},
        {"1"},
    };
    if (input == PK_CC_0)
        return "0";
    if (term == ALPHA_C_TERM && input == PK_CC_COMBINED)
        return "LOD_FRACTION";
    if (input < SHARED_INPUT_COUNT)
        return shared[input];
    return input - SHARED_INPUT_COUNT < OWN_INPUT_COUNT ? own[term][input - SHARED_INPUT_COUNT]
                                                        : NULL;
}

bool pk_print_combiner(pk_writer *out, pk_gfx command)
{
    size_t start = out->size;
    pk_put_text(out, "gsDPSetCombineLERP(");
    for (int cycle = 0; cycle < 2; cycle++) {
        pk_combiner_cycle terms = pk_unpack_combine(command, cycle);
        const uint8_t inputs[TERMS_PER_CYCLE] = {terms.color.a, terms.color.b, terms.color.c,
                                                 terms.color.d, terms.alpha.a, terms.alpha.b,
                                                 terms.alpha.c, terms.alpha.d};
        for (int term = 0; term < TERMS_PER_CYCLE; term++) {
            const char *name = name_input(term, inputs[term]);
            if (!name) {
                out->size = start;
                return false;
            }
            if (cycle > 0 || term > 0)
                pk_put_text(out, ", ");
            pk_put_text(out, name);
        }
    }
    pk_put8(out, ')');
    return true;
}
