/* The draw orders of a model with no z-buffer. */
#include "gx/format/decode.h"

static bool is_share(const pk_stored_float stored)
{
    return pk_read_float(stored) >= 0 && pk_read_float(stored) <= 1;
}

/* No chunk is drawn twice, so a draw takes no longer than one of the whole model. */
static bool check_orders(pk_job *job, const pk_gx_block *block, uint32_t length)
{
    const pk_gx_orders_record *orders = block->orders;
    const pk_gx_shape_record *last = &block->shapes[block->shape_count - 1];
    uint32_t chunk_count = pk_read32(last->first_chunk) + pk_read32(last->chunk_count);
    uint32_t *latest = PK_NEW(&job->arena, uint32_t, chunk_count); /* order, counted from 1 */
    for (uint32_t order = 0; order < pk_read32(orders->order_count); order++) {
        uint32_t start = pk_read32(pk_gx_order_start(orders, order)),
                 end = pk_read32(pk_gx_order_start(orders, order + 1));
        if (start > end || end > length)
            return pk_gx_refuse(job, block, pk_gx_order_start(orders, order),
                                "draw order %u runs backwards or leaves section ORDR", order);
        for (uint32_t turn = start; turn < end; turn++) {
            const uint8_t *at = pk_gx_ordered_chunk(orders, turn);
            uint32_t chunk = pk_read16(at);
            if (chunk >= chunk_count)
                return pk_gx_refuse(job, block, at, "draw order %u names no chunk of a shape",
                                    order);
            if (latest[chunk] == order + 1)
                return pk_gx_refuse(job, block, at, "draw order %u names a chunk twice", order);
            latest[chunk] = order + 1;
        }
    }
    return true;
}

bool pk_gx_read_orders(pk_job *job, pk_gx_block *block)
{
    const pk_section *section = pk_find_section(&block->header, PK_GX_ORDERS_TAG);
    if (!section)
        return true;
    const pk_gx_orders_record *orders = (const void *)(block->bytes.data + section->offset);
    uint64_t list_offset = sizeof *orders;
    if (section->size_bytes >= list_offset)
        list_offset += (pk_read32(orders->order_count) + (uint64_t)1) * sizeof(pk_stored32);
    if (section->size_bytes < list_offset)
        return pk_gx_refuse(job, block, orders, "section ORDR is cut off");
    if (block->slots || block->parts.count || !block->shape_count)
        return pk_gx_refuse(job, block, orders,
                            "only a rigid model in one part can have draw orders");
    if (!is_share(orders->wrong_share) || !is_share(orders->fixed_wrong_share))
        return pk_gx_refuse(job, block, orders, "a share of wrong pixels is not from 0 to 1");
    for (const uint8_t *at = orders->order_of_cell; at < orders->order_of_cell + PK_VIEW_CELL_COUNT;
         at++)
        if (*at >= pk_read32(orders->order_count))
            return pk_gx_refuse(job, block, at, "a view cell names no draw order");
    block->orders = orders;
    return check_orders(job, block, (section->size_bytes - list_offset) / sizeof(pk_stored16));
}
