/* A tree as text for people. */
#include "base/tree.h"

#include "base/maths.h"

/* A longer cell pushes the rest of its own row along, and does not widen every other. */
enum { INDENT = 2, GAP = 2, WIDEST_COLUMN = 120 };

static bool is_scalar(const pk_tree *tree)
{
    return tree->kind != PK_TREE_MAP && tree->kind != PK_TREE_LIST;
}

bool pk_is_inline(const pk_tree *tree)
{
    for (const pk_tree *child = tree->first; child; child = child->next)
        if (!is_scalar(child))
            return false;
    return tree->kind != PK_TREE_MAP;
}

bool pk_is_table(const pk_tree *list)
{
    for (const pk_tree *row = list->first; row; row = row->next) {
        if (row->kind != PK_TREE_MAP)
            return false;
        for (const pk_tree *cell = row->first; cell; cell = cell->next)
            if (!pk_is_inline(cell))
                return false;
    }
    return list->kind == PK_TREE_LIST;
}

const char *pk_value_text(pk_arena *arena, const pk_tree *tree)
{
    if (!tree)
        return "-";
    if (tree->kind == PK_TREE_TEXT)
        return tree->text;
    if (tree->kind == PK_TREE_BOOLEAN)
        return tree->number != 0 ? "yes" : "no";
    if (is_scalar(tree))
        return pk_format(arena, tree->kind == PK_TREE_INTEGER ? "%.0f" : "%.6g", tree->number);
    pk_writer joined = {.arena = arena};
    for (const pk_tree *child = tree->first; child; child = child->next)
        pk_print(&joined, "%s%s", pk_value_text(arena, child), child->next ? ", " : "");
    return tree->first ? pk_written_text(&joined) : "none";
}

const char *pk_label_text(pk_arena *arena, const char *key)
{
    char *label = pk_format(arena, "%s", key ? key : "-");
    for (char *at = label; (at = strchr(at, '_'));)
        *at = ' ';
    return label;
}

static int character_count(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}

typedef struct column {
    const char *key;
    /* A heading is broken before its last word, to keep tables narrow. */
    const char *heading[2];
    int width;
    bool is_number;
} column;

typedef PK_LIST(column) column_list;

static column make_column(pk_arena *arena, const pk_tree *cell)
{
    const char *label = pk_label_text(arena, cell->key), *space = strrchr(label, ' ');
    column made = {.key = cell->key,
                   .heading = {pk_format(arena, "%.*s", space ? (int)(space - label) : 0, label),
                               space ? space + 1 : label},
                   .is_number = pk_is_number(cell)};
    made.width = pk_max(character_count(made.heading[0]), character_count(made.heading[1]));
    return made;
}

pk_tree_list pk_table_columns(pk_arena *arena, const pk_tree *table)
{
    pk_tree_list columns = {0};
    for (const pk_tree *row = table->first; row; row = row->next) {
        for (const pk_tree *cell = row->first; cell; cell = cell->next) {
            uint32_t i = 0;
            while (i < columns.count && strcmp(columns.items[i]->key, cell->key) != 0)
                i++;
            if (i == columns.count)
                PK_PUSH(arena, &columns, cell);
        }
    }
    return columns;
}

static column_list find_columns(pk_arena *arena, const pk_tree *table)
{
    pk_tree_list firsts = pk_table_columns(arena, table);
    column_list columns = {0};
    for (uint32_t i = 0; i < firsts.count; i++) {
        column made = make_column(arena, firsts.items[i]);
        for (const pk_tree *row = table->first; row; row = row->next) {
            int width = character_count(pk_value_text(arena, pk_find_child(row, made.key)));
            made.width = width > WIDEST_COLUMN ? made.width : pk_max(made.width, width);
        }
        PK_PUSH(arena, &columns, made);
    }
    return columns;
}

/* Prints `row`, or without one a line of the headings. A blank line is left out. */
static void print_row(pk_writer *out, const column_list *columns, const pk_tree *row,
                      int heading_line, int indent)
{
    size_t start = out->size;
    pk_print(out, "%*s", indent, "");
    for (uint32_t i = 0; i < columns->count; i++) {
        const column *at = &columns->items[i];
        const char *text = row ? pk_value_text(out->arena, pk_find_child(row, at->key))
                               : at->heading[heading_line];
        int padding = pk_max(at->width - character_count(text), 0);
        int before = at->is_number ? padding : 0;
        pk_print(out, "%*s%s%*s", before, "", text, padding - before + GAP, "");
    }
    while (out->size > start && out->data[out->size - 1] == ' ')
        out->size--;
    if (out->size > start)
        pk_put_text(out, "\n");
}

static void print_table(pk_writer *out, const pk_tree *table, int indent)
{
    column_list columns = find_columns(out->arena, table);
    print_row(out, &columns, NULL, 0, indent);
    print_row(out, &columns, NULL, 1, indent);
    for (const pk_tree *row = table->first; row; row = row->next)
        print_row(out, &columns, row, 0, indent);
}

static void print_children(pk_writer *out, const pk_tree *parent, int indent)
{
    int width = 0;
    for (const pk_tree *child = parent->first; child; child = child->next)
        if (pk_is_inline(child))
            width = pk_max(width, character_count(pk_label_text(out->arena, child->key)));

    bool after_block = false;
    for (const pk_tree *child = parent->first; child; child = child->next) {
        if (child->kind == PK_TREE_MAP && !child->first)
            continue;
        if (indent == 0 && child != parent->first && (after_block || !pk_is_inline(child)))
            pk_put_text(out, "\n");
        after_block = !pk_is_inline(child);
        const char *label = pk_label_text(out->arena, child->key);
        if (pk_is_inline(child)) {
            pk_print(out, "%*s%-*s%s\n", indent, "", width + GAP, label,
                     pk_value_text(out->arena, child));
            continue;
        }
        pk_print(out, "%*s%s\n", indent, "", label);
        (pk_is_table(child) ? print_table : print_children)(out, child, indent + INDENT);
    }
}

void pk_print_tree(pk_writer *out, const pk_tree *map)
{
    print_children(out, map, 0);
}
