/* Memory that is released all at once. An arena belongs to one thread at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pk_arena {
    struct pk_arena_block *blocks;
    uint8_t *next, *end;
    /* Called in place of returning NULL, so no caller checks. It must not return. */
    void (*out_of_memory)(void);
} pk_arena;

/* Zeroed memory for `count` items, aligned to 16 bytes. Never NULL. */
void *pk_allocate(pk_arena *arena, size_t count, size_t item_bytes);
void *pk_duplicate(pk_arena *arena, const void *items, size_t count, size_t item_bytes);

/* Moves an allocation of `old_bytes` to a larger one, whose new part is not zeroed. */
void *pk_reallocate(pk_arena *arena, void *memory, size_t old_bytes, size_t new_bytes);

/* An empty arena for temporaries, to be released by the function that made it. */
pk_arena pk_scratch(const pk_arena *parent);

/* Frees everything. The arena can be used again. */
void pk_release(pk_arena *arena);

/* Makes `arena` the owner of all that `donor` holds. */
void pk_adopt(pk_arena *arena, pk_arena *donor);

#define PK_NEW(arena, type, count) ((type *)pk_allocate(arena, count, sizeof(type)))
#define PK_COPY(arena, items, count) pk_duplicate(arena, items, count, sizeof *(items))
#define PK_COUNT(array) (sizeof(array) / sizeof *(array))

/* A growing array; all zeros is an empty one. Growth moves the items. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PK_LIST(type)             \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Appends a value, which must not itself read `*list`. */
#define PK_PUSH(arena, list, ...)                                                              \
    ((list)->count == (list)->capacity                                                         \
         ? (void)((list)->items =                                                              \
                      pk_grow(arena, (list)->items, &(list)->capacity, sizeof *(list)->items)) \
         : (void)0,                                                                            \
     (void)((list)->items[(list)->count++] = (__VA_ARGS__)))

/* PK_PUSH's slow path. */
void *pk_grow(pk_arena *arena, void *items, uint32_t *capacity, size_t item_bytes);
