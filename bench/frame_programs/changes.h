/* What counts as a pixel that has changed. */
#pragma once

#include <stdlib.h>

#include "base/color.h"
#include "base/maths.h"

static inline int color_distance(pk_rgba a, pk_rgba b)
{
    return pk_max(abs(a.r - b.r), pk_max(abs(a.g - b.g), abs(a.b - b.b)));
}

/* By more than two of the N64's 32 levels. */
static inline bool has_changed(pk_rgba before, pk_rgba after)
{
    return color_distance(before, after) > 16;
}
