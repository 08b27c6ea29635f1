#include "base/index.h"

#include <string.h>

static uint32_t word_at(const uint8_t *record, size_t offset)
{
    uint32_t word;
    memcpy(&word, record + offset, sizeof word);
    return word;
}

static uint64_t hash_record(const uint8_t *record, size_t record_bytes)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < record_bytes; i += 4)
        hash = ((hash << 23 | hash >> 41) ^ word_at(record, i)) * 0x9E3779B97F4A7C15u;
    return hash;
}

static bool records_equal(const uint8_t *a, const uint8_t *b, size_t record_bytes)
{
    for (size_t i = 0; i < record_bytes; i += 4)
        if (word_at(a, i) != word_at(b, i))
            return false;
    return true;
}

uint32_t pk_number_distinct(const pk_arena *parent, const void *records, uint32_t count,
                            size_t record_bytes, uint32_t *numbers)
{
    int bits = 4;
    while (((size_t)1 << bits) < (size_t)count + count / 2)
        bits++;
    size_t mask = ((size_t)1 << bits) - 1;
    pk_arena scratch = pk_scratch(parent);
    uint32_t *table = PK_NEW(&scratch, uint32_t, mask + 1); /* a record's index plus one */

    const uint8_t *bytes = records;
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *record = bytes + i * record_bytes;
        size_t slot = hash_record(record, record_bytes) >> (64 - bits);
        while (table[slot] &&
               !records_equal(record, bytes + (table[slot] - 1) * record_bytes, record_bytes))
            slot = (slot + 1) & mask;
        if (table[slot]) {
            numbers[i] = numbers[table[slot] - 1];
        } else {
            table[slot] = i + 1;
            numbers[i] = distinct++;
        }
    }
    pk_release(&scratch);
    return distinct;
}

uint32_t pk_weld(const pk_arena *parent, void *records, uint32_t count, size_t record_bytes,
                 uint32_t *numbers)
{
    uint32_t distinct = pk_number_distinct(parent, records, count, record_bytes, numbers);
    uint8_t *bytes = records;
    for (uint32_t i = 0, next = 0; next < distinct; i++) {
        if (numbers[i] != next)
            continue;
        if (next != i)
            memcpy(bytes + next * record_bytes, bytes + i * record_bytes, record_bytes);
        next++;
    }
    return distinct;
}

/* Renumbers a triangle's corners and turns it to start at the lowest, so that repeats are equal. */
static void renumber_triangle(const uint32_t *from, const uint32_t *numbers, uint32_t *to)
{
    uint32_t a = numbers[from[0]], b = numbers[from[1]], c = numbers[from[2]];
    bool from_a = a < b && a < c, from_b = !from_a && b < c;
    to[0] = from_a ? a : from_b ? b : c;
    to[1] = from_a ? b : from_b ? c : a;
    to[2] = from_a ? c : from_b ? a : b;
}

uint32_t pk_weld_triangles(const pk_arena *parent, const uint32_t *indices, uint32_t triangle_count,
                           const uint32_t *numbers, uint32_t *welded)
{
    for (size_t i = 0; i < triangle_count; i++)
        renumber_triangle(&indices[3 * i], numbers, &welded[3 * i]);
    pk_arena scratch = pk_scratch(parent);
    uint32_t kept = pk_weld(&scratch, welded, triangle_count, 3 * sizeof *welded,
                            PK_NEW(&scratch, uint32_t, triangle_count));
    pk_release(&scratch);
    return kept;
}

pk_groups pk_group_by(pk_arena *arena, const uint32_t *keys, uint32_t count, uint32_t key_count)
{
    /* Counts are kept two places up, so that filling leaves each start one place up: in place. */
    pk_groups groups = {PK_NEW(arena, uint32_t, (size_t)key_count + 2),
                        PK_NEW(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        groups.first[keys[i] + 2]++;
    for (uint32_t key = 2; key <= key_count; key++)
        groups.first[key] += groups.first[key - 1];
    for (uint32_t i = 0; i < count; i++)
        groups.members[groups.first[keys[i] + 1]++] = i;
    return groups;
}

uint32_t *pk_find_pieces(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                         uint32_t vertex_count)
{
    uint32_t *parents = pk_make_sets(arena, vertex_count);
    for (const uint32_t *at = indices; at < indices + 3 * (size_t)triangle_count; at += 3) {
        uint32_t root = pk_find_set(parents, at[0]);
        parents[pk_find_set(parents, at[1])] = root;
        parents[pk_find_set(parents, at[2])] = root;
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        parents[vertex] = pk_find_set(parents, vertex);
    return parents;
}

static void insertion_sort(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

void pk_sort_keys(const pk_arena *parent, uint64_t *keys, size_t count)
{
    if (count < 64) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= keys[i] ^ keys[0];

    /* A radix sort by bytes, passing over those in which all keys agree. */
    pk_arena scratch = pk_scratch(parent);
    uint64_t *from = keys, *to = PK_NEW(&scratch, uint64_t, count);
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(varying >> shift & 0xFF))
            continue;
        size_t next[257] = {0};
        for (size_t i = 0; i < count; i++)
            next[(from[i] >> shift & 0xFF) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[next[from[i] >> shift & 0xFF]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
    pk_release(&scratch);
}

uint32_t *pk_make_sets(pk_arena *arena, uint32_t count)
{
    uint32_t *sets = PK_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        sets[i] = i;
    return sets;
}

uint32_t *pk_number_depth_first(pk_arena *arena, const uint32_t *parents, uint32_t count)
{
    uint32_t *below = PK_NEW(arena, uint32_t, count), *numbers = PK_NEW(arena, uint32_t, count);
    uint32_t *next_child = PK_NEW(arena, uint32_t, count), next_root = 0;
    for (uint32_t i = count; i-- > 0;)
        if (parents[i] != PK_NONE)
            below[parents[i]] += below[i] + 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *next = parents[i] == PK_NONE ? &next_root : &next_child[parents[i]];
        numbers[i] = *next;
        *next += below[i] + 1;
        next_child[i] = numbers[i] + 1;
    }
    return numbers;
}
