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
    pk_bounds ink; /* of the layers */
    const pk_svg_element *first_cut;
} flattener;

static pk_vec2 to_metres(const flattener *work, pk_svg_point point)
{
    static const float far = 1e6f;
    return (pk_vec2){pk_clampf((float)((point.x - work->centre.x) / work->size), -far, far),
                     pk_clampf((float)((work->centre.y - point.y) / work->size), -far, far)};
}

static void frame_control_points(flattener *work)
{
    const pk_svg_drawing *drawing = work->drawing;
    pk_svg_point min = {INFINITY, INFINITY}, max = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < drawing->path.count; i++) {
        const pk_svg_step *step = &drawing->path.items[i];
        const pk_svg_point points[] = {step->first, step->second, step->to};
        for (int k = 0; k < 3; k++) {
            min = (pk_svg_point){fmin(min.x, points[k].x), fmin(min.y, points[k].y)};
            max = (pk_svg_point){fmax(max.x, points[k].x), fmax(max.y, points[k].y)};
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

/* True if enough was cut off to be seen. */
static bool cut_to_page(const flattener *work, pk_outline *outline)
{
    static const pk_vec2 inwards[] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    const pk_vec2 corners[] = {to_metres(work, (pk_svg_point){0, 0}),
                               to_metres(work, work->drawing->page)};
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

static bool refuse_empty(pk_job *job)
{
    return pk_fail(
        job,
        "nothing on the page is filled; give shapes a fill, and convert strokes and text to paths");
}

static bool flatten(flattener *work)
{
    if (!(work->size > 0) || !isfinite(work->size))
        return refuse_empty(work->job);
    const pk_svg_drawing *drawing = work->drawing;
    pk_pen pen = {.arena = work->arena, .tolerance = PK_FINE_TOLERANCE};
    work->ink = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < drawing->shapes.count; i++) {
        const pk_svg_shape *shape = &drawing->shapes.items[i];
        for (uint32_t k = shape->first_step; k < shape->end_step; k++) {
            follow_step(work, &drawing->path.items[k], &pen);
            if (pen.point_count > PK_MAX_OUTLINE_POINTS)
                return pk_fail(work->job,
                               "the drawing's curves need more than %d points; simplify it",
                               PK_MAX_OUTLINE_POINTS);
        }
        pk_close_contour(&pen);
        if (drawing->has_page && cut_to_page(work, &pen.outline) && !work->first_cut)
            work->first_cut = shape->element;
        if (pen.outline.count) {
            pk_bounds bounds = pk_outline_bounds(&pen.outline);
            pk_enclose(&work->ink, bounds.min);
            pk_enclose(&work->ink, bounds.max);
        }
        work->layers[i] = (pk_layer){pen.outline, shape->is_even_odd, shape->paint};
        pen.outline = (pk_outline){0};
    }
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
    if (!flatten(&work))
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
        return pk_fail(job, "the drawing shows more than %d colours; simplify it",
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
