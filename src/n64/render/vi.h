/* The video interface, which turns a 16-bit colour image into the picture on the screen. */
#pragma once

#include "base/color.h"
#include "n64/render/rdp.h"

/* Writes width * height opaque pixels from the image at `address`, which must lie in the memory.
 * With `filter` they pass through the VI's anti-aliasing, de-dither and divot filters. */
void pk_vi_scan_out(const pk_rdram *memory, uint32_t address, uint32_t width, uint32_t height,
                    bool filter, pk_rgba *pixels);
