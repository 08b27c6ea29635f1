/* All that polykiln asks of the operating system. platform.c is the only file that knows POSIX. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* Reads a whole regular file into `arena`, followed by a zero byte that `size` does not count,
 * and lists it in job->files_read, or on failure in job->files_missed. */
bool pk_read_file(pk_job *job, pk_arena *arena, const char *path, pk_bytes *bytes);

bool pk_is_regular_file(const char *path);

/* Whether both paths exist and lead to one file. */
bool pk_is_same_file(const char *a, const char *b);

/* The entry of `folder` ("" or ending in '/') that is `name` in any letter case, or NULL. */
const char *pk_find_ignoring_case(pk_arena *arena, const char *folder, const char *name);

typedef struct pk_file {
    const char *path;
    pk_bytes bytes;
} pk_file;

/* Writes all the files or none: each goes to a temporary beside it, and only when all are whole
 * do they take their names. */
bool pk_write_files(pk_job *job, const pk_file *files, size_t count);

/* The path of a program that is installed beside this one. */
const char *pk_companion_program(pk_arena *arena, const char *name);

/* Replaces this process with a program. `words` ends with NULL. It returns only to fail. */
bool pk_become_program(pk_job *job, const char *path, char **words);

typedef struct pk_process {
    bool exited; /* false if a signal or the time limit ended it */
    bool timed_out;
    int status;      /* the exit status, or the signal */
    pk_bytes output; /* its standard output, followed by a zero byte */
} pk_process;

/* Runs the program at arguments[0] with no input, and ends it after `limit_seconds`. Its standard
 * error is dropped. False only if it could not be started. */
bool pk_run_process(pk_job *job, pk_arena *arena, const char *const *arguments, int limit_seconds,
                    pk_process *process);

/* Caps the calling process, for good. */
void pk_limit_process(size_t memory_bytes, int cpu_seconds);

/* For the start of main: asks for a heap of huge pages that is kept when freed. Page faults
 * otherwise take up to a third of a run. */
void pk_prepare_heap(void);

/* Opens a shared library for the rest of the run, and stores the address of each named function in
 * `functions`, which is a struct of as many function pointers. Use it through the macros:
 *
 *     #define FUNCTIONS(X) X(FT_Init_FreeType) X(FT_Done_FreeType)
 *     struct { FUNCTIONS(PK_FUNCTION_POINTER) } freetype;
 *     PK_OPEN_LIBRARY(job, PK_LIBRARY_FREETYPE, FUNCTIONS, &freetype)
 */
bool pk_open_library(pk_job *job, const char *file, const char *const *names, void *functions);

#define PK_FUNCTION_POINTER(name) __typeof__(name) *(name);
#define PK_FUNCTION_NAME(name) PK_QUOTE(name),
#define PK_QUOTE(name) #name
#define PK_OPEN_LIBRARY(job, file, list, functions) \
    pk_open_library(job, file, (const char *const[]){list(PK_FUNCTION_NAME) NULL}, functions)

bool pk_errors_go_to_terminal(void);

enum { PK_MAX_THREADS = 64 };

int pk_core_count(void);

/* Calls `work` on up to `count` threads, this one among them, and waits. See base/parallel.h. */
void pk_run_on_threads(int count, void (*work)(void *), void *argument);
