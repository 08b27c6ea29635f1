#include "base/html.h"

#include <math.h>

const char *pk_escape_html(pk_arena *arena, const char *text)
{
    pk_writer out = {.arena = arena};
    for (text = pk_printable_text(arena, text); *text; text++) {
        if (strchr("<>&\"'", *text))
            pk_print(&out, "&#%d;", *text);
        else
            pk_put8(&out, (uint8_t)*text);
    }
    return pk_written_text(&out);
}

void pk_put_data_url(pk_writer *out, const char *media_type, pk_bytes file)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    pk_print(out, "data:%s;base64,", media_type);
    uint8_t *at = pk_extend(out, (file.size + 2) / 3 * 4);
    for (size_t i = 0; i < file.size; i += 3) {
        size_t left = file.size - i;
        uint32_t group = file.data[i] << 16 | (left > 1 ? file.data[i + 1] << 8 : 0) |
                         (left > 2 ? file.data[i + 2] : 0);
        *at++ = digits[group >> 18];
        *at++ = digits[group >> 12 & 63];
        *at++ = left > 1 ? digits[group >> 6 & 63] : '=';
        *at++ = left > 2 ? digits[group & 63] : '=';
    }
}

static const char *label_of(pk_arena *arena, const pk_tree *entry)
{
    return pk_escape_html(arena, pk_label_text(arena, entry->key));
}

static const char *value_of(pk_arena *arena, const pk_tree *entry)
{
    return pk_escape_html(arena, pk_value_text(arena, entry));
}

static double largest_in_column(const pk_tree *table, const char *key)
{
    double largest = 0;
    for (const pk_tree *row = table->first; row; row = row->next) {
        const pk_tree *cell = pk_find_child(row, key);
        largest = cell ? fmax(largest, cell->number) : largest;
    }
    return largest;
}

static void put_table(pk_writer *out, const pk_tree *table)
{
    pk_tree_list columns = pk_table_columns(out->arena, table);
    double *largest = PK_NEW(out->arena, double, columns.count);
    pk_put_text(out, "<div class=table><table><thead><tr>");
    for (uint32_t i = 0; i < columns.count; i++) {
        const pk_tree *column = columns.items[i];
        if (pk_is_number(column) && table->first != table->last)
            largest[i] = largest_in_column(table, column->key);
        pk_print(out, "<th%s>%s", pk_is_number(column) ? " class=number" : "",
                 label_of(out->arena, column));
    }
    pk_put_text(out, "<tbody>\n");
    for (const pk_tree *row = table->first; row; row = row->next) {
        pk_put_text(out, "<tr>");
        for (uint32_t i = 0; i < columns.count; i++) {
            const pk_tree *cell = pk_find_child(row, columns.items[i]->key);
            pk_put_text(out, pk_is_number(columns.items[i]) ? "<td class=number" : "<td");
            if (cell && largest[i] > 0)
                pk_print(out, " style=--share:%.0f%%", 100 * cell->number / largest[i]);
            pk_print(out, ">%s", value_of(out->arena, cell));
        }
        pk_put_text(out, "\n");
    }
    pk_put_text(out, "</table></div>\n");
}

void pk_put_html_entry(pk_writer *out, const pk_tree *entry)
{
    if (!entry || !entry->first)
        return;
    pk_print(out, "<h3>%s</h3>\n", label_of(out->arena, entry));
    (pk_is_table(entry) ? put_table : pk_put_html_entries)(out, entry);
}

void pk_put_html_entries(pk_writer *out, const pk_tree *map)
{
    pk_put_text(out, "<dl>");
    for (const pk_tree *entry = map->first; entry; entry = entry->next)
        if (pk_is_inline(entry))
            pk_print(out, "<div><dt>%s<dd>%s</div>", label_of(out->arena, entry),
                     value_of(out->arena, entry));
    pk_put_text(out, "</dl>\n");
    for (const pk_tree *entry = map->first; entry; entry = entry->next)
        if (!pk_is_inline(entry))
            pk_put_html_entry(out, entry);
}
