/* Making many inputs' artifacts at once. */
#pragma once

#include "cli/produce.h"

/* The work for one output: one input, or all that a command gathers. */
typedef struct piece {
    pk_texts inputs;
    const char *output_path;  /* NULL for standard output */
    const char *depfile_path; /* NULL unless it has one of its own */

    exit_status status;
    pk_job record; /* its messages and lists of files; the memory is the run's job's */
    pk_artifact artifact;
} piece;

/* Fills in each piece's status, record and artifact, on at most the job's threads in all. */
void make_pieces(pk_job *job, const invocation *call, const producer *maker, piece *pieces,
                 uint32_t count);
