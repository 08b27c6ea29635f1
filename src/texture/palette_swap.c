#include "texture/palette_search.h"

enum { CANDIDATES = 64, TRIED_BITS = 11 };

/* Keeps the search's matches and utilities true while single entries change. */
typedef struct swapper {
    pk_palette_search *search;
    uint32_t least_useful;
    double *relief; /* by entry: how much of its utility the candidate would take over */
    uint32_t *reached, reached_count;
    uint32_t *touched; /* the entries that have relief */
    pk_points gathered;
    pk_matches rematched;
    double *running_excess;
} swapper;

static void find_least_useful(swapper *s)
{
    const struct pk_cluster *clusters = s->search->clusters;
    s->least_useful = 0;
    for (uint32_t i = 1; i < s->search->entries.count; i++)
        if (clusters[i].utility < clusters[s->least_useful].utility)
            s->least_useful = i;
}

/* Finds the samples for which `point` is, or would be, one of the nearest two entries. */
static void find_reached(swapper *s, pk_point point)
{
    const pk_palette_search *search = s->search;
    s->reached_count = PK_DISPATCH(search->job->instruction_set, pk_find_reaching)(
        &search->samples.points, search->matches.second_distances, point, s->reached);
}

/* The change in error if the candidate replaces the entry that suits it best. */
static double judge(swapper *s, pk_point candidate, uint32_t *replaced)
{
    const pk_samples samples = s->search->samples;
    const pk_matches matches = s->search->matches;
    find_reached(s, candidate);
    double gain = 0;
    uint32_t touched_count = 0;
    for (uint32_t n = 0; n < s->reached_count; n++) {
        uint32_t i = s->reached[n], entry = (uint32_t)matches.entries[i];
        int32_t distance = pk_point_distance(candidate, pk_point_at(&samples.points, i));
        int32_t farther = pk_max(distance, matches.distances[i]);
        double weight = samples.weights[i];
        gain += weight * (farther - distance);
        s->touched[touched_count] = entry;
        touched_count += s->relief[entry] == 0;
        s->relief[entry] += weight * (matches.second_distances[i] - farther) + 0x1p-20;
    }
    *replaced = s->least_useful;
    double least_loss = s->search->clusters[s->least_useful].utility;
    for (uint32_t n = 0; n < touched_count; n++) {
        uint32_t entry = s->touched[n];
        double loss = s->search->clusters[entry].utility - s->relief[entry];
        s->relief[entry] = 0;
        if (loss < least_loss) {
            least_loss = loss;
            *replaced = entry;
        }
    }
    return least_loss - gain;
}

static void rematch_reached(swapper *s)
{
    pk_palette_search *search = s->search;
    const pk_matches now = s->rematched, kept = search->matches;
    s->gathered.count = s->reached_count;
    for (uint32_t n = 0; n < s->reached_count; n++)
        pk_set_point(&s->gathered, n, pk_point_at(&search->samples.points, s->reached[n]));
    PK_DISPATCH(search->job->instruction_set, pk_match_points)(&search->order, &s->gathered, &now);
    for (uint32_t n = 0; n < s->reached_count; n++) {
        uint32_t i = s->reached[n];
        double weight = search->samples.weights[i];
        search->clusters[kept.entries[i]].utility -=
            weight * (kept.second_distances[i] - kept.distances[i]);
        search->clusters[now.entries[n]].utility +=
            weight * (now.second_distances[n] - now.distances[n]);
        kept.entries[i] = now.entries[n];
        kept.distances[i] = now.distances[n];
        kept.second_distances[i] = now.second_distances[n];
    }
}

/* Follows `judge` of the same candidate. */
static void replace(swapper *s, uint32_t entry, pk_point candidate, uint32_t value)
{
    pk_palette_search *search = s->search;
    pk_point old = pk_point_at(&search->entries, entry);
    pk_set_point(&search->entries, entry, candidate);
    search->values[entry] = value;
    pk_update_entry_order(&search->order, &search->entries);
    rematch_reached(s);
    find_reached(s, old);
    rematch_reached(s);
    find_least_useful(s);
}

/* Returns the whole excess. */
static double add_up_excess(swapper *s)
{
    const pk_palette_search *search = s->search;
    double total = 0;
    for (uint32_t i = 0; i < search->samples.points.count; i++)
        s->running_excess[i] = total += (double)search->samples.weights[i] *
                                        pk_max(search->matches.distances[i] - search->floors[i], 0);
    return total;
}

/* Draws a sample by its excess, and a point on the way to it from its entry. */
static pk_point draw_candidate(swapper *s, double excess)
{
    pk_palette_search *search = s->search;
    double share = excess * pk_random_between(&search->random, 0, 1);
    uint32_t sample = 0;
    for (uint32_t left = search->samples.points.count; left > 1; left -= left / 2)
        sample += s->running_excess[sample + left / 2 - 1] <= share ? left / 2 : 0;
    float way = pk_minf(pk_random_between(&search->random, 0.2f, 1.5f), 1);
    pk_point_sum blend = {0};
    pk_add_point(&blend, pk_point_at(&search->samples.points, sample), way);
    pk_add_point(&blend, pk_point_at(&search->entries, (uint32_t)search->matches.entries[sample]),
                 1 - way);
    return pk_mean_point(&blend);
}

void pk_swap_entries(pk_palette_search *search, uint32_t attempts)
{
    uint32_t sample_count = search->samples.points.count;
    if (search->entries.count < 3 || attempts == 0)
        return;
    pk_arena scratch = pk_scratch(search->arena);
    swapper s = {.search = search,
                 .relief = PK_NEW(&scratch, double, search->entries.count),
                 .reached = PK_NEW(&scratch, uint32_t, sample_count),
                 .touched = PK_NEW(&scratch, uint32_t, search->entries.count + 1),
                 .gathered = pk_new_points(&scratch, sample_count),
                 .rematched = pk_new_matches(&scratch, sample_count),
                 .running_excess = PK_NEW(&scratch, double, sample_count)};
    pk_points candidates = pk_new_points(&scratch, CANDIDATES);
    uint64_t *tried = PK_NEW(&scratch, uint64_t, 1 << TRIED_BITS); /* values, plus 1 */
    find_least_useful(&s);
    double excess = add_up_excess(&s);
    for (uint32_t done = 0; done < attempts && excess > 0; done += CANDIDATES) {
        uint32_t values[CANDIDATES], entry;
        for (uint32_t i = 0; i < CANDIDATES; i++)
            pk_set_point(&candidates, i, draw_candidate(&s, excess));
        pk_snap_points(search->job, search->code, &candidates, values, &candidates);
        for (uint32_t i = 0; i < CANDIDATES; i++) {
            uint64_t *slot = &tried[values[i] * 0x9E3779B1u >> (32 - TRIED_BITS)];
            if (*slot == (uint64_t)values[i] + 1)
                continue;
            *slot = (uint64_t)values[i] + 1;
            pk_point candidate = pk_point_at(&candidates, i);
            if (judge(&s, candidate, &entry) < -1e-7 * search->error)
                replace(&s, entry, candidate, values[i]);
        }
    }
    pk_release(&scratch);
    pk_measure_palette(search);
}
