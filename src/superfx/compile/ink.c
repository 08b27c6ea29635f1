/* Plain area would be a poor measure of a letter: a hairline or a narrow gap has next to none, yet
 * tells an e from a c. So a cell weighs more the less it is like its surroundings. */
#include "superfx/compile/ink.h"

#include <stdlib.h>

enum { SAMPLES_PER_ROW = 4, BLUR_RADIUS = 5 };

#define FAINTEST_INK 0.2f
#define CORE_INK 7.0f      /* of nine cells */
#define STROKE_INK 6.0f    /* of nine cells, at the rim of a stroke; half as much lies beside it */
#define USUAL_AREA 1700.0f /* of a small letter, in cells */
#define MOST_EMPHASIS 5.0f
#define DEPTH_WEIGHT 1.0f  /* added far from any edge */
#define DETAIL_WEIGHT 3.5f /* added in the thinnest stroke or gap */

typedef float plane[PK_INK_SIDE][PK_INK_SIDE];

static pk_vec2 to_cells(const pk_figure *figure, pk_vec2 point)
{
    return (pk_vec2){PK_LETTER_REACH + (point.x - figure->origin.x) * figure->units_per_metre,
                     PK_LETTER_REACH - (point.y - figure->origin.y) * figure->units_per_metre};
}

/* Records how the edge changes the coverage from each cell to the next on its right. */
static void add_edge(plane changes, pk_vec2 from, pk_vec2 to)
{
    float change = (to.y > from.y ? 1.0f : -1.0f) / SAMPLES_PER_ROW;
    int first = (int)ceilf(pk_minf(from.y, to.y) * SAMPLES_PER_ROW - 0.5f);
    int end = (int)ceilf(pk_maxf(from.y, to.y) * SAMPLES_PER_ROW - 0.5f);
    for (int s = pk_max(first, 0); s < pk_min(end, PK_INK_SIDE * SAMPLES_PER_ROW); s++) {
        float along = (((float)s + 0.5f) / SAMPLES_PER_ROW - from.y) / (to.y - from.y);
        float x = pk_clampf(from.x + along * (to.x - from.x), 0, PK_INK_SIDE);
        int cell = (int)x;
        float *row = changes[s / SAMPLES_PER_ROW], beyond = x - (float)cell;
        if (cell < PK_INK_SIDE)
            row[cell] += change * (1 - beyond);
        if (cell + 1 < PK_INK_SIDE)
            row[cell + 1] += change * beyond;
    }
}

static void add_up_changes(plane cells)
{
    for (int y = 0; y < PK_INK_SIDE; y++) {
        float sum = 0;
        for (int x = 0; x < PK_INK_SIDE; x++) {
            sum += cells[y][x];
            cells[y][x] = pk_clampf(sum, 0, 1);
        }
    }
}

static void draw_coverage(const pk_figure *figure, plane coverage)
{
    for (uint32_t c = 0; c < figure->outline.count; c++) {
        pk_contour contour = figure->outline.items[c];
        for (uint32_t p = 0; p < contour.count; p++)
            add_edge(coverage, to_cells(figure, contour.points[p].at),
                     to_cells(figure, contour.points[(p + 1) % contour.count].at));
    }
    add_up_changes(coverage);
}

/* The sum over the cells within `radius` of one, each way. */
static float sum_around(plane cells, int x, int y, int radius)
{
    float sum = 0;
    for (int v = pk_max(y - radius, 0); v <= pk_min(y + radius, PK_INK_SIDE - 1); v++)
        for (int u = pk_max(x - radius, 0); u <= pk_min(x + radius, PK_INK_SIDE - 1); u++)
            sum += cells[v][u];
    return sum;
}

/* A core is a cell with ink all round it, and a hairline is ink with no core nearby. It is widened
 * right up to the cores that it joins. */
static void widen_hairlines(plane coverage)
{
    plane cores = {0}, hairlines = {0};
    bool has_hairlines = false;
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++)
            cores[y][x] = coverage[y][x] > 0.5f && sum_around(coverage, x, y, 1) >= CORE_INK;
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++)
            if (coverage[y][x] >= FAINTEST_INK && cores[y][x] == 0 &&
                sum_around(cores, x, y, 2) == 0) {
                hairlines[y][x] = 1;
                has_hairlines = true;
            }
    if (!has_hairlines)
        return;
    plane widened = {0};
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++)
            widened[y][x] = coverage[y][x] >= FAINTEST_INK && sum_around(hairlines, x, y, 2) > 0;
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++)
            coverage[y][x] = pk_clampf(sum_around(widened, x, y, 1) / STROKE_INK,
                                       pk_maxf(coverage[y][x], widened[y][x]), 1);
}

/* Averages down the columns and transposes, so that two calls blur both ways. */
static void blur_and_transpose(plane from, plane to)
{
    float sums[PK_INK_SIDE] = {0};
    for (int y = -BLUR_RADIUS; y < PK_INK_SIDE; y++) {
        for (int x = 0; y + BLUR_RADIUS < PK_INK_SIDE && x < PK_INK_SIDE; x++)
            sums[x] += from[y + BLUR_RADIUS][x];
        for (int x = 0; y > BLUR_RADIUS && x < PK_INK_SIDE; x++)
            sums[x] -= from[y - BLUR_RADIUS - 1][x];
        for (int x = 0; y >= 0 && x < PK_INK_SIDE; x++)
            to[x][y] = sums[x] * (1.0f / (2 * BLUR_RADIUS + 1));
    }
}

/* Joins the blank runs of each row to those that they meet in the row above. Run 0 is outside. */
static int count_holes(plane coverage, float least_ink)
{
    enum { MOST_RUNS = 1 + PK_INK_SIDE * PK_INK_SIDE / 2, LAST = PK_INK_SIDE - 1 };
    uint32_t sets[MOST_RUNS], runs[PK_INK_SIDE] = {0}, count = 1;
    uint16_t areas[MOST_RUNS];
    sets[0] = areas[0] = 0;
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++) {
            uint32_t above = runs[x], run = x > 0 ? runs[x - 1] : 0;
            runs[x] = PK_NONE;
            if (coverage[y][x] >= least_ink)
                continue;
            if (run == PK_NONE) {
                run = sets[count] = count;
                areas[count++] = 0;
            }
            if (above != PK_NONE && above != run)
                pk_join_sets(sets, run, above);
            if (x == LAST || y == LAST)
                pk_join_sets(sets, run, 0);
            runs[x] = run;
            areas[run]++;
        }
    int holes = 0;
    for (uint32_t run = count - 1; run > 0; run--) {
        if (sets[run] == run)
            holes += areas[run] >= PK_SPECK_CELLS;
        else
            areas[sets[run]] += areas[run];
    }
    return holes;
}

static float cost_of_filling(float coverage, float surroundings, float boldness)
{
    float inky = pk_maxf(2 * surroundings - 1, 0), blank = pk_maxf(1 - 2 * surroundings, 0);
    float ink_weight = 1 + DEPTH_WEIGHT * inky + DETAIL_WEIGHT * blank;
    float blank_weight = 1 + DEPTH_WEIGHT * blank + DETAIL_WEIGHT * inky;
    return blank_weight * (1 - coverage) - boldness * ink_weight * coverage;
}

void pk_draw_ink(const pk_figure *figure, pk_ink *ink)
{
    draw_coverage(figure, ink->coverage);
    widen_hairlines(ink->coverage);
    ink->hole_count = count_holes(ink->coverage, 0.5f);
    plane half_blurred;
    blur_and_transpose(ink->coverage, half_blurred);
    blur_and_transpose(half_blurred, ink->surroundings);
    float area = 1;
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++)
            area += ink->coverage[y][x];
    ink->emphasis = pk_clampf(USUAL_AREA / area, 1, MOST_EMPHASIS);
}

void pk_weigh_ink(pk_ink *ink, float boldness)
{
    ink->least_cost = 0;
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++) {
            float cost = ink->emphasis *
                         cost_of_filling(ink->coverage[y][x], ink->surroundings[y][x], boldness);
            ink->row_costs[y][x + 1] = ink->row_costs[y][x] + cost;
            ink->least_cost += pk_minf(cost, 0);
        }
}

float pk_edge_cost(const pk_ink *ink, pk_grid_point from, pk_grid_point to)
{
    enum { FRACTION_BITS = 16, ONE = 1 << FRACTION_BITS };
    if (from.y == to.y)
        return 0;
    pk_grid_point top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
    int step = (bottom.x - top.x) * ONE / (bottom.y - top.y);
    int x = (top.x + PK_LETTER_REACH) * ONE + step / 2;
    float sum = 0;
    for (int y = top.y; y < bottom.y; y++, x += step) {
        const float *costs = &ink->row_costs[y + PK_LETTER_REACH][x >> FRACTION_BITS];
        sum += costs[0] + (costs[1] - costs[0]) * ((float)(x & (ONE - 1)) * (1.0f / ONE));
    }
    return from.y < to.y ? sum : -sum;
}

static void draw_caps(const pk_letter *letter, plane coverage)
{
    for (int p = 0; p < letter->piece_count; p++)
        for (int c = 0; c < letter->pieces[p].corner_count; c++) {
            pk_grid_point a = pk_piece_corner(letter, &letter->pieces[p], c + 1);
            pk_grid_point b = pk_piece_corner(letter, &letter->pieces[p], c);
            add_edge(coverage,
                     (pk_vec2){(float)(a.x + PK_LETTER_REACH), (float)(a.y + PK_LETTER_REACH)},
                     (pk_vec2){(float)(b.x + PK_LETTER_REACH), (float)(b.y + PK_LETTER_REACH)});
        }
    add_up_changes(coverage);
}

pk_likeness pk_compare_with_ink(const pk_ink *ink, const pk_letter *letter)
{
    const float nothing_near = 0.005f;
    plane caps = {0}, half_blurred, blurred;
    draw_caps(letter, caps);
    blur_and_transpose(caps, half_blurred);
    blur_and_transpose(half_blurred, blurred);
    float shared = 0, either = 0, all = 0, missing = 0;
    for (int y = 0; y < PK_INK_SIDE; y++)
        for (int x = 0; x < PK_INK_SIDE; x++) {
            shared += pk_minf(caps[y][x], ink->coverage[y][x]);
            either += pk_maxf(caps[y][x], ink->coverage[y][x]);
            all += ink->coverage[y][x];
            missing += blurred[y][x] < nothing_near ? ink->coverage[y][x] : 0;
        }
    /* A stroke or a gap that is less than a cell wide might as well not be there. */
    int without_thin_strokes = abs(count_holes(caps, 0.8f) - ink->hole_count);
    int without_thin_gaps = abs(count_holes(caps, 0.3f) - ink->hole_count);
    return (pk_likeness){.overlap = shared / either,
                         .missing_share = missing / all,
                         .wrong_holes = pk_max(without_thin_strokes, without_thin_gaps)};
}
