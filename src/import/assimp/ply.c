/* Assimp crashes or hangs on a PLY file that holds less than its header promises, so the data is
 * measured first. */
#include "import/assimp/files.h"
#include "import/assimp/words.h"

#include <stdlib.h>

typedef struct property {
    size_t length_bytes; /* 0 unless it is a list */
    size_t value_bytes;
} property;

typedef struct element {
    const char *name;
    uint64_t count;
    PK_LIST(property) properties;
} element;

typedef struct header {
    bool is_text, is_big_endian;
    PK_LIST(element) elements;
} header;

/* 0 for an unknown type. */
static size_t size_of_type(pk_bytes name)
{
    static const struct {
        const char *name;
        size_t size_bytes;
    } types[] = {{"char", 1},  {"uchar", 1},  {"int8", 1},    {"uint8", 1},
                 {"short", 2}, {"ushort", 2}, {"int16", 2},   {"uint16", 2},
                 {"int", 4},   {"uint", 4},   {"int32", 4},   {"uint32", 4},
                 {"float", 4}, {"double", 8}, {"float32", 4}, {"float64", 8}};
    for (size_t i = 0; i < PK_COUNT(types); i++)
        if (pk_is_word(name, types[i].name))
            return types[i].size_bytes;
    return 0;
}

static bool read_property(pk_job *job, pk_bytes line, element *owner)
{
    property added = {0};
    pk_bytes type = pk_take_word(&line);
    if (pk_is_word(type, "list")) {
        added.length_bytes = size_of_type(pk_take_word(&line));
        type = pk_take_word(&line);
    }
    added.value_bytes = size_of_type(type);
    PK_PUSH(&job->arena, &owner->properties, added);
    return added.value_bytes || pk_fail(job, "the PLY header names an unknown type, '%s'",
                                        pk_word_text(&job->arena, type));
}

/* Leaves `file` at the data. */
static bool read_header(pk_job *job, pk_bytes *file, header *layout)
{
    pk_bytes first = pk_take_line(file);
    if (!pk_is_word(first, "ply") && !pk_is_word(first, "PLY"))
        return pk_fail(job, "this is not a PLY file: it does not begin with 'ply'");
    while (file->size) {
        pk_bytes line = pk_take_line(file), keyword = pk_take_word(&line);
        if (pk_is_word(keyword, "end_header"))
            return true;
        if (pk_is_word(keyword, "format")) {
            pk_bytes format = pk_take_word(&line);
            layout->is_text = pk_is_word(format, "ascii");
            layout->is_big_endian = pk_is_word(format, "binary_big_endian");
        } else if (pk_is_word(keyword, "element")) {
            element added = {.name = pk_word_text(&job->arena, pk_take_word(&line))};
            added.count = strtoull((const char *)line.data, NULL, 10);
            PK_PUSH(&job->arena, &layout->elements, added);
        } else if (pk_is_word(keyword, "property") && layout->elements.count && file->size) {
            if (!read_property(job, line, &layout->elements.items[layout->elements.count - 1]))
                return false;
        }
    }
    return pk_fail(job, "the file is cut short: it ends inside the PLY header");
}

static bool skip_text(pk_bytes *data, property field)
{
    pk_bytes word = pk_take_word(data);
    uint64_t length = field.length_bytes ? strtoull((const char *)word.data, NULL, 10) : 0;
    for (; length && word.size; length--)
        word = pk_take_word(data);
    return word.size;
}

static bool skip_binary(pk_bytes *data, property field, bool is_big_endian)
{
    if (data->size < field.length_bytes)
        return false;
    uint32_t length = field.length_bytes == 0;
    for (size_t i = 0; i < field.length_bytes; i++)
        length = length << 8 | data->data[is_big_endian ? i : field.length_bytes - 1 - i];
    uint64_t size_bytes = field.length_bytes + (uint64_t)length * field.value_bytes;
    if (data->size < size_bytes)
        return false;
    *data = pk_after(*data, (size_t)size_bytes);
    return true;
}

static bool skip_record(const header *layout, const element *kind, pk_bytes *data)
{
    for (uint32_t i = 0; i < kind->properties.count; i++) {
        property field = kind->properties.items[i];
        if (!(layout->is_text ? skip_text(data, field)
                              : skip_binary(data, field, layout->is_big_endian)))
            return false;
    }
    return true;
}

bool pk_check_ply(pk_job *job, pk_bytes file)
{
    header layout = {0};
    if (!read_header(job, &file, &layout))
        return false;
    if (layout.elements.count == 1 && strcmp(layout.elements.items[0].name, "vertex") == 0)
        return pk_fail(job, PK_NO_FACES);
    for (uint32_t i = 0; i < layout.elements.count; i++) {
        const element *kind = &layout.elements.items[i];
        for (uint64_t done = 0; done < kind->count && kind->properties.count; done++)
            if (!skip_record(&layout, kind, &file))
                return pk_fail(job, "the file is cut short: it holds %llu of its %llu '%s' records",
                               (unsigned long long)done, (unsigned long long)kind->count,
                               kind->name);
    }
    return true;
}
