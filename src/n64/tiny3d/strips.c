#include "n64/tiny3d/strips.h"

#include "n64/tiny3d/slots.h"

enum {
    SLOTS = PK_T3D_PLANNED_SLOTS,
    BUFFER_INDICES = (PK_T3D_SLOTS - SLOTS) * PK_T3D_SLOT_BYTES / 2,
    /* No more could go into the buffers, so any others stay single. */
    MOST_STRIPPED = PK_T3D_STRIP_BUFFERS * BUFFER_INDICES,
    /* Below these, the command costs more than the single triangles that it replaces. */
    SHORTEST_SEQUENCE = 3,
    FEWEST_IN_BUFFER = 5,
};

typedef struct strip {
    int length;
    uint8_t slots[BUFFER_INDICES];
    uint16_t triangles[BUFFER_INDICES];
} strip;

typedef struct index_buffer {
    int index_count, triangle_count;
    uint8_t bytes[2 * BUFFER_INDICES];
} index_buffer;

typedef struct stripper {
    const pk_planned_triangle *triangles;
    int count;
    uint16_t along[SLOTS][SLOTS]; /* one more than a triangle that has this directed edge, or 0 */
    bool is_taken[MOST_STRIPPED];
    index_buffer buffers[PK_T3D_STRIP_BUFFERS];
    uint8_t buffer_of[MOST_STRIPPED]; /* for each triangle, counted from 1 */
} stripper;

/* -1 if there is none. */
static int free_triangle_along(const stripper *state, int from, int to)
{
    int triangle = state->along[from][to] - 1;
    return triangle >= 0 && !state->is_taken[triangle] ? triangle : -1;
}

static int count_free_neighbours(const stripper *state, int triangle)
{
    const uint8_t *slots = state->triangles[triangle].slots;
    int count = 0;
    for (int i = 0; i < 3; i++)
        count += free_triangle_along(state, slots[(i + 1) % 3], slots[i]) >= 0;
    return count;
}

static void mark_strip(stripper *state, const strip *from, bool is_taken)
{
    for (int i = 0; i < from->length - 2; i++)
        state->is_taken[from->triangles[i]] = is_taken;
}

/* The longest strip that begins at one corner of a triangle. It takes nothing. */
static void grow_strip(stripper *state, int triangle, int corner, strip *grown)
{
    for (int i = 0; i < 2; i++)
        grown->slots[i] = state->triangles[triangle].slots[(corner + i) % 3];
    for (grown->length = 2; triangle >= 0 && grown->length < BUFFER_INDICES;) {
        const uint8_t *slots = state->triangles[triangle].slots;
        int older = grown->slots[grown->length - 2], old = grown->slots[grown->length - 1];
        int newest = slots[0] + slots[1] + slots[2] - older - old;
        state->is_taken[triangle] = true;
        grown->triangles[grown->length - 2] = (uint16_t)triangle;
        grown->slots[grown->length++] = (uint8_t)newest;
        triangle = grown->length % 2 ? free_triangle_along(state, newest, old)
                                     : free_triangle_along(state, old, newest);
    }
    mark_strip(state, grown, false);
}

/* The first slot of a triangle that has three in rising order, else -1. */
static int sequence_slot(const uint8_t slots[3])
{
    for (int i = 0; i < 3; i++)
        if (slots[(i + 1) % 3] == slots[i] + 1 && slots[(i + 2) % 3] == slots[i] + 2)
            return slots[i];
    return -1;
}

/* Takes the longest run of such triangles that no strip could use. */
static void take_sequence(stripper *state, pk_t3d_part *part)
{
    int triangle_at[SLOTS], lengths[SLOTS + 3] = {0}, best = 0;
    for (int i = 0; i < state->count; i++) {
        int slot = sequence_slot(state->triangles[i].slots);
        if (slot >= 0 && count_free_neighbours(state, i) == 0) {
            triangle_at[slot] = i;
            lengths[slot] = 1;
        }
    }
    for (int slot = SLOTS; slot-- > 0;) {
        lengths[slot] += lengths[slot] ? lengths[slot + 3] : 0;
        best = lengths[slot] >= lengths[best] ? slot : best;
    }
    if (lengths[best] < SHORTEST_SEQUENCE)
        return;
    part->sequence_slot = (uint8_t)best;
    part->sequence_length = (uint8_t)lengths[best];
    for (int slot = best; slot < SLOTS && lengths[slot]; slot += 3)
        state->is_taken[triangle_at[slot]] = true;
}

/* Takes the strip if a buffer has room for it. */
static void store_strip(stripper *state, const strip *from)
{
    for (int i = 0; i < PK_T3D_STRIP_BUFFERS; i++) {
        index_buffer *buffer = &state->buffers[i];
        if (buffer->index_count + from->length > BUFFER_INDICES)
            continue;
        for (int k = 0; k < from->length; k++, buffer->index_count++)
            pk_write16(&buffer->bytes[2 * buffer->index_count],
                       from->slots[k] | (k == 0 && buffer->index_count ? PK_T3D_RESTART : 0));
        for (int k = 0; k < from->length - 2; k++)
            state->buffer_of[from->triangles[k]] = (uint8_t)(i + 1);
        buffer->triangle_count += from->length - 2;
        mark_strip(state, from, true);
        return;
    }
}

/* Strips start where fewest neighbours are left, so that few triangles end up alone. */
static void fill_buffers(stripper *state)
{
    for (int neighbours = 1; neighbours <= 3; neighbours++) {
        for (int i = 0; i < state->count; i++) {
            if (state->is_taken[i] || count_free_neighbours(state, i) > neighbours)
                continue;
            strip tried[3], *best = tried;
            for (int corner = 0; corner < 3; corner++) {
                grow_strip(state, i, corner, &tried[corner]);
                best = tried[corner].length > best->length ? &tried[corner] : best;
            }
            if (best->length > 3)
                store_strip(state, best);
        }
    }
}

static bool is_single(const stripper *state, int triangle)
{
    if (triangle >= state->count || !state->is_taken[triangle])
        return true;
    int buffer = state->buffer_of[triangle];
    return buffer && state->buffers[buffer - 1].triangle_count < FEWEST_IN_BUFFER;
}

void pk_t3d_arrange_triangles(pk_arena *arena, const pk_planned_triangle *triangles, uint32_t count,
                              pk_t3d_part *part)
{
    stripper state = {.triangles = triangles, .count = pk_min((int)count, MOST_STRIPPED)};
    for (int i = 0; i < state.count; i++)
        for (int corner = 0; corner < 3; corner++)
            state.along[triangles[i].slots[corner]][triangles[i].slots[(corner + 1) % 3]] =
                (uint16_t)(i + 1);
    take_sequence(&state, part);
    fill_buffers(&state);

    size_t single_count = count - part->sequence_length;
    for (int i = 0, kept = 0; i < PK_T3D_STRIP_BUFFERS; i++) {
        const index_buffer *buffer = &state.buffers[i];
        if (buffer->triangle_count < FEWEST_IN_BUFFER)
            continue;
        size_t size = 2 * (size_t)buffer->index_count;
        part->strips[kept++] = (pk_bytes){PK_COPY(arena, buffer->bytes, size), size};
        single_count -= buffer->triangle_count;
    }
    uint8_t *singles = PK_NEW(arena, uint8_t, 3 * single_count);
    part->singles = (pk_bytes){singles, 3 * single_count};
    for (int i = 0; i < (int)count; i++) {
        if (is_single(&state, i)) {
            memcpy(singles, triangles[i].slots, 3);
            singles += 3;
        }
    }
}
