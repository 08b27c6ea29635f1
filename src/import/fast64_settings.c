#include "import/fast64_settings.h"

#include "base/fields.h"
#include "import/fast64.h"

typedef struct settings {
    pk_fast64 stated;
    const pk_tree *combiner, *tiles;
    const char *render_mode;
    int layer;
} settings;

#define SETTING(member) .offset = offsetof(settings, member)

static const pk_field fields[] = {
    {"combiner", PK_FIELD_TREE, SETTING(combiner)},
    {"primitive", PK_FIELD_COLOR, SETTING(stated.primitive)},
    {"environment", PK_FIELD_COLOR, SETTING(stated.environment)},
    {"lod-fraction", PK_FIELD_REAL, SETTING(stated.lod_fraction), .high = 1},
    {"render-mode", PK_FIELD_TEXT, SETTING(render_mode)},
    {"layer", PK_FIELD_INTEGER, SETTING(layer), .high = PK_FAST64_LAYERS - 1},
    {"fog", PK_FIELD_FLAG, SETTING(stated.fog)},
    {"cull-front", PK_FIELD_FLAG, SETTING(stated.culls_front)},
    {"texgen", PK_FIELD_CHOICE, SETTING(stated.texgen), "none|sphere|linear"},
    {"tiles", PK_FIELD_TREE, SETTING(tiles)},
    {0},
};

#define TILE(member) .offset = offsetof(pk_fast64_tile, member)
#define AXIS_FIELDS(suffix, axis)                                                       \
    {"shift-" suffix, PK_FIELD_INTEGER, TILE(axes[axis].shift), .low = -5, .high = 10}, \
        {"mask-" suffix, PK_FIELD_INTEGER, TILE(axes[axis].mask), .high = 15},          \
        {"low-" suffix, PK_FIELD_REAL, TILE(axes[axis].low), .high = 1023.75},          \
        {"high-" suffix, PK_FIELD_REAL, TILE(axes[axis].high), .high = 1023.75},        \
    {                                                                                   \
        "mirror-" suffix, PK_FIELD_FLAG, TILE(axes[axis].reflects)                      \
    }

static const pk_field tile_fields[] = {
    {"format", PK_FIELD_TEXT, TILE(format)}, AXIS_FIELDS("u", 0), AXIS_FIELDS("v", 1), {0}};

static int length_of(const pk_tree *list)
{
    int length = 0;
    for (const pk_tree *item = list && list->kind == PK_TREE_LIST ? list->first : NULL; item;
         item = item->next)
        length++;
    return length;
}

static void read_formula(pk_job *job, const char *label, const pk_tree *cycle, int formula,
                         pk_formula *read)
{
    const char *key = formula == PK_COLOR_FORMULA ? "color" : "alpha";
    const pk_tree *names = pk_find_child(cycle->kind == PK_TREE_MAP ? cycle : NULL, key);
    if (length_of(names) != PK_TERM_COUNT) {
        pk_fail(job, "%s: each cycle needs a \"%s\" of four inputs", label, key);
        return;
    }
    int term = 0;
    for (const pk_tree *item = names->first; item; item = item->next, term++) {
        const char *name = pk_value_text(&job->arena, item);
        int input = pk_fast64_find_input(formula, term, name);
        if (input < 0)
            pk_fail(job, "%s: the combiner's %s cannot have '%s' as its %c", label, key, name,
                    'A' + term);
        read->terms[term] = input < 0 ? PK_IN_ZERO : input;
    }
}

static void read_lists(pk_job *job, const char *label, settings *given)
{
    const pk_tree *const lists[] = {given->combiner, given->tiles};
    for (size_t i = 0; i < PK_COUNT(lists); i++)
        if (lists[i] && length_of(lists[i]) != 1 && length_of(lists[i]) != 2)
            pk_fail(job, "%s: \"%s\" takes a list of one or two", label, lists[i]->key);
    if (job->error)
        return;
    pk_fast64 *stated = &given->stated;
    if (given->combiner)
        stated->cycle_count = 0;
    for (const pk_tree *cycle = given->combiner ? given->combiner->first : NULL; cycle;
         cycle = cycle->next, stated->cycle_count++)
        for (int formula = 0; formula < PK_FORMULA_COUNT; formula++)
            read_formula(job, label, cycle, formula, &stated->cycles[stated->cycle_count][formula]);
    pk_fast64_tile *tile = stated->tiles;
    for (const pk_tree *item = given->tiles ? given->tiles->first : NULL; item; item = item->next)
        pk_set_fields_from_tree(job, label, tile_fields, item, tile++);
}

static void read_render_mode(pk_job *job, const char *label, const pk_tree *tree, settings *given)
{
    pk_fast64 *stated = &given->stated;
    uint32_t first = 0, second = 0;
    if (given->layer >= 0)
        stated->render_mode = pk_fast64_layer_mode(given->layer, false);
    if (given->render_mode && pk_fast64_find_render_mode(given->render_mode, 0, &first) &&
        pk_fast64_find_render_mode(given->render_mode, 1, &second))
        stated->render_mode = first | second;
    else if (given->render_mode)
        pk_fail(job, "%s: there is no render mode '%s'; they are named as AA_ZB_OPA_SURF is", label,
                given->render_mode);
    if (given->layer >= 0 || given->render_mode)
        stated->render_mode_alpha = PK_ALPHA_UNSTATED;
    if (pk_find_child(tree, "fog"))
        stated->insists_on_fog = stated->fog;
}

static void read_fast64(pk_job *job, const pk_tree *tree, pk_material *material)
{
    const char *label = pk_format(&job->arena, "material '%s': \"fast64\"", material->name);
    settings given = {material->fast64 ? *material->fast64 : pk_default_fast64(), .layer = -1};
    if (!pk_set_fields_from_tree(job, label, fields, tree, &given))
        return;
    if (!material->fast64 && !given.combiner)
        pk_fail(job, "%s needs a \"combiner\", as the model gives it none", label);
    given.stated.sets_primitive |= pk_find_child(tree, "primitive") != NULL;
    given.stated.sets_environment |= pk_find_child(tree, "environment") != NULL;
    read_lists(job, label, &given);
    read_render_mode(job, label, tree, &given);
    if (!job->error)
        pk_fast64_attach(&job->arena, given.stated, material);
}

/* Whether the rule asks for something that the combiner would not show. */
static bool replaces_combiner(const pk_tree *rule, const pk_material *material)
{
    for (int role = 0; role < PK_MAP_ROLE_COUNT; role++) {
        bool has_image = material->maps[role].image != PK_NONE;
        if (role != PK_MAP_SECOND && has_image &&
            (role != PK_MAP_COLOR || pk_texture_count(material->fast64) == 0))
            return true;
    }
    const pk_tree *texture = pk_find_child(rule, "texture");
    return pk_find_child(rule, "color") || pk_find_child(rule, "emission") ||
           pk_find_child(rule, "specular") || (texture && texture->text && !*texture->text);
}

void pk_apply_fast64_settings(pk_job *job, const pk_tree *rule, pk_material *material)
{
    const pk_tree *tree = pk_find_child(rule, "fast64");
    bool is_refusal = tree && tree->kind == PK_TREE_BOOLEAN && tree->number == 0;
    if (tree && !is_refusal)
        read_fast64(job, tree, material);
    else if (material->fast64 && (is_refusal || replaces_combiner(rule, material)))
        material->fast64 = NULL;

    if (material->fast64 && pk_find_child(rule, "lit")) {
        pk_fast64 *own = PK_COPY(&job->arena, material->fast64, 1);
        own->is_lit_by_tiny3d = false;
        material->fast64 = own;
    }
}
