/* Two zones that join save the memory of an order. Each then sends what only the other needs, and
 * one order must suit both, which only trying can tell. */
#include "passes/paint_search.h"

#include "base/parallel.h"

typedef struct trial {
    uint32_t zones[2];
    float saving;
    pk_overlaps overlaps; /* of both, if they do well together */
    bool is_accepted;
} trial;

typedef struct trials {
    const pk_paint_search *search;
    trial items[PK_VIEW_CELL_COUNT / 2];
    uint32_t count;
} trials;

pk_overlaps pk_gather_overlaps(pk_arena *arena, const pk_paint_search *search, pk_cells cells)
{
    uint32_t total = 0;
    for (uint32_t zone = 0; zone < PK_VIEW_CELL_COUNT; zone++)
        total += pk_has_cell(cells, zone) ? search->overlaps[zone].count : 0;
    pk_overlaps all = {PK_NEW(arena, pk_overlap, total), 0, total};
    for (uint32_t zone = 0; zone < PK_VIEW_CELL_COUNT; zone++)
        for (uint32_t i = 0; pk_has_cell(cells, zone) && i < search->overlaps[zone].count; i++)
            all.items[all.count++] = search->overlaps[zone].items[i];
    pk_merge_overlaps(arena, &all, NULL);
    return all;
}

static float saving(const pk_paint_search *search, uint32_t a, uint32_t b)
{
    const pk_paint_prices *prices = &search->request->prices;
    float places = 0, only_a = 0, only_b = 0;
    for (uint32_t i = 0; i < search->painting->cluster_count; i++) {
        const pk_cluster *cluster = &search->clusters[i];
        bool in_a = pk_has_cell(cluster->cells, a), in_b = pk_has_cell(cluster->cells, b);
        float price = prices->cluster + pk_idle_price(prices, cluster);
        places += (float)(in_a & in_b);
        only_a += (float)(in_a & !in_b) * price;
        only_b += (float)(in_b & !in_a) * price;
    }
    return PK_VIEW_CELL_COUNT * (prices->order + places * prices->place) -
           only_a * (float)pk_count_cells(search->zones[b]) -
           only_b * (float)pk_count_cells(search->zones[a]);
}

static bool is_zone(const pk_paint_search *search, uint32_t cell)
{
    return pk_has_cell(search->zones[cell], cell);
}

static void choose_trials(const pk_arena *parent, trials *chosen, const pk_cells *apart)
{
    const pk_paint_search *search = chosen->search;
    pk_arena scratch = pk_scratch(parent);
    PK_LIST(uint64_t) keys = {0};
    for (uint32_t a = 0; a < PK_VIEW_CELL_COUNT; a++)
        for (uint32_t b = a + 1; is_zone(search, a) && b < PK_VIEW_CELL_COUNT; b++) {
            if (!is_zone(search, b) || pk_count_cells(pk_cells_of_both(apart[a], search->zones[b])))
                continue;
            float saved = saving(search, a, b);
            if (saved >= 1)
                PK_PUSH(&scratch, &keys, (uint64_t)saved << 16 | a << 8 | b);
        }
    if (keys.count)
        pk_sort_keys(&scratch, keys.items, keys.count);
    bool is_taken[PK_VIEW_CELL_COUNT] = {0};
    /* Poor pairs wait, as a better partner may be free in the next round. */
    for (uint32_t i = keys.count; i-- > 0 && keys.items[i] >= keys.items[keys.count - 1] / 3;) {
        uint32_t a = (uint8_t)(keys.items[i] >> 8), b = (uint8_t)keys.items[i];
        if (is_taken[a] || is_taken[b])
            continue;
        is_taken[a] = is_taken[b] = true;
        chosen->items[chosen->count++] =
            (trial){.zones = {a, b}, .saving = (float)(keys.items[i] >> 16)};
    }
    pk_release(&scratch);
}

static void run_trial(pk_job *job, void *context, uint32_t index)
{
    trials *all = context;
    const pk_paint_search *search = all->search;
    trial *pair = &all->items[index];
    pk_arena scratch = pk_scratch(&job->arena);
    pk_cells cells = {0};
    float apart[2], together;
    for (int i = 0; i < 2; i++) {
        uint32_t zone = pair->zones[i];
        pk_order_clusters(&scratch, search, search->zones[zone], search->overlaps[zone], &apart[i]);
        cells = pk_cells_of_either(cells, search->zones[zone]);
    }
    pk_overlaps overlaps = pk_gather_overlaps(&scratch, search, cells);
    pk_order_clusters(&scratch, search, cells, overlaps, &together);
    pair->is_accepted = (together - apart[0] - apart[1]) * search->area_price <= pair->saving;
    if (pair->is_accepted)
        pair->overlaps = (pk_overlaps){PK_COPY(&job->arena, overlaps.items, overlaps.count),
                                       overlaps.count, overlaps.count};
    pk_release(&scratch);
}

/* Makes one zone of these cells, which are whole zones. */
static void join(pk_paint_search *search, pk_cells cells, pk_overlaps overlaps)
{
    bool is_first = true;
    for (uint32_t cell = 0; cell < PK_VIEW_CELL_COUNT; cell++) {
        if (!pk_has_cell(cells, cell))
            continue;
        search->zones[cell] = is_first ? cells : (pk_cells){0};
        search->overlaps[cell] = is_first ? overlaps : (pk_overlaps){0};
        is_first = false;
    }
    for (uint32_t i = 0; i < search->painting->cluster_count; i++) {
        pk_cells *drawing = &search->clusters[i].cells;
        if (pk_count_cells(pk_cells_of_both(*drawing, cells)))
            *drawing = pk_cells_of_either(*drawing, cells);
    }
}

bool pk_join_zones(pk_job *job, pk_paint_search *search, pk_cells apart[PK_VIEW_CELL_COUNT])
{
    trials all = {.search = search};
    choose_trials(&job->arena, &all, apart);
    pk_parallel_for(job, all.count, run_trial, &all);
    for (const trial *pair = all.items; pair < all.items + all.count; pair++) {
        uint32_t a = pair->zones[0], b = pair->zones[1];
        if (pair->is_accepted) {
            join(search, pk_cells_of_either(search->zones[a], search->zones[b]), pair->overlaps);
            apart[a] = pk_cells_of_either(apart[a], apart[b]);
        } else {
            apart[a] = pk_cells_of_either(apart[a], search->zones[b]);
            apart[b] = pk_cells_of_either(apart[b], search->zones[a]);
        }
    }
    return all.count > 0;
}

void pk_join_all_zones(pk_arena *arena, pk_paint_search *search)
{
    join(search, PK_ALL_CELLS, pk_gather_overlaps(arena, search, PK_ALL_CELLS));
}
