#include "texture/palette_space.h"

#include <string.h>

enum { BATCH = 2 * PK_POINT_PADDING };

pk_points pk_new_points(pk_arena *arena, uint32_t count)
{
    return (pk_points){count, PK_NEW(arena, pk_channel_pair, count + PK_POINT_PADDING),
                       PK_NEW(arena, pk_channel_pair, count + PK_POINT_PADDING)};
}

pk_matches pk_new_matches(pk_arena *arena, uint32_t count)
{
    count += PK_POINT_PADDING;
    return (pk_matches){PK_NEW(arena, int32_t, count), PK_NEW(arena, int32_t, count),
                        PK_NEW(arena, int32_t, count)};
}

void pk_restrict_colors(pk_color_code code, pk_rgba *colors, size_t count)
{
    pk_code_depth depth = pk_depth_of(code);
    pk_color_code grey = depth.alpha ? PK_CODE_I8A8 : PK_CODE_I8;
    for (size_t first = 0; depth.is_grey && first < count; first += BATCH) {
        uint32_t values[BATCH];
        size_t batch = count - first < BATCH ? count - first : BATCH;
        pk_encode_colors(grey, colors + first, batch, values);
        pk_decode_colors(grey, values, batch, colors + first);
    }
    if (depth.alpha > 1)
        return;
    int least_opaque = depth.alpha ? 128 : 0;
    for (size_t i = 0; i < count; i++)
        colors[i].a = colors[i].a >= least_opaque ? 255 : 0;
}

typedef struct snapped_batch {
    pk_channel_pair red_green[BATCH], blue_alpha[BATCH];
    uint32_t values[BATCH];
} snapped_batch;

static void round_channels(pk_instruction_set set, pk_color_code code, const pk_points *points,
                           snapped_batch *result)
{
    pk_rgba colors[BATCH];
    PK_DISPATCH(set, pk_color_points)(points, colors);
    pk_encode_colors_with(set, code, colors, points->count, result->values);
    pk_decode_colors_with(set, code, result->values, points->count, colors);
    PK_DISPATCH(set, pk_place_colors)
    (code, colors, &(pk_points){points->count, result->red_green, result->blue_alpha});
}

/* Coarse alpha scales the colour wrongly, which another colour can make up for. This tries the
 * code's alpha that is nearest to each point's own plus `offset`, with the colour that suits it. */
static void try_other_alpha(pk_instruction_set set, pk_color_code code, const pk_points *points,
                            int offset, snapped_batch *best)
{
    pk_channel_pair blue_alpha[BATCH] = {0};
    pk_points moved = {points->count, points->red_green, blue_alpha};
    snapped_batch trial;
    for (uint32_t i = 0; i < points->count; i++)
        blue_alpha[i] = (pk_channel_pair){points->blue_alpha[i].first,
                                          (int16_t)(points->blue_alpha[i].second + offset)};
    round_channels(set, code, &moved, &trial);
    for (uint32_t i = 0; i < points->count; i++)
        blue_alpha[i].second = trial.blue_alpha[i].second;
    round_channels(set, code, &moved, &trial);
    for (uint32_t i = 0; i < points->count; i++) {
        pk_point point = pk_point_at(points, i), tried = {trial.red_green[i], trial.blue_alpha[i]};
        if (pk_point_distance(point, tried) <
            pk_point_distance(point, (pk_point){best->red_green[i], best->blue_alpha[i]})) {
            best->red_green[i] = tried.red_green;
            best->blue_alpha[i] = tried.blue_alpha;
            best->values[i] = trial.values[i];
        }
    }
}

static bool has_translucency(const pk_points *points)
{
    for (uint32_t i = 0; i < points->count; i++)
        if (points->blue_alpha[i].second > 0 && points->blue_alpha[i].second < PK_POINT_FULL)
            return true;
    return false;
}

void pk_snap_points(const pk_job *job, pk_color_code code, const pk_points *points,
                    uint32_t *values, pk_points *snapped)
{
    int alpha_bits = pk_depth_of(code).alpha;
    for (uint32_t first = 0; first < points->count; first += BATCH) {
        uint32_t count = (uint32_t)pk_min((int)(points->count - first), BATCH);
        pk_points batch = {count, points->red_green + first, points->blue_alpha + first};
        snapped_batch best;
        round_channels(job->instruction_set, code, &batch, &best);
        if (alpha_bits > 1 && alpha_bits < 8 && has_translucency(&batch)) {
            int under_half_a_step = PK_POINT_FULL >> (alpha_bits + 1);
            try_other_alpha(job->instruction_set, code, &batch, -under_half_a_step, &best);
            try_other_alpha(job->instruction_set, code, &batch, under_half_a_step, &best);
        }
        memcpy(values + first, best.values, count * sizeof *values);
        memcpy(snapped->red_green + first, best.red_green, count * sizeof *best.red_green);
        memcpy(snapped->blue_alpha + first, best.blue_alpha, count * sizeof *best.blue_alpha);
    }
}

enum { LEVEL_STEP = 32, LEVEL_STEPS = (4 * PK_POINT_FULL - PK_POINT_CUT_AWAY) / LEVEL_STEP + 1 };

static uint32_t step_of(const pk_points *points, uint32_t index)
{
    return (uint32_t)(pk_point_level(pk_point_at(points, index)) - PK_POINT_CUT_AWAY) / LEVEL_STEP;
}

void pk_order_by_level(const pk_points *points, uint32_t *indices)
{
    const pk_points all = *points;
    uint32_t next[LEVEL_STEPS + 1] = {0};
    for (uint32_t i = 0; i < all.count; i++)
        next[step_of(&all, i) + 1]++;
    for (int step = 1; step < LEVEL_STEPS; step++)
        next[step] += next[step - 1];
    for (uint32_t i = 0; i < all.count; i++)
        indices[next[step_of(&all, i)]++] = i;
}

pk_entry_order pk_order_entries(pk_arena *arena, const pk_points *entries)
{
    pk_entry_order order = {0, PK_NEW(arena, struct pk_ordered_entry, entries->count)};
    uint32_t *indices = PK_NEW(arena, uint32_t, entries->count);
    pk_order_by_level(entries, indices);
    for (; order.count < entries->count; order.count++)
        order.items[order.count].entry = (int32_t)indices[order.count];
    pk_update_entry_order(&order, entries);
    return order;
}

void pk_update_entry_order(pk_entry_order *order, const pk_points *entries)
{
    for (; order->count < entries->count; order->count++)
        order->items[order->count].entry = (int32_t)order->count;
    for (uint32_t i = 0; i < order->count; i++) {
        struct pk_ordered_entry item = order->items[i];
        item.point = pk_point_at(entries, (uint32_t)item.entry);
        item.level = pk_point_level(item.point);
        uint32_t place = i;
        for (; place > 0 && order->items[place - 1].level > item.level; place--)
            order->items[place] = order->items[place - 1];
        order->items[place] = item;
    }
}
