/* The best order is a minimum feedback arc set. A greedy order comes first, and then each cluster
 * in turn moves to its best place, until none moves. */
#include "passes/paint_survey.h"

enum { MOST_PASSES = 8 };

typedef struct sorter {
    const pk_overlap *overlaps;
    pk_groups touching; /* for each cluster, twice an overlap's index, plus 1 if it is the back */
    const uint32_t *materials;
    pk_draw_order order;
    double *covers, *covered; /* each cluster's area over, and under, those not yet placed */
    double *regrets;          /* zeros, for move_to_best_place */
} sorter;

/* Adds to `fronts` the area of each cluster over this one, and to `backs` of each under it. */
static void spread(const sorter *state, uint32_t cluster, double *fronts, double front_factor,
                   double *backs, double back_factor)
{
    for (uint32_t i = state->touching.first[cluster]; i < state->touching.first[cluster + 1]; i++) {
        uint32_t member = state->touching.members[i];
        pk_overlap overlap = state->overlaps[member / 2];
        if (member % 2)
            fronts[overlap.front] += front_factor * overlap.area;
        else
            backs[overlap.back] += back_factor * overlap.area;
    }
}

static void place_greedily(sorter *state)
{
    static const double nothing = 1e-9;
    uint32_t *clusters = state->order.clusters, count = state->order.count, material = PK_NONE;
    for (uint32_t i = 0; i < count; i++)
        spread(state, clusters[i], state->covers, 1, state->covered, 1);
    for (uint32_t placed = 0; placed < count; placed++) {
        uint32_t best = placed;
        double least = INFINITY;
        for (uint32_t i = placed; i < count && least >= 0; i++) {
            uint32_t cluster = clusters[i];
            double harm = state->covers[cluster] > nothing
                              ? state->covers[cluster] / (fabs(state->covered[cluster]) + nothing)
                              : -(state->materials[cluster] == material);
            best = harm < least ? i : best;
            least = harm < least ? harm : least;
        }
        uint32_t chosen = clusters[best];
        memmove(&clusters[placed + 1], &clusters[placed], (best - placed) * sizeof *clusters);
        clusters[placed] = chosen;
        material = state->materials[chosen];
        spread(state, chosen, state->covers, -1, state->covered, -1);
    }
}

static bool move_to_best_place(sorter *state, uint32_t from)
{
    uint32_t *clusters = state->order.clusters, moved = clusters[from], best = from;
    /* What it costs to draw this cluster after each other one, rather than before it. */
    spread(state, moved, state->regrets, 1, state->regrets, -1);
    double least = -1e-9;
    for (int step = -1; step <= 1; step += 2) {
        double change = 0;
        for (uint32_t i = from + step; i < state->order.count; i += step) {
            change += step * state->regrets[clusters[i]];
            best = change < least ? i : best;
            least = change < least ? change : least;
        }
    }
    spread(state, moved, state->regrets, -1, state->regrets, 1);
    for (uint32_t i = from, step = best > from ? 1 : -1; i != best; i += step)
        clusters[i] = clusters[i + step];
    clusters[best] = moved;
    return best != from;
}

pk_draw_order pk_order_clusters(pk_arena *arena, pk_overlaps overlaps, const bool *is_wanted,
                                const uint32_t *materials, uint32_t cluster_count)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t *ends = PK_NEW(&scratch, uint32_t, 2 * (size_t)overlaps.count);
    for (uint32_t i = 0; i < overlaps.count; i++) {
        ends[2 * i] = overlaps.items[i].front;
        ends[2 * i + 1] = overlaps.items[i].back;
    }
    sorter state = {overlaps.items,
                    pk_group_by(&scratch, ends, 2 * overlaps.count, cluster_count),
                    materials,
                    {PK_NEW(arena, uint32_t, cluster_count), 0},
                    PK_NEW(&scratch, double, cluster_count),
                    PK_NEW(&scratch, double, cluster_count),
                    PK_NEW(&scratch, double, cluster_count)};
    for (uint32_t i = 0; i < cluster_count; i++)
        if (is_wanted[i])
            state.order.clusters[state.order.count++] = i;
    place_greedily(&state);
    bool has_moved = true;
    for (int pass = 0; pass < MOST_PASSES && has_moved; pass++) {
        has_moved = false;
        for (uint32_t i = 0; i < state.order.count; i++)
            has_moved |= move_to_best_place(&state, i);
    }
    pk_release(&scratch);
    return state.order;
}
