#include "n64/compile/plan_bones.h"

#include <string.h>

#include "base/index.h"
#include "base/maths.h"

/* Stays keep their old numbers here. */
typedef struct gatherer {
    uint32_t count, placed_count;
    const uint16_t *bones;
    uint8_t *held;    /* how many slots are taken once each stay has begun */
    uint32_t *places; /* in the new order, or PK_NONE so far */
} gatherer;

static uint8_t *count_held(pk_arena *arena, const pk_stays *stays)
{
    uint8_t *ending = PK_NEW(arena, uint8_t, stays->count + 1);
    uint8_t *held = PK_NEW(arena, uint8_t, stays->count);
    for (uint32_t stay = 0, taken = 0; stay < stays->count; stay++) {
        taken += 1 - ending[stay];
        held[stay] = taken;
        ending[stays->ends[stay]]++;
    }
    return held;
}

/* Places the stays of `bone` from `first` to `end`, until one would not find a slot. */
static void begin_early(gatherer *state, uint16_t bone, uint32_t first, uint32_t end, int slots)
{
    int most_held = 0;
    for (uint32_t stay = first; stay < end && most_held < slots; stay++) {
        if (state->bones[stay] == bone && state->places[stay] == PK_NONE) {
            state->places[stay] = state->placed_count++;
            for (uint32_t passed = first; passed < stay; passed++)
                state->held[passed]++;
            most_held++;
        }
        most_held = pk_max(most_held, state->held[stay]);
    }
}

static void place_stays(gatherer *state, int slots, int reach)
{
    memset(state->places, 0xFF, state->count * sizeof *state->places);
    uint16_t bone = state->bones[0];
    for (uint32_t stay = 0; stay < state->count; stay++) {
        if (state->places[stay] != PK_NONE)
            continue;
        if (state->bones[stay] != bone)
            begin_early(state, bone, stay, pk_min(stay + reach, state->count), slots);
        bone = state->bones[stay];
        state->places[stay] = state->placed_count++;
    }
}

static void renumber(pk_stays *stays, const uint32_t *places, uint32_t triangle_count)
{
    uint32_t begun = 0;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        uint32_t *corners = &stays->of_corner[3 * triangle];
        for (int i = 0; i < 3; i++) {
            corners[i] = places[corners[i]];
            while (begun <= corners[i])
                stays->drawable[begun++] = triangle;
        }
        for (int i = 0; i < 3; i++)
            stays->ends[corners[i]] = begun;
    }
}

void pk_gather_bones(pk_arena *arena, const pk_patch *patch, int slots, int reach, pk_stays *stays)
{
    uint16_t *bones = PK_NEW(arena, uint16_t, stays->count);
    for (uint32_t corner = 0; corner < 3 * patch->triangle_count; corner++)
        bones[stays->of_corner[corner]] = patch->bones[patch->indices[corner]];
    gatherer state = {.count = stays->count,
                      .bones = bones,
                      .held = count_held(arena, stays),
                      .places = PK_NEW(arena, uint32_t, stays->count)};
    /* With every slot taken, the next bone's vertices would be loaded one or two at a time. */
    place_stays(&state, slots - slots / 10, reach);

    renumber(stays, state.places, patch->triangle_count);
    stays->bones = PK_NEW(arena, uint16_t, stays->count);
    for (uint32_t stay = 0; stay < stays->count; stay++)
        stays->bones[state.places[stay]] = bones[stay];
}

uint32_t pk_count_matrix_loads(const pk_stays *stays)
{
    uint32_t count = 1;
    for (uint32_t stay = 1; stay < stays->count; stay++)
        count += stays->bones[stay] != stays->bones[stay - 1];
    return count;
}
