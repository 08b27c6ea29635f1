#include "base/json.h"

#include <math.h>
#include <stdlib.h>

/* Allocating and freeing its values one by one takes jansson nearly as long as parsing them. Its
 * hooks take no context, so a thread that is parsing leaves its arena here. */
static _Thread_local pk_arena *parsing_into;

static void *allocate(size_t size_bytes)
{
    return parsing_into ? pk_allocate(parsing_into, size_bytes, 1) : malloc(size_bytes);
}

static void release(void *memory)
{
    if (!parsing_into)
        free(memory);
}

__attribute__((constructor)) static void hook_allocator(void)
{
    json_set_alloc_funcs(allocate, release);
}

const json_t *pk_parse_json(pk_job *job, pk_arena *arena, pk_bytes text, size_t flags)
{
    text = pk_skip_byte_order_mark(text);
    json_error_t error;
    parsing_into = arena;
    const json_t *root = json_loadb((const char *)text.data, text.size, flags, &error);
    parsing_into = NULL;
    if (json_is_object(root))
        return root;
    if (root)
        pk_fail(job, "the JSON must be an object, in braces");
    else
        pk_fail(job, "bad JSON at line %d, column %d: %s", error.line, error.column, error.text);
    return NULL;
}

void pk_add_json(pk_tree *parent, const char *key, const json_t *value)
{
    pk_arena *arena = parent->arena;
    if (json_is_object(value)) {
        pk_tree *map = pk_add_map(parent, key);
        const char *name;
        json_t *member;
        json_object_foreach((json_t *)value, name, member)
            pk_add_json(map, pk_printable_text(arena, name), member);
    } else if (json_is_array(value)) {
        pk_tree *list = pk_add_list(parent, key);
        for (size_t i = 0; i < json_array_size(value); i++)
            pk_add_json(list, NULL, json_array_get(value, i));
    } else if (json_is_string(value)) {
        pk_add_text(parent, key,
                    pk_printable(arena, json_string_value(value), json_string_length(value)));
    } else if (json_is_integer(value)) {
        pk_add_integer(parent, key, json_integer_value(value));
    } else if (json_is_real(value)) {
        pk_add_real(parent, key, json_real_value(value));
    } else if (json_is_boolean(value)) {
        pk_add_boolean(parent, key, json_is_true(value));
    }
}

static json_t *to_json(const pk_tree *tree)
{
    switch (tree->kind) {
    case PK_TREE_TEXT:
        return json_string(tree->text);
    case PK_TREE_INTEGER:
        return json_integer(llrint(tree->number));
    case PK_TREE_REAL:
        return isfinite(tree->number) ? json_real(tree->number) : json_null();
    case PK_TREE_BOOLEAN:
        return json_boolean(tree->number != 0);
    case PK_TREE_MAP:
    case PK_TREE_LIST:
        break;
    }
    json_t *container = tree->kind == PK_TREE_MAP ? json_object() : json_array();
    for (const pk_tree *child = tree->first; child; child = child->next) {
        if (tree->kind == PK_TREE_MAP)
            json_object_set_new(container, child->key, to_json(child));
        else
            json_array_append_new(container, to_json(child));
    }
    return container;
}

static int append(const char *text, size_t size, void *out)
{
    pk_put_bytes(out, text, size);
    return 0;
}

void pk_print_json(pk_writer *out, const pk_tree *map)
{
    json_t *root = to_json(map);
    json_dump_callback(root, append, out, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    json_decref(root);
    pk_put_text(out, "\n");
}
