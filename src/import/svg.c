/* The drawing is flattened twice: once to learn its size, and once to the tolerance for that. */
#include "import/svg.h"

#include "base/limits.h"
#include "base/plane.h"
#include "import/svg_drawing.h"
#include "import/svg_style.h"
#include "passes/outline.h"
#include "passes/outline_pen.h"

typedef struct flattener {
    pk_job *job;
    pk_arena *arena;
    const pk_svg_drawing *drawing;
    pk_layer *layers;
    pk_svg_point centre; /* on the page */
    double size;
    pk_bounds ink;
    const pk_svg_element *first_cut;
} flattener;

static pk_vec2 to_metres(const flattener *work, pk_svg_point point)
{
    return (pk_vec2){pk_svg_narrow((point.x - work->centre.x) / work->size),
                     pk_svg_narrow((work->centre.y - point.y) / work->size)};
}

static void frame_control_points(flattener *work)
{
    const pk_svg_drawing *drawing = work->drawing;
    pk_svg_point min = {INFINITY, INFINITY}, max = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < drawing->shapes.count; i++) {
        const pk_svg_shape *shape = &drawing->shapes.items[i];
        double reach = shape->stroke ? pk_svg_nib_reach(&shape->stroke->nib) : 0;
        for (uint32_t k = shape->first_step; k < shape->end_step && !shape->in_mask; k++) {
            const pk_svg_step *step = &drawing->path.items[k];
            const pk_svg_point points[] = {step->first, step->second, step->to};
            for (const pk_svg_point *at = points; at < points + PK_COUNT(points); at++) {
                min = (pk_svg_point){fmin(min.x, at->x - reach), fmin(min.y, at->y - reach)};
                max = (pk_svg_point){fmax(max.x, at->x + reach), fmax(max.y, at->y + reach)};
            }
        }
    }
    if (drawing->has_page) {
        min = (pk_svg_point){fmax(min.x, 0), fmax(min.y, 0)};
        max = (pk_svg_point){fmin(max.x, drawing->page.x), fmin(max.y, drawing->page.y)};
    }
    work->centre = (pk_svg_point){(min.x + max.x) / 2, (min.y + max.y) / 2};
    work->size = fmax(max.x - min.x, max.y - min.y);
}

static void frame_ink(flattener *work)
{
    pk_vec3 centre = pk_centre(work->ink);
    work->centre.x += centre.x * work->size;
    work->centre.y -= centre.y * work->size;
    work->size *= pk_longest_side(work->ink);
}

/* Keeps what lies on the inner side of a page's edge, with its winding (Sutherland and Hodgman,
 * 1974). Returns how far the rest reached past it. */
static float cut_contour(pk_arena *arena, pk_contour *contour, pk_vec2 on_line, pk_vec2 inward)
{
    float overhang = 0;
    for (uint32_t i = 0; i < contour->count; i++)
        overhang =
            pk_maxf(overhang, -pk_dot2(pk_subtract2(contour->points[i].at, on_line), inward));
    if (overhang == 0)
        return 0;
    pk_contour kept = {PK_NEW(arena, pk_outline_point, 2 * contour->count), 0};
    for (uint32_t i = 0; i < contour->count; i++) {
        pk_vec2 from = contour->points[i].at, to = contour->points[(i + 1) % contour->count].at;
        float before = pk_dot2(pk_subtract2(from, on_line), inward),
              after = pk_dot2(pk_subtract2(to, on_line), inward);
        if (before >= 0)
            kept.points[kept.count++] = contour->points[i];
        if ((before >= 0) == (after >= 0))
            continue;
        pk_vec2 at = pk_add2(from, pk_scale2(pk_subtract2(to, from), before / (before - after)));
        at = inward.x != 0 ? (pk_vec2){on_line.x, at.y} : (pk_vec2){at.x, on_line.y};
        kept.points[kept.count++] = (pk_outline_point){at, true};
    }
    *contour = kept;
    return overhang;
}

/* Also cuts off what masks hide far outside the picture, which would not fit the overlay's grid.
 * True if enough was cut off to be seen. */
static bool cut_to_page(const flattener *work, pk_outline *outline)
{
    static const pk_vec2 inwards[] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    const float far = 4;
    pk_vec2 corners[] = {{-far, far}, {far, -far}};
    for (int i = 0; i < 2 && work->drawing->has_page; i++) {
        pk_vec2 corner = to_metres(work, i ? work->drawing->page : (pk_svg_point){0, 0});
        corners[i] = (pk_vec2){pk_clampf(corner.x, -far, far), pk_clampf(corner.y, -far, far)};
    }
    float overhang = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        pk_contour contour = outline->items[i];
        for (int side = 0; side < 4; side++)
            overhang = pk_maxf(
                overhang, cut_contour(work->arena, &contour, corners[side / 2], inwards[side]));
        if (contour.count >= 3)
            outline->items[kept++] = contour;
    }
    outline->count = kept;
    return overhang > 0.01f;
}

static void follow_step(const flattener *work, const pk_svg_step *step, pk_pen *pen)
{
    pk_vec2 to = to_metres(work, step->to);
    if (step->verb == PK_SVG_CURVE)
        pk_cubic_to(pen, to_metres(work, step->first), to_metres(work, step->second), to);
    else
        (step->verb == PK_SVG_MOVE ? pk_move_to : pk_line_to)(pen, to);
}

/* Takes the pen's open line, and puts its stroke in its place. A line of no length is a dot. */
static void stroke_open_line(const flattener *work, pk_svg_stroke stroke, bool is_closed,
                             pk_pen *pen)
{
    stroke.nib =
        pk_svg_multiply((pk_svg_matrix){.a = 1 / work->size, .d = -1 / work->size}, stroke.nib);
    pk_outline_point dot = {.at = pen->at};
    pk_contour line =
        pen->open.count ? (pk_contour){pen->open.items, pen->open.count} : (pk_contour){&dot, 1};
    pk_stroke_line(pen->arena, &stroke, line, is_closed, &pen->outline, &pen->point_count);
    pen->open.count = 0;
}

static bool trace_shape(const flattener *work, const pk_svg_shape *shape, pk_pen *pen)
{
    const pk_svg_step *steps = work->drawing->path.items;
    for (uint32_t i = shape->first_step; i < shape->end_step; i++) {
        follow_step(work, &steps[i], pen);
        bool closes = steps[i].verb == PK_SVG_CLOSE;
        bool ends = closes || i + 1 == shape->end_step || steps[i + 1].verb == PK_SVG_MOVE;
        if (ends && !shape->stroke)
            pk_close_contour(pen);
        else if (ends && steps[i].verb != PK_SVG_MOVE)
            stroke_open_line(work, *shape->stroke, closes, pen);
        if (pen->point_count > PK_MAX_OUTLINE_POINTS)
            return pk_fail(work->job,
                           "the drawing's curves and strokes are past the limit of %d points; "
                           "simplify it",
                           PK_MAX_OUTLINE_POINTS);
    }
    return true;
}

static bool refuse_empty(pk_job *job)
{
    return pk_fail(job, "nothing on the page is painted; give shapes a fill or a stroke, and "
                        "convert text to paths");
}

static bool flatten(flattener *work)
{
    if (!(work->size > 0) || !isfinite(work->size))
        return refuse_empty(work->job);
    const pk_svg_drawing *drawing = work->drawing;
    pk_pen pen = {.arena = work->arena, .tolerance = PK_FINE_TOLERANCE};
    for (uint32_t i = 0; i < drawing->shapes.count; i++) {
        const pk_svg_shape *shape = &drawing->shapes.items[i];
        if (!trace_shape(work, shape, &pen))
            return false;
        if (cut_to_page(work, &pen.outline) && !work->first_cut && !shape->in_mask &&
            !shape->masked_by)
            work->first_cut = shape->element;
        work->layers[i] = (pk_layer){.outline = pen.outline,
                                     .is_even_odd = shape->is_even_odd,
                                     .paint = shape->paint,
                                     .in_mask = shape->in_mask,
                                     .masked_by = shape->masked_by};
        pen.outline = (pk_outline){0};
    }
    return true;
}

static void enclose_outline(pk_bounds *ink, const pk_outline *outline)
{
    if (!outline->count)
        return;
    pk_bounds bounds = pk_outline_bounds(outline);
    pk_enclose(ink, bounds.min);
    pk_enclose(ink, bounds.max);
}

/* Only an overlay tells what masks leave of the layers. */
static bool measure_ink(flattener *work)
{
    uint32_t count = work->drawing->shapes.count;
    bool has_masks = work->drawing->mask_count > 0;
    pk_regions regions = {0};
    if (has_masks && !pk_overlay(work->job, work->layers, count, PK_FINE_GRID, &regions))
        return false;
    work->ink = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < (has_masks ? regions.count : count); i++)
        enclose_outline(&work->ink,
                        has_masks ? &regions.items[i].outline : &work->layers[i].outline);
    return work->ink.min.x <= work->ink.max.x || refuse_empty(work->job);
}

static void add_region(pk_arena *arena, const pk_region *region, const pk_svg_element *element,
                       pk_scene *scene)
{
    bool is_opaque = region->paint.a == 255;
    uint32_t code = pk_pack_rgba(region->paint);
    pk_material material = pk_default_material(
        pk_format(arena, "#%0*x", is_opaque ? 6 : 8, is_opaque ? code >> 8 : code));
    material.color = pk_rgba_to_color(region->paint);
    material.alpha_mode = is_opaque ? PK_ALPHA_OPAQUE : PK_ALPHA_BLEND;
    uint32_t index = scene->materials.count;
    PK_PUSH(arena, &scene->materials, material);
    PK_PUSH(arena, &scene->prisms,
            (pk_prism){.name = pk_svg_label(arena, element),
                       .outline = region->outline,
                       .material = index});
    pk_place_prism(arena, scene, index, (pk_vec2){0, 0});
}

static bool add_prisms(pk_job *job, pk_arena *scratch, const pk_svg_drawing *drawing,
                       pk_scene *scene)
{
    flattener work = {job, scratch, drawing,
                      .layers = PK_NEW(scratch, pk_layer, drawing->shapes.count)};
    frame_control_points(&work);
    if (!flatten(&work) || !measure_ink(&work))
        return false;
    frame_ink(&work);
    pk_regions regions;
    if (!flatten(&work) ||
        !pk_overlay(job, work.layers, drawing->shapes.count, PK_FINE_GRID, &regions))
        return false;
    if (work.first_cut)
        pk_note(job, "%s: what lies outside the page is left out; resize the page to keep it",
                pk_svg_label(scratch, work.first_cut));
    if (regions.count > PK_MAX_MATERIALS)
        return pk_fail(job, "the drawing is past the limit of %d colours; simplify it",
                       PK_MAX_MATERIALS);
    for (uint32_t i = 0; i < regions.count; i++)
        add_region(&job->arena, &regions.items[i],
                   drawing->shapes.items[regions.items[i].layer].element, scene);
    return regions.count || refuse_empty(job);
}

bool pk_import_svg(pk_job *job, pk_bytes file, pk_scene *scene)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_svg_document document;
    pk_svg_drawing drawing;
    bool imported = pk_parse_svg(job, &scratch, file, &document) &&
                    pk_apply_svg_styles(&document) && pk_draw_svg(&document, &drawing) &&
                    add_prisms(job, &scratch, &drawing, scene);
    pk_release(&scratch);
    return imported;
}
