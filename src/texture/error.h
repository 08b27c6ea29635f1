/* How far a decoded texture is from its source. */
#pragma once

#include "base/color.h"

typedef enum pk_error_measure {
    PK_ERROR_COLOR,         /* red, green and blue; alpha is ignored */
    PK_ERROR_PREMULTIPLIED, /* each of those times the alpha, and the alpha */
} pk_error_measure;

/* Over all the channels of two images of one size, in squared 8-bit steps. */
double pk_mean_squared_error(pk_pixels a, pk_pixels b, pk_error_measure measure);

/* What pk_psnr_db gives where there is next to no error, so that reports stay finite. */
#define PK_EXACT_DB 99.0

double pk_psnr_db(double mean_squared_error);
