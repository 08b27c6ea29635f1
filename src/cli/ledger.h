/* Which files a run reads and which it will write, under whatever names, so that no output replaces
 * an input or another output. */
#pragma once

#include "base/name_table.h"
#include "cli/cli.h"

typedef struct ledger {
    pk_name_table files;
    pk_texts sources; /* of the outputs */
} ledger;

ledger open_ledger(pk_arena *arena);

void protect_files(ledger *book, pk_texts paths);

/* Protects what a job has read, and what its inputs refer to. */
void protect_files_of(ledger *book, const pk_job *reader);

/* `source` is the input that the output is made from, or NULL. */
exit_status claim_output(pk_job *job, ledger *book, const char *path, const char *source);

/* The same for each file. A header replaces only one that polykiln wrote. */
exit_status claim_artifact(pk_job *job, ledger *book, const pk_artifact *artifact,
                           const char *source);
