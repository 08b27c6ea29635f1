#include "gx/compile/chunk_encode.h"

#include "gx/compile/chunk_slots.h"
#include "gx/compile/chunk_window.h"
#include "runtime/gx/bare/gccore.h"

enum {
    LIST_ALIGNMENT = 32,
    MATRIX_LOAD_BYTES = 94, /* of the commands that load a position and a normal matrix */
    /* The count has 16 bits, but Dolphin's index buffer overflows before they do. */
    MOST_VERTICES_IN_A_PRIMITIVE = 1 << 14,
};

typedef struct encoder {
    const pk_gx_figures *figures;
    int vertex_format;
    pk_groups chunks;
    const uint8_t *indices[PK_GX_ATTRIBUTE_COUNT]; /* the next of each array that is sent */
    int array_count;
    const uint32_t *matrices;     /* that of the next vertex; NULL in a static model */
    const pk_gx_slot_plan *slots; /* of the chunk that is being written */
    bool has_lookup_matrices;
} encoder;

/* The vertices in the order in which they are sent, by chunk. */
static pk_groups order_vertices(pk_arena *arena, const encoder *state, uint32_t chunk_count)
{
    const pk_gx_figures *figures = state->figures;
    pk_groups sent = {PK_NEW(arena, uint32_t, chunk_count + 1),
                      PK_NEW(arena, uint32_t, figures->vertices.count)};
    uint32_t count = 0;
    for (uint32_t chunk = 0; chunk < chunk_count; chunk++) {
        for (uint32_t i = state->chunks.first[chunk]; i < state->chunks.first[chunk + 1]; i++) {
            pk_gx_figure figure = figures->figures.items[state->chunks.members[i]];
            memcpy(&sent.members[count], &figures->vertices.items[figure.first_vertex],
                   figure.vertex_count * sizeof *sent.members);
            count += figure.vertex_count;
        }
        sent.first[chunk + 1] = count;
    }
    return sent;
}

static pk_bytes encode_entries(pk_arena *arena, const pk_gx_entry *entries,
                               const pk_gx_array_layout *layout, int stride_bytes)
{
    size_t size = (size_t)layout->entry_count * stride_bytes;
    uint8_t *bytes = PK_NEW(arena, uint8_t, size), *at = bytes;
    for (uint32_t i = 0; i < layout->entry_count; i++)
        for (int byte = stride_bytes - 1; byte >= 0; byte--)
            *at++ = (uint8_t)(entries[layout->entries[i]] >> 8 * byte);
    return (pk_bytes){bytes, size};
}

static void put_primitive(encoder *state, pk_writer *out, pk_gx_figure_kind kind,
                          uint32_t vertex_count)
{
    static const uint8_t opcodes[PK_GX_FIGURE_KINDS] = {
        [PK_GX_FIGURE_STRIP] = GX_TRIANGLESTRIP,
        [PK_GX_FIGURE_FAN] = GX_TRIANGLEFAN,
        [PK_GX_FIGURE_QUAD] = GX_QUADS,
        [PK_GX_FIGURE_TRIANGLE] = GX_TRIANGLES,
    };
    pk_put8(out, opcodes[kind] | (uint32_t)state->vertex_format);
    pk_put16(out, vertex_count);
    bool names_slots = state->matrices && state->slots->only_slot == PK_NONE;
    int matrix_bytes = names_slots ? 1 + state->has_lookup_matrices : 0;
    uint8_t *at = pk_extend(out, (size_t)vertex_count * (matrix_bytes + state->array_count));
    for (uint32_t i = 0; i < vertex_count; i++) {
        if (names_slots) {
            uint32_t slot = pk_gx_slot_of(state->slots, state->matrices[i]);
            *at++ = pk_gx_position_row(slot);
            if (state->has_lookup_matrices)
                *at++ = pk_gx_lookup_row(slot);
        }
        for (int array = 0; array < state->array_count; array++)
            *at++ = *state->indices[array]++;
    }
    if (state->matrices)
        state->matrices += vertex_count;
}

/* Quads share one primitive, and so do lone triangles. */
static void put_list(encoder *state, pk_writer *out, uint32_t chunk)
{
    const pk_gx_figure *figures = state->figures->figures.items;
    const uint32_t *at = &state->chunks.members[state->chunks.first[chunk]];
    const uint32_t *end = &state->chunks.members[state->chunks.first[chunk + 1]];
    while (at < end) {
        pk_gx_figure_kind kind = figures[*at].kind;
        uint32_t vertex_count = figures[*at++].vertex_count;
        while ((kind == PK_GX_FIGURE_QUAD || kind == PK_GX_FIGURE_TRIANGLE) && at < end &&
               figures[*at].kind == kind &&
               vertex_count + figures[*at].vertex_count <= MOST_VERTICES_IN_A_PRIMITIVE)
            vertex_count += figures[*at++].vertex_count;
        put_primitive(state, out, kind, vertex_count);
    }
    pk_pad_to(out, LIST_ALIGNMENT);
}

/* Gives each chunk its slots, and returns the matrix of each vertex that is sent. */
static const uint32_t *plan_matrices(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_groups sent,
                                     pk_gx_shape *shape)
{
    uint32_t count = sent.first[shape->chunk_count];
    pk_groups uses = {sent.first, PK_NEW(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        uses.members[i] = mesh->vertices[sent.members[i]].matrix;
    pk_gx_slot_plan *plans = PK_NEW(arena, pk_gx_slot_plan, shape->chunk_count);
    pk_gx_plan_slots(arena, uses, shape->chunk_count, mesh->matrix_count, plans);
    for (uint32_t chunk = 0; chunk < shape->chunk_count; chunk++)
        shape->chunks[chunk].slots = plans[chunk];
    return uses.members;
}

static void encode_from(pk_arena *arena, const pk_gx_welded_mesh *mesh,
                        const pk_gx_figures *figures, uint32_t attempt, uint32_t attempt_count,
                        int vertex_format, pk_gx_shape *shape)
{
    pk_arena scratch = pk_scratch(arena);
    encoder state = {.figures = figures,
                     .vertex_format = vertex_format,
                     .has_lookup_matrices = shape->has_lookup_matrices};
    uint32_t chunk_count = shape->chunk_count =
        pk_gx_group_figures(&scratch, mesh, figures, attempt, attempt_count, &state.chunks);
    shape->chunks = PK_NEW(arena, pk_gx_list_chunk, chunk_count);

    pk_groups sent = order_vertices(&scratch, &state, chunk_count);
    for (uint32_t chunk = 0; mesh->positions && chunk < chunk_count; chunk++) {
        shape->chunks[chunk].bounds = PK_EMPTY_BOUNDS;
        for (uint32_t i = sent.first[chunk]; i < sent.first[chunk + 1]; i++)
            pk_enclose(&shape->chunks[chunk].bounds, mesh->positions[sent.members[i]]);
    }
    state.matrices = mesh->matrix_count ? plan_matrices(&scratch, mesh, sent, shape) : NULL;
    pk_groups uses = {sent.first, PK_NEW(&scratch, uint32_t, figures->vertices.count)};
    for (int kind = 0; kind < PK_GX_ATTRIBUTE_COUNT; kind++) {
        pk_gx_attribute_array *array = &shape->arrays[kind];
        if (!array->stride_bytes)
            continue;
        for (uint32_t i = 0; i < figures->vertices.count; i++)
            uses.members[i] = mesh->vertices[sent.members[i]].entries[kind];
        pk_gx_array_layout layout = pk_gx_lay_out_array(
            &scratch, uses, chunk_count, mesh->entry_counts[kind], pk_gx_window_size(kind));
        array->entries = encode_entries(arena, mesh->entries[kind], &layout, array->stride_bytes);
        for (uint32_t chunk = 0; chunk < chunk_count; chunk++)
            shape->chunks[chunk].first_entry[kind] = layout.window_starts[chunk];
        state.indices[state.array_count++] = layout.indices;
    }

    pk_writer out = {.arena = &scratch};
    for (uint32_t chunk = 0; chunk < chunk_count; chunk++) {
        out.size = 0;
        state.slots = &shape->chunks[chunk].slots;
        put_list(&state, &out, chunk);
        shape->chunks[chunk].zone =
            figures->figures.items[state.chunks.members[state.chunks.first[chunk]]].zone;
        shape->chunks[chunk].list = (pk_bytes){PK_COPY(arena, out.data, out.size), out.size};
    }
    pk_release(&scratch);
}

static size_t size_of(const pk_gx_shape *shape)
{
    size_t size_bytes = 0;
    for (int kind = 0; kind < PK_GX_ATTRIBUTE_COUNT; kind++)
        size_bytes += shape->arrays[kind].entries.size;
    for (uint32_t i = 0; i < shape->chunk_count; i++)
        size_bytes +=
            shape->chunks[i].list.size +
            MATRIX_LOAD_BYTES * (size_t)__builtin_popcount(shape->chunks[i].slots.loaded_slots);
    return size_bytes;
}

/* Where the first chunk begins decides how many entries are stored twice, so a few places are
 * tried. Over many chunks the luck evens out, and one will do. */
void pk_gx_encode_chunks(pk_arena *arena, const pk_gx_welded_mesh *mesh,
                         const pk_gx_figures *figures, pk_effort effort, int vertex_format,
                         pk_gx_shape *shape)
{
    enum { MANY_CHUNKS = 32 };
    static const uint32_t attempts[] = {
        [PK_EFFORT_FAST] = 1, [PK_EFFORT_NORMAL] = 3, [PK_EFFORT_BEST] = 24};
    pk_arena kept = pk_scratch(arena);
    encode_from(&kept, mesh, figures, 0, 1, vertex_format, shape);
    for (uint32_t i = 1;
         i < attempts[effort] && shape->chunk_count > 1 && shape->chunk_count < MANY_CHUNKS; i++) {
        pk_arena memory = pk_scratch(arena);
        pk_gx_shape trial = *shape;
        encode_from(&memory, mesh, figures, i, attempts[effort], vertex_format, &trial);
        if (size_of(&trial) < size_of(shape)) {
            *shape = trial;
            pk_release(&kept);
            kept = memory;
        } else {
            pk_release(&memory);
        }
    }
    pk_adopt(arena, &kept);
}
