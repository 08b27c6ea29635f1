/* The area that a stroke covers. */
#pragma once

#include "import/svg_values.h"
#include "scene/scene.h"

enum { PK_SVG_MAX_DASHES = 16 };

typedef enum pk_svg_cap { PK_SVG_BUTT_CAP, PK_SVG_ROUND_CAP, PK_SVG_SQUARE_CAP } pk_svg_cap;
typedef enum pk_svg_join { PK_SVG_MITER_JOIN, PK_SVG_ROUND_JOIN, PK_SVG_BEVEL_JOIN } pk_svg_join;

/* The nib is a circle of radius 1 in a space of its own, where lengths are measured. */
typedef struct pk_svg_stroke {
    pk_svg_matrix nib; /* from that space to the outline's; its translation is unused */
    pk_svg_cap cap;
    pk_svg_join join;
    double miter_limit;
    double dashes[PK_SVG_MAX_DASHES], dash_offset; /* dashes and gaps in turn; none is negative */
    int dash_count;
} pk_svg_stroke;

/* At least the nib's longest radius. */
static inline double pk_svg_nib_reach(const pk_svg_matrix *nib)
{
    return hypot(hypot(nib->a, nib->b), hypot(nib->c, nib->d));
}

/* Strokes a line of one or more points, whose last is its first again if it is closed. The contours
 * are appended to `outline`, and are filled by the non-zero rule. It adds to `point_count`, and
 * stops early once that is past PK_MAX_OUTLINE_POINTS. */
void pk_stroke_line(pk_arena *arena, const pk_svg_stroke *stroke, pk_contour line, bool is_closed,
                    pk_outline *outline, uint32_t *point_count);
