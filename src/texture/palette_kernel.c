#include "base/vector.h"
#include "texture/palette_space.h"

PK_INLINE pk_ints round_to_ints(pk_floats positive)
{
    return pk_to_ints(positive + 0.5f);
}

PK_INLINE pk_pairs load_pairs(const pk_channel_pair *from)
{
    return (pk_pairs)pk_load_ints(from);
}

PK_INLINE pk_pairs splat_pair(pk_channel_pair pair)
{
    int32_t word;
    memcpy(&word, &pair, sizeof word);
    return (pk_pairs)pk_splat_int(word);
}

PK_INLINE pk_ints distances_to(pk_point centre, pk_pairs red_green, pk_pairs blue_alpha)
{
    red_green -= splat_pair(centre.red_green);
    blue_alpha -= splat_pair(centre.blue_alpha);
    return pk_dot_pairs(red_green, red_green) + pk_dot_pairs(blue_alpha, blue_alpha);
}

void PK_KERNEL(pk_place_colors)(pk_color_code code, const pk_rgba *colors, pk_points *points)
{
    pk_ints hidden = pk_splat_int(pk_depth_of(code).alpha == 1 ? PK_POINT_CUT_AWAY : 0);
    for (uint32_t i = 0; i < points->count; i += PK_LANES) {
        pk_ints words = {0};
        if (points->count - i >= PK_LANES)
            words = pk_load_ints(colors + i);
        else
            memcpy(&words, colors + i, (points->count - i) * sizeof *colors);
        pk_ints alpha = words >> 24 & 0xFF;
        pk_floats scale = pk_to_floats(alpha) * (PK_POINT_SCALE / 255.0f);
        pk_ints red = round_to_ints(pk_to_floats(words & 0xFF) * scale);
        pk_ints green = round_to_ints(pk_to_floats(words >> 8 & 0xFF) * scale);
        pk_ints blue = round_to_ints(pk_to_floats(words >> 16 & 0xFF) * scale);
        alpha = pk_select_ints(alpha == 0, hidden, alpha * PK_POINT_SCALE);
        pk_store_ints(points->red_green + i, (pk_ints)pk_make_pairs(red, green));
        pk_store_ints(points->blue_alpha + i, (pk_ints)pk_make_pairs(blue, alpha));
    }
}

PK_INLINE pk_uints to_byte(pk_ints channel, pk_floats scale)
{
    return (pk_uints)round_to_ints(pk_clamp_floats(pk_to_floats(channel) * scale, 0, 255));
}

void PK_KERNEL(pk_color_points)(const pk_points *points, pk_rgba *colors)
{
    for (uint32_t i = 0; i < points->count; i += PK_LANES) {
        pk_ints red_green = pk_load_ints(points->red_green + i);
        pk_ints blue_alpha = pk_load_ints(points->blue_alpha + i);
        pk_floats scale = 255 / pk_max_floats(pk_to_floats(blue_alpha >> 16), pk_splat_float(1));
        pk_uints words = to_byte(red_green & 0xFFFF, scale) | to_byte(red_green >> 16, scale) << 8 |
                         to_byte(blue_alpha & 0xFFFF, scale) << 16 |
                         to_byte(blue_alpha >> 16, pk_splat_float(1.0f / PK_POINT_SCALE)) << 24;
        pk_store_ints(colors + i, (pk_ints)words);
    }
}

/* A vector of points on its way through the entries. */
typedef struct probe {
    pk_pairs red_green, blue_alpha;
    pk_ints level, entry, distance, second_distance;
} probe;

PK_INLINE void try_entry(probe *p, const struct pk_ordered_entry *item, bool wins_ties)
{
    pk_ints distance = distances_to(item->point, p->red_green, p->blue_alpha);
    pk_ints keeps = wins_ties ? distance > p->distance : distance >= p->distance;
    p->entry = pk_select_ints(keeps, p->entry, pk_splat_int(item->entry));
    p->second_distance = pk_min_ints(p->second_distance, pk_max_ints(p->distance, distance));
    p->distance = pk_min_ints(p->distance, distance);
}

/* Four channels whose sum differs by `gap` are at least gap * gap / 4 apart. */
PK_INLINE bool is_within_reach(pk_ints gap, pk_ints reach)
{
    gap = pk_max_ints(gap, pk_splat_int(0));
    return pk_any(pk_dot_pairs((pk_pairs)gap, (pk_pairs)gap) >> 2 <= reach);
}

PK_INLINE int first_at_level(const pk_entry_order *order, int32_t level)
{
    uint32_t first = 0;
    for (uint32_t left = order->count; left > 1; left -= left / 2)
        first += order->items[first + left / 2].level < level ? left / 2 : 0;
    return (int)first;
}

/* Walks up and then down from the points' own level, a few entries between checks. */
PK_INLINE void walk_entries(const pk_entry_order *order, probe *p, bool wants_second)
{
    enum { STRIDE = 8, FEW = 16 };
    const struct pk_ordered_entry *items = order->items;
    const pk_ints *reach = wants_second ? &p->second_distance : &p->distance;
    int count = (int)order->count;
    if (count <= FEW) {
        for (int i = 0; i < count; i++)
            try_entry(p, &items[i], false);
        return;
    }
    int start = pk_max(first_at_level(order, p->level[0]) - STRIDE / 2, 0);
    for (int i = start; i < count && is_within_reach(items[i].level - p->level, *reach);)
        for (int end = pk_min(i + STRIDE, count); i < end; i++)
            try_entry(p, &items[i], false);
    for (int i = start - 1; i >= 0 && is_within_reach(p->level - items[i].level, *reach);)
        for (int end = pk_max(i - STRIDE, -1); i > end; i--)
            try_entry(p, &items[i], true);
}

/* Lanes past the end repeat the last point, or they would prolong the walk. */
PK_INLINE pk_pairs load_run(const pk_channel_pair *from, uint32_t count)
{
    if (count >= PK_LANES)
        return load_pairs(from);
    pk_channel_pair run[PK_LANES];
    for (uint32_t lane = 0; lane < PK_LANES; lane++)
        run[lane] = from[lane < count ? lane : count - 1];
    return load_pairs(run);
}

PK_INLINE void match_points(const pk_entry_order *order, const pk_points *points,
                            const pk_matches *matches, bool wants_second)
{
    pk_pairs ones = splat_pair((pk_channel_pair){1, 1});
    pk_ints far = pk_splat_int(PK_POINT_FAR);
    for (uint32_t i = 0; i < points->count; i += PK_LANES) {
        probe p = {.red_green = load_run(points->red_green + i, points->count - i),
                   .blue_alpha = load_run(points->blue_alpha + i, points->count - i),
                   .distance = far,
                   .second_distance = far};
        p.level = pk_dot_pairs(p.red_green, ones) + pk_dot_pairs(p.blue_alpha, ones);
        walk_entries(order, &p, wants_second);
        pk_store_ints(matches->entries + i, p.entry);
        pk_store_ints(matches->distances + i, p.distance);
        if (wants_second)
            pk_store_ints(matches->second_distances + i, p.second_distance);
    }
}

void PK_KERNEL(pk_match_points)(const pk_entry_order *order, const pk_points *points,
                                const pk_matches *matches)
{
    if (matches->second_distances)
        match_points(order, points, matches, true);
    else
        match_points(order, points, matches, false);
}

uint32_t PK_KERNEL(pk_find_reaching)(const pk_points *points, const int32_t *reaches,
                                     pk_point centre, uint32_t *found)
{
    const pk_points all = *points;
    uint32_t count = 0;
    for (uint32_t run = 0; run < all.count; run += PK_POINT_PADDING) {
        uint64_t beyond = all.count - run < PK_POINT_PADDING ? UINT64_MAX << (all.count - run) : 0;
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < PK_POINT_PADDING; lane += PK_LANES) {
            pk_ints distance = distances_to(centre, load_pairs(all.red_green + run + lane),
                                            load_pairs(all.blue_alpha + run + lane));
            beyond |= (uint64_t)pk_mask_bits(distance > pk_load_ints(reaches + run + lane)) << lane;
        }
        for (uint64_t bits = ~beyond; bits; bits &= bits - 1)
            found[count++] = run + (uint32_t)__builtin_ctzll(bits);
    }
    return count;
}
