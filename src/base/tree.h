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
    /* On a row about a texture, its pictures, for a report that can show them. Otherwise NULL. */
    const struct pk_texture_change *texture_change;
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

/* What every way of showing a tree to people shares. */

static inline bool pk_is_number(const pk_tree *tree)
{
    return tree->kind == PK_TREE_INTEGER || tree->kind == PK_TREE_REAL;
}

/* Whether a value fits on one line: a scalar, or a list of them. */
bool pk_is_inline(const pk_tree *tree);

/* Whether it is a list of maps that hold only such values. */
bool pk_is_table(const pk_tree *list);

typedef PK_LIST(const pk_tree *) pk_tree_list;

/* The first cell of each column. */
pk_tree_list pk_table_columns(pk_arena *arena, const pk_tree *table);

/* A key, and an inline value, in words. NULL gives a dash. */
const char *pk_label_text(pk_arena *arena, const char *key);
const char *pk_value_text(pk_arena *arena, const pk_tree *tree);
