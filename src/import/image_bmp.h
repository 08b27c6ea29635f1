/* BMP files of 4 or 8 bits with run-length coding, which stb_image does not read. */
#pragma once

#include "scene/scene.h"

/* False if the file is any other kind of BMP. Else it gives the size, with no pixels. */
bool pk_measure_run_length_bmp(pk_bytes file, pk_pixels *size);

/* Fills in `pixels`, which have that size. Those that the file skips get the palette's first
 * colour. False if it is cut short. */
bool pk_decode_run_length_bmp(pk_bytes file, pk_pixels *pixels);
