/* The bridge between jansson's documents and our trees. */
#pragma once

#include "base/tree.h"

#include <jansson.h>

/* Parses a document whose root is an object. It lives in `arena`, and must be neither changed nor
 * freed. On failure it gives NULL and an error with the line and column. `flags` are jansson's. */
const json_t *pk_parse_json(pk_job *job, pk_arena *arena, pk_bytes text, size_t flags);

/* Appends a copy of `value` to `parent`, with its text made printable. Nulls are left out. */
void pk_add_json(pk_tree *parent, const char *key, const json_t *value);

void pk_print_json(pk_writer *out, const pk_tree *map);
