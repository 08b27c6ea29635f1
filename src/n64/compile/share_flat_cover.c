/* The search always holds a valid cover. Its move takes in one candidate and drops those that this
 * makes spare. Most such moves are even trades, which wander along the alternating paths of the
 * underlying matching until two meet and a candidate is saved. Now and then, and less often as the
 * search cools, a candidate stays without a trade, which gets it out of local minima. */
#include "n64/compile/share_flat_cover.h"

#include "base/random.h"

typedef struct need {
    uint32_t met_count; /* by chosen candidates */
    uint32_t met_by;    /* their numbers XORed, which names the candidate when there is one */
} need;

typedef struct cover {
    pk_groups needs_of;
    need *needs;
    uint32_t *sole_counts; /* for each candidate, the needs that it alone meets */
    uint32_t *spare;       /* room for the candidates that one move frees */
    bool *chosen;
    PK_LIST(uint32_t) movable;
    pk_random random;
} cover;

/* Chooses a candidate, and lists in `spare` those that were needed until now. Returns how many. */
static uint32_t take(cover *search, uint32_t candidate)
{
    uint32_t spare_count = 0, sole_count = 0, end = search->needs_of.first[candidate + 1];
    for (uint32_t i = search->needs_of.first[candidate]; i < end; i++) {
        need *met = &search->needs[search->needs_of.members[i]];
        if (met->met_count == 1 && --search->sole_counts[met->met_by] == 0)
            search->spare[spare_count++] = met->met_by;
        sole_count += met->met_count++ == 0;
        met->met_by ^= candidate;
    }
    search->sole_counts[candidate] = sole_count;
    search->chosen[candidate] = true;
    return spare_count;
}

static void drop_if_spare(cover *search, uint32_t candidate)
{
    if (search->sole_counts[candidate])
        return;
    uint32_t end = search->needs_of.first[candidate + 1];
    for (uint32_t i = search->needs_of.first[candidate]; i < end; i++) {
        need *met = &search->needs[search->needs_of.members[i]];
        met->met_by ^= candidate;
        if (--met->met_count == 1)
            search->sole_counts[met->met_by]++;
    }
    search->chosen[candidate] = false;
}

/* Starts with every candidate, and drops those that meet the fewest needs first. */
static void start_cover(cover *search, pk_arena *arena)
{
    uint64_t *order = PK_NEW(arena, uint64_t, search->movable.count);
    for (uint32_t i = 0; i < search->movable.count; i++) {
        uint32_t candidate = search->movable.items[i];
        const uint32_t *first = &search->needs_of.first[candidate];
        order[i] = (uint64_t)(first[1] - first[0]) << 32 | candidate;
        take(search, candidate);
    }
    pk_sort_keys(arena, order, search->movable.count);
    for (uint32_t i = 0; i < search->movable.count; i++)
        drop_if_spare(search, (uint32_t)order[i]);
}

/* Tries about half of the candidates: trying all would undo each even trade at once. */
static void sweep(cover *search, float stay_chance)
{
    for (uint32_t i = 0; i < search->movable.count; i++) {
        uint32_t candidate = search->movable.items[i];
        if (search->chosen[candidate]) {
            drop_if_spare(search, candidate);
            continue;
        }
        float roll = pk_random_between(&search->random, -1, 1);
        if (roll < 0)
            continue;
        uint32_t spare_count = take(search, candidate);
        for (uint32_t j = 0; j < spare_count; j++)
            drop_if_spare(search, search->spare[j]);
        if (roll >= stay_chance)
            drop_if_spare(search, candidate);
    }
}

void pk_choose_cover(const pk_arena *parent, const pk_cover_problem *problem, pk_effort effort,
                     bool *chosen)
{
    static const int sweep_counts[] = {
        [PK_EFFORT_FAST] = 2, [PK_EFFORT_NORMAL] = 24, [PK_EFFORT_BEST] = 400};
    const float first_stay_chance = 0.2f;

    pk_arena scratch = pk_scratch(parent);
    cover search = {
        .needs_of = pk_group_by(&scratch, problem->candidates, problem->offer_count,
                                problem->candidate_count),
        .needs = PK_NEW(&scratch, need, problem->need_count),
        .sole_counts = PK_NEW(&scratch, uint32_t, problem->candidate_count),
        .spare = PK_NEW(&scratch, uint32_t, problem->candidate_count),
    };
    search.chosen = chosen;
    for (uint32_t i = 0; i < problem->offer_count; i++)
        search.needs_of.members[i] = problem->needs[search.needs_of.members[i]];
    for (uint32_t candidate = 0; candidate < problem->candidate_count; candidate++)
        if (search.needs_of.first[candidate] < search.needs_of.first[candidate + 1])
            PK_PUSH(&scratch, &search.movable, candidate);

    start_cover(&search, &scratch);
    int sweep_count = sweep_counts[effort];
    for (int left = sweep_count - 1; left >= 0; left--) {
        float heat = (float)left / (float)sweep_count;
        sweep(&search, first_stay_chance * heat * heat);
    }
    pk_release(&scratch);
}
