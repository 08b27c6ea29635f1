/* A tree of named values, shaped like JSON: a report, or the custom properties of a node. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

typedef enum pk_tree_kind {
    PK_TREE_MAP,
    PK_TREE_LIST,
    PK_TREE_TEXT,
    PK_TREE_INTEGER,
    PK_TREE_REAL,
    PK_TREE_BOOLEAN,
} pk_tree_kind;

typedef struct pk_tree {
    pk_arena *arena;
    const char *key; /* NULL in a list */
    pk_tree_kind kind;
    const char *text;
    double number; /* a boolean is 0 or 1 */
    struct pk_tree *first, *last, *next;
} pk_tree;

/* An empty map. */
pk_tree *pk_make_tree(pk_arena *arena);

/* Each appends a child. Keys and texts are UTF-8 and are not copied. A report's keys are in
 * snake_case, and end in their unit where they have one. */
pk_tree *pk_add_map(pk_tree *parent, const char *key);
pk_tree *pk_add_list(pk_tree *parent, const char *key);
void pk_add_text(pk_tree *parent, const char *key, const char *text);
void pk_add_integer(pk_tree *parent, const char *key, int64_t value);
void pk_add_real(pk_tree *parent, const char *key, double value);
void pk_add_boolean(pk_tree *parent, const char *key, bool value);

/* NULL if `map` is NULL or lacks the key. */
pk_tree *pk_find_child(const pk_tree *map, const char *key);

/* For people: indented lines, with a list of flat maps as a table. */
void pk_print_tree(pk_writer *out, const pk_tree *map);
