/* Finding things in a trusted block, for the runtimes. docs/bin-format.md lays out its header. */
#ifndef POLYKILN_BLOCK_H
#define POLYKILN_BLOCK_H

#include "polykiln_bytes.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    PK_BLOCK_VERSION_OFFSET = 0x0C,
    PK_BLOCK_KIND_OFFSET = 0x0E,
    PK_BLOCK_SECTION_COUNT_OFFSET = 0x0F,
    PK_BLOCK_SIZE_OFFSET = 0x10,
    PK_BLOCK_DIRECTORY_OFFSET = 0x30,
    PK_BLOCK_HAS_LEVEL = 0x8000, /* a flag beside the version */
};

typedef struct pk_directory_entry {
    pk_stored32 tag, offset, size_bytes;
} pk_directory_entry;

/* An N64 model has its entry points after the sixth entry, and its directory goes on past them. */
enum { PK_N64_BLOCK_KIND = 1, PK_N64_FIRST_ENTRIES = 6, PK_N64_DIRECTORY_GAP_BYTES = 0x48 };

static inline size_t pk_directory_entry_offset(int kind, size_t index)
{
    bool is_past_gap = kind == PK_N64_BLOCK_KIND && index >= PK_N64_FIRST_ENTRIES;
    return PK_BLOCK_DIRECTORY_OFFSET + index * sizeof(pk_directory_entry) +
           (is_past_gap ? PK_N64_DIRECTORY_GAP_BYTES : 0);
}

/* NULL if the section is absent or empty. */
static inline const uint8_t *pk_section_at(const void *block, const char *tag)
{
    const uint8_t *bytes = (const uint8_t *)block;
    for (size_t i = 0; i < bytes[PK_BLOCK_SECTION_COUNT_OFFSET]; i++) {
        size_t offset = pk_directory_entry_offset(bytes[PK_BLOCK_KIND_OFFSET], i);
        const pk_directory_entry *entry = (const pk_directory_entry *)(bytes + offset);
        if (pk_read32(entry->tag) == pk_read32((const uint8_t *)tag))
            return pk_read32(entry->size_bytes) ? bytes + pk_read32(entry->offset) : NULL;
    }
    return NULL;
}

/* What follows `prefix` in `name`, or NULL if it starts otherwise. */
static inline const char *pk_after_prefix(const char *name, const char *prefix)
{
    for (; *prefix; prefix++, name++)
        if (*name != *prefix)
            return NULL;
    return name;
}

static inline bool pk_same_name(const char *a, const char *b)
{
    const char *rest = pk_after_prefix(a, b);
    return rest && !*rest;
}

#endif
