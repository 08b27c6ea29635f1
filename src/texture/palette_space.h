/* The space in which palettes measure error: premultiplied colour and alpha, in sixteenths of an
 * 8-bit level. Distances there are squared and whole, so they are the same on every machine. */
#pragma once

#include "base/job.h"
#include "texture/color_code.h"

enum {
    PK_POINT_SCALE = 16,
    PK_POINT_FULL = 255 * PK_POINT_SCALE,
    /* Where a code has one bit of alpha, a hidden colour lies here: further from every opaque
     * colour than any two of those are from each other. */
    PK_POINT_CUT_AWAY = -PK_POINT_FULL,
    PK_POINT_FAR = 1 << 28, /* more than any distance */
    PK_POINT_PADDING = 64,  /* kernels read and write whole runs of this many items */
};

typedef struct pk_channel_pair {
    int16_t first, second;
} pk_channel_pair;

typedef struct pk_point {
    pk_channel_pair red_green, blue_alpha;
} pk_point;

typedef struct pk_points {
    uint32_t count;
    pk_channel_pair *red_green, *blue_alpha;
} pk_points;

/* Entries in order of their level, so that a search can stop when the levels alone differ more
 * than the distance to beat. */
typedef struct pk_entry_order {
    uint32_t count;
    struct pk_ordered_entry {
        pk_point point;
        int32_t level, entry;
    } * items;
} pk_entry_order;

/* For each point: its nearest entry, and the distances to that and to the runner-up. */
typedef struct pk_matches {
    int32_t *entries, *distances, *second_distances;
} pk_matches;

static inline pk_point pk_point_at(const pk_points *points, uint32_t index)
{
    return (pk_point){points->red_green[index], points->blue_alpha[index]};
}

static inline void pk_set_point(pk_points *points, uint32_t index, pk_point point)
{
    points->red_green[index] = point.red_green;
    points->blue_alpha[index] = point.blue_alpha;
}

/* The sum of the channels. */
static inline int32_t pk_point_level(pk_point p)
{
    return p.red_green.first + p.red_green.second + p.blue_alpha.first + p.blue_alpha.second;
}

static inline int32_t pk_point_distance(pk_point a, pk_point b)
{
    int red = a.red_green.first - b.red_green.first;
    int green = a.red_green.second - b.red_green.second;
    int blue = a.blue_alpha.first - b.blue_alpha.first;
    int alpha = a.blue_alpha.second - b.blue_alpha.second;
    return red * red + green * green + blue * blue + alpha * alpha;
}

pk_points pk_new_points(pk_arena *arena, uint32_t count);
pk_matches pk_new_matches(pk_arena *arena, uint32_t count);

/* Drops what the code cannot hold at any depth: hue for a grey code, and alpha beyond one bit or
 * none. */
void pk_restrict_colors(pk_color_code code, pk_rgba *colors, size_t count);

/* The code's value nearest to each point, and where that value lies. `snapped` may be `points`. */
void pk_snap_points(const pk_job *job, pk_color_code code, const pk_points *points,
                    uint32_t *values, pk_points *snapped);

/* Lists the indices of the points in rough order of level, in which they are matched fastest. */
void pk_order_by_level(const pk_points *points, uint32_t *indices);

pk_entry_order pk_order_entries(pk_arena *arena, const pk_points *entries);

/* Restores the order after entries have moved or been appended; `order` must have the room. */
void pk_update_entry_order(pk_entry_order *order, const pk_points *entries);

/* Places points->count colours, which the code must be able to hold (pk_restrict_colors). */
PK_DECLARE_KERNEL(void, pk_place_colors,
                  (pk_color_code code, const pk_rgba *colors, pk_points *points));

/* The inverse: the nearest colours with straight alpha. `colors` needs the padding. */
PK_DECLARE_KERNEL(void, pk_color_points, (const pk_points *points, pk_rgba *colors));

/* Of equally near entries the first in `order` wins. `matches->second_distances` may be NULL. */
PK_DECLARE_KERNEL(void, pk_match_points,
                  (const pk_entry_order *order, const pk_points *points,
                   const pk_matches *matches));

/* Lists the points that are no further from `centre` than their own reach, and counts them. */
PK_DECLARE_KERNEL(uint32_t, pk_find_reaching,
                  (const pk_points *points, const int32_t *reaches, pk_point centre,
                   uint32_t *found));
