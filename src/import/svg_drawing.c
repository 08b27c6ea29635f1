#include "import/svg_drawing.h"

#include "base/limits.h"
#include "import/svg_paint.h"

enum { WORK_PER_VISIT = 500 };

typedef enum omission {
    MARKER,
    TEXT,
    IMAGE,
    PATTERN,
    CLIP,
    MASK,
    FILTER,
    ORIGIN,
    LOST_COPY,
    OMISSIONS
} omission;

static const char *const omission_notes[OMISSIONS] = {
    [MARKER] = "its markers are left out; convert its stroke to paths",
    [TEXT] = "text is left out; convert it to paths",
    [IMAGE] = "images are left out; trace them into paths",
    [PATTERN] = "a paint that is neither a colour nor a gradient of this file is left out",
    [CLIP] = "its clip is left out, so it is drawn whole; intersect the shapes instead",
    [MASK] = "its mask is left out, so it is drawn whole; subtract the shapes instead",
    [FILTER] = "its filter is left out",
    [ORIGIN] = "its transform-origin is left out; save it as plain SVG",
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

/* What a shape's paint stands for. */
typedef enum purpose { COLOR, CLIP_AREA, MASK_BRIGHTNESS, MASK_ALPHA } purpose;

/* A clip or a mask in one place. Shapes that follow each other mostly share it. */
typedef struct pk_svg_mask {
    pk_svg_matrix to_page;
    uint32_t masked_by, number;
} mask_use;

/* What an element hands down. */
typedef struct context {
    pk_svg_style style;
    pk_svg_space space;
    double opacity;
    int depth;
    const pk_svg_element *user; /* the `use` that copies this very element, or NULL */
    purpose purpose;
    uint32_t in_mask, masked_by;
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

static bool has_markers(const pk_svg_style *style)
{
    return is_set(style, PK_SVG_MARKER) || is_set(style, PK_SVG_MARKER_START) ||
           is_set(style, PK_SVG_MARKER_MID) || is_set(style, PK_SVG_MARKER_END);
}

/* False if it paints nothing. */
static bool choose_paint(painter *work, const context *own, pk_svg_property property,
                         pk_svg_shape *shape)
{
    pk_rgba *paint = &shape->paint;
    if (own->purpose == CLIP_AREA) {
        paint->a = property == PK_SVG_FILL ? 255 : 0;
    } else if (!pk_svg_paint(work->document, shape->element, &own->style, property, own->opacity,
                             paint)) {
        omit(work, PATTERN, shape->element);
        return false;
    }
    if (own->purpose == CLIP_AREA || own->purpose == MASK_ALPHA)
        paint->r = paint->g = paint->b = 255;
    return paint->a > 0;
}

static void draw_shape(painter *work, const pk_svg_element *element, const context *own)
{
    pk_svg_document *document = work->document;
    pk_svg_drawing *drawing = work->drawing;
    pk_svg_shape fill = {.element = element,
                         .first_step = drawing->path.count,
                         .in_mask = own->in_mask,
                         .masked_by = own->masked_by};
    pk_svg_shape edge = fill;
    pk_svg_stroke stroke;
    bool is_filled = choose_paint(work, own, PK_SVG_FILL, &fill);
    bool is_stroked = choose_paint(work, own, PK_SVG_STROKE, &edge) &&
                      pk_svg_read_stroke(document, element, &own->style, &own->space, &stroke);
    if (has_markers(&own->style))
        omit(work, MARKER, element);
    if (!(is_filled || is_stroked) ||
        !pk_trace_svg_shape(document, element, &own->space, &drawing->path) ||
        drawing->path.count == fill.first_step)
        return;

    fill.end_step = edge.end_step = drawing->path.count;
    fill.is_even_odd = pk_svg_says(
        &own->style, own->purpose == CLIP_AREA ? PK_SVG_CLIP_RULE : PK_SVG_FILL_RULE, "evenodd");
    edge.stroke = is_stroked ? PK_COPY(document->arena, &stroke, 1) : NULL;
    const char *order = own->style.values[PK_SVG_PAINT_ORDER];
    const char *stroke_word = order ? strstr(order, "stroke") : NULL;
    bool fills_last = stroke_word && (!strstr(order, "fill") || strstr(stroke_word, "fill"));
    if (is_filled && !fills_last)
        PK_PUSH(document->arena, &drawing->shapes, fill);
    if (is_stroked)
        PK_PUSH(document->arena, &drawing->shapes, edge);
    if (is_filled && fills_last)
        PK_PUSH(document->arena, &drawing->shapes, fill);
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

/* Whether `element` may draw another within itself. */
static bool may_refer(const painter *work, const pk_svg_element *element,
                      const pk_svg_element *other, const context *own)
{
    return (!other->is_being_drawn && own->depth <= PK_MAX_SVG_DEPTH) ||
           pk_fail(work->document->job,
                   "%s: it copies itself, or copies lie past the limit of %d deep; unlink it",
                   pk_svg_label(work->document->arena, element), PK_MAX_SVG_DEPTH);
}

static void draw_copy(painter *work, const pk_svg_element *element, context *own)
{
    pk_svg_element *original = pk_svg_follow(work->document, element);
    own->user = element;
    if (!original)
        omit(work, LOST_COPY, element);
    else if (may_refer(work, element, original, own))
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

static bool apply_transform(const painter *work, const pk_svg_element *element, context *own)
{
    const char *text = own->style.values[PK_SVG_TRANSFORM];
    pk_svg_matrix matrix;
    if (!pk_svg_parse_transform(text ? text : "", &matrix))
        return pk_svg_refuse(work->document, element, "transform", text);
    transform(own, matrix);
    return true;
}

static bool is_same_place(const mask_use *use, const context *own)
{
    const pk_svg_matrix *a = &use->to_page, *b = &own->space.to_page;
    return use->masked_by == own->masked_by && a->a == b->a && a->b == b->b && a->c == b->c &&
           a->d == b->d && a->e == b->e && a->f == b->f;
}

static void apply_mask(painter *work, const pk_svg_element *element, pk_svg_property property,
                       context *own);

/* Draws a clip or a mask in the space of the element that uses it, and returns its number. */
static uint32_t draw_mask(painter *work, pk_svg_element *mask, const context *user)
{
    context own = {.style = pk_svg_style_in_place(work->document, mask),
                   .space = user->space,
                   .opacity = 1,
                   .depth = user->depth + 1,
                   .in_mask = ++work->drawing->mask_count,
                   .masked_by = user->masked_by};
    own.purpose = pk_svg_is(mask, "clipPath")                          ? CLIP_AREA
                  : pk_svg_says(&own.style, PK_SVG_MASK_TYPE, "alpha") ? MASK_ALPHA
                                                                       : MASK_BRIGHTNESS;
    mask->is_being_drawn = true;
    apply_mask(work, mask, PK_SVG_CLIP_PATH, &own);
    if (own.purpose != CLIP_AREA || apply_transform(work, mask, &own))
        draw_children(work, mask, &own);
    mask->is_being_drawn = false;
    return own.in_mask;
}

/* `property` is PK_SVG_CLIP_PATH or PK_SVG_MASK. */
static void apply_mask(painter *work, const pk_svg_element *element, pk_svg_property property,
                       context *own)
{
    if (!is_set(&own->style, property))
        return;
    bool is_clip = property == PK_SVG_CLIP_PATH;
    const char *rest;
    pk_svg_element *mask = pk_svg_find_url(work->document, own->style.values[property], &rest);
    const char *units =
        mask ? pk_svg_attribute(mask, is_clip ? "clipPathUnits" : "maskContentUnits") : NULL;
    if (!mask || !pk_svg_is(mask, is_clip ? "clipPath" : "mask") ||
        (units && strcmp(units, "objectBoundingBox") == 0)) {
        omit(work, is_clip ? CLIP : MASK, element);
        return;
    }
    if (!pk_svg_spend(work->document, WORK_PER_VISIT + mask->size_bytes) ||
        !may_refer(work, element, mask, own))
        return;
    if (!mask->last_use || !is_same_place(mask->last_use, own)) {
        mask_use use = {own->space.to_page, own->masked_by, draw_mask(work, mask, own)};
        mask->last_use = PK_COPY(work->document->arena, &use, 1);
    }
    own->masked_by = mask->last_use->number;
}

/* False if the element shows nothing. */
static bool enter(painter *work, const pk_svg_element *element, const context *parent, context *own)
{
    static const char *const containers[] = {"g", "a", "switch", "svg", "use"};
    if (!is_leaf(element) && pk_find_name(element->name, containers, PK_COUNT(containers)) < 0 &&
        !(parent->user && pk_svg_is(element, "symbol")))
        return false;
    *own = *parent;
    own->style = pk_svg_inherit(&parent->style, element);
    own->depth++;
    own->user = NULL;
    const pk_svg_style *style = &own->style;
    size_t size_bytes = parent->user ? element->size_bytes : 0;
    for (int i = 0; i < PK_SVG_PROPERTY_COUNT; i++)
        size_bytes += style->values[i] ? strlen(style->values[i]) : 0;
    own->opacity *= own->purpose == CLIP_AREA ? 1 : pk_svg_opacity(style, PK_SVG_OPACITY);
    if (!pk_svg_spend(work->document, WORK_PER_VISIT + size_bytes) ||
        pk_svg_says(style, PK_SVG_DISPLAY, "none") || own->opacity == 0 ||
        !apply_transform(work, element, own))
        return false;
    if (pk_svg_is(element, "use"))
        move_to_position(work, element, own);
    if (is_set(style, PK_SVG_FILTER))
        omit(work, FILTER, element);
    if (is_set(style, PK_SVG_TRANSFORM) && is_set(style, PK_SVG_TRANSFORM_ORIGIN))
        omit(work, ORIGIN, element);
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
    apply_mask(work, element, PK_SVG_CLIP_PATH, &own);
    apply_mask(work, element, PK_SVG_MASK, &own);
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
