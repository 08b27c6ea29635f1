#include "gx/compile/stages.h"

#include "base/fields.h"
#include "gx/format/tev.h"

typedef struct formula_settings {
    int inputs[4], output;
    float bias, scale;
    bool subtracts, clamps;
} formula_settings;

#define FORMULA(member) .offset = offsetof(formula_settings, member)
#define FORMULA_FIELDS(input_names)                                              \
    {                                                                            \
        {"a", PK_FIELD_CHOICE, FORMULA(inputs[0]), input_names},                 \
            {"b", PK_FIELD_CHOICE, FORMULA(inputs[1]), input_names},             \
            {"c", PK_FIELD_CHOICE, FORMULA(inputs[2]), input_names},             \
            {"d", PK_FIELD_CHOICE, FORMULA(inputs[3]), input_names},             \
            {"subtract", PK_FIELD_FLAG, FORMULA(subtracts)},                     \
            {"bias", PK_FIELD_REAL, FORMULA(bias), .low = -0.5, .high = 0.5},    \
            {"scale", PK_FIELD_REAL, FORMULA(scale), .low = 0.5, .high = 4},     \
            {"clamp", PK_FIELD_FLAG, FORMULA(clamps)},                           \
            {"to", PK_FIELD_CHOICE, FORMULA(output), PK_GX_REGISTER_NAMES}, {0}, \
    }

static const pk_field color_fields[] = FORMULA_FIELDS(PK_GX_COLOR_INPUT_NAMES);
static const pk_field alpha_fields[] = FORMULA_FIELDS(PK_GX_ALPHA_INPUT_NAMES);

typedef struct stage_settings {
    int map, channel;
    pk_color constant;
    const pk_tree *color, *alpha;
} stage_settings;

#define STAGE(member) .offset = offsetof(stage_settings, member)

static const pk_field stage_fields[] = {
    {"texture", PK_FIELD_CHOICE, STAGE(map), PK_GX_MAP_NAMES},
    {"channel", PK_FIELD_CHOICE, STAGE(channel), PK_GX_CHANNEL_NAMES},
    {"constant", PK_FIELD_COLOR, STAGE(constant)},
    {"color", PK_FIELD_TREE, STAGE(color)},
    {"alpha", PK_FIELD_TREE, STAGE(alpha)},
    {0},
};

static int position_of(float value, const float *values, int count)
{
    while (count-- > 0 && values[count] != value) {
    }
    return count;
}

/* A formula that is left out hands on the input `unchanged`. */
static bool read_formula(pk_job *job, const char *label, const pk_tree *tree,
                         const pk_field *fields, int unchanged, pk_gx_formula_record *formula)
{
    static const float biases[] = {[GX_TB_ADDHALF] = 0.5f, [GX_TB_SUBHALF] = -0.5f};
    static const float scales[] = {
        [GX_CS_SCALE_1] = 1, [GX_CS_SCALE_2] = 2, [GX_CS_SCALE_4] = 4, [GX_CS_DIVIDE_2] = 0.5f};
    int zero = fields == color_fields ? GX_CC_ZERO : GX_CA_ZERO;
    formula_settings given = {
        {zero, zero, zero, tree ? zero : unchanged}, .scale = 1, .clamps = true};
    if (tree &&
        !pk_set_fields_from_tree(job, pk_format(&job->arena, "%s, \"%s\"", label, tree->key),
                                 fields, tree, &given))
        return false;
    int bias = position_of(given.bias, biases, PK_COUNT(biases));
    int scale = position_of(given.scale, scales, PK_COUNT(scales));
    if (bias < 0 || scale < 0)
        return pk_fail(job, "%s: a bias is -0.5, 0 or 0.5, and a scale is 0.5, 1, 2 or 4", label);
    *formula = (pk_gx_formula_record){
        {given.inputs[0], given.inputs[1], given.inputs[2], given.inputs[3]},
        .operation = given.subtracts ? GX_TEV_SUB : GX_TEV_ADD,
        .bias = bias,
        .scale = scale,
        .clamps = given.clamps,
        .output = given.output,
    };
    return true;
}

/* The slot that holds a colour, or PK_GX_MAX_CONSTANTS if all hold others. */
static int place_constant(pk_gx_material_record *record, int *count, pk_color color)
{
    uint32_t word = pk_pack_rgba(pk_color_to_rgba(color));
    int slot = 0;
    while (slot < *count && pk_read32(record->constants[slot]) != word)
        slot++;
    if (slot == *count && slot < PK_GX_MAX_CONSTANTS)
        pk_write32(record->constants[(*count)++], word);
    return slot;
}

static bool read_stage(pk_job *job, const char *label, const pk_tree *tree,
                       pk_gx_material_record *record, int *constant_count,
                       pk_gx_stage_record *stage)
{
    stage_settings given = {.map = GX_TEXMAP_NULL};
    if (!pk_set_fields_from_tree(job, label, stage_fields, tree, &given))
        return false;
    *stage = (pk_gx_stage_record){
        .map = given.map, .channel = GX_COLOR0A0 + given.channel, .constant = PK_GX_MAX_CONSTANTS};
    if (pk_find_child(tree, "constant")) {
        stage->constant = place_constant(record, constant_count, given.constant);
        if (stage->constant == PK_GX_MAX_CONSTANTS)
            return pk_fail(job, "%s has a fifth constant, and the hardware has %d", label,
                           PK_GX_MAX_CONSTANTS);
    }
    bool is_first = record->stage_count == 0;
    return read_formula(job, label, given.color, color_fields, is_first ? GX_CC_RASC : GX_CC_CPREV,
                        &stage->color) &&
           read_formula(job, label, given.alpha, alpha_fields, is_first ? GX_CA_RASA : GX_CA_APREV,
                        &stage->alpha);
}

bool pk_gx_read_stages(pk_job *job, const pk_material *source, pk_gx_material_record *record,
                       pk_gx_stage_record stages[PK_GX_MAX_STAGES])
{
    const pk_tree *list = source->tev_stages;
    int count = 0, constant_count = 0;
    for (const pk_tree *item = list->first; item; item = item->next)
        count++;
    if (list->kind != PK_TREE_LIST || count == 0)
        return pk_fail(job, "material '%s': \"tev\" takes a list of stages", source->name);
    if (count > PK_GX_MAX_STAGES)
        return pk_fail(job, "material '%s': \"tev\" has %d stages, and the hardware has %d",
                       source->name, count, PK_GX_MAX_STAGES);
    for (const pk_tree *item = list->first; item; item = item->next, record->stage_count++) {
        const char *label = pk_format(&job->arena, "material '%s': \"tev\" stage %d", source->name,
                                      record->stage_count + 1);
        if (!read_stage(job, label, item, record, &constant_count, &stages[record->stage_count]))
            return false;
    }
    return true;
}
