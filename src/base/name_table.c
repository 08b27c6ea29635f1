#include "base/name_table.h"

#include <string.h>

typedef struct pk_name_entry {
    const char *name;
    uint32_t value;
} entry;

/* The name's slot, or the free one that it would take. The hash is FNV-1a. */
static entry **find_slot(const pk_name_table *table, const char *name)
{
    uint32_t hash = 2166136261u;
    for (const char *at = name; *at; at++)
        hash = (hash ^ (uint8_t)*at) * 16777619u;
    for (;; hash++) {
        entry **slot = &table->slots[hash % table->capacity];
        if (!*slot || strcmp((*slot)->name, name) == 0)
            return slot;
    }
}

static void grow(pk_name_table *table)
{
    pk_name_table old = *table;
    table->capacity = old.capacity * 2 + 31;
    table->slots = PK_NEW(table->arena, entry *, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *find_slot(table, old.slots[i]->name) = old.slots[i];
}

uint32_t *pk_name_value(pk_name_table *table, const char *name)
{
    if (table->count >= table->capacity / 2)
        grow(table);
    entry **slot = find_slot(table, name);
    if (!*slot) {
        *slot = PK_NEW(table->arena, entry, 1);
        (*slot)->name = name;
        table->count++;
    }
    return &(*slot)->value;
}
