#include "n64/tiny3d/slots.h"

#include "n64/tiny3d/layout.h"

enum { STAGING_BYTES_PAST_SLOTS = 352 };

typedef enum slot_state { EMPTY, LOADED, LOST_TO_LOAD, LOST_TO_STRIPS } slot_state;

typedef struct walker {
    pk_job *job;
    const pk_t3d_object *object;
    const pk_t3d_visitor *visitor;
    uint32_t part;
    uint8_t states[PK_T3D_SLOTS];
} walker;

static int first_slot_under(int top_bytes)
{
    return pk_clamp((PK_T3D_SLOTS * PK_T3D_SLOT_BYTES - top_bytes) / PK_T3D_SLOT_BYTES, 0,
                    PK_T3D_SLOTS);
}

int pk_t3d_first_slot_lost_to_load(int vertex_count)
{
    return first_slot_under((int)pk_round_up(vertex_count, 2) * PK_T3D_VERTEX_BYTES -
                            STAGING_BYTES_PAST_SLOTS);
}

int pk_t3d_first_slot_lost_to_strips(int index_count)
{
    return first_slot_under((int)pk_round_up(2 * (size_t)index_count, PK_T3D_STRIP_ALIGNMENT));
}

static void mark(walker *state, int first, int end, slot_state what)
{
    for (int slot = first; slot < pk_min(end, PK_T3D_SLOTS); slot++)
        state->states[slot] = what;
}

/* The second vertex of a pair may fall past the last slot, where it does no harm. */
static bool load(walker *state, const pk_t3d_part *part)
{
    int end = part->first_slot + part->vertex_count;
    if (part->vertex_count == 0 || end > PK_T3D_SLOTS + 1)
        return pk_fail(state->job,
                       "object '%s', part %u: a load of %u vertices at slot %u does not suit "
                       "Tiny3D's %d slots",
                       state->object->name, state->part, part->vertex_count, part->first_slot,
                       PK_T3D_SLOTS);
    mark(state, pk_t3d_first_slot_lost_to_load(part->vertex_count), PK_T3D_SLOTS, LOST_TO_LOAD);
    mark(state, end, end + part->vertex_count % 2 + PK_T3D_OVERRUN_SLOTS, LOST_TO_LOAD);
    mark(state, part->first_slot, end, LOADED);
    return true;
}

static bool draw(walker *state, int a, int b, int c)
{
    static const char *const causes[] = {[EMPTY] = "which holds no vertex",
                                         [LOST_TO_LOAD] = "which a load has overwritten",
                                         [LOST_TO_STRIPS] =
                                             "which the indices of strips have overwritten"};
    const int corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        slot_state held = corners[i] < PK_T3D_SLOTS ? state->states[corners[i]] : EMPTY;
        if (held != LOADED)
            return pk_fail(state->job, "object '%s', part %u: a triangle uses slot %d, %s",
                           state->object->name, state->part, corners[i], causes[held]);
    }
    if (state->visitor->triangle && a != b && b != c && c != a)
        state->visitor->triangle(state->visitor->context, (const uint8_t[]){a, b, c});
    return true;
}

static bool draw_strips(walker *state, pk_bytes buffer)
{
    int count = (int)buffer.size / 2;
    mark(state, pk_t3d_first_slot_lost_to_strips(count), PK_T3D_SLOTS, LOST_TO_STRIPS);
    int older = 0, old = 0, length = 0;
    for (int i = 0; i < count; i++) {
        int index = pk_read16(buffer.data + 2 * i);
        if (index & PK_T3D_RESTART && i > 0) {
            if (length < 3)
                break;
            length = 0;
        }
        index &= ~PK_T3D_RESTART;
        if (++length >= 3 &&
            !(length % 2 ? draw(state, older, old, index) : draw(state, old, older, index)))
            return false;
        older = old;
        old = index;
    }
    return length >= 3 ||
           pk_fail(state->job, "object '%s', part %u: a strip has fewer than three indices",
                   state->object->name, state->part);
}

static bool draw_part(walker *state, const pk_t3d_part *part)
{
    for (size_t i = 0; i + 3 <= part->singles.size; i += 3)
        if (!draw(state, part->singles.data[i], part->singles.data[i + 1],
                  part->singles.data[i + 2]))
            return false;
    for (int i = 0, slot = part->sequence_slot; i < part->sequence_length; i++, slot += 3)
        if (!draw(state, slot, slot + 1, slot + 2))
            return false;
    for (int i = 0; i < PK_T3D_STRIP_BUFFERS && part->strips[i].size; i++)
        if (!draw_strips(state, part->strips[i]))
            return false;
    return true;
}

bool pk_t3d_walk(pk_job *job, const pk_t3d_object *object, const pk_t3d_visitor *visitor)
{
    walker state = {.job = job, .object = object, .visitor = visitor};
    for (; state.part < object->parts.count; state.part++) {
        const pk_t3d_part *part = &object->parts.items[state.part];
        if (!load(&state, part))
            return false;
        if (visitor->part)
            visitor->part(visitor->context, part);
        if (!draw_part(&state, part))
            return false;
    }
    return true;
}
