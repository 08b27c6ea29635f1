#include "target/block.h"

#include "runtime/common/polykiln_block.h"

#include <assert.h>

enum { KIND_OFFSET = PK_BLOCK_ENTRY_BYTES + 6 };

void pk_reserve_block_header(pk_writer *out, uint32_t section_count)
{
    pk_put_zeros(out, PK_BLOCK_FIXED_BYTES + section_count * PK_BLOCK_SECTION_BYTES);
}

void pk_begin_section(pk_writer *out, pk_block_header *header, const char *tag, size_t alignment)
{
    assert(header->section_count < PK_BLOCK_MAX_SECTIONS);
    pk_pad_to(out, alignment);
    pk_section *section = &header->sections[header->section_count++];
    *section = (pk_section){.offset = (uint32_t)out->size};
    memcpy(section->tag, tag, 4);
}

void pk_end_section(const pk_writer *out, pk_block_header *header)
{
    pk_section *section = &header->sections[header->section_count - 1];
    section->size_bytes = (uint32_t)out->size - section->offset;
}

void pk_put_named_records(pk_writer *out, const pk_block_header *header, const void *records,
                          size_t record_bytes, size_t name_field, const char *const *names,
                          uint32_t count)
{
    size_t section = header->sections[header->section_count - 1].offset, first = out->size;
    pk_put_bytes(out, records, count * record_bytes);
    for (uint32_t i = 0; i < count; i++) {
        pk_write32(out->data + first + i * record_bytes + name_field, out->size - section);
        pk_put_bytes(out, names[i], strlen(names[i]) + 1);
    }
}

pk_bytes pk_finish_block(pk_writer *out, pk_block_header *header, size_t alignment)
{
    pk_pad_to(out, alignment);
    header->size_bytes = (uint32_t)out->size;

    pk_writer start = *out;
    start.size = 0;
    pk_put_bytes(&start, header->entry, sizeof header->entry);
    pk_put_text(&start, PK_BLOCK_MAGIC);
    pk_put16(&start, PK_BLOCK_VERSION);
    pk_put8(&start, header->kind);
    pk_put8(&start, header->section_count);
    pk_put32(&start, header->size_bytes);
    pk_put_float(&start, header->units_per_metre);
    pk_put_vector(&start, header->bounds.min);
    pk_put_vector(&start, header->bounds.max);
    for (uint32_t i = 0; i < header->section_count; i++) {
        start.size = pk_directory_entry_offset(header->kind, i);
        pk_put_bytes(&start, header->sections[i].tag, 4);
        pk_put32(&start, header->sections[i].offset);
        pk_put32(&start, header->sections[i].size_bytes);
    }
    assert(header->section_count == 0 || start.size <= header->sections[0].offset);
    return pk_written(out);
}

pk_bytes pk_extract_sections(pk_arena *arena, pk_bytes block, const pk_block_header *header,
                             pk_block_kind kind, const char *const *tags, size_t alignment)
{
    uint32_t count = 0;
    while (tags[count])
        count++;
    pk_writer out = {.arena = arena};
    pk_block_header extract = {.kind = kind};
    pk_reserve_block_header(&out, count);
    for (uint32_t i = 0; i < count; i++) {
        const pk_section *section = pk_find_section(header, tags[i]);
        pk_begin_section(&out, &extract, tags[i], alignment);
        pk_put_bytes(&out, block.data + section->offset, section->size_bytes);
        pk_end_section(&out, &extract);
    }
    return pk_finish_block(&out, &extract, alignment);
}

bool pk_is_block(pk_bytes bytes, pk_block_kind kind)
{
    return bytes.size > KIND_OFFSET && bytes.data[KIND_OFFSET] == kind &&
           memcmp(bytes.data + PK_BLOCK_ENTRY_BYTES, PK_BLOCK_MAGIC, 4) == 0;
}

static pk_vec3 get_point(pk_reader *in)
{
    pk_vec3 point;
    point.x = pk_get_float(in);
    point.y = pk_get_float(in);
    point.z = pk_get_float(in);
    return point;
}

static bool read_directory(pk_job *job, pk_reader *in, pk_block_header *header)
{
    if (header->section_count > PK_BLOCK_MAX_SECTIONS)
        return pk_fail(job, "the header lists %u sections, and a block has at most %d",
                       header->section_count, PK_BLOCK_MAX_SECTIONS);
    pk_bytes block = {in->bytes.data, header->size_bytes};
    for (uint32_t i = 0; i < header->section_count; i++) {
        pk_section *section = &header->sections[i];
        size_t at = pk_directory_entry_offset(header->kind, i);
        pk_take(in, at - in->offset);
        for (int k = 0; k < 4; k++) {
            uint8_t letter = pk_get8(in);
            section->tag[k] = (char)(letter >= ' ' && letter <= '~' ? letter : '?');
        }
        section->offset = pk_get32(in);
        section->size_bytes = pk_get32(in);
        if (in->overrun || !pk_contains(block, section->offset, section->size_bytes))
            return pk_fail(job, "at offset 0x%zX: section %s leaves the block", at, section->tag);
    }
    return true;
}

bool pk_read_block_header(pk_job *job, pk_bytes bytes, pk_block_header *header)
{
    *header = (pk_block_header){0};
    if (bytes.size < PK_BLOCK_FIXED_BYTES)
        return pk_fail(job, "the block is cut off inside its header; build it again");
    memcpy(header->entry, bytes.data, sizeof header->entry);
    pk_reader in = {.bytes = bytes, .offset = PK_BLOCK_ENTRY_BYTES};
    if (memcmp(pk_take(&in, 4), PK_BLOCK_MAGIC, 4) != 0)
        return pk_fail(job, "this is not a block that polykiln built");
    unsigned version = pk_get16(&in) & ~PK_BLOCK_HAS_LEVEL;
    if (version != PK_BLOCK_VERSION)
        return pk_fail(job,
                       "at offset 0xC: the block has format version %u, and this polykiln reads "
                       "version %d; update polykiln or build the block again",
                       version, PK_BLOCK_VERSION);
    header->kind = pk_get8(&in);
    header->section_count = pk_get8(&in);
    header->size_bytes = pk_get32(&in);
    header->units_per_metre = pk_get_float(&in);
    header->bounds.min = get_point(&in);
    header->bounds.max = get_point(&in);
    if (header->size_bytes > bytes.size)
        return pk_fail(
            job, "the block is cut off at offset 0x%zX, and should have %u bytes; build it again",
            bytes.size, header->size_bytes);
    if (!isfinite(header->units_per_metre) || !pk_is_finite(header->bounds.min) ||
        !pk_is_finite(header->bounds.max))
        return pk_fail(job, "at offset 0x14: the block's scale or bounds are not numbers");
    return read_directory(job, &in, header);
}

const pk_section *pk_find_section(const pk_block_header *header, const char *tag)
{
    for (uint32_t i = 0; i < header->section_count; i++)
        if (strcmp(header->sections[i].tag, tag) == 0)
            return &header->sections[i];
    return NULL;
}

static void describe_point(pk_tree *report, const char *key, pk_vec3 point)
{
    pk_tree *list = pk_add_list(report, key);
    pk_add_real(list, NULL, point.x);
    pk_add_real(list, NULL, point.y);
    pk_add_real(list, NULL, point.z);
}

void pk_describe_block_header(const pk_block_header *header, pk_tree *report)
{
    pk_add_integer(report, "bytes", header->size_bytes);
    if (header->units_per_metre > 0) {
        pk_add_real(report, "units_per_metre", header->units_per_metre);
        describe_point(report, "bounds_min", header->bounds.min);
        describe_point(report, "bounds_max", header->bounds.max);
    }
    pk_tree *sections = pk_add_list(report, "sections");
    for (uint32_t i = 0; i < header->section_count; i++) {
        pk_tree *row = pk_add_map(sections, NULL);
        pk_add_text(row, "tag", pk_format(report->arena, "%s", header->sections[i].tag));
        pk_add_integer(row, "offset", header->sections[i].offset);
        pk_add_integer(row, "bytes", header->sections[i].size_bytes);
    }
}
