/* Takes points from a polygon one at a time, each time the one that the ink misses least. */
#pragma once

#include "base/random.h"
#include "superfx/compile/ink.h"

typedef struct pk_simplifier {
    const pk_ink *ink;
    pk_random *random; /* if it is set, costs are jittered, so that each run ends differently */
    pk_polygon polygon;
    int lost_loops; /* holes filled in and parts left out */
    struct pk_removal {
        float cost, jitter;
        bool is_stale;                 /* because of a change nearby */
    } removals[PK_POLYGON_MAX_POINTS]; /* of each point */
} pk_simplifier;

void pk_begin_simplifying(pk_simplifier *simplifier, const pk_ink *ink, const pk_polygon *polygon);

/* Removes a point, or a whole loop if nothing else is worth more. False if neither can go. */
bool pk_simplify_once(pk_simplifier *simplifier);

/* How far the present polygon is from the ink, in the units of costs.h. */
float pk_measure_misfit(const pk_simplifier *simplifier);
