/* All that polykiln asks of the operating system. platform.c is the only file that knows POSIX. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* Reads a whole regular file into `arena`, followed by a zero byte that `size` does not count,
 * and lists it in job->files_read, or on failure in job->files_missed. */
bool pk_read_file(pk_job *job, pk_arena *arena, const char *path, pk_bytes *bytes);

/* Drops the byte-order mark of a text that Windows has saved, and turns UTF-16 into UTF-8 that is
 * followed by a zero byte. `what` names the text in an error. */
bool pk_make_utf8(pk_job *job, pk_arena *arena, const char *what, pk_bytes *text);

bool pk_is_regular_file(const char *path);

/* All zeros if the path leads nowhere. */
typedef struct pk_file_status {
    bool is_link;   /* symbolic, or one of several names of a file */
    bool is_stream; /* a device, a pipe or an open descriptor, such as /dev/stdout */
    uint64_t size_bytes;
    int64_t changed_nanoseconds; /* on pk_file_clock_nanoseconds */
} pk_file_status;

pk_file_status pk_status_of(pk_arena *arena, const char *path);
int64_t pk_file_clock_nanoseconds(void);

/* Where a symbolic link leads in the end, though nothing be there yet. Any other path stays. */
const char *pk_follow_links(pk_arena *arena, const char *path);

/* A text that is equal for all paths to one file, or to one place where a file could be made. */
const char *pk_file_identity(pk_arena *arena, const char *path);

/* The entry of `folder` ("" or ending in '/') that is `name` in any letter case, or NULL. */
const char *pk_find_ignoring_case(pk_arena *arena, const char *folder, const char *name);

typedef struct pk_file {
    const char *path;
    pk_bytes bytes;
} pk_file;

/* Writes all the files or none. They take their names only when all are whole, the first one last,
 * and if one cannot, the older files are put back. Only SIGKILL can interrupt the renaming, if no
 * other thread runs. Symbolic links are followed, and streams are written in place. */
bool pk_write_files(pk_job *job, const pk_file *files, size_t count);

/* Makes the folders on the way to a file. If that fails, writing the file will tell why. */
void pk_make_folders_for(pk_arena *arena, const char *path);

/* For the start of main: a write past the limit on file size then fails like any other, and no file
 * is opened in the place of a standard stream that is closed. */
void pk_prepare_for_writing(void);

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

/* Caps the calling process, for good. A lower cap that it has already stays. */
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

/* Reports what happens in folders. */
typedef struct pk_watcher {
    int events, wakes;
} pk_watcher;

typedef enum pk_folder_event_kind {
    PK_ENTRY_CREATED, /* and perhaps not yet written */
    PK_ENTRY_SAVED,   /* closed by its writer, or moved in */
    PK_FOLDER_GONE,
    PK_WATCHER_WOKEN, /* by pk_wake_watcher, or because events were lost */
} pk_folder_event_kind;

typedef struct pk_folder_event {
    pk_folder_event_kind kind;
    int folder;
    const char *entry;
} pk_folder_event;

typedef PK_LIST(pk_folder_event) pk_folder_events;

bool pk_open_watcher(pk_job *job, pk_watcher *watcher);
void pk_close_watcher(pk_watcher watcher);

/* The folder's number, which is the same for all its paths, or -1 with the cause in errno. */
int pk_watch_folder(pk_watcher watcher, const char *folder);
void pk_unwatch_folder(pk_watcher watcher, int folder);

/* All that has happened since the last call. With `waits`, it first sleeps until something has. */
pk_folder_events pk_take_folder_events(pk_arena *arena, pk_watcher watcher, bool waits);

/* For any thread. */
void pk_wake_watcher(pk_watcher watcher);

/* Any thread may run a whole compile, so each has the stack that a main thread has. */
enum { PK_MAX_THREADS = 64, PK_STACK_BYTES = 8 << 20 };

int pk_core_count(void);

/* Calls `work` on up to `count` threads, this one among them, and waits. See base/parallel.h. */
void pk_run_on_threads(int count, void (*work)(void *), void *argument);
