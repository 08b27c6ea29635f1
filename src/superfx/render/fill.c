#include "superfx/render/fill.h"

#include "base/maths.h"
#include "superfx/render/clocks.h"

enum { HALF_PIXEL = 128, UPRIGHT_ROWS = 8, SHORT_ROWS = 4, ALL_PIXELS = 0xFF };

typedef struct edge {
    int end;           /* in the ring */
    uint16_t x, slope; /* in 256ths */
} edge;

static int y_of(pk_sfx_point point)
{
    return point & 0xFF;
}

void pk_sfx_flush_pixels(pk_sfx_filler *filler)
{
    filler->clocks += filler->held_pixels ? PK_CLOCKS_PART_BYTES : 0;
    filler->held_pixels = 0;
}

static void count_plots(pk_sfx_filler *filler, int y, int first, int last)
{
    filler->clocks += PK_CLOCKS_PIXEL * (last - first + 1);
    for (int column = first / 8; column <= last / 8; column++) {
        if (y != filler->held_row || column != filler->held_column)
            pk_sfx_flush_pixels(filler);
        filler->held_row = y;
        filler->held_column = column;
        int from = pk_max(first - 8 * column, 0), to = pk_min(last - 8 * column, 7);
        filler->held_pixels |= (ALL_PIXELS >> from) - (ALL_PIXELS >> (to + 1));
        if (filler->held_pixels == ALL_PIXELS) {
            filler->clocks += PK_CLOCKS_WHOLE_BYTES;
            filler->held_pixels = 0;
        }
    }
}

static void count_rectangle(pk_sfx_filler *filler, int first, int last, int rows)
{
    int columns = first <= last ? last / 8 - first / 8 + 1 : 0;
    pk_sfx_flush_pixels(filler);
    filler->clocks +=
        PK_CLOCKS_RECTANGLE + columns * (PK_CLOCKS_COLUMN + rows * PK_CLOCKS_COLUMN_ROW);
}

static void fill_trapezoid(pk_sfx_filler *filler, edge *left, edge *right, int top, int rows,
                           uint8_t color)
{
    const pk_sfx_bitmap *bitmap = filler->bitmap;
    bool is_rectangle =
        filler->writes_rectangles && left->slope == 0 && right->slope == 0 && rows > SHORT_ROWS;
    filler->clocks += PK_CLOCKS_TRAPEZOID + (filler->is_clipped ? PK_CLOCKS_CLIPPED_TRAPEZOID : 0);
    if (is_rectangle)
        count_rectangle(filler, left->x >> 8, right->x >> 8, rows);
    for (int y = top + filler->offset_y; rows > 0; rows--, y++) {
        int first = pk_max((left->x >> 8) + filler->offset_x, 0);
        int last = pk_min((right->x >> 8) + filler->offset_x, bitmap->width - 1);
        left->x += left->slope;
        right->x += right->slope;
        if (y < 0 || y >= bitmap->height) {
            filler->clocks += PK_CLOCKS_SKIPPED_ROW;
            continue;
        }
        if (first <= last)
            memset(bitmap->pixels + y * bitmap->width + first, color, last - first + 1);
        if (is_rectangle)
            continue;
        filler->clocks += filler->is_clipped ? PK_CLOCKS_CLIPPED_ROW : PK_CLOCKS_ROW;
        if (first <= last)
            count_plots(filler, y, first, last);
    }
}

/* Moves an edge on to the corner `end`. False if that does not lie below row `y`. */
static bool start_edge(pk_sfx_filler *filler, edge *side, const pk_sfx_point *ring, int end, int y,
                       int bias)
{
    pk_sfx_point from = ring[side->end], to = ring[end];
    side->end = end;
    int rows = y_of(to) - y;
    filler->clocks += rows > 0 ? PK_CLOCKS_EDGE : PK_CLOCKS_LEVEL_EDGE;
    if (rows <= 0)
        return false;
    int run = (int16_t)(to - from);
    filler->clocks += filler->straightens_edges ? PK_CLOCKS_STRAIGHTENING : 0;
    if (filler->straightens_edges && rows >= UPRIGHT_ROWS && pk_sfx_mult(run >> 8, run >> 8) <= 1)
        run = 0;
    int product = run * (INT16_MAX / rows);
    side->slope = (uint16_t)(product >> 15);
    side->x = (uint16_t)(from - y + (product >> 16) + bias);
    return true;
}

void pk_sfx_fill(pk_sfx_filler *filler, const pk_sfx_point *ring, int count, uint8_t color)
{
    filler->clocks += PK_CLOCKS_FILL + count * PK_CLOCKS_FILL_CORNER;
    int top = count - 1;
    for (int i = count - 2; i >= 0; i--)
        if (y_of(ring[i]) < y_of(ring[top]))
            top = i;

    edge left = {.end = top}, right = {.end = top};
    bool has_started = false;
    for (int y = y_of(ring[top]);;) {
        for (bool has_ended = y_of(ring[left.end]) == y; has_ended; has_started = true) {
            if (has_started && left.end == right.end)
                return;
            int end = (left.end + count - 1) % count;
            has_ended = !start_edge(filler, &left, ring, end, y, HALF_PIXEL);
        }
        for (bool has_ended = y_of(ring[right.end]) == y; has_ended;)
            has_ended = !start_edge(filler, &right, ring, (right.end + 1) % count, y, -HALF_PIXEL);
        int rows = pk_min(y_of(ring[left.end]), y_of(ring[right.end])) - y;
        fill_trapezoid(filler, &left, &right, y, rows, color);
        y += rows;
    }
}
