/* A block as C. Its addresses become pointers into arrays, so the source needs no segment. */
#include "n64/format/model_format.h"

#include "level/sections.h"
#include "n64/format/listing.h"
#include "n64/format/macros.h"
#include "target/c_source.h"

/* Commands that are stored together, up to one that ends or branches. */
typedef struct list_array {
    uint32_t offset, count;
    const char *name;
    bool is_entry_point;
} list_array;

typedef struct entry_names {
    const char *all, *opaque, *translucent;
} entry_names;

typedef struct source_writer {
    pk_n64_listing listing;
    const pk_n64_dialect *dialect;
    pk_c_files files;
    const char *vertices, *texels, *orders, *headings, *live_block;
    const char *placements, *parts_block;
    entry_names part_tables[2]; /* as built, and posed */
    entry_names at_rest, posed;
    PK_LIST(list_array) arrays;
    pk_checked_level level;
} source_writer;

/* Without the right macros, gbi.h silently encodes for another microcode. */
static const char *make_preamble(pk_arena *arena, const pk_n64_dialect *dialect)
{
    return pk_format(
        arena, "#include <ultra64.h>\n\n#if %s\n#error \"these lists are for %s: %s\"\n#endif\n",
        dialect->wrong_gbi, dialect->title, dialect->right_gbi);
}

static const char *make_name(source_writer *writer, const char *ending)
{
    pk_c_names *names = &writer->files.names;
    return pk_c_identifier(names, pk_format(names->arena, "%s_%s", writer->files.prefix, ending));
}

static entry_names name_entry_points(source_writer *writer, const char *kind, const char *ending)
{
    pk_arena *arena = writer->files.names.arena;
    entry_names names = {.all = make_name(writer, pk_format(arena, "%s%s", kind, ending))};
    names.opaque = make_name(writer, pk_format(arena, "%sopaque_%s", kind, ending));
    names.translucent = make_name(writer, pk_format(arena, "%stranslucent_%s", kind, ending));
    return names;
}

static void make_names(source_writer *writer)
{
    const char *posed = writer->listing.block.table.bone_count ? "posed_" : "live_";
    writer->vertices = make_name(writer, "vertices");
    writer->texels = make_name(writer, "texels");
    writer->orders = make_name(writer, "orders");
    writer->headings = make_name(writer, "headings");
    writer->placements = make_name(writer, "placements");
    writer->live_block = make_name(writer, "live");
    writer->parts_block = make_name(writer, "parts");
    writer->at_rest = name_entry_points(writer, "", "dl");
    writer->posed = name_entry_points(writer, posed, "dl");
    writer->part_tables[0] = name_entry_points(writer, "", "part_dls");
    writer->part_tables[1] = name_entry_points(writer, posed, "part_dls");
}

static list_array start_array(source_writer *writer, uint32_t offset)
{
    const pk_n64_table *table = &writer->listing.block.table;
    if (offset == table->opaque_list)
        return (list_array){offset, 0, writer->at_rest.opaque, true};
    if (offset == table->translucent_list)
        return (list_array){offset, 0, writer->at_rest.translucent, true};
    if (offset == table->posed_opaque_list)
        return (list_array){offset, 0, writer->posed.opaque, true};
    if (offset == table->posed_translucent_list)
        return (list_array){offset, 0, writer->posed.translucent, true};
    return (list_array){offset, 0, make_name(writer, "part"), false};
}

static void find_arrays(pk_arena *arena, source_writer *writer)
{
    bool is_open = false;
    for (pk_n64_line line = {0}; pk_n64_next_line(&writer->listing, &line);) {
        if (line.command.offset < pk_n64_header_bytes(&writer->listing.block.table))
            continue;
        if (!is_open)
            PK_PUSH(arena, &writer->arrays, start_array(writer, line.command.offset));
        writer->arrays.items[writer->arrays.count - 1].count++;
        is_open = line.command.operation != PK_N64_END && line.command.operation != PK_N64_BRANCH;
    }
}

/* The array that holds the command at `offset`. */
static const list_array *find_array(const source_writer *writer, uint32_t offset)
{
    uint32_t low = 0, high = writer->arrays.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (writer->arrays.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return &writer->arrays.items[low];
}

static void print_element(pk_writer *out, const char *array, uint32_t index)
{
    pk_put_text(out, array);
    if (index > 0) {
        pk_put_text(out, " + ");
        pk_put_c_integer(out, (int32_t)index);
    }
}

static void print_pointer(const void *context, pk_writer *out, uint32_t address)
{
    const source_writer *writer = context;
    const pk_n64_block *block = &writer->listing.block;
    const pk_section *placements = &block->table.parts.placements;
    uint32_t offset = address % PK_SEGMENT_BYTES;
    if (address / PK_SEGMENT_BYTES != block->table.segment) {
        pk_put_c_hex(out, address, 8);
    } else if (offset - block->vertices.offset < block->vertices.size_bytes) {
        print_element(out, writer->vertices, (offset - block->vertices.offset) / PK_VERTEX_BYTES);
    } else if (offset - block->texels.offset < block->texels.size_bytes) {
        print_element(out, writer->texels, offset - block->texels.offset);
    } else if (offset - placements->offset < placements->size_bytes) {
        print_element(out, writer->placements, offset - placements->offset);
    } else {
        const list_array *array = find_array(writer, offset);
        print_element(out, array->name, (offset - array->offset) / PK_GFX_BYTES);
    }
}

static void declare_entry_points(source_writer *writer, const char *comment, entry_names names)
{
    pk_print(&writer->files.header,
             "/* %s */\nextern const Gfx %s[];\nextern const Gfx %s[];\nextern const Gfx %s[];\n",
             comment, names.all, names.opaque, names.translucent);
}

static void declare_live_materials(source_writer *writer)
{
    const pk_n64_table *table = &writer->listing.block.table;
    pk_c_files *files = &writer->files;
    pk_print(&files->header, "\n#define %s_LIVE_SEGMENT %u\n\n", files->macro_prefix,
             table->live.segment);
    if (!table->bone_count)
        declare_entry_points(writer,
                             "The same as the game changes it: point that segment at the lists "
                             "from pk_n64_store_live_materials.",
                             writer->posed);
    pk_print(&files->header, "extern const unsigned char %s[]; /* the block that it takes */\n",
             writer->live_block);
    pk_declare_c_live_materials(files, &table->live);
}

/* A block with just the one section, for the runtime to look things up in. */
static void define_table(source_writer *writer, const char *name, const char *tag)
{
    const pk_n64_block *block = &writer->listing.block;
    pk_writer *out = &writer->files.source;
    if (!pk_find_section(&block->header, tag))
        return;
    pk_put8(out, '\n');
    pk_put_c_array(out, name,
                   pk_extract_sections(out->arena, block->bytes, &block->header, PK_BLOCK_N64_MODEL,
                                       (const char *[]){tag, NULL}, PK_DMA_ALIGNMENT),
                   PK_DMA_ALIGNMENT);
}

/* NULL after the last. */
static const char *part_table_name(const source_writer *writer, int index)
{
    if (index / PK_PART_PASSES > pk_n64_has_posed_lists(&writer->listing.block.table))
        return NULL;
    entry_names names = writer->part_tables[index / PK_PART_PASSES];
    return (const char *[]){names.opaque, names.translucent, names.all}[index % PK_PART_PASSES];
}

static void declare_parts(source_writer *writer)
{
    const pk_part_list *parts = &writer->listing.block.table.parts;
    pk_writer *out = &writer->files.header;
    pk_declare_c_parts(&writer->files, parts);
    pk_print(out,
             "extern const unsigned char %s[]; /* the block that it takes */\n\n"
             "/* Each part's entry points. */\n",
             writer->parts_block);
    for (int i = 0; part_table_name(writer, i); i++)
        pk_print(out, "extern const Gfx *const %s[%u];\n", part_table_name(writer, i),
                 parts->count);
}

static void define_parts(source_writer *writer)
{
    const pk_n64_table *table = &writer->listing.block.table;
    pk_writer *out = &writer->files.source;
    for (int i = 0; table->parts.count && part_table_name(writer, i); i++) {
        pk_print(out, "\nconst Gfx *const %s[%u] = {\n", part_table_name(writer, i),
                 table->parts.count);
        for (uint32_t part = 0; part < table->parts.count; part++) {
            const pk_stored32 *lists = table->parts.records[part].drawn.lists[i / PK_PART_PASSES];
            pk_put_text(out, "    ");
            print_pointer(writer, out,
                          pk_segmented(table->segment, pk_read32(lists[i % PK_PART_PASSES])));
            pk_put_text(out, ",\n");
        }
        pk_put_text(out, "};\n");
    }
    define_table(writer, writer->parts_block, PK_PARTS_TAG);
}

static void write_header(source_writer *writer)
{
    const pk_block_header *header = &writer->listing.block.header;
    pk_put_c_extent(&writer->files, header->units_per_metre, header->bounds);
    declare_entry_points(
        writer, "Call the first to draw the model, or the other two in a game's own passes.",
        writer->at_rest);
    const pk_n64_table *table = &writer->listing.block.table;
    if (table->bone_count) {
        pk_print(&writer->files.header, "\n#define %s_BONE_SEGMENT %u\n\n",
                 writer->files.macro_prefix, table->bone_segment);
        declare_entry_points(
            writer,
            "The same in a pose: point that segment at the matrices from pk_n64_pose_matrices.",
            writer->posed);
        pk_declare_c_animation(&writer->files, &writer->listing.block.animation);
        pk_declare_c_animation_block(&writer->files, &writer->listing.block.animation);
    }
    if (table->view_lists)
        pk_print(&writer->files.header,
                 "\n/* For each pk_view_cell, a list that draws rightly from there. */\n"
                 "extern const Gfx *const %s[%d];\n",
                 writer->orders, PK_VIEW_CELL_COUNT);
    if (table->heading_lists)
        pk_print(&writer->files.header,
                 "\n/* The opaque faces from near to far for each pk_heading, and then with no "
                 "culling. */\n"
                 "extern const Gfx *const %s[%d];\n",
                 writer->headings, PK_N64_HEADING_LISTS);
    pk_declare_c_level(&writer->files, &writer->level);
    pk_declare_c_level_block(&writer->files, &writer->level);
    if (table->live.count)
        declare_live_materials(writer);
    if (table->parts.count)
        declare_parts(writer);
    pk_end_c_header(&writer->files);
}

/* Inlined, the copy of a short constant is a single store. */
static inline void put_constant(pk_writer *out, const char *text)
{
    memcpy(pk_extend(out, strlen(text)), text, strlen(text)); /* NOLINT(bugprone-not-null-*) */
}

static void write_vertex(pk_writer *out, pk_n64_vertex vertex)
{
    put_constant(out, "    {{{");
    pk_put_c_integer(out, vertex.x);
    put_constant(out, ", ");
    pk_put_c_integer(out, vertex.y);
    put_constant(out, ", ");
    pk_put_c_integer(out, vertex.z);
    put_constant(out, "}, ");
    pk_put_c_integer(out, vertex.flag);
    put_constant(out, ", {");
    pk_put_c_integer(out, vertex.s);
    put_constant(out, ", ");
    pk_put_c_integer(out, vertex.t);
    put_constant(out, "}, {");
    for (int i = 0; i < 3; i++) {
        pk_put_c_hex(out, vertex.color[i], 2);
        put_constant(out, ", ");
    }
    pk_put_c_hex(out, vertex.alpha, 2);
    put_constant(out, "}}},\n");
}

static void write_data(source_writer *writer)
{
    const pk_n64_block *block = &writer->listing.block;
    pk_writer *out = &writer->files.source;
    if (block->texels.size_bytes > 0) {
        pk_put8(out, '\n');
        pk_put_c_static_array(
            out, writer->texels,
            (pk_bytes){block->bytes.data + block->texels.offset, block->texels.size_bytes},
            PK_DMA_ALIGNMENT);
    }
    const pk_section *placements = &block->table.parts.placements;
    if (placements->size_bytes > 0) {
        pk_put8(out, '\n');
        pk_put_c_static_array(
            out, writer->placements,
            (pk_bytes){block->bytes.data + placements->offset, placements->size_bytes},
            PK_DMA_ALIGNMENT);
    }
    uint32_t count = block->vertices.size_bytes / PK_VERTEX_BYTES;
    if (count == 0)
        return;
    pk_print(out,
             "\n/* Position, flag, texture coordinates, and a colour or normal with alpha. */\n"
             "static const Vtx %s[%u] = {\n",
             writer->vertices, count);
    const uint8_t *vertices = block->bytes.data + block->vertices.offset;
    for (uint32_t i = 0; i < count; i++)
        write_vertex(out, pk_load_n64_vertex(vertices + i * PK_VERTEX_BYTES));
    pk_put_text(out, "};\n");
}

static void write_command(source_writer *writer, const pk_n64_command *command)
{
    const pk_address_printer addresses = {print_pointer, writer};
    put_constant(&writer->files.source, "    ");
    pk_print_n64_command(&writer->files.source, writer->dialect, command, &addresses);
    put_constant(&writer->files.source, ",\n");
}

static void write_arrays(source_writer *writer)
{
    pk_writer *out = &writer->files.source;
    for (uint32_t i = 0; i < writer->arrays.count; i++) {
        const list_array *array = &writer->arrays.items[i];
        if (!array->is_entry_point)
            pk_print(out, "\nstatic const Gfx %s[%u];\n", array->name, array->count);
    }
    for (pk_n64_line line = {0}; pk_n64_next_line(&writer->listing, &line);) {
        uint32_t offset = line.command.offset;
        if (offset < pk_n64_header_bytes(&writer->listing.block.table))
            continue;
        const list_array *array = find_array(writer, offset);
        if (offset == array->offset)
            pk_print(out, "\n%sconst Gfx %s[%u] = {\n", array->is_entry_point ? "" : "static ",
                     array->name, array->count);
        if (line.material) {
            pk_put_text(out, "    ");
            pk_put_c_comment(out, line.material);
            pk_put8(out, '\n');
        }
        write_command(writer, &line.command);
        if (offset == array->offset + (array->count - 1) * PK_GFX_BYTES)
            pk_put_text(out, "};\n");
    }
}

/* An entry point that is not an array of its own holds the commands of the block's header. */
static void write_entry_point(source_writer *writer, const char *name, uint32_t offset, int count)
{
    for (uint32_t i = 0; i < writer->arrays.count; i++)
        if (writer->arrays.items[i].name == name)
            return;
    pk_print(&writer->files.source, "\nconst Gfx %s[%d] = {\n", name, count);
    for (int i = 0; i < count; i++) {
        const uint8_t *at = writer->listing.block.bytes.data + offset + i * PK_GFX_BYTES;
        pk_n64_command command = {.word = pk_load_gfx(at)};
        pk_n64_parse(writer->dialect, &command);
        write_command(writer, &command);
    }
    pk_put_text(&writer->files.source, "};\n");
}

static void write_entry_points(source_writer *writer)
{
    const bool *is_run = writer->listing.is_run;
    write_entry_point(writer, writer->at_rest.opaque, PK_N64_DRAW_OPAQUE, 1);
    write_entry_point(writer, writer->at_rest.translucent, PK_N64_DRAW_TRANSLUCENT, 1);
    if (is_run[PK_N64_CALL_BOTH / PK_GFX_BYTES])
        write_entry_point(writer, writer->at_rest.all, PK_N64_CALL_BOTH, 2);
    else
        write_entry_point(writer, writer->at_rest.all, PK_N64_DRAW_ALL, 1);
    if (!pk_n64_has_posed_lists(&writer->listing.block.table))
        return;
    write_entry_point(writer, writer->posed.opaque, PK_N64_DRAW_POSED_OPAQUE, 1);
    write_entry_point(writer, writer->posed.translucent, PK_N64_DRAW_POSED_TRANSLUCENT, 1);
    write_entry_point(writer, writer->posed.all, PK_N64_DRAW_POSED,
                      is_run[PK_N64_DRAW_POSED / PK_GFX_BYTES + 1] ? 2 : 1);
}

static void write_lists(source_writer *writer, const char *name, const uint32_t *lists, int count)
{
    if (!lists)
        return;
    pk_writer *out = &writer->files.source;
    pk_print(out, "\nconst Gfx *const %s[%d] = {\n", name, count);
    for (int i = 0; i < count; i++) {
        put_constant(out, "    ");
        print_pointer(writer, out, pk_segmented(writer->listing.block.table.segment, lists[i]));
        put_constant(out, ",\n");
    }
    pk_put_text(out, "};\n");
}

bool pk_n64_write_source(pk_job *job, pk_bytes bytes, const char *path, pk_artifact *artifact)
{
    source_writer writer = {0};
    if (!pk_n64_make_listing(job, bytes, &writer.listing) ||
        !pk_read_level(job, bytes, &writer.level))
        return false;
    writer.dialect = pk_n64_dialect_of(&writer.listing.block.table);
    writer.files = pk_begin_c_files(&job->arena, path, make_preamble(&job->arena, writer.dialect));
    make_names(&writer);
    find_arrays(&job->arena, &writer);

    enum { TEXT_PER_BYTE = 7 }; /* enough for nearly every model, so the text is never moved */
    pk_reserve(&writer.files.source, writer.listing.block.bytes.size * TEXT_PER_BYTE);
    write_header(&writer);
    write_data(&writer);
    write_arrays(&writer);
    write_entry_points(&writer);
    const pk_n64_table *table = &writer.listing.block.table;
    write_lists(&writer, writer.orders, table->view_lists, PK_VIEW_CELL_COUNT);
    write_lists(&writer, writer.headings, table->heading_lists, PK_N64_HEADING_LISTS);
    pk_define_c_animation_block(&writer.files, &writer.listing.block.header,
                                &writer.listing.block.animation);
    pk_define_c_level_block(&writer.files, &writer.level);
    define_table(&writer, writer.live_block, PK_LIVE_TAG);
    define_parts(&writer);
    pk_add_c_files(&job->arena, &writer.files, artifact);
    return true;
}
