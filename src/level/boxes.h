/* The tree of boxes by which a query finds the few triangles near it. */
#pragma once

#include "base/bytes.h"
#include "base/maths.h"
#include "runtime/common/polykiln_level_format.h"

typedef struct pk_boxed_face {
    pk_bounds box; /* in whole units */
    uint32_t number;
    bool is_floor;
} pk_boxed_face;

/* Writes the boxes and the cells, counts them in `head`, and puts the faces in the order in which
 * the boxes name them. The leaves are the smallest with which all fits `budget_bytes`, if any do.
 */
void pk_put_boxes(pk_writer *out, pk_collision *head, pk_boxed_face *faces, uint32_t count,
                  size_t budget_bytes);
