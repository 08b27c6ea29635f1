/* Fitting one patch into TMEM.
 *
 * A patch's window becomes one canvas of texels. A canvas too large for TMEM is cut into loads that
 * overlap; as they share their texels and their palette, no seam shows between them. The
 * canvas of a texture that repeats is one period, and a load may reach round its edge. */
#pragma once

#include "n64/compile/fit_patch.h"
#include "n64/texture/formats.h"

enum { PK_N64_LONGEST_LOAD_SIDE = 512 };

typedef enum pk_n64_layout {
    PK_N64_EXACT,    /* the window's own pixels */
    PK_N64_SWATCHES, /* a column for each flat colour or gradient */
    PK_N64_FITTED,
} pk_n64_layout;

/* The triangles of a patch, divided among loads. */
typedef struct pk_n64_pieces {
    uint32_t count;
    pk_n64_box *boxes;    /* what each shows, as shares of the window */
    uint8_t *of_triangle; /* NULL if there is one piece */
    pk_wrap wraps[2];     /* what a box finds past the window's edge */
} pk_n64_pieces;

typedef struct pk_n64_fit {
    pk_n64_patch patch;
    pk_n64_layout layout;
    pk_texture_recipe recipe; /* of the canvas */
    pk_n64_pieces pieces;
    pk_pixels canvas; /* empty until it is painted */
    pk_texture encoded;
    double error; /* mean squared, over the surface: estimated, and once encoded, measured */
} pk_n64_fit;

static inline bool pk_n64_is_resized(const pk_n64_fit *fit)
{
    return fit->recipe.width != fit->patch.window[0].length ||
           fit->recipe.height != fit->patch.window[1].length;
}

/* A run of the canvas's columns or rows. */
typedef struct pk_n64_canvas_span {
    int first, count;
    pk_wrap wrap; /* for those past its edge */
} pk_n64_canvas_span;

/* The texels that a piece can sample, along an axis of `side` texels. */
pk_n64_canvas_span pk_n64_piece_span(const pk_n64_pieces *pieces, uint32_t piece, int axis,
                                     int side);

/* Chooses the layout, the format, the size and up to `most_loads` pieces. */
pk_n64_fit pk_n64_plan_fit(pk_job *job, const pk_mesh *mesh, pk_n64_patch patch, int most_loads);

/* Paints and encodes the canvas, and measures the error. */
void pk_n64_finish_fit(pk_job *job, pk_n64_fit *fit);

/* The stages. */

/* Gives the fit the smallest format that holds its canvas in one load with no error, or the one
 * that the look demands. False if there is none. */
bool pk_n64_choose_exact_format(pk_job *job, pk_n64_fit *fit);

/* Fills the recipe, the pieces and the error from the probes, without encoding anything. */
void pk_n64_estimate_fit(pk_job *job, pk_n64_fit *fit, int most_loads);

/* At most `count` pieces, of which the largest is as small as can be found. */
pk_n64_pieces pk_n64_divide_patch(pk_arena *arena, const pk_n64_patch *patch, int count);

/* Replaces the fit with swatches if they stay within `most_error`. */
bool pk_n64_try_swatches(pk_job *job, pk_n64_fit *fit, double most_error);

/* Makes the canvas at the recipe's size. */
void pk_n64_paint_canvas(pk_job *job, pk_n64_fit *fit);

/* The error at the probes if the fit's window shows `texels`. */
double pk_n64_measure_fit(pk_arena *parent, const pk_n64_fit *fit, pk_pixels texels);
