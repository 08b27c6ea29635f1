#include "import/svg_drawing.h"

#include "import/svg_paint.h"

enum { WORK_PER_VISIT = 500 };

typedef enum omission {
    STROKE,
    MARKER,
    TEXT,
    IMAGE,
    PATTERN,
    CLIP,
    MASK,
    FILTER,
    LOST_COPY,
    OMISSIONS
} omission;

static const char *const omission_notes[OMISSIONS] = {
    [STROKE] = "its stroke is left out; convert strokes to paths",
    [MARKER] = "its markers are left out; convert its stroke to paths",
    [TEXT] = "text is left out; convert it to paths",
    [IMAGE] = "images are left out; trace them into paths",
    [PATTERN] = "it is left out, as its fill is neither a colour nor a gradient of this file",
    [CLIP] = "its clip is left out, so it is drawn whole; intersect the shapes instead",
    [MASK] = "its mask is left out, so it is drawn whole; subtract the shapes instead",
    [FILTER] = "its filter is left out",
    [LOST_COPY] = "it is left out, as what it copies is not in this file",
};

typedef struct painter {
    pk_svg_document *document;
    pk_svg_drawing *drawing;
    struct {
        const pk_svg_element *first;
        uint32_t count;
    } omitted[OMISSIONS];
} painter;

/* What an element hands down. */
typedef struct context {
    pk_svg_style style;
    pk_svg_space space;
    double opacity;
    int depth;
    const pk_svg_element *user; /* the `use` that copies this very element, or NULL */
} context;

static void omit(painter *work, omission kind, const pk_svg_element *element)
{
    if (!work->omitted[kind].count++)
        work->omitted[kind].first = element;
}

static bool is_set(const pk_svg_style *style, pk_svg_property property)
{
    return style->values[property] && !pk_svg_says(style, property, "none");
}

static bool has_stroke(const pk_svg_style *style)
{
    double width = 1;
    if (style->values[PK_SVG_STROKE_WIDTH])
        pk_svg_parse_length(style->values[PK_SVG_STROKE_WIDTH], 1, &width);
    return is_set(style, PK_SVG_STROKE) && width > 0 &&
           pk_svg_opacity(style, PK_SVG_STROKE_OPACITY) > 0;
}

static bool has_markers(const pk_svg_style *style)
{
    return is_set(style, PK_SVG_MARKER) || is_set(style, PK_SVG_MARKER_START) ||
           is_set(style, PK_SVG_MARKER_MID) || is_set(style, PK_SVG_MARKER_END);
}

static void draw_shape(painter *work, const pk_svg_element *element, const context *own)
{
    pk_svg_drawing *drawing = work->drawing;
    pk_svg_shape shape = {element, drawing->path.count,
                          .is_even_odd = pk_svg_says(&own->style, PK_SVG_FILL_RULE, "evenodd")};
    if (has_stroke(&own->style))
        omit(work, STROKE, element);
    if (has_markers(&own->style))
        omit(work, MARKER, element);
    if (!pk_svg_fill(work->document, element, &own->style, own->opacity, &shape.paint)) {
        omit(work, PATTERN, element);
    } else if (shape.paint.a &&
               pk_trace_svg_shape(work->document, element, &own->space, &drawing->path)) {
        shape.end_step = drawing->path.count;
        PK_PUSH(work->document->arena, &drawing->shapes, shape);
    }
}

static void draw_leaf(painter *work, const pk_svg_element *element, const context *own)
{
    if (pk_svg_says(&own->style, PK_SVG_VISIBILITY, "hidden") ||
        pk_svg_says(&own->style, PK_SVG_VISIBILITY, "collapse"))
        return;
    if (pk_svg_is_shape(element))
        draw_shape(work, element, own);
    else
        omit(work, pk_svg_is(element, "image") ? IMAGE : TEXT, element);
}

static void transform(context *own, pk_svg_matrix matrix)
{
    own->space.to_page = pk_svg_multiply(own->space.to_page, matrix);
}

static void move_to_position(const painter *work, const pk_svg_element *element, context *own)
{
    double x = pk_svg_length(work->document, element, "x", own->space.viewport.x, 0);
    double y = pk_svg_length(work->document, element, "y", own->space.viewport.y, 0);
    transform(own, (pk_svg_matrix){1, 0, 0, 1, x, y});
}

/* Left, top, width and height. */
static bool read_view_box(const pk_svg_element *element, double box[4])
{
    const char *text = pk_svg_attribute(element, "viewBox");
    return text && pk_svg_read_numbers(&text, box, 4) == 4 && box[2] > 0 && box[3] > 0;
}

static double alignment(const char *rule, const char *low, const char *high)
{
    return strstr(rule, low) ? 0 : strstr(rule, high) ? 1 : 0.5;
}

static void enter_viewport(const pk_svg_element *element, pk_svg_point size, context *own)
{
    double box[4];
    own->space.viewport = size;
    if (!read_view_box(element, box))
        return;
    const char *rule = pk_svg_attribute(element, "preserveAspectRatio");
    rule = rule ? rule : "";
    pk_svg_point scale = {size.x / box[2], size.y / box[3]};
    if (!strstr(rule, "none"))
        scale.x = scale.y = (strstr(rule, "slice") ? fmax : fmin)(scale.x, scale.y);
    transform(
        own, (pk_svg_matrix){
                 scale.x, 0, 0, scale.y,
                 (size.x - box[2] * scale.x) * alignment(rule, "xMin", "xMax") - box[0] * scale.x,
                 (size.y - box[3] * scale.y) * alignment(rule, "YMin", "YMax") - box[1] * scale.y});
    own->space.viewport = (pk_svg_point){box[2], box[3]};
}

static pk_svg_point read_size(const painter *work, const pk_svg_element *element,
                              pk_svg_point whole, pk_svg_point absent)
{
    return (pk_svg_point){pk_svg_length(work->document, element, "width", whole.x, absent.x),
                          pk_svg_length(work->document, element, "height", whole.y, absent.y)};
}

static void enter_page(const painter *work, const pk_svg_element *root, context *own)
{
    double box[4];
    pk_svg_point whole =
        read_view_box(root, box) ? (pk_svg_point){box[2], box[3]} : (pk_svg_point){0, 0};
    pk_svg_point size = read_size(work, root, whole, whole);
    work->drawing->page = size;
    work->drawing->has_page = size.x > 0 && size.y > 0;
    enter_viewport(root, work->drawing->has_page ? size : (pk_svg_point){100, 100}, own);
}

static void enter_inner_viewport(const painter *work, const pk_svg_element *element,
                                 const pk_svg_element *user, context *own)
{
    pk_svg_point whole = own->space.viewport, size = read_size(work, element, whole, whole);
    move_to_position(work, element, own);
    enter_viewport(element, user ? read_size(work, user, whole, size) : size, own);
}

static void draw(painter *work, pk_svg_element *element, const context *parent);

static void draw_copy(painter *work, const pk_svg_element *element, context *own)
{
    pk_svg_element *original = pk_svg_follow(work->document, element);
    move_to_position(work, element, own);
    own->user = element;
    if (!original)
        omit(work, LOST_COPY, element);
    else if (original->is_being_drawn || own->depth > PK_SVG_MAX_DEPTH)
        pk_fail(work->document->job,
                "%s: it copies itself, or copies lie more than %d deep; unlink it",
                pk_svg_label(work->document->arena, element), PK_SVG_MAX_DEPTH);
    else
        draw(work, original, own);
}

/* A switch shows its first child that asks for no extension and no particular language. */
static void draw_children(painter *work, const pk_svg_element *element, const context *own)
{
    bool is_switch = pk_svg_is(element, "switch");
    for (pk_svg_element *child = element->first;
         child && pk_svg_spend(work->document, 64 + child->size_bytes); child = child->next) {
        if (pk_svg_attribute(child, "requiredExtensions") ||
            (is_switch && pk_svg_attribute(child, "systemLanguage")))
            continue;
        draw(work, child, own);
        if (is_switch && !pk_svg_is(child, "title") && !pk_svg_is(child, "desc"))
            break;
    }
}

static bool is_leaf(const pk_svg_element *element)
{
    static const char *const others[] = {"text", "flowRoot", "foreignObject", "image"};
    return pk_svg_is_shape(element) || pk_find_name(element->name, others, PK_COUNT(others)) >= 0;
}

/* False if the element shows nothing. */
static bool enter(painter *work, const pk_svg_element *element, const context *parent, context *own)
{
    static const char *const containers[] = {"g", "a", "switch", "svg", "use"};
    if (!is_leaf(element) && pk_find_name(element->name, containers, PK_COUNT(containers)) < 0 &&
        !(parent->user && pk_svg_is(element, "symbol")))
        return false;
    *own = (context){pk_svg_inherit(&parent->style, element), parent->space, parent->opacity,
                     parent->depth + 1, NULL};
    const pk_svg_style *style = &own->style;
    size_t size_bytes = parent->user ? element->size_bytes : 0;
    for (int i = 0; i < PK_SVG_PROPERTY_COUNT; i++)
        size_bytes += style->values[i] ? strlen(style->values[i]) : 0;
    own->opacity *= pk_svg_opacity(style, PK_SVG_OPACITY);
    if (!pk_svg_spend(work->document, WORK_PER_VISIT + size_bytes) ||
        pk_svg_says(style, PK_SVG_DISPLAY, "none") || own->opacity == 0)
        return false;
    const char *text = style->values[PK_SVG_TRANSFORM];
    pk_svg_matrix matrix;
    if (!pk_svg_parse_transform(text ? text : "", &matrix))
        return pk_svg_refuse(work->document, element, "transform", text);
    transform(own, matrix);
    for (int i = 0; i <= FILTER - CLIP; i++)
        if (is_set(style, PK_SVG_CLIP_PATH + i))
            omit(work, CLIP + i, element);
    return true;
}

static void draw(painter *work, pk_svg_element *element, const context *parent)
{
    context own;
    if (!enter(work, element, parent, &own))
        return;
    if (!element->parent)
        enter_page(work, element, &own);
    else if (pk_svg_is(element, "svg") || pk_svg_is(element, "symbol"))
        enter_inner_viewport(work, element, parent->user, &own);
    element->is_being_drawn = true;
    if (is_leaf(element))
        draw_leaf(work, element, &own);
    else if (pk_svg_is(element, "use"))
        draw_copy(work, element, &own);
    else
        draw_children(work, element, &own);
    element->is_being_drawn = false;
}

bool pk_draw_svg(pk_svg_document *document, pk_svg_drawing *drawing)
{
    *drawing = (pk_svg_drawing){0};
    painter work = {.document = document, .drawing = drawing};
    draw(&work, document->root, &(context){.space.to_page = PK_SVG_IDENTITY, .opacity = 1});
    for (omission kind = 0; kind < OMISSIONS && !document->job->error; kind++) {
        uint32_t count = work.omitted[kind].count;
        if (count)
            pk_note(document->job, "%s%s: %s",
                    pk_svg_label(document->arena, work.omitted[kind].first),
                    count > 1 ? pk_format(document->arena, " (and %u more)", count - 1) : "",
                    omission_notes[kind]);
    }
    return !document->job->error;
}
