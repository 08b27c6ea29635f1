/* A level's faces in a binary tree of boxes, from which chunks.c chooses those to test. */
#pragma once

#include "passes/chunks.h"

typedef enum pk_split_key {
    PK_SPLIT_BY_X,
    PK_SPLIT_BY_Y,
    PK_SPLIT_BY_Z,
    PK_SPLIT_BY_SIZE, /* which sets long faces apart */
    PK_SPLIT_KEYS
} pk_split_key;

/* Nodes lie in preorder, so the child with the lower keys follows its parent. */
typedef struct pk_chunk_node {
    pk_bounds bounds;
    uint32_t triangle_count, leaf_count;
    pk_split_key key;
    float chance; /* of being in view */
} pk_chunk_node;

typedef struct pk_chunk_tree {
    PK_LIST(pk_chunk_node) nodes;
    uint32_t *leaves; /* the node that holds each of the listed triangles */
} pk_chunk_tree;

static inline uint32_t pk_upper_child(const pk_chunk_tree *tree, uint32_t node)
{
    return node + 2 * tree->nodes.items[node + 1].leaf_count;
}

/* Small things whose faces touch stay in one leaf. */
pk_chunk_tree pk_grow_chunk_tree(pk_arena *arena, const pk_faces *faces,
                                 const pk_chunk_rules *rules, const uint32_t *triangles,
                                 uint32_t count, const pk_contacts *contacts);
