#include "animation/parts.h"

#include "target/live.h"

enum { ALIGNMENT = 8, COUNT_BYTES = 4 };

static pk_vec3 read_point(const pk_stored_float stored[3])
{
    return (pk_vec3){pk_read_float(stored[0]), pk_read_float(stored[1]), pk_read_float(stored[2])};
}

pk_part_list pk_list_parts(pk_arena *arena, const pk_parts *parts)
{
    uint32_t count = parts->list.count, copy_count = 0;
    pk_part_list list = {count, PK_NEW(arena, pk_part_record, count),
                         PK_NEW(arena, const char *, count)};
    for (uint32_t i = 0; i < count; i++) {
        const pk_part *part = &parts->list.items[i];
        pk_part_record *record = &list.records[i];
        list.names[i] = part->name;
        pk_write16(record->parent, part->parent == PK_NONE ? PK_NO_PART : part->parent);
        pk_write16(record->placement, part->original == PK_NONE ? 0 : ++copy_count);
        pk_store_vector(record->pivot, part->pivot);
        pk_store_vector(record->bounds_min, part->bounds.min);
        pk_store_vector(record->bounds_max, part->bounds.max);
    }
    return list;
}

void pk_put_parts(pk_writer *out, pk_block_header *header, const pk_part_list *list)
{
    if (!list->count)
        return;
    pk_begin_section(out, header, PK_PARTS_TAG, ALIGNMENT);
    pk_put32(out, list->count);
    pk_put_named_records(out, header, list->records, sizeof *list->records,
                         offsetof(pk_part_record, name), list->names, list->count);
    pk_end_section(out, header);
}

static bool is_valid(const pk_part_record *record, uint32_t index, uint32_t matrix_count)
{
    uint32_t parent = pk_read16(record->parent);
    return (parent < index || parent == PK_NO_PART) &&
           pk_read16(record->placement) <= matrix_count &&
           pk_is_finite(read_point(record->pivot)) &&
           pk_is_finite(read_point(record->bounds_min)) &&
           pk_is_finite(read_point(record->bounds_max));
}

bool pk_read_parts(pk_job *job, pk_bytes block, const pk_block_header *header,
                   uint32_t matrix_bytes, pk_part_list *list)
{
    *list = (pk_part_list){0};
    const pk_section *section = pk_find_section(header, PK_PARTS_TAG);
    if (!section)
        return true;
    pk_bytes bytes = {block.data + section->offset, section->size_bytes};
    uint32_t count = bytes.size < COUNT_BYTES ? 0 : pk_read32(bytes.data);
    size_t next_name = COUNT_BYTES + count * sizeof *list->records;
    if (!count || count > PK_NO_PART || next_name > bytes.size)
        return pk_fail(job, "at offset 0x%X: the count of parts is wrong", section->offset);
    const pk_section *placements = pk_find_section(header, PK_PLACEMENTS_TAG);
    *list = (pk_part_list){count, PK_COPY(&job->arena, pk_part_records(block.data), count),
                           PK_NEW(&job->arena, const char *, count)};
    if (placements)
        list->placements = *placements;
    for (uint32_t i = 0; i < count; i++) {
        const pk_part_record *record = &list->records[i];
        list->names[i] = pk_take_stored_name(&job->arena, bytes, record->name, &next_name);
        if (!list->names[i] || !is_valid(record, i, list->placements.size_bytes / matrix_bytes))
            return pk_fail(job,
                           "at offset 0x%X: part %u has an invalid name, parent, matrix or point",
                           section->offset, i);
    }
    return true;
}

/* In whole units. Adding zero turns -0 into 0. */
static void describe_point(pk_tree *row, const char *key, pk_vec3 point)
{
    pk_tree *list = pk_add_list(row, key);
    pk_add_real(list, NULL, rintf(point.x) + 0.0f);
    pk_add_real(list, NULL, rintf(point.y) + 0.0f);
    pk_add_real(list, NULL, rintf(point.z) + 0.0f);
}

void pk_describe_parts(const pk_part_list *list, pk_tree *report)
{
    pk_tree *rows = list->count ? pk_add_list(report, "parts") : NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        const pk_part_record *record = &list->records[i];
        pk_tree *row = pk_add_map(rows, NULL);
        pk_add_text(row, "name", list->names[i]);
        pk_add_integer(row, "index", i);
        pk_add_boolean(row, "is_copy", pk_read16(record->placement));
        describe_point(row, "pivot", read_point(record->pivot));
        describe_point(row, "min", read_point(record->bounds_min));
        describe_point(row, "max", read_point(record->bounds_max));
    }
}

void pk_declare_c_parts(pk_c_files *files, const pk_part_list *list)
{
    if (!list->count)
        return;
    pk_put_text(&files->header, "\n/* For polykiln_parts.h. */\nenum {\n");
    pk_put_c_constant(files, "part", "count", list->count);
    for (uint32_t i = 0; i < list->count; i++)
        pk_put_c_constant(files, "part", list->names[i], i);
    pk_put_text(&files->header, "};\n");
}
