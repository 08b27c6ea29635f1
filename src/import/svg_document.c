#include "import/svg_document.h"

#include "base/limits.h"
#include "base/platform.h"

#include <expat.h>
#include <stdlib.h>

enum { MAX_WORK = 300000000 };

/* clang-format off */
#define FUNCTIONS(X) \
    X(XML_ParserCreate) X(XML_ParserFree) X(XML_SetUserData) X(XML_SetElementHandler) \
    X(XML_SetCharacterDataHandler) X(XML_Parse) X(XML_StopParser) X(XML_GetErrorCode) \
    X(XML_ErrorString) X(XML_GetCurrentLineNumber) X(XML_SetUnknownEncodingHandler)
/* clang-format on */

typedef struct builder {
    struct {
        FUNCTIONS(PK_FUNCTION_POINTER)
    } api;
    XML_Parser parser;
    pk_svg_document *document;
    pk_svg_element *open;
    int depth, count;
    int64_t bytes_left; /* entities and default attributes make more text than the file has */
} builder;

static const char *copy_text(pk_arena *arena, const char *text)
{
    return PK_COPY(arena, text, strlen(text) + 1);
}

static pk_svg_element *make_element(pk_arena *arena, const char *name, const char **attributes)
{
    size_t count = 0;
    while (attributes[count])
        count++;
    pk_svg_element *element = PK_NEW(arena, pk_svg_element, 1);
    element->name = copy_text(arena, strncmp(name, "svg:", 4) == 0 ? name + 4 : name);
    element->text.arena = arena;
    element->attributes = PK_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        element->attributes[i] = copy_text(arena, attributes[i]);
        element->size_bytes += strlen(attributes[i]) + sizeof attributes[i];
    }
    element->id = pk_svg_attribute(element, "id");
    element->classes = pk_svg_attribute(element, "class");
    return element;
}

static void keep_within_limits(builder *build, size_t size_bytes)
{
    pk_job *job = build->document->job;
    build->bytes_left -= (int64_t)size_bytes;
    if (build->depth > PK_MAX_SVG_DEPTH || build->count > PK_MAX_SVG_ELEMENTS)
        pk_fail(job, "the drawing is past the limit of %d elements or %d levels; simplify it",
                PK_MAX_SVG_ELEMENTS, PK_MAX_SVG_DEPTH);
    if (build->bytes_left < 0)
        pk_fail(job,
                "its entities expand past the limit of %d MB and %d times the file's size; save "
                "it as plain SVG",
                PK_BYTES_FOR_ANY_FILE >> 20, PK_BYTES_PER_FILE_BYTE);
    if (job->error)
        build->api.XML_StopParser(build->parser, XML_FALSE);
}

static void begin_element(void *context, const char *name, const char **attributes)
{
    builder *build = context;
    pk_svg_document *document = build->document;
    pk_svg_element *element = make_element(document->arena, name, attributes);
    pk_svg_element *parent = element->parent = build->open;
    element->line = build->api.XML_GetCurrentLineNumber(build->parser);
    element->number = build->count;
    *(!parent ? &document->root : parent->last ? &parent->last->next : &parent->first) = element;
    if (parent)
        parent->last = element;
    build->open = element;
    if (element->id)
        PK_PUSH(document->arena, &document->by_id, element);
    if (pk_svg_is(element, "style"))
        PK_PUSH(document->arena, &document->style_sheets, element);
    build->depth++;
    build->count++;
    keep_within_limits(build, element->size_bytes);
}

static void end_element(void *context, const char *name)
{
    (void)name;
    builder *build = context;
    build->open = build->open->parent;
    build->depth--;
}

static void add_text(void *context, const char *text, int length)
{
    builder *build = context;
    if (pk_svg_is(build->open, "style"))
        pk_put_bytes(&build->open->text, text, (size_t)length);
}

/* expat knows only Unicode and Latin-1. Other code pages agree with that on all that is drawn. */
static int read_as_latin_1(void *context, const char *name, XML_Encoding *encoding)
{
    (void)context;
    (void)name;
    *encoding = (XML_Encoding){0};
    for (int i = 0; i < (int)PK_COUNT(encoding->map); i++)
        encoding->map[i] = i;
    return XML_STATUS_OK;
}

/* The first of equal ids counts, so they keep the file's order. */
static int compare_ids(const void *first, const void *second)
{
    const pk_svg_element *a = *(pk_svg_element *const *)first,
                         *b = *(pk_svg_element *const *)second;
    int order = strcmp(a->id, b->id);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

bool pk_parse_svg(pk_job *job, pk_arena *arena, pk_bytes file, pk_svg_document *document)
{
    *document = (pk_svg_document){.job = job, .arena = arena};
    if (pk_starts_with(file, "\x1F\x8B"))
        return pk_fail(job, "this SVG is compressed; save it as plain SVG");
    builder build = {.document = document,
                     .bytes_left =
                         PK_BYTES_FOR_ANY_FILE + PK_BYTES_PER_FILE_BYTE * (int64_t)file.size};
    if (!PK_OPEN_LIBRARY(job, PK_LIBRARY_EXPAT, FUNCTIONS, &build.api))
        return false;
    build.parser = build.api.XML_ParserCreate(NULL);
    if (!build.parser)
        return pk_fail(job, "there is not enough memory to read it");
    build.api.XML_SetUnknownEncodingHandler(build.parser, read_as_latin_1, NULL);
    build.api.XML_SetUserData(build.parser, &build);
    build.api.XML_SetElementHandler(build.parser, begin_element, end_element);
    build.api.XML_SetCharacterDataHandler(build.parser, add_text);
    if (!build.api.XML_Parse(build.parser, (const char *)file.data, (int)file.size, XML_TRUE))
        pk_fail(job, "line %lu: this is not whole, well-formed XML: %s",
                (unsigned long)build.api.XML_GetCurrentLineNumber(build.parser),
                build.api.XML_ErrorString(build.api.XML_GetErrorCode(build.parser)));
    build.api.XML_ParserFree(build.parser);
    if (job->error)
        return false;
    if (document->by_id.count)
        qsort(document->by_id.items, document->by_id.count, sizeof *document->by_id.items,
              compare_ids);
    return pk_svg_is(document->root, "svg") ||
           pk_fail(job, "this is not an SVG drawing: it begins with %s",
                   pk_svg_label(arena, document->root));
}

const char *pk_svg_attribute(const pk_svg_element *element, const char *name)
{
    const char *prefixed = NULL;
    for (const char **pair = element->attributes; *pair; pair += 2) {
        if (strcmp(pair[0], name) == 0)
            return pair[1];
        const char *colon = strcmp(name, "href") == 0 ? strchr(pair[0], ':') : NULL;
        if (colon && strcmp(colon + 1, name) == 0)
            prefixed = pair[1];
    }
    return prefixed;
}

pk_svg_element *pk_svg_find(const pk_svg_document *document, const char *id)
{
    pk_svg_element **sorted = document->by_id.items;
    uint32_t first = 0;
    for (uint32_t limit = document->by_id.count; first < limit;) {
        uint32_t middle = (first + limit) / 2;
        if (strcmp(sorted[middle]->id, id) < 0)
            first = middle + 1;
        else
            limit = middle;
    }
    return first < document->by_id.count && strcmp(sorted[first]->id, id) == 0 ? sorted[first]
                                                                               : NULL;
}

pk_svg_element *pk_svg_follow(const pk_svg_document *document, const pk_svg_element *element)
{
    const char *reference = pk_svg_attribute(element, "href");
    return reference && *reference == '#' ? pk_svg_find(document, reference + 1) : NULL;
}

static const char *excerpt(pk_arena *arena, const char *text, size_t most_bytes)
{
    const char *end = memchr(text, 0, most_bytes);
    return pk_printable(arena, text, end ? (size_t)(end - text) : most_bytes);
}

const char *pk_svg_label(pk_arena *arena, const pk_svg_element *element)
{
    const char *name = excerpt(arena, element->name, 40);
    return element->id ? pk_format(arena, "%s#%s", name, excerpt(arena, element->id, 80))
                       : pk_format(arena, "%s on line %lu", name, element->line);
}

bool pk_svg_refuse(const pk_svg_document *document, const pk_svg_element *element,
                   const char *attribute, const char *text)
{
    return pk_fail(
        document->job, "%s: its %s cannot be read at '%s'; correct it, or save as plain SVG",
        pk_svg_label(document->arena, element), attribute, excerpt(document->arena, text, 24));
}

bool pk_svg_spend(pk_svg_document *document, uint64_t work)
{
    document->work += work;
    if (document->work > MAX_WORK && !document->job->error)
        pk_fail(document->job, "the drawing's copies and style rules are too many to follow, past "
                               "the limit of about a second's work; simplify it");
    return !document->job->error;
}
