#include "base/fields.h"

#include "base/color.h"

#include <stdlib.h>

static bool is_named(const pk_field *field, const char *name)
{
    const char *expected = field->name;
    for (; *expected && (*expected == *name || (*expected == '-' && *name == '_')); expected++)
        name++;
    return !*expected && !*name;
}

const pk_field *pk_find_field(const pk_field *table, const char *name)
{
    while (table->name && !is_named(table, name))
        table++;
    return table->name ? table : NULL;
}

const char *pk_suggest_field(pk_arena *arena, const char *prefix, const char *name,
                             const pk_field *const *tables)
{
    PK_LIST(const char *) names = {0};
    for (; *tables; tables++)
        for (const pk_field *field = *tables; field->name; field++)
            PK_PUSH(arena, &names, pk_format(arena, "%s%s", prefix, field->name));
    return pk_suggest(arena, pk_format(arena, "%s%s", prefix, name), names.items, names.count);
}

static bool set_number(pk_job *job, const char *label, const pk_field *field, double value,
                       void *member)
{
    bool whole = field->kind == PK_FIELD_INTEGER;
    if (!(value >= field->low && value <= field->high) || (whole && value != floor(value)))
        return pk_fail(job, "%s takes a %snumber from %.10g to %.10g", label, whole ? "whole " : "",
                       field->low, field->high);
    if (whole)
        *(int *)member = (int)value;
    else
        *(float *)member = (float)value;
    return true;
}

static bool set_choice(pk_job *job, const char *label, const pk_field *field, const char *text,
                       int *member)
{
    PK_LIST(const char *) choices = {0};
    for (const char *at = field->values; *at; at += *at == '|') {
        int length = (int)strcspn(at, "|");
        PK_PUSH(&job->arena, &choices, pk_format(&job->arena, "%.*s", length, at));
        at += length;
    }
    int index = pk_find_name(text, choices.items, choices.count);
    if (index < 0)
        return pk_fail(job, "%s cannot be '%s'; %s", label, text,
                       pk_suggest(&job->arena, text, choices.items, choices.count));
    *member = index;
    return true;
}

static bool set_hex_color(const char *text, pk_color *member)
{
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits + 1])
        return false;
    uint32_t word = (uint32_t)strtoul(text + 1, NULL, 16);
    *member = pk_rgba_to_color(pk_unpack_rgba(digits == 6 ? word << 8 | 0xFF : word));
    return true;
}

static bool refuse(pk_job *job, const char *label, const pk_field *field)
{
    static const char *const wanted[] = {
        [PK_FIELD_FLAG] = "true or false",
        [PK_FIELD_INTEGER] = "a whole number",
        [PK_FIELD_REAL] = "a number",
        [PK_FIELD_TEXT] = "text",
        [PK_FIELD_COLOR] = "a colour: \"#RRGGBB\", \"#RRGGBBAA\", or 3 or 4 numbers from 0 to 1",
        [PK_FIELD_VECTOR] = "a list of 3 numbers",
        [PK_FIELD_TREE] = "a list or an object",
        [PK_FIELD_TEXTS] = "text, or a list of texts",
    };
    return pk_fail(job, "%s takes %s", label,
                   field->kind == PK_FIELD_CHOICE ? field->values : wanted[field->kind]);
}

bool pk_set_field(pk_job *job, const char *label, const pk_field *field, const char *text,
                  void *record)
{
    void *member = (char *)record + field->offset;
    switch (field->kind) {
    case PK_FIELD_FLAG:
        *(bool *)member = true;
        return !text || pk_fail(job, "%s takes no value", label);
    case PK_FIELD_INTEGER:
    case PK_FIELD_REAL: {
        char *end;
        double value = strtod(text, &end);
        return set_number(job, label, field, *text && !*end ? value : NAN, member);
    }
    case PK_FIELD_CHOICE:
        return set_choice(job, label, field, text, member);
    case PK_FIELD_TEXT:
        *(const char **)member = text;
        return true;
    case PK_FIELD_TEXTS:
        PK_PUSH(&job->arena, (pk_texts *)member, text);
        return true;
    case PK_FIELD_COLOR:
        return set_hex_color(text, member) || refuse(job, label, field);
    case PK_FIELD_VECTOR:
    case PK_FIELD_TREE:
        break;
    }
    return refuse(job, label, field);
}

/* Copies a list of up to four numbers within a range, and returns their count, or 0. */
static int read_numbers(const pk_tree *list, double low, double high, float numbers[4])
{
    int count = 0;
    for (const pk_tree *item = list->first; item; item = item->next) {
        if (count == 4 || !pk_is_number(item) || item->number < low || item->number > high)
            return 0;
        numbers[count++] = (float)item->number;
    }
    return list->kind == PK_TREE_LIST ? count : 0;
}

static bool add_texts(pk_job *job, const char *label, const pk_field *field, const pk_tree *list,
                      void *record)
{
    for (const pk_tree *item = list->first; item; item = item->next) {
        if (item->kind != PK_TREE_TEXT)
            return refuse(job, label, field);
        pk_set_field(job, label, field, item->text, record);
    }
    return true;
}

bool pk_set_field_from_tree(pk_job *job, const char *label, const pk_field *field,
                            const pk_tree *value, void *record)
{
    void *member = (char *)record + field->offset;
    pk_field_kind kind = field->kind;
    float numbers[4] = {0, 0, 0, 1};
    if (kind == PK_FIELD_INTEGER || kind == PK_FIELD_REAL)
        return set_number(job, label, field, pk_is_number(value) ? value->number : NAN, member);
    if (kind != PK_FIELD_FLAG && value->kind == PK_TREE_TEXT)
        return pk_set_field(job, label, field, value->text, record);
    if (kind == PK_FIELD_TEXTS && value->kind == PK_TREE_LIST)
        return add_texts(job, label, field, value, record);
    if (kind == PK_FIELD_FLAG && value->kind == PK_TREE_BOOLEAN)
        *(bool *)member = value->number != 0;
    else if (kind == PK_FIELD_COLOR && read_numbers(value, 0, 1, numbers) >= 3)
        *(pk_color *)member = (pk_color){numbers[0], numbers[1], numbers[2], numbers[3]};
    else if (kind == PK_FIELD_VECTOR && read_numbers(value, -1e9, 1e9, numbers) == 3)
        *(pk_vec3 *)member = (pk_vec3){numbers[0], numbers[1], numbers[2]};
    else if (kind == PK_FIELD_TREE)
        *(const pk_tree **)member = value;
    else
        return refuse(job, label, field);
    return true;
}

bool pk_set_fields_from_tree(pk_job *job, const char *label, const pk_field *table,
                             const pk_tree *object, void *record)
{
    if (object->kind != PK_TREE_MAP)
        return pk_fail(job, "%s takes an object", label);
    for (const pk_tree *entry = object->first; entry; entry = entry->next) {
        const pk_field *field = pk_find_field(table, entry->key);
        const char *own = pk_format(&job->arena, "%s: \"%s\"", label, entry->key);
        if (!field)
            return pk_fail(
                job, "%s is no setting; %s", own,
                pk_suggest_field(&job->arena, "", entry->key, (const pk_field *[]){table, NULL}));
        if (!pk_set_field_from_tree(job, own, field, entry, record))
            return false;
    }
    return true;
}

bool pk_mark_matches(pk_job *job, const char *label, const char *kind, const char *pattern,
                     const char *const *names, uint32_t count, bool *is_matched)
{
    bool has_match = false;
    for (uint32_t i = 0; i < count; i++)
        if (pk_matches_pattern(pattern, names[i]))
            has_match = is_matched[i] = true;
    return has_match ||
           pk_fail(job, "%s: no %s is named '%s'; %s", label, kind, pattern,
                   count ? pk_suggest(&job->arena, pattern, names, count) : "the model has none");
}
