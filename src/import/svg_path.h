/* Paths and basic shapes, as lines and cubic curves on the page. */
#pragma once

#include "import/svg_document.h"
#include "import/svg_values.h"

typedef enum pk_svg_verb { PK_SVG_MOVE, PK_SVG_LINE, PK_SVG_CURVE, PK_SVG_CLOSE } pk_svg_verb;

typedef struct pk_svg_step {
    pk_svg_verb verb;
    pk_svg_point first, second, to; /* any but a curve has `to` for all three */
} pk_svg_step;

typedef PK_LIST(pk_svg_step) pk_svg_path;

/* Where an element is drawn. */
typedef struct pk_svg_space {
    pk_svg_matrix to_page;
    pk_svg_point viewport; /* the size that percentages refer to */
} pk_svg_space;

/* What a percentage that is neither a width nor a height refers to. */
static inline double pk_svg_diagonal(const pk_svg_space *space)
{
    return hypot(space->viewport.x, space->viewport.y) / sqrt(2);
}

/* An attribute in pixels, or `absent`. One that cannot be read fails the job. */
double pk_svg_length(const pk_svg_document *document, const pk_svg_element *element,
                     const char *name, double whole, double absent);

bool pk_svg_is_shape(const pk_svg_element *element);

/* Appends a shape's steps, which begin with a move. */
bool pk_trace_svg_shape(const pk_svg_document *document, const pk_svg_element *element,
                        const pk_svg_space *space, pk_svg_path *path);
