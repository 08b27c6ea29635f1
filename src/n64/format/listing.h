/* A block's commands in the order in which they are stored, for the forms that print them. */
#pragma once

#include "n64/format/decode.h"

typedef struct pk_n64_listing {
    pk_n64_block block;
    /* For each 8 bytes of the block up to the last command: whether an entry point runs them. */
    bool *is_run;
    uint32_t end; /* the offset after the last command */
} pk_n64_listing;

typedef struct pk_n64_line {
    pk_n64_command command;
    const char *material; /* if a run starts here; else NULL */
    uint32_t next_offset, next_run;
} pk_n64_line;

/* Validates the block. */
bool pk_n64_make_listing(pk_job *job, pk_bytes bytes, pk_n64_listing *listing);

/* Moves to the next command that is ever run, from a line of all zeros to the one at offset 0.
 * False after the last. */
bool pk_n64_next_line(const pk_n64_listing *listing, pk_n64_line *line);

/* A line for each command: its offset, its words and its macro. */
bool pk_n64_disassemble(pk_job *job, pk_bytes bytes, pk_writer *out);
