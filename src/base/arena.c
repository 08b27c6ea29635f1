#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

typedef struct pk_arena_block {
    struct pk_arena_block *older, *newer;
} block;

#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier,cert-*) */
#endif

enum { ALIGNMENT = 16, FIRST_CHUNK_BYTES = 1024, CHUNK_BYTES = 32768 };

/* From this size an allocation is a block of its own, which can grow in place. Under
 * AddressSanitizer every one is, so that overruns are seen. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
static const size_t own_block_bytes = 1;
#else
static const size_t own_block_bytes = CHUNK_BYTES / 4;
#endif

static _Noreturn void give_up(const pk_arena *arena)
{
    if (arena->out_of_memory)
        arena->out_of_memory();
    abort();
}

static void *add_block(pk_arena *arena, size_t size_bytes)
{
    block *added = calloc(1, ALIGNMENT + size_bytes);
    if (!added)
        give_up(arena);
    added->older = arena->blocks;
    if (added->older)
        added->older->newer = added;
    arena->blocks = added;
    return (uint8_t *)added + ALIGNMENT;
}

/* Chunks start small and double, as a job may adopt an arena from each of many small tasks. Each
 * is followed by the size of the next. */
static void add_chunk(pk_arena *arena, size_t least_bytes)
{
    size_t size_bytes = FIRST_CHUNK_BYTES;
    if (arena->end)
        memcpy(&size_bytes, arena->end, sizeof size_bytes);
    while (size_bytes < least_bytes)
        size_bytes *= 2;
    size_t next_bytes = size_bytes < CHUNK_BYTES ? 2 * size_bytes : CHUNK_BYTES;
    arena->next = add_block(arena, size_bytes + sizeof next_bytes);
    arena->end = arena->next + size_bytes;
    memcpy(arena->end, &next_bytes, sizeof next_bytes);
}

void *pk_allocate(pk_arena *arena, size_t count, size_t item_bytes)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(count, item_bytes, &size_bytes) || size_bytes > PTRDIFF_MAX / 2)
        give_up(arena);
    if (size_bytes >= own_block_bytes)
        return add_block(arena, size_bytes);

    size_bytes = (size_bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->next || size_bytes > (size_t)(arena->end - arena->next))
        add_chunk(arena, size_bytes);
    arena->next += size_bytes;
    return arena->next - size_bytes;
}

void *pk_duplicate(pk_arena *arena, const void *items, size_t count, size_t item_bytes)
{
    void *copy = pk_allocate(arena, count, item_bytes);
    return count ? memcpy(copy, items, count * item_bytes) : copy;
}

void *pk_reallocate(pk_arena *arena, void *memory, size_t old_bytes, size_t new_bytes)
{
    if (old_bytes < own_block_bytes) {
        void *larger = pk_allocate(arena, new_bytes, 1);
        return old_bytes ? memcpy(larger, memory, old_bytes) : larger;
    }
    block *moved = realloc((uint8_t *)memory - ALIGNMENT, ALIGNMENT + new_bytes);
    if (!moved)
        give_up(arena);
    if (moved->older)
        moved->older->newer = moved;
    *(moved->newer ? &moved->newer->older : &arena->blocks) = moved;
    return (uint8_t *)moved + ALIGNMENT;
}

void *pk_grow(pk_arena *arena, void *items, uint32_t *capacity, size_t item_bytes)
{
    if (*capacity > UINT32_MAX / 2)
        give_up(arena);
    size_t old_bytes = *capacity * item_bytes;
    *capacity = *capacity ? 2 * *capacity : 8;
    return pk_reallocate(arena, items, old_bytes, *capacity * item_bytes);
}

pk_arena pk_scratch(const pk_arena *parent)
{
    return (pk_arena){.out_of_memory = parent->out_of_memory};
}

void pk_release(pk_arena *arena)
{
    while (arena->blocks) {
        block *older = arena->blocks->older;
        free(arena->blocks);
        arena->blocks = older;
    }
    *arena = pk_scratch(arena);
}

void pk_adopt(pk_arena *arena, pk_arena *donor)
{
    if (!donor->blocks)
        return;
    block *oldest = donor->blocks;
    while (oldest->older)
        oldest = oldest->older;
    oldest->older = arena->blocks;
    if (arena->blocks)
        arena->blocks->newer = oldest;
    arena->blocks = donor->blocks;
    *donor = pk_scratch(donor);
}
