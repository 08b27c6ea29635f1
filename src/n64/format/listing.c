#include "n64/format/listing.h"

#include "n64/format/macros.h"
#include "target/c_source.h"

static void mark_command(void *context, const pk_n64_state *state, const pk_n64_command *command)
{
    (void)state;
    bool *is_run = context;
    is_run[command->offset / PK_GFX_BYTES] = true;
}

bool pk_n64_make_listing(pk_job *job, pk_bytes bytes, pk_n64_listing *listing)
{
    const pk_n64_block *block = &listing->block;
    if (!pk_n64_validate(job, bytes, &listing->block))
        return false;
    listing->end = block->commands.offset + block->commands.size_bytes;
    listing->is_run = PK_NEW(&job->arena, bool, listing->end / PK_GFX_BYTES);
    listing->is_run[PK_N64_DRAW_OPAQUE / PK_GFX_BYTES] = true;
    listing->is_run[PK_N64_DRAW_TRANSLUCENT / PK_GFX_BYTES] = true;
    pk_n64_visitor visitor = {.context = listing->is_run, .command = mark_command};
    if (pk_n64_has_posed_lists(&block->table)) {
        listing->is_run[PK_N64_DRAW_POSED_OPAQUE / PK_GFX_BYTES] = true;
        listing->is_run[PK_N64_DRAW_POSED_TRANSLUCENT / PK_GFX_BYTES] = true;
        if (!pk_n64_decode_levels(job, block, PK_N64_DRAW_POSED, &visitor))
            return false;
    }
    return pk_n64_decode_levels(job, block, PK_N64_DRAW_ALL, &visitor) &&
           pk_n64_decode_orders(job, block, &visitor) && pk_n64_decode_parts(job, block, &visitor);
}

bool pk_n64_next_line(const pk_n64_listing *listing, pk_n64_line *line)
{
    uint32_t offset = line->next_offset;
    while (offset < listing->end && !listing->is_run[offset / PK_GFX_BYTES])
        offset += PK_GFX_BYTES;
    if (offset >= listing->end)
        return false;
    line->next_offset = offset + PK_GFX_BYTES;
    line->command.offset = offset;
    line->command.word = pk_load_gfx(listing->block.bytes.data + offset);
    pk_n64_parse(pk_n64_dialect_of(&listing->block.table), &line->command);

    const pk_n64_table *table = &listing->block.table;
    line->material = NULL;
    while (line->next_run < table->runs.count && table->runs.items[line->next_run].offset <= offset)
        line->material = table->material_names.items[table->runs.items[line->next_run++].material];
    return true;
}

static void print_address(const void *context, pk_writer *out, uint32_t address)
{
    (void)context;
    pk_put_c_hex(out, address, 8);
}

static const char *find_posed_heading(const pk_n64_table *table, uint32_t offset)
{
    if (offset == PK_N64_DRAW_POSED)
        return "entry point for everything, posed";
    if (offset == PK_N64_DRAW_POSED_OPAQUE)
        return "entry point for opaque faces, posed";
    if (offset == PK_N64_DRAW_POSED_TRANSLUCENT)
        return "entry point for translucent faces, posed";
    if (offset == table->posed_opaque_list)
        return "posed opaque list";
    return offset == table->posed_translucent_list ? "posed translucent list" : NULL;
}

static const char *find_heading(const pk_n64_table *table, uint32_t offset)
{
    if (offset == PK_N64_DRAW_ALL)
        return "entry point for everything";
    if (offset == PK_N64_DRAW_OPAQUE)
        return "entry point for opaque faces";
    if (offset == PK_N64_DRAW_TRANSLUCENT)
        return "entry point for translucent faces";
    if (offset == PK_N64_CALL_BOTH)
        return "both lists";
    if (offset == table->opaque_list)
        return "opaque list";
    if (offset == table->translucent_list)
        return "translucent list";
    for (int cell = 0; table->view_lists && cell < PK_VIEW_CELL_COUNT; cell++)
        if (offset == table->view_lists[cell])
            return "draw order";
    for (int i = 0; table->heading_lists && i < PK_N64_HEADING_LISTS; i++)
        if (offset == table->heading_lists[i])
            return i == PK_N64_ALL_IN_VIEW ? "opaque list with no tests"
                                           : "opaque list for a heading";
    return pk_n64_has_posed_lists(table) ? find_posed_heading(table, offset) : NULL;
}

bool pk_n64_disassemble(pk_job *job, pk_bytes bytes, pk_writer *out)
{
    pk_n64_listing listing;
    if (!pk_n64_make_listing(job, bytes, &listing))
        return false;
    const pk_address_printer addresses = {.print = print_address};
    for (pk_n64_line line = {0}; pk_n64_next_line(&listing, &line);) {
        const pk_n64_command *command = &line.command;
        const char *heading = find_heading(&listing.block.table, command->offset);
        if (heading)
            pk_print(out, "%s%s:\n", command->offset ? "\n" : "", heading);
        if (line.material)
            pk_print(out, "; material %s\n", line.material);
        pk_put_c_hex(out, command->offset, 6);
        pk_put_text(out, "  ");
        pk_put_c_hex(out, (uint32_t)(command->word >> 32), 8);
        pk_put8(out, ' ');
        pk_put_c_hex(out, (uint32_t)command->word, 8);
        pk_put_text(out, "  ");
        pk_print_n64_command(out, pk_n64_dialect_of(&listing.block.table), command, &addresses);
        pk_put8(out, '\n');
    }
    return true;
}
