/* A removal is judged after the points beside it have moved to make up for it, and always against
 * the ink, so errors do not pile up and the two sides of a stroke stay a stroke apart. */
#include "superfx/compile/simplify.h"

#include "superfx/compile/costs.h"

#include <stdlib.h>

/* No change brings two edges closer than this, so strokes and gaps stay open. */
enum { CLEARANCE = 3 };
enum { SMALLEST_LOOP_CELLS = 14, LONGEST_STEP = 4 };

/* For each cell of an edge that is neither level nor upright; it keeps stems straight. */
#define SLANT_COST 0.4f
#define PINCH_COST 90.0f /* for a removal that leaves next to no clearance */
#define REFLEX_COST (0.7f * (PK_PIECE_COST + 2 * PK_CORNER_COST)) /* its share of a cut */
#define LEAST_GAIN 0.05f

static float edge_cost(const pk_ink *ink, pk_grid_point from, pk_grid_point to)
{
    int width = abs(to.x - from.x), height = abs(to.y - from.y);
    float slant = width && height ? SLANT_COST * (float)pk_max(width, height) : 0;
    return pk_edge_cost(ink, from, to) + slant;
}

static float lost_loop_cost(const pk_ink *ink)
{
    return -PK_LOST_LOOP_SHARE * ink->least_cost;
}

/* The cost of `count` edges, from point `first` on. */
static float run_cost(const pk_ink *ink, const pk_polygon *polygon, int first, int count)
{
    float cost = 0;
    for (int p = first; count-- > 0; p = polygon->next[p])
        cost += edge_cost(ink, polygon->points[p], polygon->points[polygon->next[p]]);
    return cost;
}

static int loop_length(const pk_polygon *polygon, int first)
{
    int count = 1;
    for (int p = polygon->next[first]; p != first; p = polygon->next[p])
        count++;
    return count;
}

/* Negative for a hole. */
static int twice_loop_area(const pk_polygon *polygon, int first)
{
    int area = 0;
    for (int p = polygon->next[first]; p != first; p = polygon->next[p])
        area +=
            pk_turn(polygon->points[first], polygon->points[p], polygon->points[polygon->next[p]]);
    return area;
}

/* Whether the loop still runs the same way, and has not shrunk out of sight. */
static bool keeps_its_area(const pk_polygon *polygon, int first, int old_twice_area)
{
    int area = twice_loop_area(polygon, first);
    return (old_twice_area < 0 ? -area : area) >=
           pk_min(abs(old_twice_area), 2 * SMALLEST_LOOP_CELLS);
}

/* A point that has been unlinked keeps its place in the arrays until the polygon is compacted. */
static bool is_linked(const pk_polygon *polygon, int point)
{
    return polygon->next[polygon->previous[point]] == point;
}

static void unlink_point(pk_polygon *polygon, int point)
{
    polygon->next[polygon->previous[point]] = polygon->next[point];
    polygon->previous[polygon->next[point]] = polygon->previous[point];
}

/* The square of the least distance from `count` edges to the rest, up to that of CLEARANCE. */
static float run_clearance(const pk_polygon *polygon, int first, int count)
{
    float least = CLEARANCE * CLEARANCE;
    for (int from = first; count-- > 0; from = polygon->next[from]) {
        int to = polygon->next[from];
        pk_grid_point a = polygon->points[from], b = polygon->points[to];
        for (int p = 0; p < polygon->count; p++) {
            int q = polygon->next[p];
            pk_grid_point c = polygon->points[p], d = polygon->points[q];
            if (pk_segments_are_apart(a, b, c, d, CLEARANCE) || p == from || !is_linked(polygon, p))
                continue;
            if (pk_segments_cross(a, b, c, d))
                return 0;
            if (p != to)
                least = pk_minf(least, pk_minf(pk_squared_gap(c, a, b), pk_squared_gap(b, c, d)));
            if (q != from)
                least = pk_minf(least, pk_minf(pk_squared_gap(d, a, b), pk_squared_gap(a, c, d)));
        }
    }
    return least;
}

static void shift_points(pk_polygon *polygon, int first, int count, int dx, int dy)
{
    for (int p = first; count-- > 0; p = polygon->next[p])
        polygon->points[p] = (pk_grid_point){polygon->points[p].x + dx, polygon->points[p].y + dy};
}

/* Slides one point, or the two ends of an edge, to where they cost least, by a pattern search. */
static void settle(const pk_ink *ink, pk_polygon *polygon, int first, int count, int longest_step)
{
    static const pk_grid_point ways[] = {{1, 0}, {-1, 0},  {0, 1},  {0, -1},
                                         {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    int way_count = count == 1 ? 8 : 4;
    int before = polygon->previous[first], last = count == 1 ? first : polygon->next[first];
    int twice_area = twice_loop_area(polygon, first);
    float cost = run_cost(ink, polygon, before, count + 1), clearance = -1;
    for (int step = longest_step; step > 0; step /= 2)
        for (int way = 0, failures = 0; failures < way_count;) {
            int dx = ways[way].x * step, dy = ways[way].y * step;
            shift_points(polygon, first, count, dx, dy);
            bool is_inside = pk_is_within_reach(polygon->points[first]) &&
                             pk_is_within_reach(polygon->points[last]);
            float new_cost = is_inside ? run_cost(ink, polygon, before, count + 1) : INFINITY;
            float new_clearance =
                new_cost < cost - LEAST_GAIN ? run_clearance(polygon, before, count + 1) : 0;
            bool is_better = new_clearance > 0 && keeps_its_area(polygon, first, twice_area);
            shift_points(polygon, first, count, -dx, -dy);
            if (is_better && new_clearance < CLEARANCE * CLEARANCE && clearance < 0)
                clearance = run_clearance(polygon, before, count + 1);
            if (is_better && new_clearance >= clearance) {
                shift_points(polygon, first, count, dx, dy);
                cost = new_cost;
                clearance = new_clearance;
                failures = 0;
            } else {
                way = (way + 1) % way_count;
                failures++;
            }
        }
}

/* How often the loop winds round a point that is not on it. */
static int winding(const pk_polygon *polygon, int first, pk_grid_point point)
{
    int sum = 0, p = first;
    do {
        pk_grid_point a = polygon->points[p], b = polygon->points[polygon->next[p]];
        if ((a.y <= point.y) != (b.y <= point.y))
            sum += a.y < b.y ? pk_turn(a, b, point) > 0 : -(pk_turn(a, b, point) < 0);
        p = polygon->next[p];
    } while (p != first);
    return sum;
}

/* A number that changes if the loop turns inside out, or passes over another. Loops are stored one
 * after the other, so each has one point whose next lies before it. */
static int nesting_of(const pk_polygon *polygon, int first)
{
    int last = first;
    while (polygon->next[last] > last)
        last = polygon->next[last];
    int nesting = twice_loop_area(polygon, first) < 0;
    for (int p = 0; p < polygon->count; p++)
        if (polygon->next[p] < p && p != last && is_linked(polygon, p))
            nesting += 2 * (p + 1) * winding(polygon, first, polygon->points[p]);
    return nesting;
}

/* Where the edges on either side of the one from `point` would meet. */
static bool find_meeting(const pk_polygon *polygon, int point, pk_grid_point *meeting)
{
    int next = polygon->next[point];
    pk_grid_point a = polygon->points[polygon->previous[point]], b = polygon->points[point];
    pk_grid_point c = polygon->points[next], d = polygon->points[polygon->next[next]];
    int from_a = pk_turn(c, d, a), from_b = pk_turn(c, d, b);
    if (from_a == from_b)
        return false;
    float along = (float)from_a / (float)(from_a - from_b);
    *meeting = (pk_grid_point){a.x + pk_round(along * (float)(b.x - a.x)),
                               a.y + pk_round(along * (float)(b.y - a.y))};
    meeting->x = pk_clamp(meeting->x, -PK_LETTER_REACH, PK_LETTER_REACH);
    meeting->y = pk_clamp(meeting->y, -PK_LETTER_REACH, PK_LETTER_REACH);
    return along > 0;
}

/* Removes `point`, starts the next one from `start`, and lets both neighbours settle. Returns the
 * rise in cost. If that is infinite, the polygon is left unsound. */
static float remove_point(const pk_ink *ink, pk_polygon *polygon, int point, pk_grid_point start)
{
    int before = polygon->previous[point], after = polygon->next[point];
    int anchor = polygon->previous[before], nesting = nesting_of(polygon, point);
    int twice_area = twice_loop_area(polygon, point);
    float old_cost = run_cost(ink, polygon, anchor, 4);
    float least_clearance = pk_minf(run_clearance(polygon, anchor, 4), 1);
    unlink_point(polygon, point);
    polygon->points[after] = start;
    if (run_clearance(polygon, before, 2) == 0 || nesting_of(polygon, before) != nesting)
        return INFINITY;
    settle(ink, polygon, after, 1, LONGEST_STEP);
    settle(ink, polygon, before, 1, LONGEST_STEP);
    float clearance = run_clearance(polygon, anchor, 3);
    if (clearance < least_clearance || !keeps_its_area(polygon, before, twice_area * 2 / 3))
        return INFINITY;
    float pinch = 1 - clearance / (CLEARANCE * CLEARANCE);
    return run_cost(ink, polygon, anchor, 3) - old_cost +
           ink->emphasis * PINCH_COST * pinch * pinch * pinch;
}

static int count_reflex(const pk_polygon *polygon, int first, int count)
{
    int reflex = 0;
    for (int p = first; count-- > 0; p = polygon->next[p])
        reflex += pk_turn(polygon->points[polygon->previous[p]], polygon->points[p],
                          polygon->points[polygon->next[p]]) < 0;
    return reflex;
}

/* Tries the ways to be rid of `point`, and leaves the best in `result`. Returns its cost over what
 * it saves, where a reflex corner counts for more, as it calls for a cut. */
static float try_removal(const pk_simplifier *simplifier, int point, pk_polygon *result)
{
    const pk_polygon *polygon = &simplifier->polygon;
    int before = polygon->previous[point];
    *result = *polygon;
    if (loop_length(polygon, point) == 3) {
        for (int p = point, i = 0; i < 3; i++, p = polygon->next[p])
            result->previous[p] = (uint8_t)p;
        float cost = lost_loop_cost(simplifier->ink) - run_cost(simplifier->ink, polygon, point, 3);
        return polygon->count > 3 ? cost / (3 * (PK_VERTEX_COST + PK_CORNER_COST)) : INFINITY;
    }
    pk_grid_point starts[2] = {polygon->points[polygon->next[point]]};
    int start_count = 1 + find_meeting(polygon, point, &starts[1]);
    float best = INFINITY;
    for (int s = 0; s < start_count; s++) {
        pk_polygon trial = *polygon;
        float cost = remove_point(simplifier->ink, &trial, point, starts[s]);
        int fewer_reflex = count_reflex(polygon, before, 3) - count_reflex(&trial, before, 2);
        float saving =
            PK_VERTEX_COST + PK_CORNER_COST + (float)pk_max(fewer_reflex, 0) * REFLEX_COST;
        if (cost / saving < best) {
            best = cost / saving;
            *result = trial;
        }
    }
    return best;
}

static void compact(pk_simplifier *simplifier, const pk_polygon *sparse)
{
    pk_polygon *polygon = &simplifier->polygon;
    uint8_t places[PK_POLYGON_MAX_POINTS] = {0};
    polygon->count = 0;
    for (int p = 0; p < sparse->count; p++)
        if (is_linked(sparse, p))
            places[p] = (uint8_t)polygon->count++;
    for (int p = 0; p < sparse->count; p++) {
        if (!is_linked(sparse, p))
            continue;
        polygon->points[places[p]] = sparse->points[p];
        polygon->next[places[p]] = places[sparse->next[p]];
        polygon->previous[places[p]] = places[sparse->previous[p]];
        simplifier->removals[places[p]] = simplifier->removals[p];
    }
}

static void settle_run(const pk_ink *ink, pk_polygon *polygon, int first, int count)
{
    for (int p = first; count-- > 0; p = polygon->next[p]) {
        settle(ink, polygon, p, 1, 2);
        pk_grid_point a = polygon->points[p], b = polygon->points[polygon->next[p]];
        if (a.x == b.x || a.y == b.y) {
            settle(ink, polygon, p, 2, 1);
            settle(ink, polygon, p, 1, 1);
        }
    }
}

void pk_begin_simplifying(pk_simplifier *simplifier, const pk_ink *ink, const pk_polygon *polygon)
{
    *simplifier = (pk_simplifier){.ink = ink, .polygon = *polygon};
    for (int p = 0; p < polygon->count; p++) {
        settle_run(ink, &simplifier->polygon, p, 1);
        simplifier->removals[p].is_stale = true;
    }
}

/* The point that is cheapest to remove, with the polygon that results, or -1. A stored cost may be
 * out of date because of a change on the far side of a stroke, so the winner is tried again. */
static int choose_removal(pk_simplifier *simplifier, pk_polygon *result)
{
    struct pk_removal *removals = simplifier->removals;
    int count = simplifier->polygon.count;
    for (int p = 0; p < count; p++)
        if (removals[p].is_stale || removals[p].cost == INFINITY) {
            float root = simplifier->random ? pk_random_between(simplifier->random, 0.4f, 1.6f) : 1;
            removals[p] = (struct pk_removal){try_removal(simplifier, p, result) * (root * root),
                                              root * root};
        }
    for (;;) {
        int best = 0;
        for (int p = 1; p < count; p++)
            if (removals[p].cost < removals[best].cost)
                best = p;
        float stored = removals[best].cost;
        if (stored == INFINITY)
            return -1;
        removals[best].cost = try_removal(simplifier, best, result) * removals[best].jitter;
        if (removals[best].cost <= stored)
            return best;
    }
}

bool pk_simplify_once(pk_simplifier *simplifier)
{
    pk_polygon result;
    int point = choose_removal(simplifier, &result);
    if (point < 0)
        return false;
    int before = simplifier->polygon.previous[point];
    if (is_linked(&result, before)) {
        settle_run(simplifier->ink, &result, result.previous[before], 4);
        for (int p = result.previous[result.previous[before]], i = 0; i < 5;
             i++, p = result.next[p])
            simplifier->removals[p].is_stale = true;
    } else {
        simplifier->lost_loops++;
    }
    compact(simplifier, &result);
    return true;
}

float pk_measure_misfit(const pk_simplifier *simplifier)
{
    float cost = lost_loop_cost(simplifier->ink) * (float)simplifier->lost_loops -
                 simplifier->ink->least_cost;
    for (int p = 0; p < simplifier->polygon.count; p++)
        cost += run_cost(simplifier->ink, &simplifier->polygon, p, 1);
    return cost;
}
