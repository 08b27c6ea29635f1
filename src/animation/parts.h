/* Parts (runtime/common/polykiln_parts.h) in a block, a report and C source. */
#pragma once

#include "passes/parts.h"
#include "runtime/common/polykiln_parts.h"
#include "target/block.h"
#include "target/c_source.h"

typedef struct pk_part_list {
    uint32_t count;
    pk_part_record *records;
    const char **names;
    pk_section placements; /* once read; its size is 0 if no part is a copy */
} pk_part_list;

/* The parts are in units. Copies get their matrices' indices in order, and what each part draws is
 * left for the console to fill in. */
pk_part_list pk_list_parts(pk_arena *arena, const pk_parts *parts);

/* Appends the section, unless the list is empty. */
void pk_put_parts(pk_writer *out, pk_block_header *header, const pk_part_list *list);

/* Checks all but what the parts draw. Without the section the list is empty. */
bool pk_read_parts(pk_job *job, pk_bytes block, const pk_block_header *header,
                   uint32_t matrix_bytes, pk_part_list *list);

void pk_describe_parts(const pk_part_list *list, pk_tree *report);

/* A constant for each, and for their count. */
void pk_declare_c_parts(pk_c_files *files, const pk_part_list *list);
