/* The hitting-set problem behind share_flat.h: choose few candidates so that every need has one. */
#pragma once

#include "base/effort.h"
#include "base/index.h"

/* Offer i says that candidates[i] would meet needs[i]. No offer is repeated. */
typedef struct pk_cover_problem {
    uint32_t candidate_count, need_count, offer_count;
    uint32_t *candidates, *needs;
} pk_cover_problem;

/* Sets `chosen` for candidates that together meet every need that has an offer, and of which none
 * could be spared. Entries of candidates that offer nothing are left alone. */
void pk_choose_cover(const pk_arena *parent, const pk_cover_problem *problem, pk_effort effort,
                     bool *chosen);
