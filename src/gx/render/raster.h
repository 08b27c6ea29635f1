/* From triangles to pixels. */
#pragma once

#include "gx/render/geometry.h"

/* Clears one band of a picture of 640 x 480 and draws it. The geometry is PK_GX_TO_SHADE. */
PK_DECLARE_KERNEL(void, pk_gx_draw_band,
                  (pk_job * job, const pk_gx_screen_geometry *geometry, int band,
                   pk_rgba background, pk_rgba *picture));

/* The number of aligned blocks of 2 x 2 pixels in which a triangle covers any. Unless `overdraw` is
 * NULL, each covered pixel's count in it grows, up to 255. */
PK_DECLARE_KERNEL(uint32_t, pk_gx_count_quads, (const pk_gx_triangle *triangle, uint8_t *overdraw));
