/* Pieces of a web page. Users' text enters one only through these functions, and stays text. */
#pragma once

#include "base/tree.h"

/* Safe between tags, and in an attribute within quotes. */
const char *pk_escape_html(pk_arena *arena, const char *text);

/* An address that holds the file itself. */
void pk_put_data_url(pk_writer *out, const char *media_type, pk_bytes file);

/* As pk_print_tree, for one entry of a map or for all of them. In a table of several rows, a number
 * has the style `--share`: its part of the largest in its column. */
void pk_put_html_entry(pk_writer *out, const pk_tree *entry);
void pk_put_html_entries(pk_writer *out, const pk_tree *map);
