/* What no order and no culling could save the RDP, in one view of a model with a z-buffer. */
#pragma once

#include "n64/format/layout.h"
#include "runtime/common/camera.h"

typedef struct floors {
    double covered_pixels;
    double sorted_ms; /* with the triangles drawn from near to far, by their centres */
    /* Each covered pixel is written once, and every other that a span steps over fails its test. */
    double ordered_ms;
    /* The same, without the triangles of which no pixel shows. */
    double occluded_ms;
} floors;

/* Adds to `sum`. The rates are those of one cycle with the colour read. */
void add_floors(pk_job *job, const pk_n64_block *block, const pk_camera *camera, floors *sum);
