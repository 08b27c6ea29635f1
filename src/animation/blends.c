/* A greedy cover. The candidates are the mean weights of places whose weights are alike. A blend's
 * gain only falls as others are taken, so just the leader's needs working out again (Minoux, 1978).
 */
#include "animation/blends.h"

#include "base/vector.h"

enum { FINEST_GRID = 12, MOST_CANDIDATES = 2048 };

/* A matrix costs the console time in every frame, so it must move some vertex by this much. */
static const float least_gain = 0.002f * 0.002f;

typedef struct candidate {
    pk_blend blend;
    float gain; /* an upper bound */
} candidate;

typedef struct choosing {
    pk_place *places;
    pk_groups by_bone; /* members are a place's index times PK_BLEND_BONES, plus a slot */
    candidate *candidates;
    uint32_t candidate_count;
} choosing;

/* A place's bones in rising order, each above its weight in steps of the grid. */
typedef struct cell {
    uint32_t parts[PK_BLEND_BONES];
} cell;

static cell find_cell(const pk_place *place, int grid)
{
    cell found;
    memset(&found, 0xFF, sizeof found);
    for (uint32_t i = 0; i < place->bone_count; i++) {
        uint32_t steps = pk_round(place->weights[i] * (float)grid), at = i;
        if (!steps && i > 1)
            break;
        uint32_t part = place->bones[i] << 8 | steps;
        for (; at > 0 && found.parts[at - 1] > part; at--)
            found.parts[at] = found.parts[at - 1];
        found.parts[at] = part;
    }
    return found;
}

static float weight_on(const pk_place *place, uint32_t bone)
{
    for (uint32_t i = 0; i < place->bone_count; i++)
        if (place->bones[i] == bone)
            return place->weights[i];
    return 0;
}

static pk_blend round_blend(const cell *bones, float weights[PK_BLEND_BONES])
{
    float total = weights[0] + weights[1] + weights[2] + weights[3];
    pk_blend blend = {0};
    int left = PK_BLEND_TOTAL;
    for (int i = 0; i < PK_BLEND_BONES && left > 0 && total > 0; i++) {
        int heaviest = 0;
        for (int k = 1; k < PK_BLEND_BONES; k++)
            heaviest = weights[k] > weights[heaviest] ? k : heaviest;
        blend.bones[i] = (uint16_t)(bones->parts[heaviest] >> 8);
        blend.weights[i] = (uint8_t)pk_min(left, pk_round((float)left * weights[heaviest] / total));
        left -= blend.weights[i];
        weights[heaviest] = 0;
        total = weights[0] + weights[1] + weights[2] + weights[3];
    }
    return blend;
}

static void find_candidates(pk_arena *scratch, choosing *work, uint32_t place_count)
{
    cell *cells = PK_NEW(scratch, cell, place_count);
    uint32_t *numbers = PK_NEW(scratch, uint32_t, place_count), count = UINT32_MAX;
    for (int grid = FINEST_GRID; grid > 1 && count > MOST_CANDIDATES; grid /= 2) {
        for (uint32_t i = 0; i < place_count; i++)
            cells[i] = find_cell(&work->places[i], grid);
        count = pk_weld(scratch, cells, place_count, sizeof *cells, numbers);
    }
    float *sums = PK_NEW(scratch, float, (size_t)count *PK_BLEND_BONES);
    for (uint32_t i = 0; i < place_count; i++)
        for (int k = 0; k < PK_BLEND_BONES; k++)
            sums[numbers[i] * PK_BLEND_BONES + k] +=
                work->places[i].error *
                weight_on(&work->places[i], cells[numbers[i]].parts[k] >> 8);
    work->candidates = PK_NEW(scratch, candidate, count);
    for (uint32_t i = 0; i < count; i++) {
        pk_blend blend = round_blend(&cells[i], sums + i * PK_BLEND_BONES);
        if (blend.weights[1])
            work->candidates[work->candidate_count++] = (candidate){blend};
    }
}

_Static_assert((int)PK_BLEND_BONES == (int)PK_LANES, "a place has a lane for each of its bones");

/* Infinite if the blend has a bone that the place lacks. */
static float error_with(const pk_place *place, const pk_blend *blend)
{
    pk_ints bones = pk_load_ints(place->bones), shares = {0};
#pragma GCC unroll 4
    for (int i = 0; i < PK_BLEND_BONES; i++)
        shares += (bones == blend->bones[i]) & blend->weights[i];
    shares &= pk_lane_numbers() < (int32_t)place->bone_count;
    pk_floats weights = pk_to_floats(shares), terms = {0};
#pragma GCC unroll 4
    for (int i = 0; i < PK_BLEND_BONES; i++)
        terms += pk_load_floats(place->gram[i]) * weights[i];
    terms *= weights;
    float sum = (terms[0] + terms[1]) + (terms[2] + terms[3]);
    return shares[0] + shares[1] + shares[2] + shares[3] == PK_BLEND_TOTAL
               ? sum * (1.0f / (PK_BLEND_TOTAL * PK_BLEND_TOTAL))
               : INFINITY;
}

/* What the blend would gain, or 0 if that shows nowhere. Unless `matrix` is PK_NONE, the places
 * that gain take it. */
static float offer(const choosing *work, const pk_blend *blend, uint32_t matrix)
{
    const uint32_t *first = work->by_bone.first;
    uint32_t a = blend->bones[0], b = blend->bones[1];
    uint32_t rarer = first[a + 1] - first[a] < first[b + 1] - first[b] ? a : b;
    float sum = 0, most = 0;
    for (uint32_t i = first[rarer]; i < first[rarer + 1]; i++) {
        pk_place *place = &work->places[work->by_bone.members[i] / PK_BLEND_BONES];
        float error = error_with(place, blend), gain = place->error - error;
        if (gain <= 0)
            continue;
        sum += gain;
        most = pk_maxf(most, gain);
        if (matrix != PK_NONE) {
            place->matrix = matrix;
            place->error = error;
        }
    }
    return most < least_gain ? 0 : sum;
}

static candidate *find_best(const choosing *work)
{
    for (candidate *fresh = NULL;;) {
        candidate *leader = work->candidates;
        for (uint32_t i = 1; i < work->candidate_count; i++)
            leader = work->candidates[i].gain > leader->gain ? &work->candidates[i] : leader;
        if (leader->gain == 0 || leader == fresh)
            return leader->gain > 0 ? leader : NULL;
        leader->gain = offer(work, &leader->blend, PK_NONE);
        fresh = leader;
    }
}

/* Later blends can take all of an earlier one's places. */
static void drop_unused(pk_arena *scratch, pk_place *places, uint32_t place_count,
                        uint32_t bone_count, pk_skinning *skinning)
{
    uint32_t *numbers = PK_NEW(scratch, uint32_t, skinning->blend_count), kept = 0;
    for (uint32_t i = 0; i < place_count; i++)
        if (places[i].matrix >= bone_count)
            numbers[places[i].matrix - bone_count] = 1;
    for (uint32_t i = 0; i < skinning->blend_count; i++) {
        if (numbers[i]) {
            skinning->blends[kept] = skinning->blends[i];
            numbers[i] = kept++;
        }
    }
    for (uint32_t i = 0; i < place_count; i++)
        if (places[i].matrix >= bone_count)
            places[i].matrix = bone_count + numbers[places[i].matrix - bone_count];
    skinning->blend_count = kept;
}

void pk_choose_blends(pk_arena *arena, pk_place *places, uint32_t place_count, uint32_t bone_count,
                      uint32_t most_blends, pk_skinning *skinning)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t *keys = PK_NEW(&scratch, uint32_t, (size_t)place_count * PK_BLEND_BONES);
    for (uint32_t i = 0; i < place_count; i++)
        for (uint32_t k = 0; k < PK_BLEND_BONES; k++)
            keys[i * PK_BLEND_BONES + k] =
                k < places[i].bone_count ? places[i].bones[k] : bone_count;
    choosing work = {places,
                     pk_group_by(&scratch, keys, place_count * PK_BLEND_BONES, bone_count + 1)};
    find_candidates(&scratch, &work, place_count);
    for (uint32_t i = 0; i < work.candidate_count; i++)
        work.candidates[i].gain = offer(&work, &work.candidates[i].blend, PK_NONE);

    most_blends = most_blends < work.candidate_count ? most_blends : work.candidate_count;
    skinning->blends = PK_NEW(arena, pk_blend, most_blends);
    for (candidate *best; skinning->blend_count < most_blends && (best = find_best(&work));) {
        offer(&work, &best->blend, bone_count + skinning->blend_count);
        skinning->blends[skinning->blend_count++] = best->blend;
        best->gain = 0;
    }
    drop_unused(&scratch, places, place_count, bone_count, skinning);
    pk_release(&scratch);
}
