/* Every face starts as a cluster, and in rounds they join in pairs. Joining saves a call and the
 * vertices that both have, in the cells that draw both. It wastes time in the cells that draw only
 * one, and spoils pixels where one covers the other or a third must go between them. */
#include "passes/paint_search.h"

#include "passes/ray_sources.h"
#include "passes/split_edges.h"

/* A cluster's partners share a vertex or a place with it, or have a number within NEARBY. */
enum { PARTNERS = 6, NEARBY = 200, INDEX_BITS = 16, MOST_PATCHES = 1200 };

/* An overlap as one of its clusters has it. */
typedef struct contact {
    uint32_t place; /* the other cluster times the cell count, plus the zone */
    float balance;  /* the area, which is negative if the other is in front */
} contact;

/* Which clusters use which vertices, or places. */
typedef struct usage {
    struct use {
        uint32_t cluster, item;
    } * uses;
    pk_groups by_cluster, by_item;
} usage;

/* One round's. */
typedef struct joiner {
    pk_paint_search *search;
    const uint32_t *place_numbers; /* of the vertices, while patches are joined; else NULL */
    float largest_patch;
    float idle_share; /* of a part's price, where a cell has no use for it */

    pk_cells first_cells; /* of the zones */
    usage vertices, places;
    uint32_t *first_contacts;
    contact *contacts;
    float *balances; /* zeros, by a contact's place */
} joiner;

/* `names` has an item for each vertex, or is NULL for the vertices themselves. */
static usage index_uses(pk_arena *arena, const pk_paint_search *search, const uint32_t *names)
{
    const pk_mesh *mesh = &search->request->mesh;
    const uint32_t *clusters = search->painting->clusters;
    usage index = {.uses = PK_NEW(arena, struct use, 3 * (size_t)mesh->triangle_count)};
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t vertex = mesh->indices[corner];
        if (clusters[corner / 3] != PK_NONE)
            index.uses[count++] =
                (struct use){clusters[corner / 3], names ? names[vertex] : vertex};
    }
    uint32_t *keys = PK_NEW(arena, uint32_t, count);
    count = pk_weld(arena, index.uses, count, sizeof *index.uses, keys);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = index.uses[i].cluster;
    index.by_cluster = pk_group_by(arena, keys, count, search->painting->cluster_count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = index.uses[i].item;
    index.by_item = pk_group_by(arena, keys, count, mesh->vertex_count);
    return index;
}

static void index_contacts(pk_arena *arena, joiner *state)
{
    const pk_overlaps *zones = state->search->overlaps;
    uint32_t count = state->search->painting->cluster_count;
    uint32_t *ends = state->first_contacts = PK_NEW(arena, uint32_t, count + 1);
    for (uint32_t zone = 0; zone < PK_VIEW_CELL_COUNT; zone++)
        for (uint32_t i = 0; i < zones[zone].count; i++) {
            ends[zones[zone].items[i].front]++;
            ends[zones[zone].items[i].back]++;
        }
    for (uint32_t i = 0; i < count; i++)
        ends[i + 1] += ends[i];
    state->contacts = PK_NEW(arena, contact, ends[count]);
    for (uint32_t zone = 0; zone < PK_VIEW_CELL_COUNT; zone++)
        for (uint32_t i = 0; i < zones[zone].count; i++) {
            pk_overlap both = zones[zone].items[i];
            state->contacts[--ends[both.front]] =
                (contact){both.back * PK_VIEW_CELL_COUNT + zone, both.area};
            state->contacts[--ends[both.back]] =
                (contact){both.front * PK_VIEW_CELL_COUNT + zone, -both.area};
        }
    state->balances = PK_NEW(arena, float, (size_t)count *PK_VIEW_CELL_COUNT);
}

static bool make_a_patch(const joiner *state, const pk_cluster *a, const pk_cluster *b)
{
    static const float least_flatness = 0.96f;
    float area = a->area + b->area;
    return area <= state->largest_patch &&
           pk_length(pk_add(a->normal, b->normal)) >= least_flatness * area;
}

static float saving(const joiner *state, const pk_cluster *a, const pk_cluster *b,
                    uint32_t shared_vertices)
{
    const pk_paint_prices *prices = &state->search->request->prices;
    pk_cells common = pk_cells_of_both(a->cells, b->cells);
    int both = pk_count_cells(common);
    float shared = (float)shared_vertices * prices->vertex;
    float memory =
        (float)pk_count_cells(pk_cells_of_both(common, state->first_cells)) * prices->place +
        (float)shared_vertices * prices->stored_vertex;
    return (float)both * (prices->cluster + shared) + PK_VIEW_CELL_COUNT * memory -
           (float)(pk_count_cells(a->cells) - both) *
               (state->idle_share * (pk_idle_price(prices, b) - shared)) -
           (float)(pk_count_cells(b->cells) - both) *
               (state->idle_share * (pk_idle_price(prices, a) - shared));
}

/* Keeps a cluster's best partners, as keys that sort by their saving. */
static void offer(const joiner *state, uint32_t a, uint32_t b, uint32_t shared_vertices,
                  uint64_t best[PARTNERS])
{
    const pk_cluster *clusters = state->search->clusters;
    if (a == b || clusters[a].material != clusters[b].material ||
        (state->place_numbers && !make_a_patch(state, &clusters[a], &clusters[b])))
        return;
    float saved = saving(state, &clusters[a], &clusters[b], shared_vertices);
    uint64_t key = saved >= 1 ? (uint64_t)saved << 2 * INDEX_BITS | a << INDEX_BITS | b : 0;
    for (int i = 0; i < PARTNERS && key > best[PARTNERS - 1]; i++) {
        uint64_t lesser = key < best[i] ? key : best[i];
        best[i] ^= key ^ lesser;
        key = lesser;
    }
}

/* Adds `weight` to the marks of the clusters that have an item in common with this one, for each
 * such item, and lists those that had none. */
static uint32_t mark_neighbours(const usage *index, uint32_t cluster, uint32_t weight,
                                uint32_t *marks, uint32_t *marked)
{
    uint32_t count = 0;
    const uint32_t *own = &index->by_cluster.first[cluster];
    for (uint32_t i = own[0]; i < own[1]; i++) {
        const uint32_t *first =
            &index->by_item.first[index->uses[index->by_cluster.members[i]].item];
        for (uint32_t k = first[0]; k < first[1] && k < first[0] + NEARBY; k++) {
            uint32_t other = index->uses[index->by_item.members[k]].cluster;
            marked[count] = other;
            count += !marks[other];
            marks[other] = (marks[other] + weight) | 1;
        }
    }
    return count;
}

static uint64_t *find_partners(pk_arena *arena, const joiner *state)
{
    uint32_t count = state->search->painting->cluster_count;
    uint32_t reach = state->place_numbers ? 0 : NEARBY;
    uint64_t *keys = PK_NEW(arena, uint64_t, (size_t)count * PARTNERS);
    /* A mark is 1, plus 2 for each shared vertex. */
    uint32_t *marks = PK_NEW(arena, uint32_t, count), *marked = PK_NEW(arena, uint32_t, count + 1);
    for (uint32_t a = 0; a < count; a++) {
        uint32_t found = mark_neighbours(&state->vertices, a, 2, marks, marked);
        if (state->place_numbers)
            found += mark_neighbours(&state->places, a, 0, marks, marked + found);
        for (uint32_t b = a > reach ? a - reach : 0; b < count && b < a + reach; b++)
            if (!marks[b])
                offer(state, a, b, 0, &keys[a * PARTNERS]);
        for (uint32_t i = 0; i < found; i++) {
            offer(state, a, marked[i], marks[marked[i]] / 2, &keys[a * PARTNERS]);
            marks[marked[i]] = 0;
        }
    }
    return keys;
}

/* Whether joining would spoil more than `limit`. */
static bool spoils(const joiner *state, uint32_t a, uint32_t b, float limit)
{
    const contact *contacts = state->contacts;
    const uint32_t *first = state->first_contacts;
    for (uint32_t i = first[a]; i < first[a + 1]; i++)
        state->balances[contacts[i].place] += contacts[i].balance;
    float area = 0;
    for (uint32_t i = first[b]; i < first[b + 1] && area <= limit; i++) {
        float own = contacts[i].balance, other = state->balances[contacts[i].place];
        bool is_mutual = contacts[i].place - a * PK_VIEW_CELL_COUNT < PK_VIEW_CELL_COUNT;
        area += is_mutual ? fabsf(own) : pk_minf(fabsf(own), pk_maxf(own < 0 ? other : -other, 0));
    }
    for (uint32_t i = first[a]; i < first[a + 1]; i++)
        state->balances[contacts[i].place] = 0;
    return area > limit;
}

/* `targets` has for each cluster itself, an earlier one that it joins, or PK_NONE to drop it. */
static void renumber(const pk_arena *parent, pk_paint_search *search, uint32_t *targets)
{
    pk_painting *painting = search->painting;
    uint32_t count = 0;
    for (uint32_t i = 0; i < painting->cluster_count; i++) {
        pk_cluster part = search->clusters[i];
        if (targets[i] == i) {
            search->clusters[count] = part;
            targets[i] = count++;
        } else if (targets[i] != PK_NONE) {
            targets[i] = targets[targets[i]];
            pk_cluster *whole = &search->clusters[targets[i]];
            whole->cells = pk_cells_of_either(whole->cells, part.cells);
            whole->triangle_count += part.triangle_count;
            whole->area += part.area;
            whole->normal = pk_add(whole->normal, part.normal);
        }
    }
    painting->cluster_count = count;
    for (uint32_t i = 0; i < search->request->mesh.triangle_count; i++)
        if (painting->clusters[i] != PK_NONE)
            painting->clusters[i] = targets[painting->clusters[i]];
    for (int zone = 0; zone < PK_VIEW_CELL_COUNT; zone++)
        pk_merge_overlaps(parent, &search->overlaps[zone], targets);
}

/* A cluster whose best partner has gone to another waits for the next round, unless its next best
 * is nearly as good. Returns how many pairs joined. */
static uint32_t join_pairs(pk_arena *arena, joiner *state)
{
    static const float nearly = 0.7f;
    pk_paint_search *search = state->search;
    uint32_t count = search->painting->cluster_count, joined = 0;
    uint64_t *keys = find_partners(arena, state);
    pk_sort_keys(arena, keys, (size_t)count * PARTNERS);
    uint32_t *targets = pk_make_sets(arena, count);
    float *least_savings = PK_NEW(arena, float, count); /* infinite once taken */
    for (uint32_t i = count * PARTNERS; i-- > 0 && keys[i];) {
        uint32_t a = (uint16_t)(keys[i] >> INDEX_BITS), b = (uint16_t)keys[i];
        float saved = (float)(keys[i] >> 2 * INDEX_BITS);
        if (saved < least_savings[a] || saved < least_savings[b]) {
            if (isinf(least_savings[b]))
                least_savings[a] = pk_maxf(least_savings[a], nearly * saved);
        } else if (!state->contacts || !spoils(state, a, b, saved / search->area_price)) {
            least_savings[a] = least_savings[b] = INFINITY;
            pk_join_sets(targets, a, b);
            joined++;
        }
    }
    if (joined)
        renumber(arena, search, targets);
    return joined;
}

/* `state` comes with what goes before `first_cells`. */
static uint32_t run_round(const pk_arena *parent, joiner state)
{
    pk_arena scratch = pk_scratch(parent);
    pk_paint_search *search = state.search;
    state.vertices = index_uses(&scratch, search, NULL);
    for (uint32_t zone = 0; zone < PK_VIEW_CELL_COUNT; zone++)
        if (pk_has_cell(search->zones[zone], zone))
            state.first_cells = pk_cells_of_either(state.first_cells, pk_one_cell(zone));
    const uint32_t *first = state.vertices.by_cluster.first;
    for (uint32_t i = 0; i < search->painting->cluster_count; i++)
        search->clusters[i].vertex_count = first[i + 1] - first[i];
    if (state.place_numbers)
        state.places = index_uses(&scratch, search, state.place_numbers);
    else
        index_contacts(&scratch, &state);
    uint32_t joined = join_pairs(&scratch, &state);
    pk_release(&scratch);
    return joined;
}

void pk_start_clusters(pk_arena *arena, pk_paint_search *search)
{
    const pk_mesh *mesh = &search->request->mesh;
    search->painting->cluster_count = mesh->triangle_count;
    search->painting->clusters = pk_make_sets(arena, mesh->triangle_count);
    search->clusters = PK_NEW(arena, pk_cluster, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        float area = pk_triangle_area(mesh, i);
        search->clusters[i] =
            (pk_cluster){.material = mesh->materials[i],
                         .triangle_count = 1,
                         .vertex_count = 3,
                         .area = area,
                         .normal = pk_scale(pk_face_at(mesh, 3 * i).normal, area)};
    }
}

void pk_drop_unseen(const pk_arena *parent, pk_paint_search *search)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t *targets = PK_NEW(&scratch, uint32_t, search->painting->cluster_count);
    for (uint32_t i = 0; i < search->painting->cluster_count; i++)
        targets[i] = pk_count_cells(search->clusters[i].cells) ? i : PK_NONE;
    renumber(&scratch, search, targets);
    pk_release(&scratch);
}

void pk_join_patches(const pk_arena *parent, pk_paint_search *search)
{
    const pk_mesh *mesh = &search->request->mesh;
    pk_arena scratch = pk_scratch(parent);
    uint32_t *places = PK_NEW(&scratch, uint32_t, mesh->vertex_count);
    pk_number_places(&scratch, mesh, places);
    float area = 0;
    for (uint32_t i = 0; i < search->painting->cluster_count; i++)
        area += search->clusters[i].area;
    for (int round = 0;
         round < PK_MOST_JOINING_ROUNDS && search->painting->cluster_count > MOST_PATCHES; round++)
        if (!run_round(&scratch, (joiner){.search = search,
                                          .place_numbers = places,
                                          .largest_patch = 2 * area / MOST_PATCHES,
                                          .idle_share = 1}))
            break;
    pk_release(&scratch);
}

bool pk_join_clusters_once(const pk_arena *parent, pk_paint_search *search, float idle_share)
{
    enum { FEW = 100 };
    uint32_t count = search->painting->cluster_count;
    return run_round(parent, (joiner){.search = search, .idle_share = idle_share}) > count / FEW;
}
