#include "texture/error.h"

/* Of a difference between two products of bytes, at most. */
static uint64_t square(int value)
{
    return (uint32_t)value * (uint32_t)value;
}

static double row_color_error(const pk_rgba *a, const pk_rgba *b, int width)
{
    uint64_t sum = 0;
    for (int x = 0; x < width; x++)
        sum += square(a[x].r - b[x].r) + square(a[x].g - b[x].g) + square(a[x].b - b[x].b);
    return (double)sum / 3;
}

static double row_premultiplied_error(const pk_rgba *a, const pk_rgba *b, int width)
{
    uint64_t sum = 0;
    for (int x = 0; x < width; x++) {
        pk_rgba p = a[x], q = b[x];
        sum += square(p.r * p.a - q.r * q.a) + square(p.g * p.a - q.g * q.a) +
               square(p.b * p.a - q.b * q.a) + square(255 * p.a - 255 * q.a);
    }
    return (double)sum / (4 * 255 * 255);
}

double pk_mean_squared_error(pk_pixels a, pk_pixels b, pk_error_measure measure)
{
    size_t count = (size_t)a.width * a.height;
    double sum = 0;
    for (size_t row = 0; row < count; row += a.width)
        sum += (measure == PK_ERROR_COLOR ? row_color_error : row_premultiplied_error)(
            a.rgba + row, b.rgba + row, a.width);
    return sum / (double)count;
}

double pk_psnr_db(double mean_squared_error)
{
    return mean_squared_error > 0 ? fmin(10 * log10(255 * 255 / mean_squared_error), PK_EXACT_DB)
                                  : PK_EXACT_DB;
}
