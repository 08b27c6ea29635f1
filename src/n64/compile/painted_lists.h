/* The lists of a model with no z-buffer: one for each order, and the runs that they share. */
#pragma once

#include "n64/compile/encode.h"
#include "n64/compile/set_state.h"
#include "n64/format/layout.h"

typedef struct pk_n64_painted_writer {
    const pk_n64_model *model;
    pk_n64_table *table;
    pk_n64_list_writer list; /* at the start of a list */
    uint32_t vertices_address;
    void (*begin_run)(void *context, uint32_t surface);
    void *context;
} pk_n64_painted_writer;

/* Sets the table's opaque list and view lists. Translucent faces have their turn among the others.
 */
void pk_n64_put_painted_lists(const pk_n64_painted_writer *writer);
