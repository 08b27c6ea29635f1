#include "import/gltf_document.h"

#include "base/limits.h"

#include <float.h>

static const struct {
    const char *key, *noun;
} kinds[PK_GLTF_KIND_COUNT] = {
    [PK_GLTF_ACCESSOR] = {"accessors", "accessor"},
    [PK_GLTF_BUFFER] = {"buffers", "buffer"},
    [PK_GLTF_CLIP] = {"animations", "clip"},
    [PK_GLTF_IMAGE] = {"images", "image"},
    [PK_GLTF_LIGHT] = {"lights", "light"},
    [PK_GLTF_MATERIAL] = {"materials", "material"},
    [PK_GLTF_MESH] = {"meshes", "mesh"},
    [PK_GLTF_NODE] = {"nodes", "node"},
    [PK_GLTF_SAMPLER] = {"samplers", "sampler"},
    [PK_GLTF_SCENE] = {"scenes", "scene"},
    [PK_GLTF_SKIN] = {"skins", "skin"},
    [PK_GLTF_TEXTURE] = {"textures", "texture"},
    [PK_GLTF_VIEW] = {"bufferViews", "buffer view"},
};

bool pk_gltf_find_tables(pk_gltf *gltf)
{
    const json_t *lights = pk_gltf_extension(gltf, gltf->root, "KHR_lights_punctual");
    for (int kind = 0; kind < PK_GLTF_KIND_COUNT; kind++) {
        pk_gltf_table *table = &gltf->tables[kind];
        const json_t *owner = kind == PK_GLTF_LIGHT ? lights : gltf->root;
        table->items = pk_gltf_array(gltf, owner, kinds[kind].key);
        table->count = (uint32_t)json_array_size(table->items);
        table->in_scene = PK_NEW(&gltf->scratch, uint32_t, table->count);
        for (uint32_t i = 0; i < table->count; i++) {
            table->in_scene[i] = PK_NONE;
            if (!json_is_object(json_array_get(table->items, i)))
                return pk_gltf_fail(gltf, "%s %u must be an object", kinds[kind].noun, i);
        }
    }
    return pk_gltf_ok(gltf);
}

const json_t *pk_gltf_item(const pk_gltf *gltf, pk_gltf_kind kind, uint32_t index)
{
    return json_array_get(gltf->tables[kind].items, index);
}

const json_t *pk_gltf_enter(pk_gltf *gltf, pk_gltf_kind kind, uint32_t index)
{
    gltf->subject_kind = kind;
    gltf->subject_index = index;
    return pk_gltf_item(gltf, kind, index);
}

static const char *given_name(const pk_gltf *gltf, pk_gltf_kind kind, uint32_t index)
{
    const char *name = json_string_value(json_object_get(pk_gltf_item(gltf, kind, index), "name"));
    return name && *name ? name : NULL;
}

const char *pk_gltf_name(pk_gltf *gltf, pk_gltf_kind kind, uint32_t index)
{
    const char *name = given_name(gltf, kind, index);
    return name ? pk_printable_text(&gltf->job->arena, name)
                : pk_format(&gltf->job->arena, "%s_%u", kinds[kind].noun, index);
}

PK_PRINTF(2, 0) static const char *compose(pk_gltf *gltf, const char *format, va_list arguments)
{
    const char *message = pk_format_list(&gltf->scratch, format, arguments);
    if (gltf->subject_index == PK_NONE)
        return message;
    const char *noun = kinds[gltf->subject_kind].noun;
    const char *name = given_name(gltf, gltf->subject_kind, gltf->subject_index);
    return name ? pk_format(&gltf->scratch, "%s '%s': %s", noun, name, message)
                : pk_format(&gltf->scratch, "%s %u: %s", noun, gltf->subject_index, message);
}

bool pk_gltf_fail(pk_gltf *gltf, const char *format, ...)
{
    if (!pk_gltf_ok(gltf))
        return false;
    va_list arguments;
    va_start(arguments, format);
    pk_fail(gltf->job, "%s", compose(gltf, format, arguments));
    va_end(arguments);
    return false;
}

void pk_gltf_note(pk_gltf *gltf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pk_note(gltf->job, "%s", compose(gltf, format, arguments));
    va_end(arguments);
}

bool pk_gltf_spend(pk_gltf *gltf, uint64_t size_bytes)
{
    gltf->spent_bytes += size_bytes;
    if (gltf->spent_bytes > PK_BYTES_FOR_ANY_FILE + PK_BYTES_PER_FILE_BYTE * gltf->input_bytes)
        return pk_gltf_fail(gltf,
                            "%llu bytes of input ask for at least %llu MB of data, past the limit "
                            "of %d MB and %d times the input; export the model again",
                            (unsigned long long)gltf->input_bytes,
                            (unsigned long long)(gltf->spent_bytes >> 20),
                            PK_BYTES_FOR_ANY_FILE >> 20, PK_BYTES_PER_FILE_BYTE);
    return pk_gltf_ok(gltf);
}

/* Some exporters write null for a member that they mean to leave out. */
static const json_t *member(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static const json_t *typed_member(pk_gltf *gltf, const json_t *object, const char *key,
                                  json_type type, const char *description)
{
    const json_t *value = member(object, key);
    if (!value || json_typeof(value) == type)
        return value;
    pk_gltf_fail(gltf, "\"%s\" must be %s", key, description);
    return NULL;
}

bool pk_gltf_require(pk_gltf *gltf, const json_t *object, const char *key)
{
    return member(object, key) || pk_gltf_fail(gltf, "\"%s\" is missing", key);
}

const json_t *pk_gltf_object(pk_gltf *gltf, const json_t *object, const char *key)
{
    return typed_member(gltf, object, key, JSON_OBJECT, "an object");
}

const json_t *pk_gltf_array(pk_gltf *gltf, const json_t *object, const char *key)
{
    return typed_member(gltf, object, key, JSON_ARRAY, "an array");
}

const char *pk_gltf_text(pk_gltf *gltf, const json_t *object, const char *key)
{
    return json_string_value(typed_member(gltf, object, key, JSON_STRING, "a string"));
}

const json_t *pk_gltf_extension(pk_gltf *gltf, const json_t *object, const char *name)
{
    return pk_gltf_object(gltf, pk_gltf_object(gltf, object, "extensions"), name);
}

const pk_tree *pk_gltf_extras(pk_gltf *gltf, const json_t *object)
{
    const json_t *extras = member(object, "extras");
    if (!extras)
        return NULL;
    pk_tree *holder = pk_make_tree(&gltf->job->arena);
    pk_add_json(holder, "extras", extras);
    return json_is_object(extras) ? holder->first : holder;
}

bool pk_gltf_flag(pk_gltf *gltf, const json_t *object, const char *key)
{
    const json_t *value = member(object, key);
    if (value && !json_is_boolean(value))
        return pk_gltf_fail(gltf, "\"%s\" must be true or false", key);
    return json_is_true(value);
}

static bool is_float(const json_t *value)
{
    return json_is_number(value) && fabs(json_number_value(value)) <= FLT_MAX;
}

float pk_gltf_number(pk_gltf *gltf, const json_t *object, const char *key, float fallback)
{
    const json_t *value = member(object, key);
    if (is_float(value))
        return (float)json_number_value(value);
    if (value)
        pk_gltf_fail(gltf, "\"%s\" must be a finite number", key);
    return fallback;
}

/* JSON has one kind of number, so 3.0 is as good as 3. */
static bool is_whole(const json_t *value)
{
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number < PK_NONE && number == (uint32_t)number;
}

uint32_t pk_gltf_whole(pk_gltf *gltf, const json_t *object, const char *key, uint32_t fallback)
{
    const json_t *value = member(object, key);
    if (is_whole(value))
        return (uint32_t)json_number_value(value);
    if (value)
        pk_gltf_fail(gltf, "\"%s\" must be a whole number from 0 to %u", key, PK_NONE - 1);
    return fallback;
}

bool pk_gltf_numbers(pk_gltf *gltf, const json_t *object, const char *key, void *floats,
                     size_t count)
{
    const json_t *array = pk_gltf_array(gltf, object, key);
    for (size_t i = 0; array && i < count; i++) {
        const json_t *value = json_array_get(array, i);
        if (json_array_size(array) != count || !is_float(value))
            return pk_gltf_fail(gltf, "\"%s\" must hold %zu finite numbers", key, count);
        ((float *)floats)[i] = (float)json_number_value(value);
    }
    return array != NULL;
}

int pk_gltf_choice(pk_gltf *gltf, const json_t *object, const char *key, const char *const *names)
{
    const char *text = pk_gltf_text(gltf, object, key);
    if (!text)
        return 0;
    for (int i = 0; names[i]; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    pk_gltf_fail(gltf, "\"%s\" cannot be \"%s\"", key, text);
    return 0;
}

uint32_t pk_gltf_index(pk_gltf *gltf, const json_t *value, pk_gltf_kind kind)
{
    if (!value)
        return PK_NONE;
    uint32_t count = gltf->tables[kind].count;
    if (!is_whole(value))
        pk_gltf_fail(gltf, "an index into \"%s\" is not a whole number", kinds[kind].key);
    else if (json_number_value(value) >= count)
        pk_gltf_fail(gltf, "%s %.0f is out of range: the file has %u", kinds[kind].noun,
                     json_number_value(value), count);
    else
        return (uint32_t)json_number_value(value);
    return PK_NONE;
}

uint32_t pk_gltf_link(pk_gltf *gltf, const json_t *object, const char *key, pk_gltf_kind kind)
{
    return pk_gltf_index(gltf, member(object, key), kind);
}
