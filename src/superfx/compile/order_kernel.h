#pragma once

#include "superfx/compile/order.h"

/* Adds to `areas`, for each view, how much of piece `far` would show in the wrong slot if it were
 * painted after piece `near`. An area is in cells, times the distance to the eye. */
PK_DECLARE_KERNEL(void, pk_measure_occlusion,
                  (const pk_views *views, const pk_letter *letter, int far, int near,
                   float *areas));

/* `leads` has a row of PK_PAIR_COUNT for each view, of which `width` are in use. This adds up the
 * rows of the views that have the same key. */
PK_DECLARE_KERNEL(void, pk_sum_by_key,
                  (const float *leads, int width, const uint8_t *keys,
                   float sums[PK_LETTER_ORDERS][PK_PAIR_COUNT]));
