/* The best order is a minimum feedback arc set. A greedy order comes first, and then each cluster
 * in turn moves to its best place, until none moves. */
#include "passes/paint_search.h"

enum { MOST_PASSES = 6 };

/* What it costs to draw a cluster after `other`, rather than before it. */
typedef struct regret {
    uint32_t other;
    float area;
} regret;

typedef struct sorter {
    const pk_cluster *clusters;
    pk_draw_order order;
    uint32_t *turns; /* each cluster's place in the order, or PK_NONE */
    uint32_t *first_regrets;
    regret *regrets;
    float change_area; /* what a change of material is worth */
    float move_area;   /* what a move must mend */
    /* Each cluster's area over, and under, those that are not yet placed. */
    double *covers, *covered;
    double *by_turn; /* zeros, for move_to_best_place */
} sorter;

void pk_merge_overlaps(const pk_arena *parent, pk_overlaps *overlaps, const uint32_t *names)
{
    if (!overlaps->count)
        return;
    pk_arena scratch = pk_scratch(parent);
    uint32_t count = 0, *pairs = PK_NEW(&scratch, uint32_t, overlaps->count);
    float *areas = PK_NEW(&scratch, float, overlaps->count);
    for (uint32_t i = 0; i < overlaps->count; i++) {
        pk_overlap old = overlaps->items[i];
        uint32_t front = names ? names[old.front] : old.front;
        uint32_t back = names ? names[old.back] : old.back;
        pairs[count] = front << 16 | back;
        areas[count] = old.area;
        count += front != back && front != PK_NONE && back != PK_NONE;
    }
    uint32_t *numbers = PK_NEW(&scratch, uint32_t, count);
    overlaps->count = pk_weld(&scratch, pairs, count, sizeof *pairs, numbers);
    for (uint32_t i = 0; i < overlaps->count; i++)
        overlaps->items[i] = (pk_overlap){pairs[i] >> 16, (uint16_t)pairs[i], 0};
    for (uint32_t i = 0; i < count; i++)
        overlaps->items[numbers[i]].area += areas[i];
    pk_release(&scratch);
}

static bool is_drawn(const sorter *state, pk_overlap overlap)
{
    return state->turns[overlap.front] != PK_NONE && state->turns[overlap.back] != PK_NONE;
}

static void index_regrets(pk_arena *arena, sorter *state, pk_overlaps overlaps, uint32_t count)
{
    uint32_t *ends = state->first_regrets = PK_NEW(arena, uint32_t, count + 1);
    for (uint32_t i = 0; i < overlaps.count; i++) {
        ends[overlaps.items[i].front] += is_drawn(state, overlaps.items[i]);
        ends[overlaps.items[i].back] += is_drawn(state, overlaps.items[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        ends[i + 1] += ends[i];
    state->regrets = PK_NEW(arena, regret, ends[count]);
    for (uint32_t i = 0; i < overlaps.count; i++) {
        pk_overlap overlap = overlaps.items[i];
        if (!is_drawn(state, overlap))
            continue;
        state->regrets[--ends[overlap.back]] = (regret){overlap.front, overlap.area};
        state->regrets[--ends[overlap.front]] = (regret){overlap.back, -overlap.area};
        state->covers[overlap.front] += overlap.area;
        state->covered[overlap.back] += overlap.area;
    }
}

/* Below zero, a cluster is ready. Of those the best has the last one's material, and then nearly
 * its cells, so that different orders have long runs in common. */
static double harm_of(const sorter *state, uint32_t cluster, const pk_cluster *last)
{
    static const double nothing = 1e-9;
    const pk_cluster *next = &state->clusters[cluster];
    bool goes_on = last && last->material == next->material;
    if (state->covers[cluster] > nothing + (goes_on ? state->change_area : 0))
        return state->covers[cluster] / (fabs(state->covered[cluster]) + nothing);
    if (!goes_on)
        return -1;
    return pk_count_cells(pk_cells_of_either(last->cells, next->cells)) -
           pk_count_cells(pk_cells_of_both(last->cells, next->cells)) - 2 - PK_VIEW_CELL_COUNT;
}

static void place_greedily(sorter *state)
{
    uint32_t *clusters = state->order.clusters, count = state->order.count;
    const pk_cluster *last = NULL;
    for (uint32_t placed = 0; placed < count; placed++) {
        uint32_t best = placed;
        double least = INFINITY;
        for (uint32_t i = placed; i < count; i++) {
            double harm = harm_of(state, clusters[i], last);
            best = harm < least ? i : best;
            least = harm < least ? harm : least;
        }
        uint32_t chosen = clusters[best];
        memmove(&clusters[placed + 1], &clusters[placed], (best - placed) * sizeof *clusters);
        clusters[placed] = chosen;
        state->turns[chosen] = placed;
        last = &state->clusters[chosen];
        for (uint32_t i = state->first_regrets[chosen]; i < state->first_regrets[chosen + 1]; i++) {
            regret own = state->regrets[i];
            (own.area > 0 ? state->covers : state->covered)[own.other] -= fabsf(own.area);
        }
    }
}

/* What the changes of material are worth that a cluster would add just before a turn. */
static double parting_area(const sorter *state, uint32_t cluster, uint32_t before, uint32_t after)
{
    uint32_t own = state->clusters[cluster].material, sides[2] = {before, after};
    for (int i = 0; i < 2; i++)
        sides[i] = sides[i] < state->order.count
                       ? state->clusters[state->order.clusters[sides[i]]].material
                       : PK_NONE;
    return (double)state->change_area *
           ((sides[0] != own) + (sides[1] != own) - (sides[0] != sides[1]));
}

static bool move_to_best_place(sorter *state, uint32_t from)
{
    uint32_t *clusters = state->order.clusters, moved = clusters[from], best = from;
    const regret *first = &state->regrets[state->first_regrets[moved]];
    const regret *end = &state->regrets[state->first_regrets[moved + 1]];
    double present = 0;
    for (const regret *own = first; own < end; own++) {
        uint32_t turn = state->turns[own->other];
        state->by_turn[turn] += own->area;
        present += (turn < from) == (own->area > 0) ? fabsf(own->area) : 0;
    }
    double least = parting_area(state, moved, from - 1, from + 1) - state->move_area - 1e-9;
    for (int step = -1; step <= 1; step += 2) {
        /* Once it has spoiled more than it could mend, no place further on is better. */
        double change = 0;
        for (uint32_t i = from + step; i < state->order.count && change - present < least;
             i += step) {
            change += step * state->by_turn[i];
            double total =
                change < least ? change + parting_area(state, moved, i, i + step) : least;
            best = total < least ? i : best;
            least = total < least ? total : least;
        }
    }
    for (const regret *own = first; own < end; own++)
        state->by_turn[state->turns[own->other]] = 0;
    for (uint32_t i = from, step = best > from ? 1 : -1; i != best; i += step)
        state->turns[clusters[i] = clusters[i + step]] = i;
    state->turns[clusters[best] = moved] = best;
    return best != from;
}

static sorter make_sorter(pk_arena *arena, const pk_paint_search *search, pk_cells cells,
                          pk_overlaps overlaps, pk_draw_order order)
{
    uint32_t count = search->painting->cluster_count;
    sorter state = {.clusters = search->clusters,
                    .order = order,
                    .turns = PK_NEW(arena, uint32_t, count),
                    .change_area = (float)pk_count_cells(cells) *
                                   search->request->prices.material_change / search->area_price,
                    .covers = PK_NEW(arena, double, count),
                    .covered = PK_NEW(arena, double, count),
                    .by_turn = PK_NEW(arena, double, count)};
    memset(state.turns, 0xFF, count * sizeof *state.turns);
    for (uint32_t turn = 0; turn < order.count; turn++)
        state.turns[order.clusters[turn]] = turn;
    index_regrets(arena, &state, overlaps, count);
    return state;
}

static void move_clusters(sorter *state)
{
    bool has_moved = true;
    for (int pass = 0; pass < MOST_PASSES && has_moved; pass++) {
        has_moved = false;
        for (uint32_t i = 0; i < state->order.count; i++)
            has_moved |= move_to_best_place(state, i);
    }
}

pk_draw_order pk_order_clusters(pk_arena *arena, const pk_paint_search *search, pk_cells cells,
                                pk_overlaps overlaps, float *wrong_area)
{
    pk_draw_order order = {.clusters = PK_NEW(arena, uint32_t, search->painting->cluster_count)};
    for (uint32_t i = 0; i < search->painting->cluster_count; i++)
        if (pk_count_cells(pk_cells_of_both(search->clusters[i].cells, cells)))
            order.clusters[order.count++] = i;
    pk_arena scratch = pk_scratch(arena);
    sorter state = make_sorter(&scratch, search, cells, overlaps, order);
    place_greedily(&state);
    move_clusters(&state);
    *wrong_area = 0;
    for (uint32_t i = 0; i < overlaps.count; i++) {
        pk_overlap overlap = overlaps.items[i];
        if (is_drawn(&state, overlap) && state.turns[overlap.front] < state.turns[overlap.back])
            *wrong_area += overlap.area;
    }
    pk_release(&scratch);
    return order;
}

void pk_mend_order(const pk_arena *parent, const pk_paint_search *search, pk_cells cells,
                   pk_overlaps overlaps, pk_draw_order order)
{
    const pk_paint_prices *prices = &search->request->prices;
    pk_arena scratch = pk_scratch(parent);
    sorter state = make_sorter(&scratch, search, cells, overlaps, order);
    state.move_area =
        ((float)pk_count_cells(cells) * prices->cluster + PK_VIEW_CELL_COUNT * prices->place) /
        search->area_price;
    move_clusters(&state);
    pk_release(&scratch);
}
