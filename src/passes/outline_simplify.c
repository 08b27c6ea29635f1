/* A chord of length s on a curve of curvature k strays by k s^2 / 8, so chords stray equally if
 * each spans an equal share of the integral of the root of k. */
#include "passes/outline_simplify.h"

#include "base/plane.h"

static const float straight_length = 0.08f; /* longer than the chords of a letter's curves */
static const float max_turn_radians = 0.9f; /* for each chord, so that a small dot stays round */

/* The points from one anchor to the next. */
typedef struct run {
    pk_vec2 *at;
    float *chords; /* how many each point asks for */
    bool *kept;
    float tolerance;
} run;

/* Douglas and Peucker's splitting, for where the curvature is too uneven for the estimate. */
static void keep_strays(const run *curve, uint32_t first, uint32_t last)
{
    float worst = 1.5f * curve->tolerance;
    uint32_t stray = first;
    for (uint32_t i = first + 1; i < last; i++) {
        float distance =
            pk_distance_to_segment((pk_segment){curve->at[first], curve->at[last]}, curve->at[i]);
        if (distance > worst) {
            worst = distance;
            stray = i;
        }
    }
    if (stray == first)
        return;
    curve->kept[stray] = true;
    keep_strays(curve, first, stray);
    keep_strays(curve, stray, last);
}

static void space_evenly(const run *curve, uint32_t first, uint32_t last)
{
    float total = 0, passed = 0;
    for (uint32_t i = first + 1; i < last; i++)
        total += curve->chords[i];
    float share = total / pk_maxf(ceilf(total - 0.1f), 1), goal = share;
    for (uint32_t i = first + 1; i < last && goal < total - share / 2; i++) {
        passed += curve->chords[i];
        if (passed < goal)
            continue;
        curve->kept[i] = true;
        keep_strays(curve, first, i);
        first = i;
        goal += share;
    }
    curve->kept[last] = true;
    keep_strays(curve, first, last);
}

static bool turns_back(pk_vec2 a, pk_vec2 b, pk_vec2 c)
{
    return pk_precedes(a, b) != pk_precedes(b, c);
}

static bool is_extreme(pk_vec2 a, pk_vec2 b, pk_vec2 c)
{
    return turns_back(a, b, c) ||
           turns_back((pk_vec2){a.y, a.x}, (pk_vec2){b.y, b.x}, (pk_vec2){c.y, c.x});
}

/* Keeping the extremes keeps a letter's height and symmetry. */
static void thin_run(const run *curve, uint32_t last)
{
    const pk_vec2 *at = curve->at;
    for (uint32_t i = 1; i < last; i++) {
        float turn = acosf(pk_clampf(pk_turn_cosine(at[i - 1], at[i], at[i + 1]), -1, 1));
        float length = (pk_distance2(at[i - 1], at[i]) + pk_distance2(at[i], at[i + 1])) / 2;
        curve->chords[i] =
            pk_maxf(sqrtf(turn * length / (8 * curve->tolerance)), turn / max_turn_radians);
        curve->kept[i] = false;
    }
    uint32_t first = 0;
    for (uint32_t i = 1; i < last; i++) {
        float room = pk_minf(pk_distance2(at[first], at[i]), pk_distance2(at[i], at[last]));
        if (room > 8 * curve->tolerance && is_extreme(at[i - 1], at[i], at[i + 1])) {
            space_evenly(curve, first, i);
            first = i;
        }
    }
    space_evenly(curve, first, last);
}

static pk_vec2 point_at(const pk_contour *contour, uint32_t index)
{
    return contour->points[index % contour->count].at;
}

static bool is_anchor(const pk_contour *contour, uint32_t index)
{
    pk_vec2 point = point_at(contour, index);
    return contour->points[index % contour->count].is_corner ||
           pk_distance2(point, point_at(contour, index + 1)) > straight_length ||
           pk_distance2(point, point_at(contour, index + contour->count - 1)) > straight_length;
}

/* An anchor, or else the leftmost point. */
static uint32_t find_start(const pk_contour *contour)
{
    uint32_t leftmost = 0;
    for (uint32_t i = 0; i < contour->count; i++) {
        if (is_anchor(contour, i))
            return i;
        if (pk_precedes(point_at(contour, i), point_at(contour, leftmost)))
            leftmost = i;
    }
    return leftmost;
}

/* A run is thinned in the same direction whichever way its contour takes it. */
static void add_run(const pk_contour *contour, uint32_t first, uint32_t last, const run *curve,
                    pk_contour *out)
{
    uint32_t length = last - first,
             inward = pk_coincide(point_at(contour, first), point_at(contour, last));
    bool is_reversed =
        pk_precedes(point_at(contour, last - inward), point_at(contour, first + inward));
    for (uint32_t i = 0; i <= length; i++)
        curve->at[i] = point_at(contour, is_reversed ? last - i : first + i);
    thin_run(curve, length);
    for (uint32_t i = 0; i < length; i++)
        if (i == 0 || curve->kept[is_reversed ? length - i : i])
            out->points[out->count++] = contour->points[(first + i) % contour->count];
}

pk_outline pk_simplify_curves(pk_arena *arena, const pk_outline *outline, float tolerance)
{
    pk_outline simple = {0};
    for (uint32_t i = 0; i < outline->count; i++) {
        const pk_contour *contour = &outline->items[i];
        uint32_t count = contour->count, start = find_start(contour);
        run curve = {PK_NEW(arena, pk_vec2, count + 1), PK_NEW(arena, float, count),
                     PK_NEW(arena, bool, count + 1), tolerance};
        pk_contour thinned = {PK_NEW(arena, pk_outline_point, count), 0};
        for (uint32_t first = start, last = start + 1; last <= start + count; last++) {
            if (last == start + count || is_anchor(contour, last)) {
                add_run(contour, first, last, &curve, &thinned);
                first = last;
            }
        }
        if (thinned.count >= 3)
            PK_PUSH(arena, &simple, thinned);
    }
    return simple;
}
