#include "import/svg_paint.h"

#include "base/limits.h"

static bool read_color(const pk_svg_document *document, const pk_svg_element *element,
                       const pk_svg_style *style, const char *text, pk_rgba *color)
{
    if (text && (pk_equal_ignoring_case(text, "currentColor") ||
                 pk_equal_ignoring_case(text, "context-fill") ||
                 pk_equal_ignoring_case(text, "context-stroke")))
        text = style->values[PK_SVG_COLOR];
    return pk_svg_parse_color(text ? text : "black", color) ||
           pk_svg_refuse(document, element, "colour", text);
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
    for (int hops = 0; gradient && !stop && hops < PK_MAX_SVG_DEPTH; hops++) {
        pk_svg_spend(document, 64 + gradient->size_bytes);
        stop = next_stop(document, gradient->first);
        gradient = pk_svg_follow(document, gradient);
    }
    blend sum = {0};
    pk_rgba color = {0};
    double reached = 0;
    for (bool is_first = true; stop; stop = next_stop(document, stop->next), is_first = false) {
        pk_svg_style style = pk_svg_style_in_place(document, stop);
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

bool pk_svg_paint(pk_svg_document *document, const pk_svg_element *element,
                  const pk_svg_style *style, pk_svg_property property, double opacity,
                  pk_rgba *paint)
{
    bool is_fill = property == PK_SVG_FILL;
    const char *text = style->values[property], *fallback;
    text = text ? text : is_fill ? "black" : "none";
    const pk_svg_element *server = pk_svg_find_url(document, text, &fallback);
    bool is_gradient =
        server && (pk_svg_is(server, "linearGradient") || pk_svg_is(server, "radialGradient"));
    if (is_gradient ? !mean_color(document, server, paint)
                    : !*fallback || !read_color(document, element, style, fallback, paint))
        return false;
    opacity *= pk_svg_opacity(style, is_fill ? PK_SVG_FILL_OPACITY : PK_SVG_STROKE_OPACITY);
    paint->a = (uint8_t)lround(paint->a * opacity);
    return true;
}

/* As in CSS, a value that cannot be read counts as not given. */
static double length_or(const pk_svg_style *style, pk_svg_property property, double whole,
                        double absent)
{
    if (style->values[property])
        pk_svg_parse_length(style->values[property], whole, &absent);
    return absent;
}

/* False if there are too many. */
static bool read_dashes(const char *text, double whole, double radius, pk_svg_stroke *stroke)
{
    int count = 0;
    for (double length; text && pk_svg_read_length(&text, whole, &length); count++) {
        if (count == PK_SVG_MAX_DASHES)
            return false;
        if (!(length >= 0))
            return true;
        stroke->dashes[count] = length / radius;
    }
    stroke->dash_count = count;
    return true;
}

bool pk_svg_read_stroke(const pk_svg_document *document, const pk_svg_element *element,
                        const pk_svg_style *style, const pk_svg_space *space, pk_svg_stroke *stroke)
{
    double whole = pk_svg_diagonal(space);
    double radius = length_or(style, PK_SVG_STROKE_WIDTH, whole, 1) / 2;
    if (!(radius > 0))
        return false;
    bool scales = !pk_svg_says(style, PK_SVG_VECTOR_EFFECT, "non-scaling-stroke");
    *stroke = (pk_svg_stroke){
        .nib = pk_svg_multiply(scales ? space->to_page : PK_SVG_IDENTITY,
                               (pk_svg_matrix){.a = radius, .d = radius}),
        .cap = pk_svg_says(style, PK_SVG_STROKE_LINECAP, "round")    ? PK_SVG_ROUND_CAP
               : pk_svg_says(style, PK_SVG_STROKE_LINECAP, "square") ? PK_SVG_SQUARE_CAP
                                                                     : PK_SVG_BUTT_CAP,
        .join = pk_svg_says(style, PK_SVG_STROKE_LINEJOIN, "round")   ? PK_SVG_ROUND_JOIN
                : pk_svg_says(style, PK_SVG_STROKE_LINEJOIN, "bevel") ? PK_SVG_BEVEL_JOIN
                                                                      : PK_SVG_MITER_JOIN,
        .miter_limit = length_or(style, PK_SVG_STROKE_MITERLIMIT, 1, 4),
        .dash_offset = length_or(style, PK_SVG_STROKE_DASHOFFSET, whole, 0) / radius,
    };
    return read_dashes(style->values[PK_SVG_STROKE_DASHARRAY], whole, radius, stroke) ||
           pk_fail(document->job,
                   "%s: its dash pattern is past the limit of %d lengths; convert the stroke to a "
                   "path",
                   pk_svg_label(document->arena, element), PK_SVG_MAX_DASHES);
}
