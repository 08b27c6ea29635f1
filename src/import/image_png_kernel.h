/* Undoing PNG's filters, for 8-bit RGB and RGBA. */
#pragma once

#include "base/color.h"
#include "base/simd.h"

enum { PK_PNG_NONE, PK_PNG_LEFT, PK_PNG_UP, PK_PNG_AVERAGE, PK_PNG_PAETH };

/* The most rows that are read and written together. */
enum { PK_PNG_BAND_ROWS = 16 };

/* Each of `rows` is a valid filter and its residues, and one byte follows the last. The row above
 * `pixels` must exist and be zeros. A row of pixels may take the memory of the rows that lie
 * PK_PNG_BAND_ROWS and more above it. */
PK_DECLARE_KERNEL(void, pk_unfilter_png, (const uint8_t *rows, int pixel_bytes, pk_pixels pixels));
