#include "gx/compile/chunk_window.h"

enum { LARGEST_WINDOW = 256 };

typedef struct entry_state {
    uint32_t stored_end; /* one past its latest place in the array, or 0 */
    uint32_t needed_by;  /* the latest chunk that is known to need it, from 1 */
} entry_state;

typedef struct entry_set {
    uint32_t entries[LARGEST_WINDOW], count;
} entry_set;

/* A chunk's different entries, in the order of first use. */
static void collect_entries(entry_state *states, pk_groups uses, uint32_t chunk, entry_set *set)
{
    set->count = 0;
    for (uint32_t i = uses.first[chunk]; i < uses.first[chunk + 1]; i++) {
        uint32_t entry = uses.members[i];
        if (states[entry].needed_by != chunk + 1)
            set->entries[set->count++] = entry;
        states[entry].needed_by = chunk + 1;
    }
}

/* Reaches back over what is stored for as long as the entries that the chunk does not need leave
 * room for those that it does. */
static uint32_t find_window_start(const pk_gx_array_layout *layout, const entry_state *states,
                                  uint32_t chunk, uint32_t spare)
{
    uint32_t start = layout->entry_count;
    for (uint32_t end = layout->entry_count; end > 0; end--) {
        entry_state state = states[layout->entries[end - 1]];
        if (state.needed_by == chunk + 1 && state.stored_end == end)
            start = end - 1;
        else if (spare-- == 0)
            break;
    }
    return start;
}

static void store_missing(pk_gx_array_layout *layout, entry_state *states, const entry_set *set,
                          uint32_t start, uint32_t last_needed_by)
{
    for (uint32_t i = 0; i < set->count; i++) {
        entry_state *state = &states[set->entries[i]];
        if (state->stored_end <= start && state->needed_by == last_needed_by) {
            layout->entries[layout->entry_count++] = set->entries[i];
            state->stored_end = layout->entry_count;
        }
    }
}

pk_gx_array_layout pk_gx_lay_out_array(pk_arena *arena, pk_groups uses, uint32_t chunk_count,
                                       uint32_t entry_count, uint32_t window_size)
{
    pk_gx_array_layout layout = {.entries = PK_NEW(arena, uint32_t, uses.first[chunk_count]),
                                 .window_starts = PK_NEW(arena, uint32_t, chunk_count),
                                 .indices = PK_NEW(arena, uint8_t, uses.first[chunk_count])};
    pk_arena scratch = pk_scratch(arena);
    entry_state *states = PK_NEW(&scratch, entry_state, entry_count);
    entry_set sets[2];
    collect_entries(states, uses, 0, &sets[0]);
    for (uint32_t chunk = 0; chunk < chunk_count; chunk++) {
        const entry_set *set = &sets[chunk % 2];
        uint32_t start = find_window_start(&layout, states, chunk, window_size - set->count);
        if (chunk + 1 < chunk_count)
            collect_entries(states, uses, chunk + 1, &sets[(chunk + 1) % 2]);
        store_missing(&layout, states, set, start, chunk + 1);
        store_missing(&layout, states, set, start, chunk + 2);

        layout.window_starts[chunk] = start;
        for (uint32_t i = uses.first[chunk]; i < uses.first[chunk + 1]; i++)
            layout.indices[i] = (uint8_t)(states[uses.members[i]].stored_end - 1 - start);
    }
    pk_release(&scratch);
    return layout;
}
