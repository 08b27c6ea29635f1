/* The fills and strokes that a document shows, in the order of painting. */
#pragma once

#include "base/color.h"
#include "import/svg_path.h"
#include "import/svg_stroke.h"

typedef struct pk_svg_shape {
    const pk_svg_element *element;
    uint32_t first_step, end_step;
    bool is_even_odd;
    pk_rgba paint;
    const pk_svg_stroke *stroke; /* NULL for a fill */
    uint32_t in_mask, masked_by; /* as a pk_layer has them; a clip is a white mask */
} pk_svg_shape;

typedef struct pk_svg_drawing {
    pk_svg_path path;
    PK_LIST(pk_svg_shape) shapes;
    uint32_t mask_count;
    bool has_page;     /* without one, nothing is cut off */
    pk_svg_point page; /* its size; Y runs down from its corner */
} pk_svg_drawing;

/* Notes each kind of thing that is left out. */
bool pk_draw_svg(pk_svg_document *document, pk_svg_drawing *drawing);
