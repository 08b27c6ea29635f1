/* Rounding an outline's own points to the grid can make it cross itself. The border of a set of
 * cells never does, so the polygon starts as that staircase, which Douglas and Peucker's method
 * (1973) then straightens wherever doing so touches nothing else. */
#include "superfx/compile/trace.h"

#include <stdlib.h>

enum {
    PADDED_SIDE = PK_INK_SIDE + 2,
    MAX_STAIR_POINTS = 4096,
};

#define SQUARED_TOLERANCE 1.1f

typedef struct tracer {
    bool filled[PADDED_SIDE][PADDED_SIDE]; /* with a blank border */
    bool top_is_traced[PADDED_SIDE][PADDED_SIDE];
    int count;
    pk_grid_point points[MAX_STAIR_POINTS];
    int next[MAX_STAIR_POINTS]; /* -1 once a point is left out */
} tracer;

static void fill_cells(tracer *t, const pk_ink *ink)
{
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++)
            t->filled[y + 1][x + 1] = ink->coverage[y][x] >= 0.5f;
}

/* Cells that meet only at a corner would make the border touch itself. */
static bool join_diagonal_cells(tracer *t)
{
    bool changed = false;
    for (int y = 1; y < PK_INK_SIDE; y++)
        for (int x = 1; x < PK_INK_SIDE; x++) {
            bool *above = &t->filled[y][x], *below = &t->filled[y + 1][x];
            if (above[0] != above[1] && above[0] == below[1] && above[1] == below[0])
                changed = above[0] = above[1] = true;
        }
    return changed;
}

/* Walks once round the border from a cell's top left corner, with the ink on the right hand. */
static bool trace_loop(tracer *t, int start_x, int start_y)
{
    /* For right, down, left and up: the step, and the cell that lies ahead on the right. */
    static const pk_grid_point steps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    static const pk_grid_point cells[4] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
    int first = t->count, x = start_x, y = start_y, heading = 0, area = 0;
    do {
        t->top_is_traced[y][x] |= heading == 0;
        area += x * steps[heading].y;
        x += steps[heading].x;
        y += steps[heading].y;
        int left = (heading + 3) % 4, old_heading = heading;
        if (t->filled[y + cells[left].y][x + cells[left].x])
            heading = left;
        else if (!t->filled[y + cells[heading].y][x + cells[heading].x])
            heading = (heading + 1) % 4;
        if (heading == old_heading)
            continue;
        if (t->count == MAX_STAIR_POINTS)
            return false;
        t->points[t->count] = (pk_grid_point){x - 1 - PK_LETTER_REACH, y - 1 - PK_LETTER_REACH};
        t->next[t->count] = t->count + 1;
        t->count++;
    } while (x != start_x || y != start_y);
    t->next[t->count - 1] = first;
    if (abs(area) < PK_SPECK_CELLS)
        t->count = first;
    return true;
}

/* Whether a chord from `first` to `last` would meet an edge other than those that it replaces,
 * which start at the points from `first` up to `end`. */
static bool chord_is_blocked(const tracer *t, int first, int end, int last)
{
    pk_grid_point a = t->points[first], b = t->points[last];
    if (t->next[last] == first)
        return true;
    for (int p = 0; p < t->count; p++) {
        if (t->next[p] < 0 || (p >= first && p < end))
            continue;
        pk_grid_point c = t->points[p], d = t->points[t->next[p]];
        if (!pk_segments_are_apart(a, b, c, d, 0) &&
            (pk_segments_cross(a, b, c, d) || (p != last && pk_squared_gap(c, a, b) < 0.25f)))
            return true;
    }
    return false;
}

/* Straightens the run that starts with the points from `first` up to `end`. */
static void straighten(tracer *t, int first, int end)
{
    if (end - first < 2)
        return;
    int last = t->next[end - 1], farthest = first + 1;
    float widest = 0;
    for (int p = first + 1; p < end; p++) {
        float gap = pk_squared_gap(t->points[p], t->points[first], t->points[last]);
        if (gap > widest) {
            widest = gap;
            farthest = p;
        }
    }
    if (widest > SQUARED_TOLERANCE || last == first || chord_is_blocked(t, first, end, last)) {
        straighten(t, first, farthest);
        straighten(t, farthest, end);
        return;
    }
    for (int p = first + 1; p < end; p++)
        t->next[p] = -1;
    t->next[first] = last;
}

static bool straighten_loops(tracer *t, pk_polygon *polygon)
{
    polygon->count = 0;
    for (int first = 0, end = 1; first < t->count; first = end++) {
        while (t->next[end - 1] != first)
            end++;
        straighten(t, first, end);
        int start = polygon->count;
        for (int p = first; p < end; p++) {
            if (t->next[p] < 0)
                continue;
            if (polygon->count == PK_POLYGON_MAX_POINTS)
                return false;
            polygon->points[polygon->count++] = t->points[p];
        }
        for (int p = start, before = polygon->count - 1; p < polygon->count; before = p++) {
            polygon->next[before] = (uint8_t)p;
            polygon->previous[p] = (uint8_t)before;
        }
    }
    return true;
}

bool pk_trace_ink(const pk_arena *parent, const pk_ink *ink, pk_polygon *polygon)
{
    pk_arena scratch = pk_scratch(parent);
    tracer *t = PK_NEW(&scratch, tracer, 1);
    fill_cells(t, ink);
    while (join_diagonal_cells(t))
        continue;
    bool fits = true;
    for (int y = 1; y <= PK_INK_SIDE; y++)
        for (int x = 1; fits && x <= PK_INK_SIDE; x++)
            if (t->filled[y][x] && !t->filled[y - 1][x] && !t->top_is_traced[y][x])
                fits = trace_loop(t, x, y);
    fits = fits && straighten_loops(t, polygon);
    pk_release(&scratch);
    return fits;
}
