/* A hash table from texts to numbers. Start with `pk_name_table table = {.arena = arena}`. */
#pragma once

#include "base/arena.h"

typedef struct pk_name_table {
    pk_arena *arena;
    struct pk_name_entry **slots;
    uint32_t count, capacity;
} pk_name_table;

/* The number that goes with a name, which is 0 for a new one. The name is not copied, and the
 * number never moves. */
uint32_t *pk_name_value(pk_name_table *table, const char *name);
