#include "n64/compile/cull.h"

#include "n64/format/layout.h"

/* A flat box has only four corners. */
static void put_box(pk_writer *out, pk_bounds box)
{
    int flat_axes =
        (box.min.x == box.max.x) | (box.min.y == box.max.y) << 1 | (box.min.z == box.max.z) << 2;
    for (int corner = 0; corner < 8; corner++)
        if (!(corner & flat_axes))
            pk_put_n64_vertex(out,
                              &(pk_n64_vertex){.x = (int16_t)(corner & 1 ? box.max.x : box.min.x),
                                               .y = (int16_t)(corner & 2 ? box.max.y : box.min.y),
                                               .z = (int16_t)(corner & 4 ? box.max.z : box.min.z)});
}

pk_n64_culler pk_n64_put_boxes(pk_writer *out, const pk_n64_dialect *dialect, uint32_t segment,
                               pk_chunks chunks)
{
    pk_n64_culler culler = {.out = out,
                            .dialect = dialect,
                            .segment = segment,
                            .chunks = chunks,
                            .corner_offsets = PK_NEW(out->arena, uint32_t, chunks.count + 1),
                            .ends = PK_NEW(out->arena, uint32_t, chunks.count),
                            .addresses =
                                pk_allocate(out->arena, chunks.count, sizeof *culler.addresses)};
    for (uint32_t i = 0; i < chunks.count; i++) {
        culler.corner_offsets[i] = (uint32_t)out->size;
        put_box(out, chunks.items[i].bounds);
        for (uint32_t holder = i; holder != PK_NONE; holder = chunks.items[holder].parent)
            culler.ends[holder] = i + 1;
    }
    culler.corner_offsets[chunks.count] = (uint32_t)out->size;
    return culler;
}

/* Returns the address of the list that it begins. */
static uint32_t put_test(const pk_n64_culler *culler, uint32_t chunk)
{
    uint32_t address = pk_segmented(culler->segment, (uint32_t)culler->out->size);
    const uint32_t *corners = &culler->corner_offsets[chunk];
    uint32_t count = (corners[1] - corners[0]) / PK_VERTEX_BYTES;
    pk_put_gfx(culler->out,
               pk_sp_vertex(culler->dialect, pk_segmented(culler->segment, corners[0]), count, 0));
    pk_put_gfx(culler->out, pk_sp_cull_display_list(culler->dialect, 0, count - 1));
    return address;
}

void pk_n64_begin_leaf(const pk_n64_culler *culler, uint32_t leaf)
{
    uint32_t address = put_test(culler, leaf);
    for (int order = 0; order < PK_CHUNK_ORDERS; order++)
        culler->addresses[leaf][order] = address;
}

/* The addresses of a span's outermost chunks, in the low halves. */
typedef PK_LIST(uint64_t) call_list;

static call_list list_calls(pk_arena *arena, const pk_n64_culler *culler, pk_n64_chunk_span span,
                            int order)
{
    call_list calls = {0};
    for (uint32_t chunk = span.first; chunk < span.end; chunk = culler->ends[chunk])
        PK_PUSH(arena, &calls,
                (uint64_t)culler->chunks.items[chunk].firsts[order] << 32 |
                    culler->addresses[chunk][order]);
    pk_sort_keys(arena, calls.items, calls.count);
    return calls;
}

static bool same_calls(call_list a, call_list b)
{
    for (uint32_t i = 0; i < a.count; i++)
        if ((uint32_t)a.items[i] != (uint32_t)b.items[i])
            return false;
    return true;
}

/* Orders that make the same calls share a list. */
static void put_inner_chunk(pk_arena *scratch, const pk_n64_culler *culler, uint32_t chunk,
                            int first_order)
{
    call_list calls[PK_CHUNK_ORDERS];
    for (int order = first_order; order < PK_CHUNK_ORDERS; order++) {
        call_list own = calls[order] =
            list_calls(scratch, culler, (pk_n64_chunk_span){chunk + 1, culler->ends[chunk]}, order);
        int same = first_order;
        while (!same_calls(calls[same], own))
            same++;
        if (same < order) {
            culler->addresses[chunk][order] = culler->addresses[chunk][same];
            continue;
        }
        culler->addresses[chunk][order] = put_test(culler, chunk);
        for (uint32_t i = 0; i < own.count; i++)
            pk_put_gfx(culler->out,
                       i + 1 < own.count
                           ? pk_sp_display_list(culler->dialect, (uint32_t)own.items[i])
                           : pk_sp_branch_list(culler->dialect, (uint32_t)own.items[i]));
    }
}

void pk_n64_put_inner_chunks(const pk_n64_culler *culler, pk_n64_chunk_span span, int first_order)
{
    pk_arena scratch = pk_scratch(culler->out->arena);
    for (uint32_t chunk = span.end; chunk-- > span.first;)
        if (!culler->chunks.items[chunk].is_leaf)
            put_inner_chunk(&scratch, culler, chunk, first_order);
    pk_release(&scratch);
}

void pk_n64_call_chunks(const pk_n64_culler *culler, pk_n64_chunk_span span, int order)
{
    enum { TEST_BYTES = 2 * PK_GFX_BYTES };
    if (order == PK_N64_UNTESTED) {
        for (uint32_t chunk = span.first; chunk < span.end; chunk++)
            if (culler->chunks.items[chunk].is_leaf)
                pk_put_gfx(culler->out, pk_sp_display_list(culler->dialect,
                                                           *culler->addresses[chunk] + TEST_BYTES));
        return;
    }
    pk_arena scratch = pk_scratch(culler->out->arena);
    call_list calls = list_calls(&scratch, culler, span, order);
    for (uint32_t i = 0; i < calls.count; i++)
        pk_put_gfx(culler->out, pk_sp_display_list(culler->dialect, (uint32_t)calls.items[i]));
    pk_release(&scratch);
}
