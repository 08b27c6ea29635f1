/* Overlapping, self-crossing shapes to the clean outlines that a prism needs. */
#pragma once

#include "base/job.h"
#include "scene/scene.h"

/* For shapes about a metre across: the tolerance of their curves, and a grid far finer than it. */
#define PK_FINE_TOLERANCE (1 / 2500.0f)
#define PK_FINE_GRID 0x1p-15f

typedef struct pk_layer {
    pk_outline outline; /* its contours may cross, and run either way */
    bool is_even_odd;   /* else it is filled wherever the winding number is not zero */
    pk_rgba paint;
    /* Masks have numbers from 1; 0 is none. A layer that is in a mask paints that and not the
     * picture. A masked layer shows as far as its mask is bright, and comes after all of it. */
    uint32_t in_mask, masked_by;
} pk_layer;

typedef struct pk_region {
    pk_outline outline; /* as scene.h defines it, and not empty */
    pk_rgba paint;
    uint32_t layer; /* the first that is uppermost somewhere in it */
} pk_region;

typedef PK_LIST(pk_region) pk_regions;

/* Paints the layers in order, and gives one region for each colour that results. Regions do not
 * overlap. Where two meet they have the same points, with a corner at each end of the border.
 * Points are rounded to multiples of `grid`, a power of two, and clamped to 2^19 of them. */
bool pk_overlay(pk_job *job, const pk_layer *layers, uint32_t count, float grid,
                pk_regions *regions);

/* Replaces contours by the outline of what they fill by the non-zero rule, which may be empty. */
bool pk_merge_contours(pk_job *job, pk_outline *outline, float grid);
