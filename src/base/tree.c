#include "base/tree.h"

pk_tree *pk_make_tree(pk_arena *arena)
{
    pk_tree *tree = PK_NEW(arena, pk_tree, 1);
    tree->arena = arena;
    return tree;
}

static pk_tree *add_child(pk_tree *parent, const char *key, pk_tree_kind kind)
{
    pk_tree *child = pk_make_tree(parent->arena);
    child->key = key;
    child->kind = kind;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    return child;
}

pk_tree *pk_add_map(pk_tree *parent, const char *key)
{
    return add_child(parent, key, PK_TREE_MAP);
}

pk_tree *pk_add_list(pk_tree *parent, const char *key)
{
    return add_child(parent, key, PK_TREE_LIST);
}

void pk_add_text(pk_tree *parent, const char *key, const char *text)
{
    add_child(parent, key, PK_TREE_TEXT)->text = text;
}

void pk_add_integer(pk_tree *parent, const char *key, int64_t value)
{
    add_child(parent, key, PK_TREE_INTEGER)->number = (double)value;
}

void pk_add_real(pk_tree *parent, const char *key, double value)
{
    add_child(parent, key, PK_TREE_REAL)->number = value;
}

void pk_add_boolean(pk_tree *parent, const char *key, bool value)
{
    add_child(parent, key, PK_TREE_BOOLEAN)->number = value;
}

pk_tree *pk_find_child(const pk_tree *map, const char *key)
{
    for (pk_tree *child = map ? map->first : NULL; child; child = child->next)
        if (child->key && strcmp(child->key, key) == 0)
            return child;
    return NULL;
}
