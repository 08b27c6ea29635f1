#include "n64/compile/parts.h"

void pk_n64_divide_surfaces(pk_arena *arena, pk_parts *parts, pk_n64_surfaces *fitted)
{
    const pk_n64_surface *whole = fitted->surfaces.items;
    pk_divide_into_portions(arena, parts, &fitted->mesh);
    fitted->surfaces.items = PK_NEW(arena, pk_n64_surface, parts->portion_count);
    fitted->surfaces.count = fitted->surfaces.capacity = parts->portion_count;
    for (uint32_t i = 0; i < parts->portion_count; i++) {
        fitted->surfaces.items[i] = whole[parts->portions[i].material];
        fitted->surfaces.items[i].part = parts->portions[i].part;
    }
}

void pk_n64_drop_copies(pk_parts *parts, const pk_n64_surfaces *fitted,
                        pk_quantised_mesh *quantised)
{
    /* The product with the game's matrix must fit 16.16 too, so half the range is left to that. */
    pk_scale_parts(parts, quantised->units_per_metre, INT16_MAX / 2.0f);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < quantised->triangle_count; i++)
        if (pk_is_stored_portion(parts, fitted->mesh.materials[quantised->triangles[i]]))
            quantised->triangles[kept++] = quantised->triangles[i];
    /* Where rounding leaves faces only to copies, those stay, so that there is something to plan.
     */
    for (uint32_t i = 0; !kept && i < parts->list.count; i++)
        parts->list.items[i].original = PK_NONE;
    if (kept)
        quantised->triangle_count = kept;
}

uint32_t pk_n64_put_placements(pk_writer *out, pk_block_header *header, const pk_parts *parts)
{
    uint32_t offset = 0;
    for (uint32_t i = 0; i < parts->list.count; i++) {
        const pk_part *part = &parts->list.items[i];
        if (part->original == PK_NONE)
            continue;
        if (!offset) {
            pk_begin_section(out, header, PK_PLACEMENTS_TAG, PK_DMA_ALIGNMENT);
            offset = (uint32_t)out->size;
        }
        float rows[4][4];
        for (int term = 0; term < 16; term++)
            rows[term % 4][term / 4] = part->placement.m[term];
        uint64_t mtx[PK_MATRIX_BYTES / sizeof(uint64_t)];
        pk_n64_store_matrix(mtx, rows);
        pk_put_bytes(out, mtx, sizeof mtx);
        pk_end_section(out, header);
    }
    return offset;
}

/* A part's list for each pass, or 0 where it draws nothing. */
typedef struct part_lists {
    uint32_t offsets[PK_PART_PASSES];
} part_lists;

static uint32_t next_offset(const pk_n64_part_writer *writer)
{
    return (uint32_t)writer->out->size;
}

static void put_call(const pk_n64_part_writer *writer, uint32_t offset)
{
    const pk_n64_table *table = writer->table;
    pk_put_gfx(writer->out,
               pk_sp_display_list(pk_n64_dialect_of(table), pk_segmented(table->segment, offset)));
}

static void put_end(const pk_n64_part_writer *writer)
{
    pk_put_gfx(writer->out, pk_sp_end_display_list(pk_n64_dialect_of(writer->table)));
}

static const pk_n64_draw_state *state_of(const pk_n64_model *model, uint32_t batch)
{
    return &model->draws[model->plan.batches.items[batch].group].state;
}

/* A list that reads none of the game's segments serves for the posed one too. */
static void put_originals(const pk_n64_part_writer *writer, part_lists *built, part_lists *posed)
{
    const pk_n64_model *model = writer->model;
    for (uint32_t first = 0, end = 0; first < model->plan.batches.count; first = end) {
        const pk_n64_draw_state *state = state_of(model, first);
        bool differs = writer->table->bone_count > 0;
        for (; end < model->plan.batches.count && state_of(model, end)->part == state->part &&
               state_of(model, end)->is_translucent == state->is_translucent;
             end++)
            differs |= state_of(model, end)->live_number > 0;
        uint32_t offset = writer->put_batches(writer->context, first, end, false);
        built[state->part].offsets[state->is_translucent] = offset;
        posed[state->part].offsets[state->is_translucent] =
            differs ? writer->put_batches(writer->context, first, end, true) : offset;
    }
}

static uint32_t put_copy(const pk_n64_part_writer *writer, uint32_t part, uint32_t original_list)
{
    if (!original_list)
        return 0;
    const pk_n64_table *table = writer->table;
    uint32_t index = pk_read16(table->parts.records[part].placement) - 1;
    uint32_t matrix = pk_segmented(table->segment, writer->placements + index * PK_MATRIX_BYTES);
    uint32_t offset = next_offset(writer);
    pk_put_gfx(writer->out, pk_sp_matrix(pk_n64_dialect_of(table), matrix, PK_G_MTX_PUSH));
    put_call(writer, original_list);
    pk_put_gfx(writer->out, pk_sp_pop_matrices(pk_n64_dialect_of(table), 1));
    put_end(writer);
    return offset;
}

static uint32_t put_both_passes(const pk_n64_part_writer *writer, part_lists lists)
{
    uint32_t opaque = lists.offsets[PK_OPAQUE_PASS], offset = next_offset(writer);
    uint32_t translucent = lists.offsets[PK_TRANSLUCENT_PASS];
    if (!opaque || !translucent)
        return opaque | translucent;
    put_call(writer, opaque);
    put_call(writer, translucent);
    put_end(writer);
    return offset;
}

/* 0 if no part has anything in the pass. */
static uint32_t put_whole(const pk_n64_part_writer *writer, const part_lists *lists, pk_pass pass)
{
    uint32_t offset = next_offset(writer);
    for (uint32_t i = 0; i < writer->table->parts.count; i++)
        if (lists[i].offsets[pass])
            put_call(writer, lists[i].offsets[pass]);
    if (offset == next_offset(writer))
        return 0;
    put_end(writer);
    return offset;
}

static void complete_parts(const pk_n64_part_writer *writer, part_lists *lists)
{
    for (uint32_t i = 0; i < writer->table->parts.count; i++) {
        uint32_t original = writer->model->parts.list.items[i].original;
        for (int pass = 0; original != PK_NONE && pass < PK_BOTH_PASSES; pass++)
            lists[i].offsets[pass] = put_copy(writer, i, lists[original].offsets[pass]);
        lists[i].offsets[PK_BOTH_PASSES] = put_both_passes(writer, lists[i]);
    }
}

void pk_n64_put_part_lists(const pk_n64_part_writer *writer)
{
    pk_n64_table *table = writer->table;
    part_lists *built = PK_NEW(writer->out->arena, part_lists, table->parts.count);
    part_lists *posed = PK_NEW(writer->out->arena, part_lists, table->parts.count);
    put_originals(writer, built, posed);
    complete_parts(writer, built);
    table->opaque_list = put_whole(writer, built, PK_OPAQUE_PASS);
    table->translucent_list = put_whole(writer, built, PK_TRANSLUCENT_PASS);
    if (pk_n64_has_posed_lists(table)) {
        complete_parts(writer, posed);
        table->posed_opaque_list = put_whole(writer, posed, PK_OPAQUE_PASS);
        table->posed_translucent_list = put_whole(writer, posed, PK_TRANSLUCENT_PASS);
    } else {
        posed = built;
    }

    uint32_t empty_list = next_offset(writer);
    put_end(writer);
    for (uint32_t i = 0; i < table->parts.count; i++) {
        for (int pass = 0; pass < PK_PART_PASSES; pass++) {
            const uint32_t offsets[2] = {built[i].offsets[pass], posed[i].offsets[pass]};
            for (int kind = 0; kind < 2; kind++)
                pk_write32(table->parts.records[i].drawn.lists[kind][pass],
                           offsets[kind] ? offsets[kind] : empty_list);
        }
    }
}
