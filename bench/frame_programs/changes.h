/* What counts as a pixel that is drawn, and as one that has changed. */
#pragma once

#include <stdlib.h>

#include "base/color.h"
#include "base/maths.h"
#include "runtime/common/camera.h"

static inline int color_distance(pk_rgba a, pk_rgba b)
{
    return pk_max(abs(a.r - b.r), pk_max(abs(a.g - b.g), abs(a.b - b.b)));
}

static inline bool is_background(pk_rgba color)
{
    return color_distance(color, (pk_rgba)PK_BACKGROUND) <= 7;
}

/* By more than two of the N64's 32 levels. */
static inline bool has_changed(pk_rgba before, pk_rgba after)
{
    return color_distance(before, after) > 16;
}
