#include "n64/format/layout.h"

#include "base/index.h"
#include "base/limits.h"
#include "runtime/common/polykiln_block.h"

enum { RUN_BYTES = 6 };

void pk_n64_begin_block(pk_writer *out, const pk_n64_table *table)
{
    pk_put_zeros(out, table->live.count || table->parts.count
                          ? PK_N64_POSED_HEADER_BYTES + PK_N64_LATE_DIRECTORY_BYTES
                          : pk_n64_header_bytes(table));
}

static void put_table(pk_writer *out, const pk_n64_table *table)
{
    pk_put8(out, table->microcode);
    pk_put8(out, table->segment);
    pk_put16(out, table->material_names.count);
    pk_put32(out, table->opaque_list);
    pk_put32(out, table->translucent_list);
    pk_put32(out, table->runs.count);
    for (uint32_t i = 0; i < table->runs.count; i++) {
        pk_put32(out, table->runs.items[i].offset);
        pk_put16(out, table->runs.items[i].material);
    }
    for (uint32_t i = 0; i < table->material_names.count; i++) {
        pk_put_text(out, table->material_names.items[i]);
        pk_put8(out, 0);
    }
    if (pk_n64_has_posed_lists(table)) {
        pk_put8(out, table->bone_segment);
        pk_put32(out, table->posed_opaque_list);
        pk_put32(out, table->posed_translucent_list);
    }
    if (table->detail_view.first_change > 0) {
        pk_put_float(out, table->detail_view.near);
        pk_put_float(out, table->detail_view.far);
        pk_put_float(out, table->detail_view.focal_lines);
        pk_put_float(out, table->detail_view.first_change);
    }
}

static pk_gfx go_to(const pk_n64_table *table, uint32_t list)
{
    return list ? pk_sp_branch_list(pk_n64_dialect_of(table), pk_segmented(table->segment, list))
                : pk_sp_end_display_list(pk_n64_dialect_of(table));
}

typedef struct fixed_command {
    uint32_t offset;
    pk_gfx command;
} fixed_command;

enum { MOST_FIXED_COMMANDS = 9 };

/* Two commands that draw both lists. */
static void list_both(const pk_n64_table *table, uint32_t offset, uint32_t opaque,
                      uint32_t translucent, fixed_command commands[2])
{
    pk_gfx call =
        pk_sp_display_list(pk_n64_dialect_of(table), pk_segmented(table->segment, opaque));
    commands[0] =
        (fixed_command){offset, opaque && translucent ? call : go_to(table, opaque | translucent)};
    commands[1] = (fixed_command){offset + PK_GFX_BYTES, go_to(table, translucent)};
}

/* The commands in the header follow from the table. A model with one list pays for no call. */
static int list_fixed_commands(const pk_n64_table *table, fixed_command *commands)
{
    uint32_t opaque = table->opaque_list, translucent = table->translucent_list;
    uint32_t all = opaque && translucent ? PK_N64_CALL_BOTH : opaque | translucent;
    commands[0] = (fixed_command){PK_N64_DRAW_ALL, go_to(table, all)};
    commands[1] = (fixed_command){PK_N64_DRAW_OPAQUE, go_to(table, opaque)};
    commands[2] = (fixed_command){PK_N64_DRAW_TRANSLUCENT, go_to(table, translucent)};
    list_both(table, PK_N64_CALL_BOTH, opaque, translucent, &commands[3]);
    if (!pk_n64_has_posed_lists(table))
        return 5;
    opaque = table->posed_opaque_list;
    translucent = table->posed_translucent_list;
    list_both(table, PK_N64_DRAW_POSED, opaque, translucent, &commands[5]);
    commands[7] = (fixed_command){PK_N64_DRAW_POSED_OPAQUE, go_to(table, opaque)};
    commands[8] = (fixed_command){PK_N64_DRAW_POSED_TRANSLUCENT, go_to(table, translucent)};
    return MOST_FIXED_COMMANDS;
}

/* None is stored if the opaque list serves every cell. */
static uint32_t count_view_lists(const pk_n64_table *table)
{
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        if (table->view_lists[cell] != table->opaque_list)
            return PK_VIEW_CELL_COUNT;
    return 0;
}

static void put_offsets(pk_writer *out, pk_block_header *header, const char *tag,
                        const uint32_t *offsets, uint32_t count)
{
    pk_begin_section(out, header, tag, PK_DMA_ALIGNMENT);
    for (uint32_t i = 0; i < count; i++)
        pk_put32(out, offsets[i]);
    pk_end_section(out, header);
}

pk_bytes pk_n64_finish_block(pk_writer *out, pk_block_header *header, const pk_n64_table *table)
{
    if (table->view_lists)
        put_offsets(out, header, PK_N64_ORDERS, table->view_lists, count_view_lists(table));
    if (table->heading_lists)
        put_offsets(out, header, PK_N64_HEADINGS, table->heading_lists, PK_N64_HEADING_LISTS);
    pk_put_live_materials(out, header, &table->live);
    pk_put_parts(out, header, &table->parts);
    pk_begin_section(out, header, PK_N64_TABLE, PK_DMA_ALIGNMENT);
    put_table(out, table);
    pk_end_section(out, header);

    fixed_command commands[MOST_FIXED_COMMANDS];
    for (int i = 0, count = list_fixed_commands(table, commands); i < count; i++)
        pk_store_gfx(out->data + commands[i].offset, commands[i].command);
    memcpy(header->entry, out->data, sizeof header->entry);
    header->kind = PK_BLOCK_N64_MODEL;
    return pk_finish_block(out, header, PK_DMA_ALIGNMENT);
}

/* The sections keep to their own bytes, so that each byte of the block has one meaning. */
static bool check_sections(pk_job *job, const pk_block_header *header, uint32_t header_bytes)
{
    uint32_t directory_end = pk_directory_entry_offset(header->kind, header->section_count);
    uint32_t end = header->section_count > PK_N64_FIRST_ENTRIES ? directory_end : header_bytes;
    for (uint32_t i = 0; i < header->section_count; i++) {
        const pk_section *section = &header->sections[i];
        uint32_t at = pk_directory_entry_offset(header->kind, i);
        if (section->offset < end)
            return pk_fail(job, "at offset 0x%X: section %s overlaps what comes before it", at,
                           section->tag);
        /* Only the CPU reads the clips, which follow the skeleton closely. */
        if (section->offset % PK_DMA_ALIGNMENT != 0 && strcmp(section->tag, PK_CLIPS_TAG) != 0)
            return pk_fail(job, "at offset 0x%X: section %s is not aligned to 8 bytes", at,
                           section->tag);
        end = section->offset + section->size_bytes;
    }
    return true;
}

static bool find_section(pk_job *job, const pk_block_header *header, const char *tag,
                         uint32_t item_bytes, pk_section *section)
{
    const pk_section *found = pk_find_section(header, tag);
    if (!found)
        return pk_fail(job, "at offset 0x%X: the block has no %s section", PK_BLOCK_FIXED_BYTES,
                       tag);
    if (found->size_bytes % item_bytes != 0)
        return pk_fail(job, "at offset 0x%X: section %s is not a multiple of %u bytes",
                       found->offset, tag, item_bytes);
    *section = *found;
    return true;
}

static bool is_command(const pk_n64_block *block, uint32_t offset)
{
    return offset - block->commands.offset < block->commands.size_bytes &&
           offset % PK_GFX_BYTES == 0;
}

/* Each may be absent. */
static bool are_lists(const pk_n64_block *block, uint32_t opaque, uint32_t translucent)
{
    return (!opaque || is_command(block, opaque)) &&
           (!translucent || is_command(block, translucent));
}

static bool read_posed_lists(pk_job *job, pk_reader *in, pk_n64_block *block)
{
    pk_n64_table *table = &block->table;
    size_t offset = in->offset;
    table->bone_segment = pk_get8(in);
    table->posed_opaque_list = pk_get32(in);
    table->posed_translucent_list = pk_get32(in);
    if (in->overrun)
        return pk_fail(job, "at offset 0x%zX: the table is cut off", offset);
    if (table->bone_segment >= PK_SEGMENT_COUNT || table->bone_segment == table->segment)
        return pk_fail(job,
                       "at offset 0x%zX: the bones' segment is out of range, or is the block's own",
                       offset);
    const pk_live_list *live = &table->live;
    if (live->count &&
        (live->segment >= PK_SEGMENT_COUNT || live->segment == table->segment ||
         live->segment == table->bone_segment ||
         live->end_opcode != pk_gfx_opcode(pk_sp_end_display_list(pk_n64_dialect_of(table)))))
        return pk_fail(job, "at offset 0x%zX: the live materials' segment or microcode is wrong",
                       offset);
    if (!are_lists(block, table->posed_opaque_list, table->posed_translucent_list))
        return pk_fail(job, "at offset 0x%zX: a posed list does not start at a command", offset);
    return true;
}

static bool read_runs(pk_job *job, pk_reader *in, uint32_t material_count, pk_n64_block *block)
{
    uint32_t count = pk_get32(in), previous = 0;
    if (in->overrun || !pk_contains(in->bytes, in->offset, (uint64_t)count * RUN_BYTES))
        return pk_fail(job, "at offset 0x%zX: the table is cut off", in->offset);
    for (uint32_t i = 0; i < count; i++) {
        pk_n64_run run = {.offset = pk_get32(in)};
        run.material = pk_get16(in);
        if (run.material >= material_count || run.offset < previous ||
            !is_command(block, run.offset))
            return pk_fail(job, "at offset 0x%zX: a run of a material is out of order or range",
                           in->offset - RUN_BYTES);
        PK_PUSH(&job->arena, &block->table.runs, run);
        previous = run.offset;
    }
    return true;
}

static bool read_names(pk_job *job, pk_reader *in, uint32_t count, pk_n64_table *table)
{
    for (uint32_t i = 0; i < count; i++) {
        const char *name = (const char *)in->bytes.data + in->offset;
        const char *end = memchr(name, 0, in->bytes.size - in->offset);
        if (!end)
            return pk_fail(job, "at offset 0x%zX: a material's name is cut off", in->offset);
        PK_PUSH(&job->arena, &table->material_names, pk_printable(&job->arena, name, end - name));
        in->offset += end - name + 1;
    }
    return true;
}

static bool read_detail_view(pk_job *job, pk_reader *in, pk_n64_detail_view *view)
{
    size_t offset = in->offset;
    if (offset == in->bytes.size)
        return true;
    view->near = pk_get_float(in);
    view->far = pk_get_float(in);
    view->focal_lines = pk_get_float(in);
    view->first_change = pk_get_float(in);
    return (!in->overrun && view->near > 0 && view->far > view->near && isfinite(view->far) &&
            view->focal_lines > 0 && isfinite(view->focal_lines) && view->first_change > 0) ||
           pk_fail(job, "at offset 0x%zX: the camera of the levels of detail is damaged", offset);
}

static bool read_table(pk_job *job, pk_section section, pk_n64_block *block)
{
    pk_reader in = {
        {block->bytes.data, section.offset + section.size_bytes}, section.offset, false};
    pk_n64_table *table = &block->table;
    table->microcode = pk_get8(&in);
    table->segment = pk_get8(&in);
    uint32_t material_count = pk_get16(&in);
    table->opaque_list = pk_get32(&in);
    table->translucent_list = pk_get32(&in);
    if (table->microcode >= PK_MICROCODE_COUNT)
        return pk_fail(job, "at offset 0x%X: microcode %u is unknown; update polykiln",
                       section.offset, table->microcode);
    if (table->segment >= PK_SEGMENT_COUNT || material_count > PK_MAX_MATERIALS + 1)
        return pk_fail(job, "at offset 0x%X: the segment or the material count is out of range",
                       section.offset);
    if (!are_lists(block, table->opaque_list, table->translucent_list))
        return pk_fail(job, "at offset 0x%X: a list does not start at a command", section.offset);
    return read_runs(job, &in, material_count, block) &&
           read_names(job, &in, material_count, table) &&
           (!pk_n64_has_posed_lists(table) || read_posed_lists(job, &in, block)) &&
           read_detail_view(job, &in, &table->detail_view);
}

static bool read_offsets(pk_job *job, const pk_n64_block *block, const char *tag, uint32_t count,
                         const uint32_t **offsets)
{
    const pk_section *section = pk_find_section(&block->header, tag);
    if (!section)
        return true;
    uint32_t *lists = PK_NEW(&job->arena, uint32_t, count);
    bool may_be_empty = !strcmp(tag, PK_N64_ORDERS);
    if ((section->size_bytes || !may_be_empty) && section->size_bytes != count * sizeof *lists)
        return pk_fail(job, "at offset 0x%X: section %s does not have %u offsets", section->offset,
                       section->tag, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = section->offset + i * (uint32_t)sizeof *lists;
        lists[i] =
            section->size_bytes ? pk_read32(block->bytes.data + at) : block->table.opaque_list;
        if (!is_command(block, lists[i]))
            return pk_fail(job, "at offset 0x%X: a draw order does not start at a command", at);
    }
    *offsets = lists;
    return true;
}

static bool read_parts(pk_job *job, pk_n64_block *block)
{
    pk_part_list *parts = &block->table.parts;
    if (!pk_read_parts(job, block->bytes, &block->header, PK_MATRIX_BYTES, parts))
        return false;
    for (uint32_t i = 0; i < parts->count; i++)
        for (int list = 0; list < 2 * PK_PART_PASSES; list++)
            if (!is_command(block, pk_read32(parts->records[i].drawn.lists[list % 2][list / 2])))
                return pk_fail(
                    job, "at offset 0x%X: a list of part '%s' does not start at a command",
                    pk_find_section(&block->header, PK_PARTS_TAG)->offset, parts->names[i]);
    return true;
}

static bool check_entry_points(pk_job *job, const pk_n64_block *block)
{
    fixed_command commands[MOST_FIXED_COMMANDS];
    for (int i = 0, count = list_fixed_commands(&block->table, commands); i < count; i++)
        if (pk_load_gfx(block->bytes.data + commands[i].offset) != commands[i].command)
            return pk_fail(job, "at offset 0x%X: the entry point does not lead to the table's list",
                           commands[i].offset);
    return true;
}

static bool read_rig(pk_job *job, pk_n64_block *block)
{
    if (!pk_read_animation(job, block->bytes, &block->header, &block->animation))
        return false;
    block->table.bone_count = block->animation.matrix_count;
    return true;
}

bool pk_n64_read_block(pk_job *job, pk_bytes bytes, pk_n64_block *block)
{
    *block = (pk_n64_block){0};
    pk_block_header *header = &block->header;
    if (!pk_read_block_header(job, bytes, header))
        return false;
    if (header->kind != PK_BLOCK_N64_MODEL)
        return pk_fail(job, "at offset 0xE: the block is not an N64 model");
    if (header->size_bytes > PK_SEGMENT_BYTES)
        return pk_fail(job, "at offset 0x10: the block has %u bytes, and a segment reaches 16 MB",
                       header->size_bytes);
    block->bytes = (pk_bytes){bytes.data, header->size_bytes};
    const pk_section *texels = pk_find_section(header, PK_N64_TEXELS);
    if (texels)
        block->texels = *texels;

    pk_section table = {0};
    return read_rig(job, block) &&
           pk_read_live_materials(job, block->bytes, header, &block->table.live) &&
           check_sections(job, header, pk_n64_header_bytes(&block->table)) &&
           find_section(job, header, PK_N64_COMMANDS, PK_GFX_BYTES, &block->commands) &&
           find_section(job, header, PK_N64_VERTICES, PK_VERTEX_BYTES, &block->vertices) &&
           find_section(job, header, PK_N64_TABLE, 1, &table) && read_table(job, table, block) &&
           read_offsets(job, block, PK_N64_ORDERS, PK_VIEW_CELL_COUNT, &block->table.view_lists) &&
           read_offsets(job, block, PK_N64_HEADINGS, PK_N64_HEADING_LISTS,
                        &block->table.heading_lists) &&
           read_parts(job, block) && check_entry_points(job, block);
}

pk_n64_span pk_n64_find_span(const pk_n64_table *table, uint32_t offset)
{
    const pk_n64_run *runs = table->runs.items;
    uint32_t low = 0, high = table->runs.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (runs[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (pk_n64_span){.start = low ? runs[low - 1].offset : 0,
                         .end = low < table->runs.count ? runs[low].offset : UINT32_MAX,
                         .material = low ? runs[low - 1].material : PK_NONE};
}
