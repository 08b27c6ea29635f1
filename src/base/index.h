/* The linear-time tools that mesh code is built from: merging equal records, grouping, sorting. */
#pragma once

#include "base/arena.h"

/* No index. */
#define PK_NONE UINT32_MAX

/* Numbers byte-for-byte equal records alike, in order of first appearance, and returns how many
 * distinct ones there are. `record_bytes` is a multiple of 4; `numbers` has `count` entries. */
uint32_t pk_number_distinct(const pk_arena *parent, const void *records, uint32_t count,
                            size_t record_bytes, uint32_t *numbers);

/* The same, and also moves the distinct records to the front, each to its number. */
uint32_t pk_weld(const pk_arena *parent, void *records, uint32_t count, size_t record_bytes,
                 uint32_t *numbers);

/* Replaces each corner by its number, keeps one of each set of triangles that are then equal but
 * for their first corner, and returns how many are left. `welded` may be `indices`, or before it.
 */
uint32_t pk_weld_triangles(const pk_arena *parent, const uint32_t *indices, uint32_t triangle_count,
                           const uint32_t *numbers, uint32_t *welded);

/* The items with key k are members[first[k]] up to members[first[k + 1]], in their old order. */
typedef struct pk_groups {
    uint32_t *first, *members;
} pk_groups;

/* Every key must be below `key_count`. With a triangle list as the keys, this gives the corners
 * around each vertex. */
pk_groups pk_group_by(pk_arena *arena, const uint32_t *keys, uint32_t count, uint32_t key_count);

/* Names, for each vertex, one vertex of the piece that triangles connect it to. */
uint32_t *pk_find_pieces(pk_arena *arena, const uint32_t *indices, uint32_t triangle_count,
                         uint32_t vertex_count);

/* Sorts upwards. Put a rank in the high bits and an index in the low ones for a total order. */
void pk_sort_keys(const pk_arena *parent, uint64_t *keys, size_t count);

/* Disjoint sets of the numbers below `count`, each alone at first. */
uint32_t *pk_make_sets(pk_arena *arena, uint32_t count);

/* The number that stands for a member's set: its lowest, if only pk_join_sets has joined them. */
static inline uint32_t pk_find_set(uint32_t *sets, uint32_t member)
{
    while (sets[member] != member) {
        sets[member] = sets[sets[member]];
        member = sets[member];
    }
    return member;
}

static inline void pk_join_sets(uint32_t *sets, uint32_t a, uint32_t b)
{
    a = pk_find_set(sets, a);
    b = pk_find_set(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
}

/* Numbers a forest so that each item's descendants follow it directly. An item comes after its
 * parent, which is PK_NONE for a root. */
uint32_t *pk_number_depth_first(pk_arena *arena, const uint32_t *parents, uint32_t count);
