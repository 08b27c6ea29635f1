/* Orders that were each found by themselves would have little in common. So clusters go on joining,
 * as if a cell could leave out any part of one, into chains that every order keeps together unless
 * that spoils pixels. */
#include "passes/paint_search.h"

#include "base/parallel.h"

static pk_paint_search copy_search(pk_arena *arena, const pk_paint_search *search)
{
    pk_paint_search copy = *search;
    copy.painting = PK_COPY(arena, search->painting, 1);
    copy.painting->clusters =
        PK_COPY(arena, search->painting->clusters, search->request->mesh.triangle_count);
    copy.clusters = PK_COPY(arena, search->clusters, search->painting->cluster_count);
    for (pk_overlaps *zone = copy.overlaps; zone < copy.overlaps + PK_VIEW_CELL_COUNT; zone++)
        zone->items = PK_COPY(arena, zone->items, zone->count);
    return copy;
}

/* Sets the painting's sequence, and returns each cluster's chain, which is a cluster of `chained`.
 * Grouping by chain after each round keeps together what joined in earlier ones. */
static const uint32_t *join_chains(pk_arena *arena, const pk_paint_search *search,
                                   pk_paint_search *chained)
{
    static const float idle_share = 0.05f;
    pk_painting *painting = search->painting;
    uint32_t count = painting->cluster_count;
    uint32_t *chains = pk_make_sets(arena, count), *keys = PK_NEW(arena, uint32_t, count);
    painting->sequence = pk_make_sets(arena, count);
    *chained = copy_search(arena, search);
    bool goes_on = true;
    for (int round = 0; round < PK_MOST_JOINING_ROUNDS && goes_on; round++) {
        goes_on = pk_join_clusters_once(arena, chained, idle_share);
        for (uint32_t face = 0; face < search->request->mesh.triangle_count; face++)
            if (painting->clusters[face] != PK_NONE)
                chains[painting->clusters[face]] = chained->painting->clusters[face];
        for (uint32_t i = 0; i < count; i++)
            keys[i] = chains[painting->sequence[i]];
        uint32_t *grouped = pk_group_by(arena, keys, count, count).members;
        for (uint32_t i = 0; i < count; i++)
            grouped[i] = painting->sequence[grouped[i]];
        painting->sequence = grouped;
    }
    return chains;
}

typedef struct orderer {
    const pk_paint_search *search;
    pk_paint_search chained;
    const uint32_t *chains;                       /* of the clusters */
    pk_groups places;                             /* in the sequence, by chain */
    pk_draw_order orders[PK_VIEW_CELL_COUNT + 1]; /* for all sides, and then by zone */
} orderer;

/* Orders the chains, and then mends that order cluster by cluster. */
static void find_order(pk_job *job, void *context, uint32_t index)
{
    orderer *state = context;
    const pk_paint_search *search = state->search;
    pk_cells cells = index ? search->zones[index - 1] : PK_ALL_CELLS;
    if (!pk_count_cells(cells))
        return;
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t count = search->painting->cluster_count, *names = PK_NEW(&scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = pk_count_cells(pk_cells_of_both(search->clusters[i].cells, cells))
                       ? state->chains[i]
                       : PK_NONE;
    pk_overlaps overlaps = pk_gather_overlaps(&scratch, search, cells), of_chains = overlaps;
    of_chains.items = PK_COPY(&scratch, overlaps.items, overlaps.count);
    pk_merge_overlaps(&scratch, &of_chains, names);
    pk_draw_order chains =
        pk_order_clusters(&scratch, &state->chained, cells, of_chains, &(float){0});

    pk_draw_order order = {.clusters = PK_NEW(&job->arena, uint32_t, count)};
    for (uint32_t turn = 0; turn < chains.count; turn++) {
        const uint32_t *first = &state->places.first[chains.clusters[turn]];
        for (uint32_t place = first[0]; place < first[1]; place++)
            if (names[search->painting->sequence[place]] != PK_NONE)
                order.clusters[order.count++] = search->painting->sequence[place];
    }
    pk_mend_order(&scratch, search, cells, overlaps, order);
    state->orders[index] = order;
    pk_release(&scratch);
}

static uint32_t add_order(pk_painting *painting, pk_draw_order order)
{
    for (uint32_t i = 0; i < painting->order_count; i++)
        if (painting->orders[i].count == order.count &&
            !memcmp(painting->orders[i].clusters, order.clusters, order.count * sizeof(uint32_t)))
            return i;
    painting->orders[painting->order_count] = order;
    return painting->order_count++;
}

void pk_find_orders(pk_job *job, const pk_paint_search *search)
{
    pk_painting *painting = search->painting;
    orderer state = {.search = search};
    state.chains = join_chains(&job->arena, search, &state.chained);
    state.places = pk_group_by(&job->arena, state.chains, painting->cluster_count,
                               state.chained.painting->cluster_count);
    pk_parallel_for(job, PK_COUNT(state.orders), find_order, &state);
    painting->orders = PK_NEW(&job->arena, pk_draw_order, PK_COUNT(state.orders));
    add_order(painting, state.orders[0]);
    for (uint32_t zone = 0; zone < PK_VIEW_CELL_COUNT; zone++)
        for (uint32_t cell = zone; cell < PK_VIEW_CELL_COUNT; cell++)
            if (pk_has_cell(search->zones[zone], cell))
                painting->order_of_cell[cell] =
                    (uint8_t)add_order(painting, state.orders[zone + 1]);
}
