#include "import/svg_paint.h"

#include "import/svg_values.h"

static bool read_color(const pk_svg_document *document, const pk_svg_element *element,
                       const pk_svg_style *style, const char *text, pk_rgba *color)
{
    if (text && (pk_equal_ignoring_case(text, "currentColor") ||
                 pk_equal_ignoring_case(text, "context-fill")))
        text = style->values[PK_SVG_COLOR];
    return pk_svg_parse_color(text ? text : "black", color) ||
           pk_svg_refuse(document, element, "colour", text);
}

/* The style that an element has where it stands in the file. */
static pk_svg_style style_in_place(pk_svg_document *document, const pk_svg_element *element)
{
    pk_svg_spend(document, 64);
    pk_svg_style parent =
        element->parent ? style_in_place(document, element->parent) : (pk_svg_style){0};
    return pk_svg_inherit(&parent, element);
}

static const pk_svg_element *next_stop(pk_svg_document *document, const pk_svg_element *element)
{
    while (element && pk_svg_spend(document, 64 + element->size_bytes) &&
           !pk_svg_is(element, "stop"))
        element = element->next;
    return document->job->error ? NULL : element;
}

/* Premultiplied sRGB bytes. */
typedef struct blend {
    double r, g, b, a;
} blend;

static void add_share(blend *sum, pk_rgba color, double share)
{
    double alpha = color.a * share;
    *sum = (blend){sum->r + color.r * alpha, sum->g + color.g * alpha, sum->b + color.b * alpha,
                   sum->a + alpha};
}

/* A gradient with no stops takes those of the one that it refers to. */
static bool mean_color(pk_svg_document *document, const pk_svg_element *gradient, pk_rgba *mean)
{
    const pk_svg_element *stop = NULL;
    for (int hops = 0; gradient && !stop && hops < PK_SVG_MAX_DEPTH; hops++) {
        pk_svg_spend(document, 64 + gradient->size_bytes);
        stop = next_stop(document, gradient->first);
        gradient = pk_svg_follow(document, gradient);
    }
    blend sum = {0};
    pk_rgba color = {0};
    double reached = 0;
    for (bool is_first = true; stop; stop = next_stop(document, stop->next), is_first = false) {
        pk_svg_style style = style_in_place(document, stop);
        const char *text = pk_svg_attribute(stop, "offset");
        double offset = 0;
        pk_svg_parse_length(text ? text : "0", 1, &offset);
        double span = fmin(fmax(offset, reached), 1) - reached;
        add_share(&sum, color, span / 2);
        if (!read_color(document, stop, &style, style.values[PK_SVG_STOP_COLOR], &color))
            return false;
        color.a = (uint8_t)lround(color.a * pk_svg_opacity(&style, PK_SVG_STOP_OPACITY));
        add_share(&sum, color, is_first ? span : span / 2);
        reached += span;
    }
    add_share(&sum, color, 1 - reached);
    double alpha = fmax(sum.a, 1e-9);
    *mean = (pk_rgba){(uint8_t)lround(sum.r / alpha), (uint8_t)lround(sum.g / alpha),
                      (uint8_t)lround(sum.b / alpha), (uint8_t)lround(sum.a)};
    return !document->job->error;
}

/* `text` follows "url(", and may end in a colour to fall back on. */
static bool read_reference(pk_svg_document *document, const pk_svg_element *element,
                           const pk_svg_style *style, const char *text, pk_rgba *color)
{
    text += strspn(text, "'\"#" PK_SVG_SPACES);
    char id[256] = {0};
    size_t length = strcspn(text, "'\")" PK_SVG_SPACES);
    memcpy(id, text, length < sizeof id ? length : 0);
    const pk_svg_element *server = pk_svg_find(document, id);
    if (server && (pk_svg_is(server, "linearGradient") || pk_svg_is(server, "radialGradient")))
        return mean_color(document, server, color);
    const char *fallback = text + length + strspn(text + length, "'\")" PK_SVG_SPACES);
    return *fallback && read_color(document, element, style, fallback, color);
}

bool pk_svg_fill(pk_svg_document *document, const pk_svg_element *element,
                 const pk_svg_style *style, double opacity, pk_rgba *fill)
{
    const char *text = style->values[PK_SVG_FILL];
    bool is_reference = text && strncmp(text, "url(", 4) == 0;
    if (is_reference ? !read_reference(document, element, style, text + 4, fill)
                     : !read_color(document, element, style, text, fill))
        return false;
    fill->a = (uint8_t)lround(fill->a * opacity * pk_svg_opacity(style, PK_SVG_FILL_OPACITY));
    return true;
}
