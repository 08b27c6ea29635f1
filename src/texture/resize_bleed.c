/* A filter reaches one texel past what is visible, so that ring gets the mean of its neighbours.
 * The rest copy a colour that is already there, which costs a palette or a block nothing. */
#include "texture/resize.h"

#include <string.h>

static pk_rgba hidden(pk_rgba color)
{
    return (pk_rgba){color.r, color.g, color.b, 0};
}

static bool has_hidden(const pk_rgba *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pixels[i].a == 0)
            return true;
    return false;
}

/* False if no neighbour is visible. */
static bool take_neighbours(pk_rgba *pixel, const pk_rgba *const rows[3], const int columns[3])
{
    uint32_t r = 0, g = 0, b = 0, total = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            total += rows[row][columns[column]].a;
    if (total == 0)
        return false;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            pk_rgba neighbour = rows[row][columns[column]];
            r += neighbour.r * neighbour.a;
            g += neighbour.g * neighbour.a;
            b += neighbour.b * neighbour.a;
        }
    }
    *pixel = (pk_rgba){(r + total / 2) / total, (g + total / 2) / total, (b + total / 2) / total};
    return true;
}

/* False if the row has nothing visible in or beside it. */
static bool bleed_row(pk_pixels pixels, int y, const pk_resize_rules *rules)
{
    const pk_rgba *rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = pixels.rgba +
                  (size_t)pk_wrap_index(y + i - 1, pixels.height, rules->wrap_v) * pixels.width;
    pk_rgba *row = pixels.rgba + (size_t)y * pixels.width;
    int last = -1;
    for (int x = 0; x < pixels.width; x++) {
        if (row[x].a == 0) {
            int columns[3] = {pk_wrap_index(x - 1, pixels.width, rules->wrap_u), x,
                              pk_wrap_index(x + 1, pixels.width, rules->wrap_u)};
            if (!take_neighbours(&row[x], rows, columns))
                continue;
        }
        for (int gap = last + 1; gap < x; gap++)
            row[gap] = hidden(row[last >= 0 && gap - last < x - gap ? last : x]);
        last = x;
    }
    for (int gap = last + 1; last >= 0 && gap < pixels.width; gap++)
        row[gap] = hidden(row[last]);
    return last >= 0;
}

static void copy_row(pk_pixels pixels, int to, int from)
{
    memcpy(pixels.rgba + (size_t)to * pixels.width, pixels.rgba + (size_t)from * pixels.width,
           pixels.width * sizeof(pk_rgba));
}

void pk_bleed_colors(pk_job *job, pk_pixels pixels, const pk_resize_rules *rules)
{
    (void)job;
    if (!has_hidden(pixels.rgba, (size_t)pixels.width * pixels.height))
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
