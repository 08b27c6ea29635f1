#include "import/settings.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/name_table.h"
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
    bool is_read = pk_read_file(job, &job->arena, options->settings_path, &text) &&
                   pk_make_utf8(job, &job->arena, "the file", &text);
    const json_t *root =
        is_read ? pk_parse_json(job, &job->arena, text, JSON_REJECT_DUPLICATES) : NULL;
    if (root) {
        pk_tree *holder = pk_make_tree(&job->arena);
        pk_add_json(holder, NULL, root);
        options->settings = holder->first;
        read_options(job, options);
    }
    job->subject = subject;
    return !job->error;
}

typedef struct rule_reader {
    pk_job *job;
    const char *settings_path;
    pk_scene *scene;
    pk_name_table images_by_path; /* one more than each index */
} rule_reader;

/* An image that the settings name lies relative to them, not to the model. "" is no image. */
static uint32_t add_image(rule_reader *reader, const char *reference)
{
    pk_job *job = reader->job;
    const char *path =
        *reference ? pk_find_reference(job, reader->settings_path, reference, "image") : NULL;
    if (!path)
        return PK_NONE;
    uint32_t *known = pk_name_value(&reader->images_by_path, path);
    pk_image image = {.name = pk_reference_name(reference)};
    if (!*known && pk_read_referenced(job, &job->arena, path, &image.encoded)) {
        PK_PUSH(&job->arena, &reader->scene->images, image);
        *known = reader->scene->images.count;
    }
    return *known ? *known - 1 : PK_NONE;
}

static void override_material(pk_job *job, const pk_tree *rule, const uint32_t *images,
                              const map_settings *maps, pk_material *material)
{
    for (const pk_tree *entry = rule->first; entry; entry = entry->next) {
        const pk_field *field = pk_find_field(material_fields, entry->key);
        if (field)
            pk_set_field_from_tree(job, entry->key, field, entry, material);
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

/* Checks the whole rule, whether or not it matches a material, and keeps what it says of maps. */
static bool read_rule(pk_job *job, const pk_tree *rule, map_settings *maps)
{
    *maps = (map_settings){.wrap = -1, .wrap_u = -1, .wrap_v = -1, .nearest = -1};
    if (rule->kind != PK_TREE_MAP)
        return pk_fail(job, "material '%s' takes an object of settings", rule->key);
    for (const pk_tree *entry = rule->first; entry; entry = entry->next) {
        const char *label = pk_format(&job->arena, "material '%s': \"%s\"", rule->key, entry->key);
        const pk_field *field = pk_find_field(map_fields, entry->key);
        const pk_field *other = pk_find_field(material_fields, entry->key);
        if (field)
            pk_set_field_from_tree(job, label, field, entry, maps);
        else if (other)
            pk_set_field_from_tree(job, label, other, entry, &(pk_material){0});
        else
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

static void apply_rule(rule_reader *reader, const pk_tree *rule)
{
    pk_job *job = reader->job;
    pk_scene *scene = reader->scene;
    map_settings maps;
    if (!read_rule(job, rule, &maps))
        return;
    uint32_t images[PK_MAP_ROLE_COUNT];
    for (int role = 0; role < PK_MAP_ROLE_COUNT; role++)
        images[role] = add_image(reader, maps.files[role] ? maps.files[role] : "");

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
    rule_reader reader = {job, options->settings_path, scene, {.arena = &job->arena}};
    uint64_t pair_count = 0;
    for (const pk_tree *rule = rules ? rules->first : NULL; rule; rule = rule->next)
        pair_count += scene->materials.count;
    if (pair_count > PK_MAX_RULE_MATCHES)
        pk_fail(
            job,
            "its rules times the model's materials are past the limit of %d; join rules with '*'",
            PK_MAX_RULE_MATCHES);
    for (const pk_tree *rule = rules ? rules->first : NULL; rule && !job->error; rule = rule->next)
        apply_rule(&reader, rule);
    pk_read_light_settings(job, options->settings, &scene->lighting);
    job->subject = subject;
    return !job->error;
}
