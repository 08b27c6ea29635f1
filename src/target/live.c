#include "target/live.h"

enum { ALIGNMENT = 8, LONGEST_PERIOD = 2 };

/* A material that only glows has its picture in the emission map. */
static pk_map scrolled_map(const pk_material *material)
{
    bool has_color_map = material->maps[PK_MAP_COLOR].image != PK_NONE;
    return material->maps[has_color_map ? PK_MAP_COLOR : PK_MAP_EMISSION];
}

static bool check_material(pk_job *job, const pk_material *material)
{
    pk_map map = scrolled_map(material);
    if (material->fast64)
        return pk_fail(job,
                       "material '%s' has a Fast64 combiner, so it cannot scroll or be recoloured; "
                       "--ignore-fast64 makes it a plain one",
                       material->name);
    if (material->scrolls && map.image == PK_NONE)
        return pk_fail(job, "material '%s' has no texture to scroll", material->name);
    if (material->scrolls && map.wrap_u == PK_WRAP_CLAMP && map.wrap_v == PK_WRAP_CLAMP)
        return pk_fail(job,
                       "material '%s' cannot scroll, as its texture clamps; give it \"wrap\": "
                       "\"repeat\"",
                       material->name);
    if (material->recolors && material->tev_stages)
        return pk_fail(job, "material '%s' has its own \"tev\" stages, so it cannot be recoloured",
                       material->name);
    return true;
}

/* The compilers see a white material, and multiply what they make of it by the game's colour. */
static void set_color_apart(pk_material *material)
{
    bool blends =
        material->alpha_mode == PK_ALPHA_BLEND || material->alpha_mode == PK_ALPHA_ADDITIVE;
    material->live_color = pk_color_to_rgba(material->color);
    material->color = (pk_color){1, 1, 1, blends ? 1 : material->color.a};
    if (!blends)
        material->live_color.a = 255;
}

bool pk_number_live_materials(pk_job *job, const pk_scene *given, pk_scene *scene)
{
    *scene = *given;
    bool has_any = false;
    for (uint32_t i = 0; i < scene->materials.count; i++)
        has_any |= scene->materials.items[i].scrolls || scene->materials.items[i].recolors;
    if (!has_any)
        return true;

    const pk_mesh *mesh = &scene->meshes.items[0];
    bool *is_drawn = PK_NEW(&job->arena, bool, scene->materials.count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        is_drawn[mesh->materials[i]] = true;
    scene->materials.items = PK_COPY(&job->arena, scene->materials.items, scene->materials.count);
    scene->materials.capacity = scene->materials.count;
    for (uint32_t i = 0, count = 0; i < scene->materials.count; i++) {
        pk_material *material = &scene->materials.items[i];
        if (!is_drawn[i] || !(material->scrolls || material->recolors))
            continue;
        if (!check_material(job, material))
            return false;
        if (count == PK_MAX_LIVE_MATERIALS)
            return pk_fail(job, "more than %d materials scroll or are recoloured; mark fewer",
                           PK_MAX_LIVE_MATERIALS);
        material->live_number = ++count;
        material->live_color = pk_color_to_rgba(material->color);
        if (material->recolors)
            set_color_apart(material);
    }
    return true;
}

pk_live_list pk_list_live_materials(pk_arena *arena, const pk_scene *scene)
{
    pk_live_list list = {.records = PK_NEW(arena, pk_live_record, scene->materials.count),
                         .names = PK_NEW(arena, const char *, scene->materials.count)};
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        const pk_material *material = &scene->materials.items[i];
        if (!material->live_number)
            continue;
        pk_live_record *record = &list.records[list.count];
        list.names[list.count++] = material->name;
        record->recolors = material->recolors;
        pk_write32(record->color, pk_pack_rgba(material->live_color));
        if (material->scrolls) {
            record->periods[0] = pk_scroll_period(scrolled_map(material).wrap_u);
            record->periods[1] = pk_scroll_period(scrolled_map(material).wrap_v);
        }
    }
    return list;
}

void pk_put_live_materials(pk_writer *out, pk_block_header *header, const pk_live_list *list)
{
    if (!list->count)
        return;
    pk_begin_section(out, header, PK_LIVE_TAG, ALIGNMENT);
    pk_live_table table = {.segment = list->segment, .end_opcode = list->end_opcode};
    pk_write16(table.count, list->count);
    pk_put_bytes(out, &table, sizeof table);
    pk_put_named_records(out, header, list->records, sizeof *list->records,
                         offsetof(pk_live_record, name), list->names, list->count);
    pk_end_section(out, header);
}

const char *pk_take_stored_name(pk_arena *arena, pk_bytes section, const pk_stored32 offset,
                                size_t *next)
{
    const char *name = (const char *)section.data + *next;
    const char *end = pk_read32(offset) == *next ? memchr(name, 0, section.size - *next) : NULL;
    if (!end)
        return NULL;
    *next += end - name + 1;
    return pk_printable(arena, name, end - name);
}

bool pk_read_live_materials(pk_job *job, pk_bytes block, const pk_block_header *header,
                            pk_live_list *list)
{
    *list = (pk_live_list){0};
    const pk_section *section = pk_find_section(header, PK_LIVE_TAG);
    if (!section)
        return true;
    pk_bytes bytes = {block.data + section->offset, section->size_bytes};
    const pk_live_table *table = (const pk_live_table *)bytes.data;
    uint32_t count = bytes.size < sizeof *table ? 0 : pk_read16(table->count);
    size_t next_name = sizeof *table + count * sizeof *list->records;
    if (!count || count > PK_MAX_LIVE_MATERIALS || next_name > bytes.size)
        return pk_fail(job, "at offset 0x%X: the count of live materials is wrong",
                       section->offset);
    *list =
        (pk_live_list){count, PK_COPY(&job->arena, pk_live_records(table), count),
                       PK_NEW(&job->arena, const char *, count), table->segment, table->end_opcode};
    for (uint32_t i = 0; i < count; i++) {
        const pk_live_record *record = &list->records[i];
        list->names[i] = pk_take_stored_name(&job->arena, bytes, record->name, &next_name);
        if (!list->names[i] || pk_max(record->periods[0], record->periods[1]) > LONGEST_PERIOD)
            return pk_fail(job, "at offset 0x%X: live material %u has an invalid name or period",
                           section->offset, i);
    }
    return true;
}

void pk_describe_live_materials(const pk_live_list *list, pk_tree *report)
{
    pk_tree *rows = list->count ? pk_add_list(report, "live_materials") : NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        const pk_live_record *record = &list->records[i];
        pk_tree *row = pk_add_map(rows, NULL);
        pk_add_text(row, "name", list->names[i]);
        pk_add_integer(row, "index", i);
        pk_add_boolean(row, "scrolls_u", record->periods[0]);
        pk_add_boolean(row, "scrolls_v", record->periods[1]);
        pk_add_boolean(row, "recolors", record->recolors);
    }
}

void pk_declare_c_live_materials(pk_c_files *files, const pk_live_list *list)
{
    if (!list->count)
        return;
    pk_put_text(&files->header, "\n/* For polykiln_live.h. */\nenum {\n");
    pk_put_c_constant(files, "live", "count", list->count);
    for (uint32_t i = 0; i < list->count; i++)
        pk_put_c_constant(files, "live", list->names[i], i);
    pk_put_text(&files->header, "};\n");
}
