#include "passes/outline_pen.h"

#include "base/plane.h"

enum { MAX_CHORDS = 256 }; /* of one curve, however far outside the picture it swings */

static bool is_corner(pk_vec2 arriving, pk_vec2 leaving)
{
    return pk_cosine2(arriving, leaving) < PK_CORNER_COSINE;
}

/* Corners are judged by the tangents, since the chords of a tight curve turn as sharply. */
static void set_out(pk_pen *pen, pk_vec2 towards)
{
    pk_vec2 heading = pk_subtract2(towards, pen->at);
    if (pen->open.count) {
        pen->open.items[pen->open.count - 1].is_corner = is_corner(pen->heading, heading);
    } else {
        pen->first_heading = heading;
        PK_PUSH(pen->arena, &pen->open, (pk_outline_point){.at = pen->at});
    }
}

static void add_point(pk_pen *pen, pk_vec2 point)
{
    pen->at = point;
    pen->point_count++;
    PK_PUSH(pen->arena, &pen->open, (pk_outline_point){.at = point});
}

void pk_move_to(pk_pen *pen, pk_vec2 to)
{
    pk_close_contour(pen);
    pen->at = to;
}

void pk_line_to(pk_pen *pen, pk_vec2 to)
{
    if (pk_coincide(pen->at, to))
        return;
    set_out(pen, to);
    pen->heading = pk_subtract2(to, pen->at);
    add_point(pen, to);
}

static pk_vec2 mix(pk_vec2 a, pk_vec2 b, float share)
{
    return pk_add2(a, pk_scale2(pk_subtract2(b, a), share));
}

void pk_quadratic_to(pk_pen *pen, pk_vec2 control, pk_vec2 to)
{
    pk_cubic_to(pen, mix(control, pen->at, 1 / 3.0f), mix(control, to, 1 / 3.0f), to);
}

static pk_vec2 first_other(pk_vec2 point, pk_vec2 a, pk_vec2 b, pk_vec2 c)
{
    return !pk_coincide(point, a) ? a : !pk_coincide(point, b) ? b : c;
}

void pk_cubic_to(pk_pen *pen, pk_vec2 first, pk_vec2 second, pk_vec2 to)
{
    pk_vec2 from = pen->at, towards = first_other(from, first, second, to);
    if (pk_coincide(from, towards))
        return;
    set_out(pen, towards);
    pen->heading = pk_subtract2(to, first_other(to, second, first, from));

    /* Wang's bound on the number of equal steps. */
    float bend = pk_maxf(pk_distance2(first, mix(from, second, 0.5f)),
                         pk_distance2(second, mix(first, to, 0.5f)));
    int chords = (int)pk_minf(ceilf(sqrtf(1.5f * bend / pen->tolerance)), MAX_CHORDS);
    for (int i = 1; i < chords; i++) {
        float t = (float)i / (float)chords;
        pk_vec2 a = mix(from, first, t), b = mix(first, second, t), c = mix(second, to, t);
        add_point(pen, mix(mix(a, b, t), mix(b, c, t), t));
    }
    add_point(pen, to);
}

void pk_close_contour(pk_pen *pen)
{
    if (!pen->open.count)
        return;
    pk_line_to(pen, pen->open.items[0].at);
    pen->open.items[0].is_corner = is_corner(pen->heading, pen->first_heading);
    uint32_t count = pen->open.count - 1;
    if (count >= 3)
        PK_PUSH(pen->arena, &pen->outline,
                (pk_contour){PK_COPY(pen->arena, pen->open.items, count), count});
    pen->open.count = 0;
}

pk_bounds pk_outline_bounds(const pk_outline *outline)
{
    pk_bounds bounds = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < outline->count; i++) {
        const pk_contour *contour = &outline->items[i];
        for (uint32_t k = 0; k < contour->count; k++)
            pk_enclose(&bounds, (pk_vec3){contour->points[k].at.x, contour->points[k].at.y, 0});
    }
    return bounds;
}
