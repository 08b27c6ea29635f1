/* The tree of boxes by which a query finds the few triangles near it. */
#pragma once

#include "base/bytes.h"
#include "base/maths.h"

typedef struct pk_boxed_face {
    pk_bounds box; /* in whole units */
    uint32_t number;
    bool is_floor;
} pk_boxed_face;

/* Writes pk_stored_box records, and puts the faces in the order in which they name them. The leaves
 * are the smallest with which the records fit `budget_bytes`, if any do. */
void pk_put_boxes(pk_writer *out, pk_boxed_face *faces, uint32_t count, size_t budget_bytes);
