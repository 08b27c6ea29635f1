/* All points creep along their mitres together, carrying the cap's triangles with them. A point
 * waits while its step would squash a triangle, and flips between steps clear the way. */
#include "passes/extrude_cap.h"

#include "base/plane.h"

#include <string.h>

enum { STEPS = 12, LEAST_HEIGHT_GRIDS = 3 };

typedef struct inset {
    pk_cap *cap;
    const pk_vec2 *outer;
    pk_vec2 *proposed;
    bool *moves;
    float least_height;
} inset;

static pk_vec2 inward_normal(pk_vec2 from, pk_vec2 to)
{
    return pk_scale2((pk_vec2){from.y - to.y, to.x - from.x}, 1 / pk_distance2(from, to));
}

/* The step that moves both edges in by 1, shortened to at most 3 at a spike. */
static pk_vec2 mitre(pk_vec2 before, pk_vec2 point, pk_vec2 after)
{
    pk_vec2 sum = pk_add2(inward_normal(before, point), inward_normal(point, after));
    float length = pk_maxf(sqrtf(pk_dot2(sum, sum)), 1e-6f);
    return pk_scale2(sum, pk_minf(2 / length, 3) / length);
}

/* Over the longest side; negative if the triangle is folded. */
static double height(const pk_vec2 *points, const uint32_t *corners)
{
    pk_vec2 a = points[corners[0]], b = points[corners[1]], c = points[corners[2]];
    float longest = pk_maxf(pk_distance2(a, b), pk_maxf(pk_distance2(b, c), pk_distance2(c, a)));
    return longest > 0 ? pk_double_area(a, b, c) / longest : 0;
}

/* Whether an edge's strip of bevel folds, or has an inner edge over 45 degrees from its outer. */
static bool is_twisted(const inset *work, uint32_t from, uint32_t to)
{
    const pk_vec2 *outer = work->outer, *inner = work->proposed;
    return pk_double_area(outer[from], outer[to], inner[to]) < 0 ||
           pk_double_area(outer[from], inner[to], inner[from]) < 0 ||
           pk_coincide(inner[from], inner[to]) ||
           pk_cosine2(pk_subtract2(outer[to], outer[from]), pk_subtract2(inner[to], inner[from])) <
               0.7f;
}

static bool hold(const inset *work, const uint32_t *points, int count)
{
    bool any_moved = false;
    for (int i = 0; i < count; i++) {
        any_moved |= work->moves[points[i]];
        work->moves[points[i]] = false;
        work->proposed[points[i]] = work->cap->points[points[i]];
    }
    return any_moved;
}

/* Withdraws the steps that would squash the cap or twist the bevel. False if there were none. */
static bool hold_offenders(const inset *work)
{
    const pk_cap *cap = work->cap;
    bool held = false;
    for (uint32_t i = 0; i < cap->triangle_count; i++) {
        const uint32_t *corners = cap->corners + 3 * i;
        double proposed = height(work->proposed, corners);
        if (proposed < work->least_height && proposed < 0.9 * height(cap->points, corners))
            held |= hold(work, corners, 3);
    }
    for (uint32_t i = 0; i < cap->point_count; i++)
        if (is_twisted(work, i, cap->next[i]))
            held |= hold(work, (uint32_t[]){i, cap->next[i]}, 2);
    return held;
}

void pk_inset_cap(pk_arena *arena, pk_cap *cap, float width, float grid)
{
    uint32_t count = cap->point_count;
    inset work = {cap, PK_COPY(arena, cap->points, count), PK_NEW(arena, pk_vec2, count),
                  PK_NEW(arena, bool, count), LEAST_HEIGHT_GRIDS * grid};
    pk_vec2 *strides = PK_NEW(arena, pk_vec2, count); /* in grid steps */
    for (uint32_t i = 0; i < count; i++)
        strides[i] =
            pk_scale2(mitre(work.outer[cap->previous[i]], work.outer[i], work.outer[cap->next[i]]),
                      width / STEPS / grid);
    int *taken = PK_NEW(arena, int, count);
    for (int step = 0; step < STEPS; step++) {
        for (uint32_t i = 0; i < count; i++) {
            pk_vec2 way = pk_scale2(strides[i], (float)(taken[i] + 1));
            work.proposed[i] =
                pk_add2(work.outer[i], pk_scale2((pk_vec2){rintf(way.x), rintf(way.y)}, grid));
            work.moves[i] = true;
        }
        while (hold_offenders(&work))
            continue;
        for (uint32_t i = 0; i < count; i++)
            taken[i] += work.moves[i];
        memcpy(cap->points, work.proposed, count * sizeof *cap->points);
        pk_flip_thin_triangles(arena, cap);
    }
}
