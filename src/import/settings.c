#include "import/settings.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/platform.h"
#include "import/fast64_settings.h"
#include "import/find.h"
#include "import/settings_lights.h"

#define MATERIAL(member) .offset = offsetof(pk_material, member)

static const pk_field material_fields[] = {
    {"color", PK_FIELD_COLOR, MATERIAL(color)},
    {"alpha", PK_FIELD_CHOICE, MATERIAL(alpha_mode), "opaque|cutout|blend|additive"},
    {"cutoff", PK_FIELD_REAL, MATERIAL(alpha_cutoff), .high = 1},
    {"lit", PK_FIELD_FLAG, MATERIAL(lit)},
    {"two-sided", PK_FIELD_FLAG, MATERIAL(two_sided)},
    {"specular", PK_FIELD_COLOR, MATERIAL(specular)},
    {"shininess", PK_FIELD_REAL, MATERIAL(shininess), .low = 1, .high = 1024},
    {"emission", PK_FIELD_COLOR, MATERIAL(emission)},
    {"scroll", PK_FIELD_FLAG, MATERIAL(scrolls)},
    {"recolor", PK_FIELD_FLAG, MATERIAL(recolors)},
    {"tev", PK_FIELD_TREE, MATERIAL(tev_stages)},
    {"texture-format", PK_FIELD_TEXT, MATERIAL(texture_format)},
    {"texture-loads", PK_FIELD_INTEGER, MATERIAL(texture_loads), .low = 1,
     .high = PK_MAX_TEXTURE_LOADS},
    {0},
};

/* The keys that concern a material's maps. */
typedef struct map_settings {
    const char *files[PK_MAP_ROLE_COUNT];
    const pk_tree *fast64;
    int wrap, wrap_u, wrap_v, nearest; /* -1 if not given */
} map_settings;

#define MAPS(member) .offset = offsetof(map_settings, member)
#define WRAP_NAMES "repeat|clamp|mirror"

static const pk_field map_fields[] = {
    {"texture", PK_FIELD_TEXT, MAPS(files[PK_MAP_COLOR])},
    {"second-texture", PK_FIELD_TEXT, MAPS(files[PK_MAP_SECOND])},
    {"specular-map", PK_FIELD_TEXT, MAPS(files[PK_MAP_SPECULAR])},
    {"emission-map", PK_FIELD_TEXT, MAPS(files[PK_MAP_EMISSION])},
    {"environment-map", PK_FIELD_TEXT, MAPS(files[PK_MAP_ENVIRONMENT])},
    {"fast64", PK_FIELD_TREE, MAPS(fast64)},
    {"wrap", PK_FIELD_CHOICE, MAPS(wrap), WRAP_NAMES},
    {"wrap-u", PK_FIELD_CHOICE, MAPS(wrap_u), WRAP_NAMES},
    {"wrap-v", PK_FIELD_CHOICE, MAPS(wrap_v), WRAP_NAMES},
    {"filter", PK_FIELD_CHOICE, MAPS(nearest), "linear|nearest"},
    {0},
};

/* The top-level keys that are not options. */
static const pk_field sections[] = {
    {.name = "materials"}, {.name = "lights"}, {.name = "ambient"}, {0}};

static bool read_options(pk_job *job, pk_options *options)
{
    for (const pk_tree *entry = options->settings->first; entry; entry = entry->next) {
        const pk_field *field = pk_find_field(pk_option_fields, entry->key);
        const char *label = pk_format(&job->arena, "\"%s\"", entry->key);
        if (field)
            pk_set_field_from_tree(job, label, field, entry, options);
        else if (!pk_find_field(sections, entry->key))
            pk_fail(job, "there is no setting %s; %s", label,
                    pk_suggest_field(&job->arena, "", entry->key,
                                     (const pk_field *[]){sections, pk_option_fields, NULL}));
    }
    if (options->units_per_metre > 0 && options->size_units > 0)
        pk_fail(job, "\"scale\" and \"size\" both set the scale; give one of them");
    return !job->error;
}

bool pk_read_settings(pk_job *job, pk_options *options)
{
    const char *subject = job->subject;
    job->subject = options->settings_path;
    pk_bytes text;
    const json_t *root = pk_read_file(job, &job->arena, options->settings_path, &text)
                             ? pk_parse_json(job, &job->arena, text, JSON_REJECT_DUPLICATES)
                             : NULL;
    if (root) {
        pk_tree *holder = pk_make_tree(&job->arena);
        pk_add_json(holder, NULL, root);
        options->settings = holder->first;
        read_options(job, options);
    }
    job->subject = subject;
    return !job->error;
}

/* An image that the settings name lies relative to them, not to the model. "" is no image. */
static uint32_t add_image(pk_job *job, const char *settings_path, const char *reference,
                          pk_scene *scene)
{
    const char *path =
        *reference ? pk_find_reference(job, settings_path, reference, "image") : NULL;
    pk_image image = {.name = pk_path_name(reference)};
    if (!path || !pk_read_file(job, &job->arena, path, &image.encoded))
        return PK_NONE;
    PK_PUSH(&job->arena, &scene->images, image);
    return scene->images.count - 1;
}

static void override_material(pk_job *job, const pk_tree *rule, const uint32_t *images,
                              const map_settings *maps, pk_material *material)
{
    for (const pk_tree *entry = rule->first; entry; entry = entry->next) {
        const pk_field *field = pk_find_field(material_fields, entry->key);
        if (field)
            pk_set_field_from_tree(
                job, pk_format(&job->arena, "material '%s': \"%s\"", rule->key, entry->key), field,
                entry, material);
    }
    int wrap_u = maps->wrap_u >= 0 ? maps->wrap_u : maps->wrap;
    int wrap_v = maps->wrap_v >= 0 ? maps->wrap_v : maps->wrap;
    for (int role = 0; role < PK_MAP_ROLE_COUNT; role++) {
        pk_map *map = &material->maps[role];
        map->image = maps->files[role] ? images[role] : map->image;
        map->wrap_u = wrap_u >= 0 ? (pk_wrap)wrap_u : map->wrap_u;
        map->wrap_v = wrap_v >= 0 ? (pk_wrap)wrap_v : map->wrap_v;
        map->nearest = maps->nearest >= 0 ? maps->nearest : map->nearest;
    }
    pk_apply_fast64_settings(job, rule, material);
}

static bool read_map_settings(pk_job *job, const pk_tree *rule, map_settings *maps)
{
    *maps = (map_settings){.wrap = -1, .wrap_u = -1, .wrap_v = -1, .nearest = -1};
    if (rule->kind != PK_TREE_MAP)
        return pk_fail(job, "material '%s' takes an object of settings", rule->key);
    for (const pk_tree *entry = rule->first; entry; entry = entry->next) {
        const char *label = pk_format(&job->arena, "material '%s': \"%s\"", rule->key, entry->key);
        const pk_field *field = pk_find_field(map_fields, entry->key);
        if (field)
            pk_set_field_from_tree(job, label, field, entry, maps);
        else if (!pk_find_field(material_fields, entry->key))
            pk_fail(job, "%s is no setting; %s", label,
                    pk_suggest_field(&job->arena, "", entry->key,
                                     (const pk_field *[]){material_fields, map_fields, NULL}));
    }
    return !job->error;
}

static void refuse_unknown_material(pk_job *job, const char *name, const pk_scene *scene)
{
    const char **names = PK_NEW(&job->arena, const char *, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        names[i] = scene->materials.items[i].name;
    pk_fail(job, "the model has no material '%s'; %s", name,
            pk_suggest(&job->arena, name, names, scene->materials.count));
}

static void apply_rule(pk_job *job, const char *settings_path, const pk_tree *rule, pk_scene *scene)
{
    map_settings maps;
    if (!read_map_settings(job, rule, &maps))
        return;
    uint32_t images[PK_MAP_ROLE_COUNT];
    for (int role = 0; role < PK_MAP_ROLE_COUNT; role++)
        images[role] =
            add_image(job, settings_path, maps.files[role] ? maps.files[role] : "", scene);

    bool matched = false;
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        if (pk_matches_pattern(rule->key, scene->materials.items[i].name)) {
            override_material(job, rule, images, &maps, &scene->materials.items[i]);
            matched = true;
        }
    }
    if (!matched && !strchr(rule->key, '*'))
        refuse_unknown_material(job, rule->key, scene);
}

/* Modelling programs store a tick as true or as 1. */
static bool is_ticked(const pk_tree *properties, const char *key)
{
    const pk_tree *value = pk_find_child(properties, key);
    return value && value->number != 0;
}

static void take_properties(pk_material *material)
{
    material->scrolls |= is_ticked(material->properties, "scroll");
    material->recolors |= is_ticked(material->properties, "recolor");
}

bool pk_apply_settings(pk_job *job, const pk_options *options, pk_scene *scene)
{
    const pk_tree *rules = pk_find_child(options->settings, "materials");
    const char *subject = job->subject;
    job->subject = options->settings_path;
    for (uint32_t i = 0; i < scene->materials.count; i++)
        take_properties(&scene->materials.items[i]);
    if (rules && rules->kind != PK_TREE_MAP)
        pk_fail(job, "\"materials\" takes an object, with a key for each material");
    for (const pk_tree *rule = rules ? rules->first : NULL; rule && !job->error; rule = rule->next)
        apply_rule(job, options->settings_path, rule, scene);
    pk_read_light_settings(job, options->settings, &scene->lighting);
    job->subject = subject;
    return !job->error;
}
