#include "texture/palette_search.h"

#include "base/index.h"

#include <string.h>

static uint32_t deepest_breath(uint32_t max_entries)
{
    return 2 + max_entries / 8;
}

void pk_measure_palette(pk_palette_search *search)
{
    const pk_samples samples = search->samples;
    const pk_matches matches = search->matches;
    pk_update_entry_order(&search->order, &search->entries);
    PK_DISPATCH(search->job->instruction_set, pk_match_points)
    (&search->order, &samples.points, &matches);
    memset(search->clusters, 0, search->entries.count * sizeof *search->clusters);
    double error = 0;
    for (uint32_t i = 0; i < samples.points.count; i++) {
        struct pk_cluster *cluster = &search->clusters[matches.entries[i]];
        double weight = samples.weights[i];
        pk_add_point(&cluster->sum, pk_point_at(&samples.points, i), weight);
        cluster->excess += weight * pk_max(matches.distances[i] - search->floors[i], 0);
        cluster->utility += weight * (matches.second_distances[i] - matches.distances[i]);
        error += weight * matches.distances[i];
    }
    search->error = error;
}

void pk_use_samples(pk_palette_search *search, pk_samples samples)
{
    uint32_t count = samples.points.count;
    search->samples = samples;
    search->matches = pk_new_matches(search->arena, count);
    search->floors = PK_NEW(search->arena, int32_t, count);
    pk_points snapped = pk_new_points(search->arena, count);
    pk_snap_points(search->job, search->code, &samples.points,
                   PK_NEW(search->arena, uint32_t, count), &snapped);
    for (uint32_t i = 0; i < count; i++)
        search->floors[i] =
            pk_point_distance(pk_point_at(&samples.points, i), pk_point_at(&snapped, i));
    pk_measure_palette(search);
}

pk_palette_search pk_start_palette_search(const pk_job *job, pk_arena *arena, pk_color_code code,
                                          uint32_t max_entries, pk_samples samples)
{
    uint32_t room = max_entries + deepest_breath(max_entries);
    pk_palette_search search = {
        .job = job,
        .arena = arena,
        .code = code,
        .max_entries = max_entries,
        .entries = pk_new_points(arena, room),
        .values = PK_NEW(arena, uint32_t, room),
        .order = {0, PK_NEW(arena, struct pk_ordered_entry, room)},
        .clusters = PK_NEW(arena, struct pk_cluster, room),
        .spare_points = pk_new_points(arena, room),
        .spare_values = PK_NEW(arena, uint32_t, room),
        .ranking = PK_NEW(arena, uint64_t, room),
        .shares = PK_NEW(arena, double, room),
    };
    search.entries.count = 1;
    pk_set_point(&search.entries, 0, pk_point_at(&samples.points, 0));
    pk_snap_points(job, code, &search.entries, search.values, &search.entries);
    pk_use_samples(&search, samples);
    return search;
}

/* False if no entry could get closer to its samples' mean. */
static bool move_to_means(pk_palette_search *search)
{
    pk_points *moved = &search->spare_points;
    moved->count = search->entries.count;
    for (uint32_t i = 0; i < moved->count; i++) {
        const pk_point_sum *sum = &search->clusters[i].sum;
        pk_set_point(moved, i, sum->weight ? pk_mean_point(sum) : pk_point_at(&search->entries, i));
    }
    pk_snap_points(search->job, search->code, moved, search->spare_values, moved);
    bool any = false;
    for (uint32_t i = 0; i < moved->count; i++) {
        if (search->spare_values[i] == search->values[i] || !search->clusters[i].sum.weight)
            continue;
        pk_point mean = pk_mean_point(&search->clusters[i].sum), to = pk_point_at(moved, i);
        if (pk_point_distance(mean, to) <
            pk_point_distance(mean, pk_point_at(&search->entries, i))) {
            pk_set_point(&search->entries, i, to);
            search->values[i] = search->spare_values[i];
            any = true;
        }
    }
    return any;
}

void pk_settle_palette(pk_palette_search *search, int steps)
{
    for (int step = 0; step < steps && move_to_means(search); step++)
        pk_measure_palette(search);
}

/* Sorts upwards by a score that is not negative. */
static uint64_t ranked(double score, uint32_t entry)
{
    float narrow = (float)score;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return (uint64_t)(bits >> 15) << 32 | entry;
}

/* Gives up to `wanted` of the worst clusters one more entry each, at a sample drawn by its share of
 * the excess, and tells how many got one. With `jitter`, lesser clusters have a chance too. */
static uint32_t add_entries(pk_palette_search *search, uint32_t wanted, float jitter)
{
    uint32_t count = search->entries.count;
    for (uint32_t i = 0; i < count; i++) {
        float luck = pk_random_between(&search->random, 1 - jitter, 1);
        search->ranking[i] = ranked(search->clusters[i].excess * luck, i);
        search->shares[i] = INFINITY;
    }
    pk_sort_keys(search->arena, search->ranking, count);
    for (uint32_t i = 0; i < wanted && i < count; i++) {
        uint32_t entry = (uint32_t)search->ranking[count - 1 - i];
        search->shares[entry] =
            search->clusters[entry].excess * pk_random_between(&search->random, 0, 0.999f);
    }
    pk_points added = {0, search->entries.red_green + count, search->entries.blue_alpha + count};
    for (uint32_t i = 0; i < search->samples.points.count; i++) {
        double *share = &search->shares[search->matches.entries[i]];
        *share -= (double)search->samples.weights[i] *
                  pk_max(search->matches.distances[i] - search->floors[i], 0);
        if (*share < 0) {
            *share = INFINITY;
            pk_set_point(&added, added.count++, pk_point_at(&search->samples.points, i));
        }
    }
    pk_snap_points(search->job, search->code, &added, search->values + count, &added);
    search->entries.count += added.count;
    pk_measure_palette(search);
    return added.count;
}

/* Removes the entries that `shares` marks with a negative number. */
static void remove_marked(pk_palette_search *search)
{
    uint32_t count = 0, ordered = 0, *new_numbers = search->spare_values;
    for (uint32_t i = 0; i < search->entries.count; i++) {
        new_numbers[i] = search->shares[i] < 0 ? PK_NONE : count;
        pk_set_point(&search->entries, count, pk_point_at(&search->entries, i));
        search->values[count] = search->values[i];
        count += new_numbers[i] != PK_NONE;
    }
    for (uint32_t i = 0; i < search->order.count; i++) {
        uint32_t number = new_numbers[search->order.items[i].entry];
        if (number != PK_NONE)
            search->order.items[ordered++].entry = (int32_t)number;
    }
    search->entries.count = search->order.count = count;
    pk_measure_palette(search);
}

/* Two clusters may have drawn the same value, of which one then has no samples. */
static void remove_idle_entries(pk_palette_search *search)
{
    bool any = false;
    for (uint32_t i = 0; i < search->entries.count; i++) {
        search->shares[i] = search->clusters[i].sum.weight ? 0 : -1;
        any |= search->shares[i] < 0;
    }
    if (any)
        remove_marked(search);
}

void pk_grow_palette(pk_palette_search *search)
{
    enum { MAX_STEPS = 64 };
    remove_idle_entries(search);
    for (int step = 0; step < MAX_STEPS && search->entries.count < search->max_entries; step++) {
        int count = (int)search->entries.count;
        int wanted = pk_min(count / 2 + 1, (int)search->max_entries - count);
        if (!add_entries(search, (uint32_t)wanted, 0))
            break;
        pk_settle_palette(search, 1);
        remove_idle_entries(search);
    }
}

static uint32_t nearest_other_entry(const pk_points *entries, uint32_t entry)
{
    uint64_t nearest = UINT64_MAX;
    for (uint32_t i = 0; i < entries->count; i++) {
        int32_t distance = pk_point_distance(pk_point_at(entries, i), pk_point_at(entries, entry));
        uint64_t key = i == entry ? UINT64_MAX : (uint64_t)distance << 32 | i;
        nearest = key < nearest ? key : nearest;
    }
    return (uint32_t)nearest;
}

/* An entry is often of little use only because its neighbour is close, so that one stays. */
static void remove_least_useful(pk_palette_search *search, uint32_t unwanted)
{
    uint32_t count = search->entries.count;
    for (uint32_t i = 0; i < count; i++) {
        search->ranking[i] = ranked(search->clusters[i].utility, i);
        search->shares[i] = 0;
    }
    pk_sort_keys(search->arena, search->ranking, count);
    for (uint32_t i = 0; unwanted > 0; i++) {
        uint32_t entry = (uint32_t)search->ranking[i];
        if (search->shares[entry] > 0)
            continue;
        search->shares[entry] = -1;
        uint32_t neighbour = nearest_other_entry(&search->entries, entry);
        if (search->shares[neighbour] == 0)
            search->shares[neighbour] = 1;
        unwanted--;
    }
    remove_marked(search);
}

static void copy_entries(pk_points *to, uint32_t *to_values, const pk_points *from,
                         const uint32_t *from_values)
{
    to->count = from->count;
    memcpy(to->red_green, from->red_green, from->count * sizeof *to->red_green);
    memcpy(to->blue_alpha, from->blue_alpha, from->count * sizeof *to->blue_alpha);
    memcpy(to_values, from_values, from->count * sizeof *to_values);
}

void pk_breathe_palette(pk_palette_search *search, int rounds)
{
    uint32_t count = search->entries.count, deepest = deepest_breath(count);
    if (count < search->max_entries || deepest > count / 2)
        return;
    pk_points best = pk_new_points(search->arena, count);
    uint32_t *best_values = PK_NEW(search->arena, uint32_t, count), depth = deepest;
    copy_entries(&best, best_values, &search->entries, search->values);
    double least_error = search->error;
    for (int round = 0; round < rounds; round++) {
        uint32_t added = add_entries(search, depth, 0.75f);
        pk_settle_palette(search, 2);
        remove_least_useful(search, added);
        pk_settle_palette(search, 4);
        if (search->error < least_error) {
            least_error = search->error;
            copy_entries(&best, best_values, &search->entries, search->values);
            continue;
        }
        depth = depth > 1 ? depth * 2 / 3 : deepest;
        if (search->error > least_error * 1.02 || round == rounds - 1) {
            copy_entries(&search->entries, search->values, &best, best_values);
            pk_measure_palette(search);
        }
    }
}
