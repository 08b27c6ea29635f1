/* How a shape is painted: its fill and its stroke, each in one colour. */
#pragma once

#include "import/svg_path.h"
#include "import/svg_stroke.h"
#include "import/svg_style.h"

/* Gives the colour of PK_SVG_FILL or PK_SVG_STROKE, with `opacity` in its alpha; a gradient gives
 * its mean. False if it is no colour: then either the job has failed, or it is a pattern or a
 * reference to nothing. */
bool pk_svg_paint(pk_svg_document *document, const pk_svg_element *element,
                  const pk_svg_style *style, pk_svg_property property, double opacity,
                  pk_rgba *paint);

/* The stroke's shape, with its nib on the page. False if it has no width, or the job has failed. */
bool pk_svg_read_stroke(const pk_svg_document *document, const pk_svg_element *element,
                        const pk_svg_style *style, const pk_svg_space *space,
                        pk_svg_stroke *stroke);
