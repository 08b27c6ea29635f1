/* A chunk grows by the figure that has the largest share of its entries in it already. To this file
 * an attribute is only a kind of item of which a chunk holds so many. */
#include "gx/compile/chunk.h"

enum {
    SHARE_LEVELS = 32,
    /* An entry that more figures use, such as the normal of all floors, says nothing of which
     * belong together, and following it from every chunk would take quadratic time. */
    MOST_USERS = 32,
    /* Figures that are tried in vain before a chunk is closed. */
    MOST_MISFITS = 16,
};

/* An entry of any array, numbered through all of them. */
typedef struct item {
    uint32_t chunk; /* the latest that holds it, from 1 */
    uint8_t kind;
} item;

typedef struct candidate {
    uint32_t chunk;   /* that it is in, from 1; 0 while it is free */
    uint32_t counted; /* the chunk that `present` is for */
    uint32_t present; /* how many of its items that chunk holds */
} candidate;

typedef PK_LIST(uint32_t) stack;

typedef struct grouper {
    pk_arena *scratch;
    item *items;
    candidate *figures;
    uint32_t figure_count, first_free, zone_end;
    pk_groups items_of, users_of;

    uint32_t chunk, held[PK_GX_ATTRIBUTE_COUNT];
    stack by_share[SHARE_LEVELS + 1]; /* a figure is pushed again whenever its share grows */
    int top_share;
} grouper;

static void list_items(grouper *state, const pk_gx_welded_mesh *mesh, const pk_gx_figures *figures)
{
    uint32_t first_item[PK_GX_ATTRIBUTE_COUNT], item_count = 0, sent_kinds = 0;
    for (int kind = 0; kind < PK_GX_ATTRIBUTE_COUNT; kind++) {
        first_item[kind] = item_count;
        item_count += mesh->entry_counts[kind];
        sent_kinds += mesh->entry_counts[kind] > 0;
    }
    size_t room = (size_t)sent_kinds * figures->vertices.count;
    state->items = PK_NEW(state->scratch, item, item_count);
    uint32_t *latest_user = PK_NEW(state->scratch, uint32_t, item_count);
    uint32_t *first = PK_NEW(state->scratch, uint32_t, state->figure_count + 1);
    uint32_t *used = PK_NEW(state->scratch, uint32_t, room),
             *users = PK_NEW(state->scratch, uint32_t, room);
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->figure_count; i++) {
        pk_gx_figure figure = figures->figures.items[i];
        const uint32_t *vertices = &figures->vertices.items[figure.first_vertex];
        for (int kind = 0; kind < PK_GX_ATTRIBUTE_COUNT; kind++) {
            for (uint32_t j = 0; mesh->entry_counts[kind] && j < figure.vertex_count; j++) {
                uint32_t number = first_item[kind] + mesh->vertices[vertices[j]].entries[kind];
                if (latest_user[number] == i + 1)
                    continue;
                latest_user[number] = i + 1;
                state->items[number].kind = (uint8_t)kind;
                used[count] = number;
                users[count++] = i;
            }
        }
        first[i + 1] = count;
    }
    state->items_of = (pk_groups){first, used};
    state->users_of = pk_group_by(state->scratch, used, count, item_count);
    for (uint32_t i = 0; i < count; i++)
        state->users_of.members[i] = users[state->users_of.members[i]];
}

static bool fits(const grouper *state, uint32_t figure)
{
    uint32_t held[PK_GX_ATTRIBUTE_COUNT];
    memcpy(held, state->held, sizeof held);
    for (uint32_t i = state->items_of.first[figure]; i < state->items_of.first[figure + 1]; i++) {
        item needed = state->items[state->items_of.members[i]];
        if (needed.chunk != state->chunk && ++held[needed.kind] > pk_gx_window_size(needed.kind))
            return false;
    }
    return true;
}

static int share_of(const grouper *state, uint32_t figure)
{
    const uint32_t *first = &state->items_of.first[figure];
    return (int)(SHARE_LEVELS * state->figures[figure].present / (first[1] - first[0]));
}

static void tell_users(grouper *state, uint32_t number)
{
    const uint32_t *first = &state->users_of.first[number];
    for (uint32_t i = first[0]; first[1] - first[0] <= MOST_USERS && i < first[1]; i++) {
        uint32_t figure = state->users_of.members[i];
        candidate *user = &state->figures[figure];
        if (user->chunk || figure >= state->zone_end)
            continue;
        user->present = user->counted == state->chunk ? user->present + 1 : 1;
        user->counted = state->chunk;
        int share = share_of(state, figure);
        PK_PUSH(state->scratch, &state->by_share[share], figure);
        state->top_share = pk_max(state->top_share, share);
    }
}

static void add_figure(grouper *state, uint32_t figure)
{
    state->figures[figure].chunk = state->chunk;
    for (uint32_t i = state->items_of.first[figure]; i < state->items_of.first[figure + 1]; i++) {
        uint32_t number = state->items_of.members[i];
        item *needed = &state->items[number];
        if (needed->chunk == state->chunk)
            continue;
        needed->chunk = state->chunk;
        state->held[needed->kind]++;
        tell_users(state, number);
    }
}

/* The free figure with the largest share that has not been offered at that share, or PK_NONE. */
static uint32_t pop_candidate(grouper *state)
{
    for (; state->top_share >= 0; state->top_share--) {
        stack *level = &state->by_share[state->top_share];
        while (level->count) {
            uint32_t figure = level->items[--level->count];
            if (!state->figures[figure].chunk && share_of(state, figure) == state->top_share)
                return figure;
        }
    }
    return PK_NONE;
}

static uint32_t first_free_figure(grouper *state)
{
    while (state->first_free < state->zone_end && state->figures[state->first_free].chunk)
        state->first_free++;
    return state->first_free < state->zone_end ? state->first_free : PK_NONE;
}

/* Fills a new chunk. Returns the seed of the next: the best figure that did not fit, or PK_NONE. */
static uint32_t grow_chunk(grouper *state, uint32_t seed)
{
    state->chunk++;
    memset(state->held, 0, sizeof state->held);
    for (int share = 0; share <= SHARE_LEVELS; share++)
        state->by_share[share].count = 0;
    add_figure(state, seed);

    uint32_t first_misfit = PK_NONE;
    for (int misfits = 0; misfits < MOST_MISFITS;) {
        uint32_t figure = pop_candidate(state);
        /* Something unrelated is begun only when all that is related has been taken. */
        if (figure == PK_NONE && first_misfit == PK_NONE)
            figure = first_free_figure(state);
        if (figure == PK_NONE)
            break;
        if (fits(state, figure))
            add_figure(state, figure);
        else if (misfits++ == 0)
            first_misfit = figure;
    }
    return first_misfit;
}

static pk_groups sort_figures(pk_arena *arena, const grouper *state, const pk_gx_figure *figures)
{
    uint32_t count = state->figure_count, *keys = PK_NEW(state->scratch, uint32_t, count);
    uint32_t last_turn = 0;
    for (uint32_t i = 0; i < count; i++)
        last_turn = pk_max(last_turn, keys[i] = figures[i].turn);
    const uint32_t *by_turn = pk_group_by(state->scratch, keys, count, last_turn + 1).members;
    for (uint32_t i = 0; i < count; i++)
        keys[i] =
            (state->figures[by_turn[i]].chunk - 1) * PK_GX_FIGURE_KINDS + figures[by_turn[i]].kind;
    pk_groups chunks = pk_group_by(arena, keys, count, state->chunk * PK_GX_FIGURE_KINDS);
    for (uint32_t i = 0; i < count; i++)
        chunks.members[i] = by_turn[chunks.members[i]];
    for (uint32_t i = 0; i <= state->chunk; i++)
        chunks.first[i] = chunks.first[i * PK_GX_FIGURE_KINDS];
    return chunks;
}

uint32_t pk_gx_group_figures(pk_arena *arena, const pk_gx_welded_mesh *mesh,
                             const pk_gx_figures *figures, uint32_t attempt, uint32_t attempt_count,
                             pk_groups *chunks)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t count = figures->figures.count;
    grouper state = {
        .scratch = &scratch, .figures = PK_NEW(&scratch, candidate, count), .figure_count = count};
    list_items(&state, mesh, figures);
    while (state.zone_end < count) {
        uint32_t first = state.first_free = state.zone_end;
        while (state.zone_end < count &&
               figures->figures.items[state.zone_end].zone == figures->figures.items[first].zone)
            state.zone_end++;
        uint32_t seed = first + (state.zone_end - first) / attempt_count * attempt;
        while (seed != PK_NONE)
            seed = grow_chunk(&state, seed);
    }

    *chunks = sort_figures(arena, &state, figures->figures.items);
    pk_release(&scratch);
    return state.chunk;
}
