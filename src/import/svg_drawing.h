/* The filled shapes that a document shows, in the order of painting. */
#pragma once

#include "base/color.h"
#include "import/svg_path.h"

typedef struct pk_svg_shape {
    const pk_svg_element *element;
    uint32_t first_step, end_step;
    bool is_even_odd;
    pk_rgba paint;
} pk_svg_shape;

typedef struct pk_svg_drawing {
    pk_svg_path path;
    PK_LIST(pk_svg_shape) shapes;
    bool has_page;     /* without one, nothing is cut off */
    pk_svg_point page; /* its size; Y runs down from its corner */
} pk_svg_drawing;

/* Notes each kind of thing that is left out. */
bool pk_draw_svg(pk_svg_document *document, pk_svg_drawing *drawing);
