#include "n64/compile/plan_slots.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"

enum { WIDEST_BEAM = 32 };

static const int beam_widths[] = {
    [PK_EFFORT_FAST] = 1, [PK_EFFORT_NORMAL] = 4, [PK_EFFORT_BEST] = WIDEST_BEAM};

/* The weights of a state's merit. */
enum {
    PER_STAY_BEGUN = 16,
    PER_SLOT_OF_NEXT_RUN = 8,
    PER_UNEVENNESS = -3, /* how far apart the ends of neighbours are */
    PER_ODD_BATCH = -24,
};

/* One load. */
typedef struct move {
    pk_slot_run run;
    bool longest_last; /* or first, in the run */
    uint8_t parent;    /* the state that it was made from, in the beam before */
} move;

typedef struct slot_state {
    uint32_t begun;     /* stays */
    uint32_t odd_count; /* batches with a triangle left over */
    int64_t merit;
    move last_move;
    uint32_t ends[PK_MOST_SLOTS]; /* of the stay in each slot */
} slot_state;

/* The most promising states after some number of loads, best first. */
typedef struct beam {
    slot_state *states[WIDEST_BEAM + 1]; /* the one after the last is scratch */
    int count, width;
} beam;

typedef struct slot_search {
    const pk_stays *stays;
    int slots;
    const pk_pair_rules *pairs;
} slot_search;

/* The `count` stays from `first`, longest first. */
static void sort_stays(const pk_stays *stays, uint32_t first, int count, uint32_t *sorted)
{
    for (int i = 0; i < count; i++) {
        uint32_t stay = first + count - 1 - i;
        int place = i;
        for (; place > 0 && stays->ends[sorted[place - 1]] < stays->ends[stay]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = stay;
    }
}

static int slot_of_rank(move load, int rank)
{
    return load.run.first + (load.longest_last ? load.run.count - 1 - rank : rank);
}

/* The two longest runs of free slots. */
static void find_runs(const slot_state *state, int slots, pk_slot_run runs[2])
{
    runs[0] = runs[1] = (pk_slot_run){0, 0};
    for (int slot = 0; slot < slots; slot++) {
        int first = slot;
        while (slot < slots && state->ends[slot] <= state->begun)
            slot++;
        pk_slot_run run = {first, slot - first};
        if (run.count > runs[0].count) {
            runs[1] = runs[0];
            runs[0] = run;
        } else if (run.count > runs[1].count) {
            runs[1] = run;
        }
    }
}

/* Ends beyond the horizon count as equal, and the borders of the slots as half-way there. */
static int64_t merit_of(const slot_search *search, const slot_state *state)
{
    if (state->begun == search->stays->count)
        return INT64_MAX - state->odd_count;
    int horizon = 2 * search->slots, previous = horizon / 2;
    int unevenness = 0, run = 0, longest_run = 0;
    for (int slot = 0; slot < search->slots; slot++) {
        int wait = pk_clamp((int)(state->ends[slot] - state->begun), 0, horizon);
        unevenness += abs(wait - previous);
        previous = wait;
        run = (run + 1) * (wait == 0);
        longest_run = pk_max(longest_run, run);
    }
    unevenness += abs(horizon / 2 - previous);
    return PER_STAY_BEGUN * (int64_t)state->begun + PER_SLOT_OF_NEXT_RUN * longest_run +
           PER_UNEVENNESS * unevenness + PER_ODD_BATCH * (int64_t)state->odd_count;
}

/* Keeps the beam's scratch state if it is among the best. Equal merits mostly mean mirror images.
 */
static void offer(beam *next)
{
    slot_state *state = next->states[next->count];
    int place = next->count;
    while (place > 0 && next->states[place - 1]->merit < state->merit)
        place--;
    if (place > 0 && next->states[place - 1]->merit == state->merit)
        return;
    memmove(&next->states[place + 1], &next->states[place], (next->count - place) * sizeof state);
    next->states[place] = state;
    next->count = pk_min(next->count + 1, next->width);
}

static void try_move(const slot_search *search, const slot_state *from, move load,
                     const uint32_t *sorted, beam *next)
{
    const pk_stays *stays = search->stays;
    slot_state *state = next->states[next->count];
    memcpy(state->ends, from->ends, search->slots * sizeof *state->ends);
    for (int rank = 0; rank < load.run.count; rank++)
        state->ends[slot_of_rank(load, rank)] = stays->ends[sorted[rank]];
    state->begun = from->begun + load.run.count;
    state->odd_count =
        from->odd_count + (stays->drawable[state->begun] - stays->drawable[from->begun]) % 2;
    state->last_move = load;
    state->merit = merit_of(search, state);
    offer(next);
}

/* How many of the stays from `first`, up to `most`, one load can begin. */
static int loadable_count(const pk_stays *stays, uint32_t first, int most)
{
    most = pk_min(most, stays->count - first);
    for (int count = 1; stays->bones && count < most; count++)
        if (stays->bones[first + count] != stays->bones[first])
            return count;
    return most;
}

/* How much of a free run a load can fill and spoil nothing. If that is none, it fills it all, and
 * what it spoils is loaded again. */
static int usable_count(const slot_search *search, pk_slot_run run)
{
    if (!search->pairs)
        return run.count;
    bool is_top = run.first + run.count == search->slots;
    int count = (run.count - (is_top ? 0 : search->pairs->overrun)) & ~1;
    return count > 0 ? count : run.count;
}

/* Tries the two longest free runs, unless the second is very much the shorter. */
static void expand(const slot_search *search, const beam *current, int parent, beam *next)
{
    const slot_state *from = current->states[parent];
    pk_slot_run runs[2];
    find_runs(from, search->slots, runs);
    for (int i = 0; i < 2 && 4 * runs[i].count > runs[0].count; i++) {
        pk_slot_run run = {runs[i].first, loadable_count(search->stays, from->begun,
                                                         usable_count(search, runs[i]))};
        uint32_t sorted[PK_MOST_SLOTS];
        sort_stays(search->stays, from->begun, run.count, sorted);
        try_move(search, from, (move){run, false, parent}, sorted, next);
        try_move(search, from, (move){run, true, parent}, sorted, next);
    }
}

static beam make_beam(pk_arena *arena, int width)
{
    beam made = {.width = width};
    slot_state *states = PK_NEW(arena, slot_state, width + 1);
    for (int i = 0; i <= width; i++)
        made.states[i] = &states[i];
    return made;
}

/* Follows the best state back through `history`, which has `width` moves for each load. */
static pk_slot_layout replay(pk_arena *arena, const pk_stays *stays, const move *history,
                             uint32_t load_count, int width)
{
    pk_slot_layout layout = {load_count, PK_NEW(arena, pk_slot_run, load_count),
                             PK_NEW(arena, uint8_t, stays->count)};
    uint32_t begun = stays->count, sorted[PK_MOST_SLOTS];
    for (uint32_t i = load_count, state = 0; i-- > 0;) {
        move load = history[i * width + state];
        begun -= load.run.count;
        sort_stays(stays, begun, load.run.count, sorted);
        for (int rank = 0; rank < load.run.count; rank++)
            layout.slots[sorted[rank]] = slot_of_rank(load, rank);
        layout.loads[i] = load.run;
        state = load.parent;
    }
    return layout;
}

pk_slot_layout pk_assign_slots(pk_arena *arena, const pk_stays *stays, const pk_load_rules *rules)
{
    int width = beam_widths[rules->effort];
    slot_search search = {stays, rules->slots, rules->pairs};
    beam beams[2] = {make_beam(arena, width), make_beam(arena, width)};
    PK_LIST(move) history = {0};
    uint32_t load_count = 0;
    beams[0].count = 1;
    for (; beams[load_count % 2].states[0]->begun < stays->count; load_count++) {
        beam *current = &beams[load_count % 2], *next = &beams[1 - load_count % 2];
        next->count = 0;
        for (int parent = 0; parent < current->count; parent++)
            expand(&search, current, parent, next);
        for (int i = 0; i < width; i++)
            PK_PUSH(arena, &history, next->states[i]->last_move);
    }
    return replay(arena, stays, history.items, load_count, width);
}
