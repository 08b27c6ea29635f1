/* The colours of images as weighted points, in as much detail as a search can afford. */
#pragma once

#include "texture/palette.h"
#include "texture/palette_space.h"

typedef struct pk_histogram {
    pk_color_code code;
    bool has_hidden; /* whether any pixel has no alpha; those are not among the colours */
    uint64_t pixel_count;
    /* Neighbours in this list are neighbours in colour. Only where a million pixels hold more than
     * 65,536 colours does one stand for others close by. */
    pk_points colors;
    float *weights;
    uint8_t *partings; /* how much it matters to keep a colour apart from the one before */
} pk_histogram;

/* In rough order of level. */
typedef struct pk_samples {
    pk_points points;
    float *weights;
} pk_samples;

pk_histogram pk_count_colors(pk_job *job, pk_arena *arena, const pk_palette_source *sources,
                             int source_count, pk_color_code code);

/* Merges light, close colours until about `limit` are left. Hidden pixels become one sample, so
 * heavy that any palette gives it an entry of its own. */
pk_samples pk_sample_colors(const pk_job *job, pk_arena *arena, const pk_histogram *histogram,
                            uint32_t limit);

/* A weighted sum of points. */
typedef struct pk_point_sum {
    double channels[4], weight;
} pk_point_sum;

static inline void pk_add_point(pk_point_sum *sum, pk_point point, double weight)
{
    sum->channels[0] += weight * point.red_green.first;
    sum->channels[1] += weight * point.red_green.second;
    sum->channels[2] += weight * point.blue_alpha.first;
    sum->channels[3] += weight * point.blue_alpha.second;
    sum->weight += weight;
}

static inline pk_point pk_mean_point(const pk_point_sum *sum)
{
    int16_t mean[4];
    for (int i = 0; i < 4; i++)
        mean[i] = (int16_t)lrint(sum->channels[i] * (1 / sum->weight));
    return (pk_point){{mean[0], mean[1]}, {mean[2], mean[3]}};
}
