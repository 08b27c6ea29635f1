/* What each program links to main.c. */
#pragma once

#include "texture/palette.h"

typedef struct quantization {
    pk_job *job;
    pk_pixels image;
    pk_color_code code;
    int max_entries;
    pk_effort effort; /* a peer has one setting and ignores this */

    pk_palette palette;
    uint16_t *indices; /* room for one a pixel */
} quantization;

/* The call that is timed: it chooses a palette and maps the image to it. */
void quantize(void *context);

/* Whatever must follow for the palette and indices to be the console's. */
void finish(quantization *work);
