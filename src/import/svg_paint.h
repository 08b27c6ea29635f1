/* A fill as one colour. */
#pragma once

#include "import/svg_style.h"

/* Gives the fill, with `opacity` in its alpha; a gradient gives its mean. False if it is no colour:
 * then either the job has failed, or it is a pattern or a reference to nothing. */
bool pk_svg_fill(pk_svg_document *document, const pk_svg_element *element,
                 const pk_svg_style *style, double opacity, pk_rgba *fill);
