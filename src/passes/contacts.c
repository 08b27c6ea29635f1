#include "passes/contacts.h"

enum { AXIS_BITS = 10, SAMPLES_PER_FACE = 4 };
_Static_assert(PK_MOST_CONTACT_CELLS + 2 < 1 << AXIS_BITS, "a cell's coordinates must fit its key");

/* A triangle as rows of samples, which run along its longest edge and shorten towards the apex. */
typedef struct shape {
    pk_vec3 start, along, to_apex;
    float length, height;
} shape;

typedef struct cell {
    uint32_t key;   /* its coordinates */
    uint32_t owner; /* one more than the latest place that touched it; 0 in an empty slot */
} cell;

typedef struct grid {
    pk_arena *arena, *scratch;
    pk_vec3 origin;
    float cells_per_unit;
    cell *cells; /* a hash table */
    int bits;
    uint32_t used_count;
    pk_contacts found;
} grid;

static shape shape_of(const pk_faces *faces, uint32_t triangle)
{
    pk_vec3 corners[3], edges[3];
    float squares[3];
    for (int i = 0; i < 3; i++)
        corners[i] = pk_face_corner(faces, triangle, i);
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        edges[i] = pk_subtract(corners[(i + 1) % 3], corners[i]);
        squares[i] = pk_dot(edges[i], edges[i]);
        longest = squares[i] > squares[longest] ? i : longest;
    }
    float length = sqrtf(squares[longest]);
    return (shape){corners[longest], edges[longest], pk_scale(edges[(longest + 2) % 3], -1), length,
                   length > 0 ? pk_length(pk_cross(edges[0], edges[1])) / length : 0};
}

static float choose_cell_size(const shape *shapes, uint32_t count, float finest)
{
    double area = 0, length = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += shapes[i].length * shapes[i].height / 2;
        length += shapes[i].length;
    }
    float samples = SAMPLES_PER_FACE * (float)count;
    return pk_maxf(pk_maxf(sqrtf((float)area / samples), (float)length / samples), finest);
}

static int steps_over(float cells)
{
    return (int)cells + 1;
}

static cell *find_slot(const grid *state, uint32_t key)
{
    uint32_t slot = key * 0x9E3779B1u >> (32 - state->bits);
    while (state->cells[slot].owner && state->cells[slot].key != key)
        slot = (slot + 1) & ((1u << state->bits) - 1);
    return &state->cells[slot];
}

static void grow(grid *state)
{
    const cell *old = state->cells;
    uint32_t old_count = old ? 1u << state->bits : 0;
    state->bits = old ? state->bits + 2 : 11;
    state->cells = PK_NEW(state->scratch, cell, (size_t)1 << state->bits);
    for (uint32_t i = 0; i < old_count; i++)
        if (old[i].owner)
            *find_slot(state, old[i].key) = old[i];
}

static void touch(grid *state, pk_vec3 point, uint32_t place)
{
    uint32_t key =
        (uint32_t)((int)point.x << 2 * AXIS_BITS | (int)point.y << AXIS_BITS | (int)point.z);
    cell *found = find_slot(state, key);
    uint32_t owner = found->owner;
    *found = (cell){key, place + 1};
    if (!owner && ++state->used_count > 1u << (state->bits - 1))
        grow(state);
    else if (owner && owner != place + 1)
        PK_PUSH(state->arena, &state->found.pairs, (pk_contact){owner - 1, place});
}

static void sample(grid *state, const shape *face, uint32_t place)
{
    float scale = state->cells_per_unit;
    pk_vec3 start = pk_scale(pk_subtract(face->start, state->origin), scale);
    int rows = steps_over(face->height * scale);
    for (int row = 0; row < rows; row++) {
        float risen = (float)row / (float)rows;
        int steps = steps_over((1 - risen) * face->length * scale);
        pk_vec3 first = pk_add(start, pk_scale(face->to_apex, risen * scale));
        pk_vec3 step = pk_scale(face->along, (1 - risen) * scale / (float)steps);
        for (int i = 0; i <= steps; i++)
            touch(state, pk_add(first, pk_scale(step, (float)i)), place);
    }
    touch(state, pk_add(start, pk_scale(face->to_apex, scale)), place);
}

pk_contacts pk_find_contacts(pk_arena *arena, const pk_faces *faces, const uint32_t *triangles,
                             uint32_t count, int most_cells)
{
    pk_arena scratch = pk_scratch(arena);
    shape *shapes = PK_NEW(&scratch, shape, count);
    for (uint32_t i = 0; i < count; i++)
        shapes[i] = shape_of(faces, triangles[i]);
    float size =
        choose_cell_size(shapes, count, pk_longest_side(faces->bounds) / (float)most_cells);
    /* Level floors and square walls tend to lie at round places, so no cell ends at one. */
    grid state = {.arena = arena,
                  .origin =
                      pk_subtract(faces->bounds.min, pk_scale((pk_vec3){1, 1, 1}, 0.43f * size)),
                  .cells_per_unit = 1 / size,
                  .scratch = &scratch,
                  .found.length = size};
    grow(&state);
    for (uint32_t i = 0; i < count; i++)
        sample(&state, &shapes[i], i);
    pk_release(&scratch);
    return state.found;
}
