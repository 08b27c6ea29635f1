/* Opening a block, and drawing its shapes. */
#include "polykiln_gx_private.h"

#include "../common/polykiln_block.h"

static pk_gx_status check_header(const pk_gx_header_record *header, uint32_t size_bytes)
{
    if ((uintptr_t)header % PK_GX_BLOCK_ALIGNMENT)
        return PK_GX_MISALIGNED;
    if (!header || size_bytes < offsetof(pk_gx_header_record, size_bytes) ||
        pk_read32(header->magic) != pk_read32((const uint8_t *)"PKLN") ||
        header->kind != PK_GX_BLOCK_KIND)
        return PK_GX_FOREIGN;
    if ((pk_read16(header->version) & ~PK_BLOCK_HAS_LEVEL) != PK_GX_BLOCK_VERSION ||
        header->section_count < PK_GX_STATIC_SECTION_COUNT ||
        header->section_count > PK_GX_SECTION_COUNT + PK_GX_MOST_OPTIONAL_SECTIONS)
        return PK_GX_OTHER_VERSION;
    if (size_bytes < sizeof *header || size_bytes < pk_read32(header->size_bytes))
        return PK_GX_CUT_OFF;
    for (int i = 0; i < header->section_count; i++) {
        uint32_t offset = pk_read32(header->sections[i].offset);
        if (offset > size_bytes || pk_read32(header->sections[i].size_bytes) > size_bytes - offset)
            return PK_GX_CUT_OFF;
    }
    return PK_GX_OK;
}

pk_gx_status pk_gx_open_model(pk_gx_model *model, const void *block, uint32_t size_bytes)
{
    const pk_gx_header_record *header = block;
    *model = (pk_gx_model){.features = PK_GX_ALL_FEATURES};
    pk_gx_status status = check_header(header, size_bytes);
    if (status != PK_GX_OK)
        return status;
    model->block = header;
    float units_per_metre = model->units_per_metre = pk_read_float(header->units_per_metre);
    for (int axis = 0; axis < 3; axis++) {
        model->bounds_min[axis] = pk_read_float(header->bounds_min[axis]) / units_per_metre;
        model->bounds_max[axis] = pk_read_float(header->bounds_max[axis]) / units_per_metre;
    }
    pk_gx_flush_model(model);
    return PK_GX_OK;
}

void pk_gx_flush_model(const pk_gx_model *model)
{
    if (!model->block)
        return;
    DCFlushRange(pk_gx_at(model, 0), pk_read32(model->block->size_bytes));
    GX_InvVtxCache();
    GX_InvalidateTexAll();
}

void pk_gx_set_pose(pk_gx_model *model, const pk_matrix *matrices)
{
    model->pose = matrices;
}

void pk_gx_set_live_materials(pk_gx_model *model, const pk_live_material *materials)
{
    model->live_materials = materials;
}

void pk_gx_set_hidden_parts(pk_gx_model *model, const bool *is_hidden)
{
    model->hidden_parts = is_hidden;
}

static const u8 attributes[PK_GX_ATTRIBUTE_COUNT] = {GX_VA_POS, GX_VA_NRM, GX_VA_CLR0, GX_VA_TEX0};

static void set_vertex_format(const pk_gx_shape_record *shape)
{
    GX_ClearVtxDesc();
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++) {
        const pk_gx_array_record *array = &shape->arrays[i];
        if (!array->stride_bytes)
            continue;
        GX_SetVtxDesc(attributes[i], GX_INDEX8);
        GX_SetVtxAttrFmt(PK_GX_VERTEX_FORMAT, attributes[i], array->components, array->type,
                         array->fraction_bits);
    }
}

/* `last` is the shape's chunk that was drawn just before, or NULL. Returns the next call's. Sets
 * nothing unless the chunk is in view; only a still model skips any. */
static const pk_gx_chunk_record *draw_chunk(pk_gx_drawing *draw, const pk_gx_shape_record *shape,
                                            uint32_t number, const pk_gx_chunk_record *last)
{
    const pk_gx_model *model = draw->model;
    const pk_gx_chunk_record *chunk = pk_gx_table(model, PK_GX_CHUNKS);
    chunk += pk_read32(shape->first_chunk) + number;
    if (!pk_gx_is_in_view(draw, chunk))
        return last;
    if (!last) {
        pk_gx_set_material(draw, shape);
        set_vertex_format(shape);
    }
    for (int i = 0; i < PK_GX_ATTRIBUTE_COUNT; i++) {
        const pk_gx_array_record *array = &shape->arrays[i];
        uint32_t first = pk_read32(chunk->first_entry[i]);
        if (array->stride_bytes && (!last || first != pk_read32(last->first_entry[i])))
            GX_SetArray(attributes[i],
                        pk_gx_at(model, pk_read32(array->offset) + first * array->stride_bytes),
                        array->stride_bytes);
    }
    pk_gx_set_matrices(draw, shape, last ? number : 0);
    GX_CallDispList(pk_gx_at(model, pk_read32(chunk->list)), pk_read32(chunk->list_bytes));
    return chunk;
}

/* Chunks in view, from near to far. Those that follow each other in a level lie close together, so
 * sorting a few dozen at a time is enough. */
enum { QUEUE_LENGTH = 48 };
typedef struct chunk_queue {
    int count;
    struct queued_chunk {
        uint32_t number;
        float depth;
    } items[QUEUE_LENGTH];
} chunk_queue;

/* Takes the shape's chunks from `number` on, and returns the first that found no room. */
static uint32_t fill_queue(const pk_gx_drawing *draw, const pk_gx_shape_record *shape,
                           uint32_t number, chunk_queue *queue)
{
    const pk_gx_chunk_record *chunks = pk_gx_table(draw->model, PK_GX_CHUNKS);
    chunks += pk_read32(shape->first_chunk);
    for (queue->count = 0; queue->count < QUEUE_LENGTH && number < pk_read32(shape->chunk_count);
         number++) {
        if (!pk_gx_is_in_view(draw, &chunks[number]))
            continue;
        float depth = pk_gx_chunk_depth(draw, &chunks[number]);
        int place = queue->count++;
        for (; place > 0 && queue->items[place - 1].depth > depth; place--)
            queue->items[place] = queue->items[place - 1];
        queue->items[place] = (struct queued_chunk){number, depth};
    }
    return number;
}

static void draw_chunks(pk_gx_drawing *draw, const pk_gx_shape_record *shape)
{
    const pk_gx_model *model = draw->model;
    const pk_gx_model_record *whole = pk_gx_table(model, PK_GX_MODEL);
    bool sorts = whole->sorts_chunks && !pk_gx_is_animated(model) &&
                 pk_gx_material_of(model, shape)->alpha < PK_GX_BLEND;
    const pk_gx_chunk_record *last = NULL;
    for (uint32_t number = 0; number < pk_read32(shape->chunk_count);) {
        if (!sorts) {
            last = draw_chunk(draw, shape, number++, last);
            continue;
        }
        chunk_queue queue;
        number = fill_queue(draw, shape, number, &queue);
        for (int i = 0; i < queue.count; i++)
            last = draw_chunk(draw, shape, queue.items[i].number, last);
    }
}

static void draw_shape(pk_gx_drawing *draw, const pk_gx_shape_record *shape)
{
    if (pk_gx_material_of(draw->model, shape)->flags & PK_GX_LIT_BACKS) {
        draw->shows_backs = true;
        draw_chunks(draw, shape);
        draw->shows_backs = false;
    }
    draw_chunks(draw, shape);
}

static void draw_order(pk_gx_drawing *draw, int order)
{
    const pk_gx_shape_record *shape = pk_gx_table(draw->model, PK_GX_SHAPES);
    const pk_gx_chunk_record *last = NULL;
    uint32_t end = pk_read32(pk_gx_order_start(draw->orders, order + 1));
    for (uint32_t turn = pk_read32(pk_gx_order_start(draw->orders, order)); turn < end; turn++) {
        uint32_t chunk = pk_read16(pk_gx_ordered_chunk(draw->orders, turn));
        const pk_gx_shape_record *before = shape;
        while (chunk < pk_read32(shape->first_chunk))
            shape--;
        while (chunk >= pk_read32(shape->first_chunk) + pk_read32(shape->chunk_count))
            shape++;
        last = draw_chunk(draw, shape, chunk - pk_read32(shape->first_chunk),
                          shape == before ? last : NULL);
    }
}

static void draw_shapes(pk_gx_drawing *draw, uint32_t first, uint32_t end)
{
    const pk_gx_shape_record *shapes = pk_gx_table(draw->model, PK_GX_SHAPES);
    for (uint32_t i = first; i < end; i++) {
        if (draw->pixel_metres > pk_read_float(shapes[i].pixel_metres[0]) &&
            draw->pixel_metres <= pk_read_float(shapes[i].pixel_metres[1]))
            draw_shape(draw, &shapes[i]);
    }
}

static void draw_part(pk_gx_drawing draw, const pk_part_record *part, pk_pass pass)
{
    uint32_t first = pk_read32(part->drawn.shapes[pass].first);
    uint32_t count = pk_read32(part->drawn.shapes[pass].count);
    if (count && pk_read16(part->placement)) {
        const pk_gx_matrix_record *placements =
            (const pk_gx_matrix_record *)pk_section_at(draw.model->block, PK_PLACEMENTS_TAG);
        pk_gx_place_copy(&draw, &placements[pk_read16(part->placement) - 1]);
        draw.plane_count = 0; /* the chunks' bounds are the original's */
    }
    draw_shapes(&draw, first, first + count);
}

enum { WHOLE_MODEL = -1 };

static void draw_pass(pk_gx_drawing *draw, int part, pk_pass pass)
{
    const pk_gx_model *model = draw->model;
    const pk_part_record *parts = pk_part_records(model->block);
    if (!parts) {
        const pk_gx_model_record *whole = pk_gx_table(model, PK_GX_MODEL);
        const uint32_t limits[] = {0, pk_read32(whole->opaque_shape_count),
                                   pk_gx_table_bytes(model, PK_GX_SHAPES) /
                                       sizeof(pk_gx_shape_record)};
        draw_shapes(draw, limits[pass], limits[pass + 1]);
    } else if (part != WHOLE_MODEL) {
        draw_part(*draw, &parts[part], pass);
    } else {
        for (int i = 0, count = pk_part_count(model->block); i < count; i++)
            if (!model->hidden_parts || !model->hidden_parts[i])
                draw_part(*draw, &parts[i], pass);
    }
}

static void draw_passes(const pk_gx_model *model, int part, pk_pass pass, Mtx model_view,
                        const pk_gx_lighting *lighting)
{
    if (!model->block)
        return;
    pk_gx_drawing draw = {
        .model = model,
        .lighting = lighting,
        .orders = (const pk_gx_orders_record *)pk_section_at(model->block, PK_GX_ORDERS_TAG)};
    pk_gx_set_view(&draw, model_view);
    pk_gx_survey(&draw, model_view);
    pk_gx_load_lights(lighting);
    if (pass != PK_TRANSLUCENT_PASS && draw.orders)
        draw_order(&draw, pk_gx_choose_order(&draw, model_view));
    else if (pass != PK_TRANSLUCENT_PASS)
        draw_pass(&draw, part, PK_OPAQUE_PASS);
    if (pass != PK_OPAQUE_PASS && !draw.orders)
        draw_pass(&draw, part, PK_TRANSLUCENT_PASS);
    pk_gx_reset_material();
    GX_ClearVtxDesc();
    GX_SetCurrentMtx(GX_PNMTX0);
}

void pk_gx_draw(const pk_gx_model *model, Mtx model_view, const pk_gx_lighting *lighting)
{
    draw_passes(model, WHOLE_MODEL, PK_BOTH_PASSES, model_view, lighting);
}

void pk_gx_draw_opaque(const pk_gx_model *model, Mtx model_view, const pk_gx_lighting *lighting)
{
    draw_passes(model, WHOLE_MODEL, PK_OPAQUE_PASS, model_view, lighting);
}

void pk_gx_draw_translucent(const pk_gx_model *model, Mtx model_view,
                            const pk_gx_lighting *lighting)
{
    draw_passes(model, WHOLE_MODEL, PK_TRANSLUCENT_PASS, model_view, lighting);
}

void pk_gx_draw_part(const pk_gx_model *model, int part, pk_pass pass, Mtx model_view,
                     const pk_gx_lighting *lighting)
{
    if (model->block && part >= 0 && part < pk_part_count(model->block))
        draw_passes(model, part, pass, model_view, lighting);
}
