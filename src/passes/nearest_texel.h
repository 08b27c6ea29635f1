/* Reading an image at a UV, with no filter. */
#pragma once

#include "scene/scene.h"

static inline int pk_texel_under(float coordinate, pk_wrap wrap, int side)
{
    if (wrap == PK_WRAP_REPEAT)
        coordinate -= floorf(coordinate);
    else if (wrap == PK_WRAP_MIRROR)
        coordinate = 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    return (int)pk_clampf(coordinate * (float)side, 0, (float)side - 1);
}

static inline pk_rgba pk_nearest_texel(pk_pixels image, const pk_map *map, pk_vec2 uv)
{
    return image.rgba[pk_texel_under(uv.y, map->wrap_v, image.height) * image.width +
                      pk_texel_under(uv.x, map->wrap_u, image.width)];
}
