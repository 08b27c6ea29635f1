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

pk_n64_culler pk_n64_put_boxes(pk_writer *out, uint32_t segment, pk_chunks chunks)
{
    uint32_t *offsets = PK_NEW(out->arena, uint32_t, chunks.count + 1);
    for (uint32_t i = 0; i < chunks.count; i++) {
        offsets[i] = (uint32_t)out->size;
        put_box(out, chunks.items[i].bounds);
    }
    offsets[chunks.count] = (uint32_t)out->size;
    return (pk_n64_culler){.chunks = chunks, .segment = segment, .corner_offsets = offsets};
}

static bool holds(const pk_n64_culler *culler, uint32_t outer, uint32_t inner)
{
    while (inner != PK_NONE && inner != outer)
        inner = culler->chunks.items[inner].parent;
    return inner == outer;
}

static uint32_t innermost_open(const pk_n64_culler *culler)
{
    return culler->open.count ? culler->open.items[culler->open.count - 1].chunk : PK_NONE;
}

void pk_n64_leave_chunks(pk_n64_culler *culler, pk_n64_list_writer *list, uint32_t leaf)
{
    while (!holds(culler, innermost_open(culler), leaf)) {
        const pk_n64_open_chunk *left = &culler->open.items[--culler->open.count];
        pk_put_gfx(list->out, pk_sp_end_display_list(list->dialect));
        uint32_t after = pk_segmented(culler->segment, (uint32_t)list->out->size);
        pk_store_gfx(list->out->data + left->branch_offset,
                     pk_sp_branch_list(list->dialect, after));

        /* The chunk may have been skipped. Its draws differ in these two things at most. */
        if (list->known.primitive != left->before.primitive)
            list->known.primitive = 0;
        if (list->known.geometry_mode != left->before.geometry_mode)
            list->known.geometry_mode = 0;
    }
}

void pk_n64_enter_chunks(pk_n64_culler *culler, pk_n64_list_writer *list, uint32_t leaf)
{
    if (leaf == innermost_open(culler))
        return;
    pk_n64_enter_chunks(culler, list, culler->chunks.items[leaf].parent);

    pk_writer *out = list->out;
    uint32_t branch_offset = (uint32_t)out->size + PK_GFX_BYTES;
    const uint32_t *corners = &culler->corner_offsets[leaf];
    uint32_t count = (corners[1] - corners[0]) / PK_VERTEX_BYTES;
    PK_PUSH(out->arena, &culler->open, (pk_n64_open_chunk){leaf, branch_offset, list->known});
    pk_put_gfx(out, pk_sp_display_list(list->dialect, pk_segmented(culler->segment,
                                                                   branch_offset + PK_GFX_BYTES)));
    pk_put_gfx(out, 0);
    pk_put_gfx(out,
               pk_sp_vertex(list->dialect, pk_segmented(culler->segment, corners[0]), count, 0));
    pk_put_gfx(out, pk_sp_cull_display_list(list->dialect, 0, count - 1));
}
