/* Every face starts as a cluster, and in rounds they join in pairs. Joining saves a call and the
 * vertices that both have, in the cells that see both. It wastes time in the cells that see only
 * one, and spoils pixels where one covers the other or a third must go between them. */
#include "passes/paint_survey.h"

enum { CELL_WORDS = (PK_VIEW_CELL_COUNT + 63) / 64, PARTNERS = 6, INDEX_BITS = 16 };

/* One part in this many of the pixels drawn wrongly is as bad as twice the time. */
static const float error_price = 200;

typedef struct cluster {
    uint64_t cells[CELL_WORDS]; /* that see it */
    uint32_t material, triangle_count;
} cluster;

/* An overlap as one of its clusters has it. */
typedef struct contact {
    uint32_t place; /* the other cluster times the cell count, plus the cell */
    float balance;  /* the area, which is negative if the other is in front */
} contact;

typedef struct joiner {
    const pk_paint_request *request;
    pk_survey *surveys;
    pk_painting *painting;
    cluster *clusters;
    float seen_area;

    /* For one round. A use is a cluster's use of a vertex. */
    struct use {
        uint32_t cluster, vertex;
    } * uses;
    pk_groups by_cluster, by_vertex, contacts_of;
    contact *contacts;
    float *balances; /* zeros, by a contact's place */
} joiner;

static void index_uses(pk_arena *arena, joiner *state)
{
    const pk_mesh *mesh = &state->request->mesh;
    uint32_t count = 0;
    state->uses = PK_NEW(arena, struct use, 3 * (size_t)mesh->triangle_count);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
        if (state->painting->clusters[corner / 3] != PK_NONE)
            state->uses[count++] =
                (struct use){state->painting->clusters[corner / 3], mesh->indices[corner]};
    uint32_t *keys = PK_NEW(arena, uint32_t, count);
    count = pk_weld(arena, state->uses, count, sizeof *state->uses, keys);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = state->uses[i].cluster;
    state->by_cluster = pk_group_by(arena, keys, count, state->painting->cluster_count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = state->uses[i].vertex;
    state->by_vertex = pk_group_by(arena, keys, count, mesh->vertex_count);
}

static void index_contacts(pk_arena *arena, joiner *state)
{
    size_t total = 0;
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        total += 2 * (size_t)state->surveys[cell].overlaps.count;
    uint32_t count = 0, *keys = PK_NEW(arena, uint32_t, total);
    state->contacts = PK_NEW(arena, contact, total);
    for (uint32_t cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        for (uint32_t i = 0; i < state->surveys[cell].overlaps.count; i++) {
            pk_overlap both = state->surveys[cell].overlaps.items[i];
            keys[count] = both.front;
            state->contacts[count++] = (contact){both.back * PK_VIEW_CELL_COUNT + cell, both.area};
            keys[count] = both.back;
            state->contacts[count++] =
                (contact){both.front * PK_VIEW_CELL_COUNT + cell, -both.area};
        }
    state->contacts_of = pk_group_by(arena, keys, count, state->painting->cluster_count);
}

/* Of drawing a cluster that shows nothing. */
static float idle_price(const joiner *state, uint32_t index)
{
    uint32_t vertex_count = state->by_cluster.first[index + 1] - state->by_cluster.first[index];
    return (float)vertex_count * state->request->vertex_price +
           (float)state->clusters[index].triangle_count * state->request->triangle_price;
}

static float saving(const joiner *state, uint32_t a, uint32_t b, uint32_t shared_vertices)
{
    int both = 0, only_a = 0, only_b = 0;
    for (int i = 0; i < CELL_WORDS; i++) {
        uint64_t first = state->clusters[a].cells[i], second = state->clusters[b].cells[i];
        both += __builtin_popcountll(first & second);
        only_a += __builtin_popcountll(first & ~second);
        only_b += __builtin_popcountll(second & ~first);
    }
    float shared = (float)shared_vertices * state->request->vertex_price;
    return (float)both * (state->request->cluster_price + shared) -
           (float)only_a * (idle_price(state, b) - shared) -
           (float)only_b * (idle_price(state, a) - shared);
}

/* Finds a cluster's best partners, as keys that sort by their saving. */
static void find_partners(const joiner *state, uint32_t a, uint32_t *shared,
                          uint64_t best[PARTNERS])
{
    uint32_t count = state->painting->cluster_count;
    memset(shared, 0, count * sizeof *shared);
    for (uint32_t i = state->by_cluster.first[a]; i < state->by_cluster.first[a + 1]; i++) {
        const uint32_t *first =
            &state->by_vertex.first[state->uses[state->by_cluster.members[i]].vertex];
        for (uint32_t j = first[0]; j < first[1]; j++)
            shared[state->uses[state->by_vertex.members[j]].cluster]++;
    }
    for (uint32_t b = 0; b < count; b++) {
        if (b == a || state->clusters[b].material != state->clusters[a].material)
            continue;
        float saved = saving(state, a, b, shared[b]);
        uint64_t key = saved >= 1 ? (uint64_t)saved << 2 * INDEX_BITS | a << INDEX_BITS | b : 0;
        for (int i = 0; i < PARTNERS && key > best[PARTNERS - 1]; i++) {
            uint64_t lesser = key < best[i] ? key : best[i];
            best[i] ^= key ^ lesser;
            key = lesser;
        }
    }
}

static float spoiled_area(const joiner *state, uint32_t a, uint32_t b)
{
    const uint32_t *first = state->contacts_of.first, *members = state->contacts_of.members;
    for (uint32_t i = first[a]; i < first[a + 1]; i++)
        state->balances[state->contacts[members[i]].place] += state->contacts[members[i]].balance;
    float area = 0;
    for (uint32_t i = first[b]; i < first[b + 1]; i++) {
        contact own = state->contacts[members[i]];
        float other = state->balances[own.place];
        if (own.place / PK_VIEW_CELL_COUNT == a)
            area += fabsf(own.balance);
        else if ((own.balance < 0) != (other < 0))
            area += pk_minf(fabsf(own.balance), fabsf(other));
    }
    for (uint32_t i = first[a]; i < first[a + 1]; i++)
        state->balances[state->contacts[members[i]].place] = 0;
    return area;
}

/* `targets` has for each cluster itself, an earlier one that it joins, or PK_NONE to drop it. */
static void renumber(const pk_arena *parent, joiner *state, uint32_t *targets)
{
    pk_painting *painting = state->painting;
    uint32_t count = 0;
    for (uint32_t i = 0; i < painting->cluster_count; i++) {
        if (targets[i] == i) {
            state->clusters[count] = state->clusters[i];
            targets[i] = count++;
        } else if (targets[i] != PK_NONE) {
            targets[i] = targets[targets[i]];
            cluster *whole = &state->clusters[targets[i]];
            whole->triangle_count += state->clusters[i].triangle_count;
            for (int word = 0; word < CELL_WORDS; word++)
                whole->cells[word] |= state->clusters[i].cells[word];
        }
    }
    painting->cluster_count = count;
    for (uint32_t i = 0; i < state->request->mesh.triangle_count; i++)
        if (painting->clusters[i] != PK_NONE)
            painting->clusters[i] = targets[painting->clusters[i]];
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        pk_merge_overlaps(parent, &state->surveys[cell].overlaps, targets);
}

static float total_price(const joiner *state)
{
    float sum = 0;
    for (uint32_t i = 0; i < state->painting->cluster_count; i++)
        for (int word = 0; word < CELL_WORDS; word++)
            sum += (float)__builtin_popcountll(state->clusters[i].cells[word]) *
                   (idle_price(state, i) + state->request->cluster_price);
    return sum;
}

static bool join_pairs(pk_arena *arena, joiner *state)
{
    uint32_t count = state->painting->cluster_count, *shared = PK_NEW(arena, uint32_t, count);
    index_uses(arena, state);
    index_contacts(arena, state);
    uint64_t *keys = PK_NEW(arena, uint64_t, (size_t)count * PARTNERS);
    for (uint32_t i = 0; i < count; i++)
        find_partners(state, i, shared, &keys[i * PARTNERS]);
    pk_sort_keys(arena, keys, (size_t)count * PARTNERS);

    float price_per_area = error_price * total_price(state) / state->seen_area;
    uint32_t *targets = pk_make_sets(arena, count);
    bool *is_taken = PK_NEW(arena, bool, count);
    for (uint32_t i = count * PARTNERS; i-- > 0 && keys[i];) {
        uint32_t a = (uint16_t)(keys[i] >> INDEX_BITS), b = (uint16_t)keys[i];
        if (is_taken[a] || is_taken[b] ||
            spoiled_area(state, a, b) * price_per_area > (float)(keys[i] >> 2 * INDEX_BITS))
            continue;
        is_taken[a] = is_taken[b] = true;
        pk_join_sets(targets, a, b);
    }
    renumber(arena, state, targets);
    return state->painting->cluster_count < count;
}

void pk_cluster_faces(pk_job *job, const pk_paint_request *request, pk_survey *surveys,
                      pk_painting *painting)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t count = painting->cluster_count = request->mesh.triangle_count;
    painting->clusters = pk_make_sets(&job->arena, count);
    joiner state = {request, surveys, painting, PK_NEW(&scratch, cluster, count),
                    .balances = PK_NEW(&scratch, float, (size_t)count *PK_VIEW_CELL_COUNT)};
    uint32_t *targets = PK_NEW(&scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        state.clusters[i] = (cluster){.material = request->mesh.materials[i], .triangle_count = 1};
        targets[i] = PK_NONE;
        for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++) {
            if (surveys[cell].seen_areas[i] <= 0)
                continue;
            state.seen_area += surveys[cell].seen_areas[i];
            state.clusters[i].cells[cell / 64] |= (uint64_t)1 << cell % 64;
            targets[i] = i;
        }
    }
    renumber(&scratch, &state, targets);
    for (bool has_joined = true; has_joined;) {
        pk_arena round = pk_scratch(&scratch);
        has_joined = join_pairs(&round, &state);
        pk_release(&round);
    }
    pk_release(&scratch);
}
