#include "gx/format/tev.h"

#include <string.h>

const char *pk_gx_name_in(pk_arena *arena, const char *names, int index)
{
    for (; index > 0; index--)
        names = strchr(names, '|') + 1;
    return pk_format(arena, "%.*s", (int)strcspn(names, "|"), names);
}

/* A set of inputs has a bit for each GX_CC_ value. */
static unsigned bit_of_alpha_input(int input)
{
    static const uint8_t as_color[] = {GX_CC_APREV, GX_CC_A0,   GX_CC_A1,    GX_CC_A2,
                                       GX_CC_TEXA,  GX_CC_RASA, GX_CC_KONST, GX_CC_ZERO};
    return 1u << as_color[input];
}

static unsigned given_inputs(const pk_gx_stage_record *stage)
{
    unsigned inputs = 1 << GX_CC_ONE | 1 << GX_CC_HALF | 1 << GX_CC_ZERO;
    if (stage->map != GX_TEXMAP_NULL)
        inputs |= 1 << GX_CC_TEXC | 1 << GX_CC_TEXA;
    if (stage->channel != GX_COLORNULL)
        inputs |= 1 << GX_CC_RASC | 1 << GX_CC_RASA;
    if (stage->constant < PK_GX_MAX_CONSTANTS)
        inputs |= 1 << GX_CC_KONST;
    return inputs;
}

static bool is_valid(const pk_gx_formula_record *formula, int last_input)
{
    for (int i = 0; i < 4; i++)
        if (formula->inputs[i] > last_input)
            return false;
    return formula->operation <= GX_TEV_SUB && formula->bias <= GX_TB_SUBHALF &&
           formula->scale <= GX_CS_DIVIDE_2 && formula->clamps <= GX_TRUE &&
           formula->output <= GX_TEVREG2;
}

static const char *find_field_fault(const pk_gx_material_record *material,
                                    const pk_gx_stage_record *stage)
{
    if (!is_valid(&stage->color, GX_CC_ZERO) || !is_valid(&stage->alpha, GX_CA_ZERO) ||
        stage->constant > PK_GX_MAX_CONSTANTS ||
        (stage->untextured != GX_CC_ONE && stage->untextured != GX_CC_ZERO))
        return "has a field that is invalid";
    if (stage->map != GX_TEXMAP_NULL &&
        (stage->map >= PK_GX_MAP_COUNT ||
         pk_read16(material->textures[stage->map]) == PK_GX_NO_TEXTURE))
        return "samples a map that the material lacks";
    if (stage->channel != GX_COLORNULL && stage->channel != GX_COLOR0A0 &&
        (stage->channel != GX_COLOR1A1 || !(material->flags & PK_GX_HIGHLIGHTS)))
        return "reads a channel that the material lacks";
    return NULL;
}

const char *pk_gx_find_stage_fault(pk_arena *arena, const pk_gx_material_record *material,
                                   const pk_gx_stage_record *stages)
{
    unsigned written = 0;
    for (int number = 1; number <= material->stage_count; number++) {
        const pk_gx_stage_record *stage = &stages[number - 1];
        const char *fault = find_field_fault(material, stage);
        if (fault)
            return pk_format(arena, "stage %d %s", number, fault);
        unsigned read = 0;
        for (int i = 0; i < 4; i++)
            read |= 1u << stage->color.inputs[i] | bit_of_alpha_input(stage->alpha.inputs[i]);
        unsigned missing = read & ~(written | given_inputs(stage));
        if (missing) {
            int input = __builtin_ctz(missing);
            return pk_format(arena, "stage %d reads '%s', which %s", number,
                             pk_gx_name_in(arena, PK_GX_COLOR_INPUT_NAMES, input),
                             input < GX_CC_TEXC ? "no earlier stage writes" : "it does not name");
        }
        written |= 1u << 2 * stage->color.output | bit_of_alpha_input(stage->alpha.output);
    }
    const pk_gx_stage_record *last = &stages[material->stage_count - 1];
    return last->color.output == GX_TEVPREV && last->alpha.output == GX_TEVPREV
               ? NULL
               : "the last stage does not write to 'previous'";
}
