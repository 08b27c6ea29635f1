#include "level/write.h"

#include "runtime/common/polykiln_level_format.h"

#include <float.h>

typedef struct flat_property {
    const char *key;
    const pk_tree *value; /* text, a number, or a list of numbers */
} flat_property;

typedef PK_LIST(flat_property) flat_properties;

static bool is_scalar(const pk_tree *value)
{
    return pk_is_number(value) || value->kind == PK_TREE_BOOLEAN;
}

static bool is_numbers(const pk_tree *value)
{
    if (value->kind != PK_TREE_LIST || !value->first)
        return is_scalar(value);
    for (const pk_tree *item = value->first; item; item = item->next)
        if (!is_scalar(item))
            return false;
    return true;
}

/* What is nested gets a key such as "loot.0.name". */
static void flatten(pk_arena *arena, const pk_tree *parent, const char *path, flat_properties *flat)
{
    uint32_t index = 0;
    for (const pk_tree *child = parent->first; child; child = child->next, index++) {
        const char *key = child->key ? pk_format(arena, "%s%s", path, child->key)
                                     : pk_format(arena, "%s%u", path, index);
        if (child->kind == PK_TREE_TEXT || is_numbers(child))
            PK_PUSH(arena, flat, (flat_property){key, child});
        else
            flatten(arena, child, pk_format(arena, "%s.", key), flat);
    }
}

/* Points a member of the record at `record` to what is written next. */
static void point_here(pk_writer *out, size_t record, size_t member)
{
    pk_write32(out->data + record + member, (uint32_t)(out->size - record));
}

static void put_text(pk_writer *out, size_t record, size_t member, const char *text)
{
    point_here(out, record, member);
    pk_put_bytes(out, text, strlen(text) + 1);
}

static void put_numbers(pk_writer *out, size_t record, const pk_tree *value)
{
    bool is_list = value->kind == PK_TREE_LIST, are_whole = true;
    const pk_tree *first = is_list ? value->first : value, *end = is_list ? NULL : value->next;
    uint32_t count = 0;
    for (const pk_tree *item = first; item != end; item = item->next, count++)
        are_whole &= item->number == floor(item->number) && item->number >= INT32_MIN &&
                     item->number <= INT32_MAX;
    pk_write32(out->data + record + offsetof(pk_stored_property, type),
               are_whole ? PK_PROPERTY_INTEGERS : PK_PROPERTY_REALS);
    pk_write32(out->data + record + offsetof(pk_stored_property, count), count);
    point_here(out, record, offsetof(pk_stored_property, value));
    for (const pk_tree *item = first; item != end; item = item->next) {
        if (are_whole)
            pk_put32(out, (uint32_t)(int32_t)item->number);
        else
            pk_put_float(out, (float)fmax(-FLT_MAX, fmin(item->number, FLT_MAX)));
    }
}

static bool put_marker(pk_job *job, pk_writer *out, const pk_level_marker *marker, float scale,
                       uint32_t property_count)
{
    pk_put32(out, 0);
    pk_put32(out, marker->kind);
    pk_put32(out, 0);
    pk_put32(out, property_count);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            float term = marker->world.m[4 * column + row] * (column == 3 ? scale : 1);
            if (!isfinite(term))
                return pk_fail(job,
                               "marker '%s': its transform is too large to hold; check the scale "
                               "of its nodes",
                               marker->name);
            pk_put_float(out, term);
        }
    return true;
}

bool pk_put_markers(pk_job *job, pk_writer *out, const pk_level *level, float units_per_metre)
{
    uint32_t count = level->markers.count, *ends = PK_NEW(&job->arena, uint32_t, count);
    flat_properties flat = {0};
    pk_put32(out, count);
    size_t markers = out->size;
    for (uint32_t i = 0; i < count; i++) {
        const pk_level_marker *marker = &level->markers.items[i];
        uint32_t first = flat.count;
        if (marker->properties)
            flatten(&job->arena, marker->properties, "", &flat);
        ends[i] = flat.count;
        if (!put_marker(job, out, marker, units_per_metre, flat.count - first))
            return false;
    }
    size_t properties = out->size;
    for (uint32_t i = 0; i < count; i++) {
        point_here(out, markers + i * sizeof(pk_marker), offsetof(pk_marker, properties));
        pk_put_zeros(out, (ends[i] - (i ? ends[i - 1] : 0)) * sizeof(pk_stored_property));
    }
    for (uint32_t i = 0; i < flat.count; i++)
        if (flat.items[i].value->kind != PK_TREE_TEXT)
            put_numbers(out, properties + i * sizeof(pk_stored_property), flat.items[i].value);
    for (uint32_t i = 0; i < count; i++)
        put_text(out, markers + i * sizeof(pk_marker), offsetof(pk_marker, name),
                 level->markers.items[i].name);
    for (uint32_t i = 0; i < flat.count; i++) {
        size_t record = properties + i * sizeof(pk_stored_property);
        put_text(out, record, offsetof(pk_stored_property, key), flat.items[i].key);
        if (flat.items[i].value->kind == PK_TREE_TEXT)
            put_text(out, record, offsetof(pk_stored_property, value), flat.items[i].value->text);
    }
    return true;
}
