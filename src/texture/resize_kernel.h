/* The loops of a resize. A sample is four floats: linear colour times alpha, and alpha. */
#pragma once

#include "base/color.h"
#include "base/simd.h"

/* Rows of samples are padded to whole runs, so that no loop has a tail. */
enum { PK_RESIZE_RUN = 4 };

/* Along one axis, output i is the sum of `taps` inputs from first[i] on, each times its weight.
 * Inputs may lie beyond the edges. */
typedef struct pk_resize_filter {
    int taps; /* even */
    int *first;
    float *weights; /* `taps` for each output */
} pk_resize_filter;

/* A row being summed, and how much of the next pixels it takes. */
typedef struct pk_resize_sum {
    pk_color *samples;
    float weight;
} pk_resize_sum;

PK_DECLARE_KERNEL(void, pk_resize_add_row,
                  (const pk_rgba *pixels, int width, const pk_resize_sum *sums, int sum_count));

PK_DECLARE_KERNEL(void, pk_resize_finish_row,
                  (const pk_resize_filter *filter, const pk_color *samples, pk_rgba *pixels,
                   int width));
