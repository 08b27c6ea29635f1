#include "import/svg_style.h"

#include "import/svg_values.h"

#include <ctype.h>

static const char *const property_names[PK_SVG_PROPERTY_COUNT] = {
    [PK_SVG_FILL] = "fill",
    [PK_SVG_FILL_RULE] = "fill-rule",
    [PK_SVG_FILL_OPACITY] = "fill-opacity",
    [PK_SVG_CLIP_RULE] = "clip-rule",
    [PK_SVG_COLOR] = "color",
    [PK_SVG_VISIBILITY] = "visibility",
    [PK_SVG_PAINT_ORDER] = "paint-order",
    [PK_SVG_STROKE] = "stroke",
    [PK_SVG_STROKE_WIDTH] = "stroke-width",
    [PK_SVG_STROKE_OPACITY] = "stroke-opacity",
    [PK_SVG_STROKE_LINECAP] = "stroke-linecap",
    [PK_SVG_STROKE_LINEJOIN] = "stroke-linejoin",
    [PK_SVG_STROKE_MITERLIMIT] = "stroke-miterlimit",
    [PK_SVG_STROKE_DASHARRAY] = "stroke-dasharray",
    [PK_SVG_STROKE_DASHOFFSET] = "stroke-dashoffset",
    [PK_SVG_MARKER] = "marker",
    [PK_SVG_MARKER_START] = "marker-start",
    [PK_SVG_MARKER_MID] = "marker-mid",
    [PK_SVG_MARKER_END] = "marker-end",
    [PK_SVG_DISPLAY] = "display",
    [PK_SVG_OPACITY] = "opacity",
    [PK_SVG_TRANSFORM] = "transform",
    [PK_SVG_TRANSFORM_ORIGIN] = "transform-origin",
    [PK_SVG_VECTOR_EFFECT] = "vector-effect",
    [PK_SVG_CLIP_PATH] = "clip-path",
    [PK_SVG_MASK] = "mask",
    [PK_SVG_MASK_TYPE] = "mask-type",
    [PK_SVG_FILTER] = "filter",
    [PK_SVG_STOP_COLOR] = "stop-color",
    [PK_SVG_STOP_OPACITY] = "stop-opacity",
};

/* The parts of a declaration's rank. Of equal ranks the later wins. */
enum {
    TYPE_RANK = 1,
    CLASS_RANK = 1 << 8,
    ID_RANK = 1 << 16,
    INLINE_RANK = 1 << 24,
    IMPORTANT_RANK = 1 << 25
};
enum { MAX_TESTS = 64 };

typedef struct declaration {
    pk_svg_property property;
    const char *value;
    bool is_important;
} declaration;

typedef PK_LIST(declaration) declarations;

/* One part of a selector. */
typedef struct test {
    char kind; /* '.', '#', 't' for a type, '*', or the combinators ' ' and '>' */
    const char *name;
} test;

typedef struct rule {
    PK_LIST(test) tests;
    int rank;
    declarations block;
} rule;

typedef PK_LIST(rule) rules;

static char *trimmed(pk_arena *arena, const char *text, size_t length)
{
    for (; length && isspace((uint8_t)*text); length--)
        text++;
    while (length && isspace((uint8_t)text[length - 1]))
        length--;
    return memcpy(PK_NEW(arena, char, length + 1), text, length);
}

static char *without_comments(pk_arena *arena, const char *text)
{
    char *clean = PK_NEW(arena, char, strlen(text) + 1);
    for (char *to = clean; *text;) {
        if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : "";
        } else {
            *to++ = *text++;
        }
    }
    return clean;
}

static declarations parse_block(pk_arena *arena, const char *text)
{
    declarations block = {0};
    for (; *text; text += *text == ';') {
        size_t length = strcspn(text, ";"), name_length = strcspn(text, ":;");
        int property =
            pk_find_name(trimmed(arena, text, name_length), property_names, PK_SVG_PROPERTY_COUNT);
        if (property >= 0 && name_length < length) {
            const char *value = text + name_length + 1;
            size_t value_length = strcspn(value, "!;");
            PK_PUSH(arena, &block,
                    (declaration){property, trimmed(arena, value, value_length),
                                  value[value_length] == '!'});
        }
        text += length;
    }
    return block;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((uint8_t)text[length]) || text[length] == '-' || text[length] == '_' ||
           (uint8_t)text[length] >= 0x80)
        length++;
    return length;
}

static bool parse_selector(pk_arena *arena, const char *text, rule *parsed)
{
    while (*text && parsed->tests.count < MAX_TESTS) {
        size_t length = strspn(text, ">" PK_SVG_SPACES);
        test part = {memchr(text, '>', length) ? '>' : ' ', NULL};
        if (*text == '*') {
            part.kind = '*';
            length = 1;
        } else if (!length) {
            part.kind = *text == '.' || *text == '#' ? *text++ : 't';
            length = name_length(text);
            if (!length)
                return false;
            part.name = trimmed(arena, text, length);
            parsed->rank += part.kind == '#' ? ID_RANK : part.kind == '.' ? CLASS_RANK : TYPE_RANK;
        }
        PK_PUSH(arena, &parsed->tests, part);
        text += length;
    }
    return !*text && parsed->tests.count;
}

/* Returns the first selector that is beyond us, or NULL. */
static const char *add_rules(pk_arena *arena, const char *selectors, declarations block, rules *all)
{
    const char *unknown = NULL;
    for (; block.count && *selectors; selectors += *selectors == ',') {
        size_t length = strcspn(selectors, ",");
        const char *selector = trimmed(arena, selectors, length);
        rule parsed = {.block = block};
        if (parse_selector(arena, selector, &parsed))
            PK_PUSH(arena, all, parsed);
        else if (!unknown)
            unknown = selector;
        selectors += length;
    }
    return unknown;
}

/* The length up to the brace that closes the one at `text`, or to the end. */
static size_t block_length(const char *text)
{
    size_t length = 1;
    for (int depth = 1; text[length]; length++) {
        depth += (text[length] == '{') - (text[length] == '}');
        if (!depth)
            break;
    }
    return length;
}

/* At-rules hold fonts, animations and other media, none of which concerns a still shape. */
static void parse_sheet(const pk_svg_document *document, pk_svg_element *sheet, rules *all)
{
    pk_arena *arena = document->arena;
    const char *text = without_comments(arena, pk_written_text(&sheet->text)), *unknown = NULL;
    while (*text) {
        size_t length = strcspn(text, "{;");
        const char *selectors = trimmed(arena, text, length);
        text += length;
        if (*text == '{') {
            length = block_length(text);
            declarations block = parse_block(arena, trimmed(arena, text + 1, length - 1));
            const char *refused =
                *selectors == '@' ? NULL : add_rules(arena, selectors, block, all);
            unknown = unknown ? unknown : refused;
            text += length;
        }
        text += *text != 0;
    }
    if (unknown)
        pk_note(document->job, "%s: rules such as '%s' are left out; select by type, class or id",
                pk_svg_label(arena, sheet), pk_printable_text(arena, unknown));
}

static bool has_class(const char *classes, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strstr(classes, name); at; at = strstr(at + 1, name))
        if ((at == classes || isspace((uint8_t)at[-1])) &&
            (!at[length] || isspace((uint8_t)at[length])))
            return true;
    return false;
}

/* Whether an element passes the first `count` tests, which are taken from the right. */
static bool matches(pk_svg_document *document, const pk_svg_element *element, const test *tests,
                    uint32_t count)
{
    if (!element ||
        !pk_svg_spend(document, 4 + (element->classes ? strlen(element->classes) / 8 : 0)))
        return false;
    if (!count)
        return true;
    test last = tests[--count];
    switch (last.kind) {
    case ' ':
        for (element = element->parent; element; element = element->parent)
            if (matches(document, element, tests, count))
                return true;
        return false;
    case '>':
        return matches(document, element->parent, tests, count);
    case '.':
        return element->classes && has_class(element->classes, last.name) &&
               matches(document, element, tests, count);
    case '#':
        return element->id && strcmp(element->id, last.name) == 0 &&
               matches(document, element, tests, count);
    default:
        return (last.kind == '*' || pk_svg_is(element, last.name)) &&
               matches(document, element, tests, count);
    }
}

static void declare(pk_svg_style *style, int *ranks, declarations block, int rank)
{
    for (uint32_t i = 0; i < block.count; i++) {
        declaration item = block.items[i];
        int own_rank = rank + item.is_important * IMPORTANT_RANK;
        if (own_rank >= ranks[item.property] && *item.value) {
            ranks[item.property] = own_rank;
            style->values[item.property] = item.value;
        }
    }
}

static void cascade(pk_svg_document *document, pk_svg_element *element, const rules *all)
{
    pk_arena *arena = document->arena;
    pk_svg_style *style = element->declared = PK_NEW(arena, pk_svg_style, 1);
    int ranks[PK_SVG_PROPERTY_COUNT] = {0};
    for (const char **pair = element->attributes; *pair; pair += 2) {
        int property = pk_find_name(pair[0], property_names, PK_SVG_PROPERTY_COUNT);
        if (property >= 0 && *pk_svg_skip(pair[1]))
            style->values[property] = trimmed(arena, pair[1], strlen(pair[1]));
    }
    for (const rule *each = all->items; all->count && each < all->items + all->count; each++)
        if (matches(document, element, each->tests.items, each->tests.count) &&
            pk_svg_spend(document, each->block.count))
            declare(style, ranks, each->block, each->rank);
    const char *own = pk_svg_attribute(element, "style");
    if (own)
        declare(style, ranks, parse_block(arena, without_comments(arena, own)), INLINE_RANK);
    for (pk_svg_element *child = element->first; child && !document->job->error;
         child = child->next)
        cascade(document, child, all);
}

bool pk_apply_svg_styles(pk_svg_document *document)
{
    rules all = {0};
    for (uint32_t i = 0; i < document->style_sheets.count; i++)
        parse_sheet(document, document->style_sheets.items[i], &all);
    cascade(document, document->root, &all);
    return !document->job->error;
}

bool pk_svg_says(const pk_svg_style *style, pk_svg_property property, const char *keyword)
{
    return style->values[property] && pk_equal_ignoring_case(style->values[property], keyword);
}

pk_svg_style pk_svg_inherit(const pk_svg_style *parent, const pk_svg_element *element)
{
    pk_svg_style style = *element->declared;
    for (pk_svg_property i = 0; i < PK_SVG_PROPERTY_COUNT; i++) {
        bool is_unset = !style.values[i] || pk_svg_says(&style, i, "unset");
        if (pk_svg_says(&style, i, "inherit") || (is_unset && i < PK_SVG_INHERITED_COUNT) ||
            (i == PK_SVG_COLOR && pk_svg_says(&style, i, "currentColor")))
            style.values[i] = parent->values[i];
        else if (is_unset || pk_svg_says(&style, i, "initial"))
            style.values[i] = NULL;
    }
    return style;
}

pk_svg_style pk_svg_style_in_place(pk_svg_document *document, const pk_svg_element *element)
{
    pk_svg_spend(document, 256);
    pk_svg_style parent =
        element->parent ? pk_svg_style_in_place(document, element->parent) : (pk_svg_style){0};
    return pk_svg_inherit(&parent, element);
}

pk_svg_element *pk_svg_find_url(const pk_svg_document *document, const char *value,
                                const char **rest)
{
    *rest = value;
    if (!value || strncmp(value, "url(", strlen("url(")) != 0)
        return NULL;
    value += strlen("url(");
    value += strspn(value, "'\"#" PK_SVG_SPACES);
    char id[256] = {0};
    size_t length = strcspn(value, "'\")" PK_SVG_SPACES);
    memcpy(id, value, length < sizeof id ? length : 0);
    *rest = value + length + strspn(value + length, "'\")" PK_SVG_SPACES);
    return pk_svg_find(document, id);
}

double pk_svg_opacity(const pk_svg_style *style, pk_svg_property property)
{
    double opacity = 1;
    if (style->values[property])
        pk_svg_parse_length(style->values[property], 1, &opacity);
    return fmin(fmax(opacity, 0), 1);
}
