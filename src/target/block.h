/* The header that every `.bin` starts with, on every console. docs/bin-format.md lays it out. */
#pragma once

#include "base/bytes.h"
#include "base/maths.h"
#include "base/tree.h"

#define PK_BLOCK_MAGIC "PKLN"

enum {
    PK_BLOCK_VERSION = 1,
    PK_BLOCK_ENTRY_BYTES = 8, /* before the magic: the console's own, such as the N64's branch */
    PK_BLOCK_FIXED_BYTES = 48,
    PK_BLOCK_SECTION_BYTES = 12,
    PK_BLOCK_MAX_SECTIONS = 20,
};

/* What a block holds. The numbers are part of the format. */
typedef enum pk_block_kind {
    PK_BLOCK_N64_MODEL = 1,
    PK_BLOCK_GX_MODEL = 2,
    PK_BLOCK_SUPERFX_MODEL = 3,
    PK_BLOCK_N64_TEXTURES = 4,
    PK_BLOCK_GX_TEXTURES = 5,
    PK_BLOCK_ANIMATION = 6,
    PK_BLOCK_LEVEL = 7,
} pk_block_kind;

typedef struct pk_section {
    char tag[5]; /* four characters */
    uint32_t offset, size_bytes;
} pk_section;

typedef struct pk_block_header {
    uint8_t entry[PK_BLOCK_ENTRY_BYTES];
    pk_block_kind kind;
    uint32_t size_bytes;
    float units_per_metre;
    pk_bounds bounds; /* in units */
    uint32_t section_count;
    pk_section sections[PK_BLOCK_MAX_SECTIONS];
} pk_block_header;

/* To write a block: reserve the header, put each section between a begin and an end, and finish.
 * Sections may come in any order, so data can precede the commands that point at it. */
void pk_reserve_block_header(pk_writer *out, uint32_t section_count);
void pk_begin_section(pk_writer *out, pk_block_header *header, const char *tag, size_t alignment);
void pk_end_section(const pk_writer *out, pk_block_header *header);
pk_bytes pk_finish_block(pk_writer *out, pk_block_header *header, size_t alignment);

/* Appends records to the section in hand, and then their names. Each record gets its name's offset
 * in the section as the 32 bits at `name_field`. */
void pk_put_named_records(pk_writer *out, const pk_block_header *header, const void *records,
                          size_t record_bytes, size_t name_field, const char *const *names,
                          uint32_t count);

/* A block of some of another's sections, for source that does not hold the whole. `tags` ends with
 * NULL, and the block has each. */
pk_bytes pk_extract_sections(pk_arena *arena, pk_bytes block, const pk_block_header *header,
                             pk_block_kind kind, const char *const *tags, size_t alignment);

/* Whether the bytes start like a block of this kind, of whatever version. */
bool pk_is_block(pk_bytes bytes, pk_block_kind kind);

/* Checks the version, the size and that each section lies inside the block. */
bool pk_read_block_header(pk_job *job, pk_bytes bytes, pk_block_header *header);

/* NULL if the block has no such section. */
const pk_section *pk_find_section(const pk_block_header *header, const char *tag);

/* Adds the size, scale, bounds and sections to a report. */
void pk_describe_block_header(const pk_block_header *header, pk_tree *report);
