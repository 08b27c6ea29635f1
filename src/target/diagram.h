/* The pictures that show where a model's cost lies, drawn alike for every console. */
#pragma once

#include "target/view.h"

/* A triangle that has passed clipping and culling. x and y are in pixels from the top left corner
 * of the picture. z grows with distance, and is linear across the screen, as a z-buffer's is. */
typedef struct pk_screen_triangle {
    pk_vec3 corners[3];
    uint32_t batch; /* numbered in the order of drawing, alike in every view */
} pk_screen_triangle;

/* Sets every pixel, for PK_SHOW_WIREFRAME (the visible edges, on plain faces) or PK_SHOW_BATCHES
 * (the same with a colour for each batch). Nothing stays allocated in the job. */
void pk_draw_diagram(pk_job *job, pk_show show, const pk_screen_triangle *triangles, uint32_t count,
                     pk_pixels picture);

/* Sets every pixel from the number of times that it was drawn, and adds the key to the colours. */
void pk_draw_overdraw(const uint8_t *counts, pk_pixels picture);
