/* The outline runs out along the line's left side and back along its right. Every part of it then
 * winds the same way, so it may cross itself freely and the non-zero rule still fills it. */
#include "import/svg_stroke.h"

#include "base/limits.h"
#include "passes/outline.h"

typedef struct knot {
    pk_svg_point at;
    bool is_corner;
} knot;

/* No two neighbours are equal. */
typedef PK_LIST(knot) knots;

typedef struct stroker {
    const pk_svg_stroke *style;
    pk_arena *arena, scratch;
    double tolerance;
    pk_outline *outline;
    uint32_t point_count;
    PK_LIST(pk_outline_point) open;
} stroker;

static pk_svg_point step(pk_svg_point from, pk_svg_point way, double length)
{
    return (pk_svg_point){from.x + way.x * length, from.y + way.y * length};
}

static double distance(pk_svg_point from, pk_svg_point to)
{
    return hypot(to.x - from.x, to.y - from.y);
}

static pk_svg_point heading(pk_svg_point from, pk_svg_point to)
{
    double length = distance(from, to);
    return (pk_svg_point){(to.x - from.x) / length, (to.y - from.y) / length};
}

static pk_svg_point left_of(pk_svg_point way)
{
    return (pk_svg_point){-way.y, way.x};
}

static bool is_spent(const stroker *work)
{
    return work->point_count > PK_MAX_OUTLINE_POINTS;
}

static void add_point(stroker *work, pk_svg_point point, bool is_corner)
{
    const pk_svg_matrix *nib = &work->style->nib;
    pk_vec2 at = {pk_svg_narrow(nib->a * point.x + nib->c * point.y),
                  pk_svg_narrow(nib->b * point.x + nib->d * point.y)};
    PK_PUSH(&work->scratch, &work->open, (pk_outline_point){at, is_corner});
    work->point_count++;
}

static void close_contour(stroker *work)
{
    uint32_t count = work->open.count;
    if (count >= 3)
        PK_PUSH(work->arena, work->outline,
                (pk_contour){PK_COPY(work->arena, work->open.items, count), count});
    work->open.count = 0;
}

/* Clockwise round the nib, from its left as it faces `way`. */
static void add_arc(stroker *work, pk_svg_point centre, pk_svg_point way, double sweep_radians)
{
    double chord_radians = pk_clampf((float)sqrt(8 * work->tolerance), 0.02f, 1);
    int chords = (int)fmax(ceil(sweep_radians / chord_radians), 1);
    for (int i = 0; i <= chords; i++) {
        double angle = sweep_radians * i / chords;
        add_point(work, step(step(centre, left_of(way), cos(angle)), way, sin(angle)), false);
    }
}

static void add_cap(stroker *work, pk_svg_point end, pk_svg_point way)
{
    if (work->style->cap == PK_SVG_ROUND_CAP) {
        add_arc(work, end, way, PK_PI);
        return;
    }
    end = step(end, way, work->style->cap == PK_SVG_SQUARE_CAP);
    add_point(work, step(end, left_of(way), 1), true);
    add_point(work, step(end, left_of(way), -1), true);
}

/* The left side of a turn. On the inside, the two edges stop where they meet if that is well within
 * both; otherwise they go through the line itself, which is always right. */
static void add_join(stroker *work, pk_svg_point before, knot turn, pk_svg_point after)
{
    pk_svg_point in = heading(before, turn.at), out = heading(turn.at, after);
    double cosine = in.x * out.x + in.y * out.y, sine = in.x * out.y - in.y * out.x;
    double sum = fmax(1 + cosine, 1e-12), miter_length = sqrt(2 / sum);
    double room = fmin(distance(before, turn.at), distance(turn.at, after)) / 2;
    pk_svg_join join = turn.is_corner ? work->style->join : PK_SVG_ROUND_JOIN;
    bool is_inside = sine > 0;
    bool is_mitered =
        is_inside ? cosine > -0.999 && fmax(sine, sine / sum) <= room
                  : miter_length - 1 <= work->tolerance ||
                        (join == PK_SVG_MITER_JOIN && miter_length <= work->style->miter_limit);
    if (is_mitered) {
        add_point(work, step(turn.at, left_of(step(in, out, 1)), 1 / sum), turn.is_corner);
    } else if (!is_inside && join == PK_SVG_ROUND_JOIN) {
        add_arc(work, turn.at, in, atan2(fabs(sine), cosine));
    } else {
        add_point(work, step(turn.at, left_of(in), 1), turn.is_corner);
        if (is_inside)
            add_point(work, turn.at, true);
        add_point(work, step(turn.at, left_of(out), 1), turn.is_corner);
    }
}

static void reverse(knots *line)
{
    for (uint32_t low = 0, high = line->count - 1; low < high; low++, high--) {
        knot moved = line->items[low];
        line->items[low] = line->items[high];
        line->items[high] = moved;
    }
}

/* A line of one knot is a dot, which faces `way`. */
static void outline_open_line(stroker *work, knots *line, pk_svg_point way)
{
    const knot *at = line->items;
    uint32_t last = line->count - 1;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 1; i < last && !is_spent(work); i++)
            add_join(work, at[i - 1].at, at[i], at[i + 1].at);
        way = last ? heading(at[last - 1].at, at[last].at) : (pk_svg_point){-way.x, -way.y};
        add_cap(work, at[last].at, way);
        reverse(line);
    }
    close_contour(work);
}

static void outline_loop(stroker *work, knots *line)
{
    const knot *at = line->items;
    uint32_t count = --line->count;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < count && !is_spent(work); i++)
            add_join(work, at[(i + count - 1) % count].at, at[i], at[(i + 1) % count].at);
        close_contour(work);
        reverse(line);
    }
}

static void extend(stroker *work, knots *line, knot added)
{
    if (!line->count || distance(line->items[line->count - 1].at, added.at) > 0)
        PK_PUSH(&work->scratch, line, added);
}

/* A list of odd length is gone through twice, so that its dashes come round as gaps. */
static double dash_period(const pk_svg_stroke *style)
{
    double sum = 0;
    for (int i = 0; i < style->dash_count; i++)
        sum += style->dashes[i];
    return style->dash_count % 2 ? 2 * sum : sum;
}

static void outline_dashes(stroker *work, const knots *line)
{
    const pk_svg_stroke *style = work->style;
    double period = dash_period(style);
    double left = style->dashes[0] - fmod(fmod(style->dash_offset, period) + period, period);
    int index = 0; /* even in a dash, and odd in a gap */
    while (left < 0)
        left += style->dashes[++index % style->dash_count];
    knots dash = {0};
    pk_svg_point way = {1, 0};
    extend(work, &dash, line->items[0]);
    for (uint32_t i = 1; i < line->count; i++) {
        pk_svg_point from = line->items[i - 1].at;
        double length = distance(from, line->items[i].at);
        way = heading(from, line->items[i].at);
        while (left < length && !is_spent(work)) {
            knot end = {step(from, way, left), false};
            extend(work, &dash, end);
            if (index % 2 == 0)
                outline_open_line(work, &dash, way);
            dash.count = 0;
            extend(work, &dash, end);
            left += style->dashes[++index % style->dash_count];
        }
        left -= length;
        extend(work, &dash, line->items[i]);
    }
    if (index % 2 == 0)
        outline_open_line(work, &dash, way);
}

void pk_stroke_line(pk_arena *arena, const pk_svg_stroke *stroke, pk_contour line, bool is_closed,
                    pk_outline *outline, uint32_t *point_count)
{
    const pk_svg_matrix *nib = &stroke->nib;
    double determinant = nib->a * nib->d - nib->b * nib->c, reach = pk_svg_nib_reach(nib);
    if (!(fabs(determinant) > 1e-18 && reach < 1e9))
        return;
    stroker work = {.style = stroke,
                    .arena = arena,
                    .scratch = pk_scratch(arena),
                    .tolerance = PK_FINE_TOLERANCE / reach,
                    .outline = outline,
                    .point_count = *point_count};
    knots path = {0};
    for (uint32_t i = 0; i < line.count; i++) {
        pk_vec2 at = line.points[i].at;
        pk_svg_point in_nibs = {(nib->d * at.x - nib->c * at.y) / determinant,
                                (nib->a * at.y - nib->b * at.x) / determinant};
        extend(&work, &path, (knot){in_nibs, line.points[i].is_corner || i == 0});
    }
    double period = dash_period(stroke);
    if (period > work.tolerance && isfinite(2 * period + stroke->dash_offset))
        outline_dashes(&work, &path);
    else if (is_closed && path.count > 2)
        outline_loop(&work, &path);
    else if (path.count)
        outline_open_line(&work, &path, (pk_svg_point){1, 0});
    *point_count = work.point_count;
    pk_release(&work.scratch);
}
