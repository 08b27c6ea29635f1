/* The context of one run: its memory, its diagnostics and what it may use of the machine. */
#pragma once

#include "base/arena.h"
#include "base/simd.h"
#include "base/text.h"

typedef struct pk_job {
    pk_arena arena;
    const char *subject; /* the file that messages are about, or NULL */
    const char *error;   /* the first failure, or NULL */
    pk_texts notes;
    pk_texts files_read;
    pk_texts files_missed; /* looked for in vain; one that appears changes the result */
    pk_texts files_unused; /* that an input refers to; not read, but not to be overwritten either */
    int thread_count;
    pk_instruction_set instruction_set;
} pk_job;

/* A job that uses every core and the widest vectors, unless POLYKILN_THREADS or POLYKILN_SIMD
 * says otherwise. It ends with pk_release(&job.arena). */
pk_job pk_make_job(void);

/* Records an error, after the subject's name, unless there is one already. Returns false.
 * A message names the mesh or material, the cause and the way out; it starts in lower case and
 * has no full stop. */
bool pk_fail(pk_job *job, const char *format, ...) PK_PRINTF(2, 3);

/* Tells the user of something that was changed or left out. */
void pk_note(pk_job *job, const char *format, ...) PK_PRINTF(2, 3);
