/* The cascade: attributes, style sheets, style attributes and inheritance. */
#pragma once

#include "base/color.h"
#include "import/svg_document.h"

typedef enum pk_svg_property {
    PK_SVG_FILL,
    PK_SVG_FILL_RULE,
    PK_SVG_FILL_OPACITY,
    PK_SVG_CLIP_RULE,
    PK_SVG_COLOR,
    PK_SVG_VISIBILITY,
    PK_SVG_PAINT_ORDER,
    PK_SVG_STROKE,
    PK_SVG_STROKE_WIDTH,
    PK_SVG_STROKE_OPACITY,
    PK_SVG_STROKE_LINECAP,
    PK_SVG_STROKE_LINEJOIN,
    PK_SVG_STROKE_MITERLIMIT,
    PK_SVG_STROKE_DASHARRAY,
    PK_SVG_STROKE_DASHOFFSET,
    PK_SVG_MARKER,
    PK_SVG_MARKER_START,
    PK_SVG_MARKER_MID,
    PK_SVG_MARKER_END,
    PK_SVG_INHERITED_COUNT,
    PK_SVG_DISPLAY = PK_SVG_INHERITED_COUNT,
    PK_SVG_OPACITY,
    PK_SVG_TRANSFORM,
    PK_SVG_TRANSFORM_ORIGIN,
    PK_SVG_VECTOR_EFFECT,
    PK_SVG_CLIP_PATH,
    PK_SVG_MASK,
    PK_SVG_MASK_TYPE,
    PK_SVG_FILTER,
    PK_SVG_STOP_COLOR,
    PK_SVG_STOP_OPACITY,
    PK_SVG_PROPERTY_COUNT,
} pk_svg_property;

/* Values have no spaces around them, and are NULL where the default holds. */
typedef struct pk_svg_style {
    const char *values[PK_SVG_PROPERTY_COUNT];
} pk_svg_style;

/* Gives every element what is declared for it. */
bool pk_apply_svg_styles(pk_svg_document *document);

pk_svg_style pk_svg_inherit(const pk_svg_style *parent, const pk_svg_element *element);

/* The style that an element has where it stands in the file. */
pk_svg_style pk_svg_style_in_place(pk_svg_document *document, const pk_svg_element *element);

/* The element that a value such as "url(#id) red" names, or NULL. `rest` is what follows. */
pk_svg_element *pk_svg_find_url(const pk_svg_document *document, const char *value,
                                const char **rest);

bool pk_svg_says(const pk_svg_style *style, pk_svg_property property, const char *keyword);

/* From 0 to 1, and 1 by default. */
double pk_svg_opacity(const pk_svg_style *style, pk_svg_property property);
