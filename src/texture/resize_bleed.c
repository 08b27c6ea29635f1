/* A filter reaches one texel past what is visible, so that ring gets the mean of its neighbours.
 * The rest copy a colour that is already there, which costs a palette or a block nothing. */
#include "texture/resize.h"

#include <string.h>

static pk_rgba hidden(pk_rgba color)
{
    return (pk_rgba){color.r, color.g, color.b, 0};
}

static bool has_hidden(pk_pixels pixels)
{
    uint32_t alpha_bits, found = 0;
    memcpy(&alpha_bits, &(pk_rgba){.a = 255}, sizeof alpha_bits);
    for (size_t y = 0; y < (size_t)pixels.height && !found; y++) {
        for (size_t x = 0; x < (size_t)pixels.width; x++) {
            uint32_t word;
            memcpy(&word, &pixels.rgba[y * pixels.width + x], sizeof word);
            found |= !(word & alpha_bits);
        }
    }
    return found;
}

static uint32_t alpha_of_column(const pk_rgba *const rows[3], int column)
{
    return rows[0][column].a + rows[1][column].a + rows[2][column].a;
}

/* `total` is the sum of their alphas. */
static pk_rgba mean_of_neighbours(const pk_rgba *const rows[3], const int columns[3],
                                  uint32_t total)
{
    uint32_t r = total / 2, g = total / 2, b = total / 2;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            pk_rgba neighbour = rows[row][columns[column]];
            r += neighbour.r * neighbour.a;
            g += neighbour.g * neighbour.a;
            b += neighbour.b * neighbour.a;
        }
    }
    return (pk_rgba){r / total, g / total, b / total};
}

/* Each half of the gap between two texels takes the colour of the nearer. */
static void fill_gap(pk_rgba *row, int first, int middle, int end)
{
    for (pk_rgba *at = row + first; at < row + middle; at++)
        *at = hidden(row[first - 1]);
    for (pk_rgba *at = row + middle; at < row + end; at++)
        *at = hidden(row[end]);
}

/* False if the row has nothing visible in or beside it. */
static bool bleed_row(pk_pixels pixels, int y, const pk_resize_rules *rules)
{
    const pk_rgba *rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = pixels.rgba +
                  (size_t)pk_wrap_index(y + i - 1, pixels.height, rules->wrap_v) * pixels.width;
    pk_rgba *row = pixels.rgba + (size_t)y * pixels.width;
    int last = -1, before = pk_wrap_index(-1, pixels.width, rules->wrap_u);
    int beyond = pk_wrap_index(pixels.width, pixels.width, rules->wrap_u);
    uint32_t left = alpha_of_column(rows, before), here = alpha_of_column(rows, 0);
    for (int x = 0; x < pixels.width; before = x++) {
        int after = x + 1 < pixels.width ? x + 1 : beyond;
        uint32_t right = alpha_of_column(rows, after), total = left + here + right;
        left = here;
        here = right;
        if (total == 0)
            continue;
        if (row[x].a == 0)
            row[x] = mean_of_neighbours(rows, (int[]){before, x, after}, total);
        if (last + 1 < x)
            fill_gap(row, last + 1, last < 0 ? 0 : (last + x + 1) / 2, x);
        last = x;
    }
    if (last >= 0)
        fill_gap(row, last + 1, pixels.width, pixels.width);
    return last >= 0;
}

static void copy_row(pk_pixels pixels, int to, int from)
{
    memcpy(pixels.rgba + (size_t)to * pixels.width, pixels.rgba + (size_t)from * pixels.width,
           pixels.width * sizeof(pk_rgba));
}

void pk_bleed_colors(pk_pixels pixels, const pk_resize_rules *rules)
{
    if (!has_hidden(pixels))
        return;
    /* The rows on either side of a gap hold only ring texels, so copies of them stay hidden. */
    int last = -1;
    for (int y = 0; y < pixels.height; y++) {
        if (!bleed_row(pixels, y, rules))
            continue;
        for (int gap = last + 1; gap < y; gap++)
            copy_row(pixels, gap, last >= 0 && gap - last < y - gap ? last : y);
        last = y;
    }
    for (int gap = last + 1; last >= 0 && gap < pixels.height; gap++)
        copy_row(pixels, gap, last);
}
