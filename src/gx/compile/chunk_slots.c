/* A load replaces the matrix that is needed last (Belady, 1966). */
#include "gx/compile/chunk_slots.h"

#include <string.h>

/* A chunk's different matrices, and for each the next chunk that needs it. */
typedef struct demand {
    uint32_t matrices[PK_GX_MATRIX_SLOTS], next_uses[PK_GX_MATRIX_SLOTS], count;
} demand;

static const demand *find_demands(pk_arena *arena, pk_groups uses, uint32_t chunk_count,
                                  uint32_t matrix_count)
{
    demand *demands = PK_NEW(arena, demand, chunk_count);
    uint32_t *next_uses = PK_NEW(arena, uint32_t, matrix_count);
    memset(next_uses, 0xFF, matrix_count * sizeof *next_uses);
    for (uint32_t chunk = chunk_count; chunk-- > 0;) {
        demand *needs = &demands[chunk];
        for (uint32_t i = uses.first[chunk]; i < uses.first[chunk + 1]; i++) {
            uint32_t matrix = uses.members[i];
            if (next_uses[matrix] == chunk)
                continue;
            needs->matrices[needs->count] = matrix;
            needs->next_uses[needs->count++] = next_uses[matrix];
            next_uses[matrix] = chunk;
        }
    }
    return demands;
}

static uint32_t slot_needed_last(const uint32_t next_uses[PK_GX_MATRIX_SLOTS])
{
    uint32_t last = 0;
    for (uint32_t slot = 1; slot < PK_GX_MATRIX_SLOTS; slot++)
        if (next_uses[slot] > next_uses[last])
            last = slot;
    return last;
}

uint32_t pk_gx_plan_slots(const pk_arena *parent, pk_groups uses, uint32_t chunk_count,
                          uint32_t matrix_count, pk_gx_slot_plan *plans)
{
    pk_arena scratch = pk_scratch(parent);
    const demand *demands = find_demands(&scratch, uses, chunk_count, matrix_count);
    pk_gx_slot_plan plan;
    uint32_t next_uses[PK_GX_MATRIX_SLOTS], load_count = 0;
    for (uint32_t slot = 0; slot < PK_GX_MATRIX_SLOTS; slot++)
        plan.matrices[slot] = next_uses[slot] = PK_NONE;

    for (uint32_t chunk = 0; chunk < chunk_count; chunk++) {
        const demand *needs = &demands[chunk];
        plan.loaded_slots = 0;
        for (uint32_t i = 0; i < needs->count; i++) {
            if (pk_gx_slot_of(&plan, needs->matrices[i]) != PK_NONE)
                continue;
            uint32_t slot = slot_needed_last(next_uses);
            plan.matrices[slot] = needs->matrices[i];
            plan.loaded_slots |= 1u << slot;
            next_uses[slot] = chunk;
            load_count++;
        }
        for (uint32_t i = 0; i < needs->count; i++)
            next_uses[pk_gx_slot_of(&plan, needs->matrices[i])] = needs->next_uses[i];
        plan.only_slot = needs->count == 1 ? pk_gx_slot_of(&plan, needs->matrices[0]) : PK_NONE;
        plans[chunk] = plan;
    }
    pk_release(&scratch);
    return load_count;
}
