/* The search for entries. Every entry is a value of the code at every step, so the error that is
 * lowered is the error that the console shows. */
#pragma once

#include "base/random.h"
#include "texture/palette_histogram.h"

typedef struct pk_palette_search {
    const pk_job *job;
    pk_arena *arena;
    pk_color_code code;
    uint32_t max_entries;
    pk_random random;

    pk_points entries;
    uint32_t *values;
    pk_entry_order order;

    pk_samples samples;
    int32_t *floors; /* each sample's distance to the nearest value of the code */
    pk_matches matches;

    /* What each entry's samples add up to. */
    struct pk_cluster {
        pk_point_sum sum;
        double excess;  /* the error that more entries could remove */
        double utility; /* the error that losing this entry would add */
    } * clusters;
    double error;

    /* Room for one item an entry. */
    pk_points spare_points;
    uint32_t *spare_values;
    uint64_t *ranking;
    double *shares;
} pk_palette_search;

/* A search with one entry. */
pk_palette_search pk_start_palette_search(const pk_job *job, pk_arena *arena, pk_color_code code,
                                          uint32_t max_entries, pk_samples samples);

/* Keeps the entries and judges them by other samples. */
void pk_use_samples(pk_palette_search *search, pk_samples samples);

/* Adds entries where the error is greatest, until the palette is full or none would help. */
void pk_grow_palette(pk_palette_search *search);

/* Lloyd's algorithm: moves each entry to the value nearest its samples' mean, at most `steps`
 * times. */
void pk_settle_palette(pk_palette_search *search, int steps);

/* Leaves a local optimum by adding a few entries, settling, and dropping the least useful, after
 * Fritzke's "Breathing K-Means" (2020). Keeps the best palette that `rounds` breaths meet. */
void pk_breathe_palette(pk_palette_search *search, int rounds);

/* Tries `attempts` values, each in place of the entry for which it stands in best, after Schubert
 * and Rousseeuw's FasterPAM (2021). This finds the steps along the lattice that pay only once
 * samples change sides, which Lloyd's algorithm cannot see. */
void pk_swap_entries(pk_palette_search *search, uint32_t attempts);

/* Matches the samples to the entries as they now are, and adds up the clusters. */
void pk_measure_palette(pk_palette_search *search);
