/* Measures of a letter that share no code with its compiler or its renderer. */
#pragma once

#include "scene/scene.h"
#include "superfx/format/letter.h"

typedef struct order_error {
    long covered, wrong; /* pixels */
} order_error;

/* Paints the letter in its own order and into a z-buffer, both in exact geometry, at scale 48 in
 * 32 by 32 poses. A pixel is wrong if their slots differ. The key comes from the game's rounded
 * points, as it would on the console. */
order_error measure_order_error(const pk_letter *letter);

typedef struct front_match {
    double overlap; /* the area that both cover, over the area that either does */
    int holes, outline_holes;
} front_match;

/* Compares the caps with an outline whose `origin` lies at the middle of the letter's grid. */
front_match match_front(const pk_letter *letter, const pk_outline *outline, pk_vec2 origin,
                        double units_per_metre);
