#define _GNU_SOURCE
#include "base/platform.h"

#include "base/limits.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Returns why the file cannot be read, or NULL. */
static const char *read_whole(int file, pk_arena *arena, pk_bytes *bytes)
{
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file";
    if (status.st_size > PK_MAX_FILE_BYTES)
        return "it is larger than the limit of 1 GiB";

    size_t size = (size_t)status.st_size;
    uint8_t *data = PK_NEW(arena, uint8_t, size + 1);
    for (size_t done = 0; done < size;) {
        ssize_t step = read(file, data + done, size - done);
        if (step <= 0)
            return step ? strerror(errno) : "it shrank while it was read";
        done += (size_t)step;
    }
    *bytes = (pk_bytes){data, size};
    return NULL;
}

bool pk_read_file(pk_job *job, pk_arena *arena, const char *path, pk_bytes *bytes)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *problem = read_whole(file, arena, bytes);
    if (file >= 0)
        close(file);
    const char *kept = pk_format(&job->arena, "%s", path);
    if (problem) {
        PK_PUSH(&job->arena, &job->files_missed, kept);
        bool is_subject = job->subject && strcmp(job->subject, path) == 0;
        return pk_fail(job, "cannot read %s: %s", is_subject ? "the file" : path, problem);
    }
    PK_PUSH(&job->arena, &job->files_read, kept);
    return true;
}

bool pk_is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool pk_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *pk_find_ignoring_case(pk_arena *arena, const char *folder, const char *name)
{
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return NULL;
    /* The exact name wins, then the first in byte order, whatever order the folder is listed in. */
    const char *found = NULL;
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (!pk_equal_ignoring_case(entry->d_name, name))
            continue;
        bool exact = strcmp(entry->d_name, name) == 0;
        if (exact || !found || strcmp(entry->d_name, found) < 0)
            found = pk_format(arena, "%s", entry->d_name);
        if (exact)
            break;
    }
    closedir(listing);
    return found;
}

/* Returns why `path` cannot be created, or NULL. */
static const char *write_new_file(const char *path, pk_bytes bytes)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return strerror(errno);
    int error = 0;
    for (size_t done = 0; done < bytes.size && !error;) {
        ssize_t step = write(file, bytes.data + done, bytes.size - done);
        error = step < 0 ? errno : 0;
        done += (size_t)step;
    }
    if (close(file) != 0 && !error)
        error = errno;
    if (error)
        unlink(path);
    return error ? strerror(error) : NULL;
}

/* Where a path leads, so that writing through a symbolic link keeps the link. */
static const char *follow_links(pk_arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? pk_format(arena, "%s", resolved) : path;
}

bool pk_write_files(pk_job *job, const pk_file *files, size_t count)
{
    const char **finals = PK_NEW(&job->arena, const char *, count);
    const char **temporaries = PK_NEW(&job->arena, const char *, count);
    size_t written = 0;
    for (; written < count; written++) {
        const char *path = finals[written] = follow_links(&job->arena, files[written].path);
        temporaries[written] =
            pk_format(&job->arena, "%s.polykiln-%ld-%zu", pk_path_folder(&job->arena, path),
                      (long)getpid(), written);
        const char *problem = access(path, F_OK) == 0 && !pk_is_regular_file(path)
                                  ? "it is not a regular file"
                                  : write_new_file(temporaries[written], files[written].bytes);
        if (problem) {
            pk_fail(job, "cannot write %s: %s", files[written].path, problem);
            break;
        }
    }
    bool whole = written == count;
    for (size_t i = 0; i < written; i++) {
        if (whole && rename(temporaries[i], finals[i]) != 0)
            whole = pk_fail(job, "cannot write %s: %s", files[i].path, strerror(errno));
        if (!whole)
            unlink(temporaries[i]);
    }
    return whole;
}

const char *pk_companion_program(pk_arena *arena, const char *name)
{
    const char *self = follow_links(arena, "/proc/self/exe");
    return pk_format(arena, "%s%s", pk_path_folder(arena, self), name);
}

bool pk_become_program(pk_job *job, const char *path, char **words)
{
    PK_LIST(const char *) arguments = {0};
    PK_PUSH(&job->arena, &arguments, path);
    do
        PK_PUSH(&job->arena, &arguments, *words);
    while (*words++);
    execv(path, (char *const *)arguments.items);
    return pk_fail(job, "cannot start %s: %s", path, strerror(errno));
}

static int64_t now_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Reads to the end of the pipe; false if the deadline comes first. */
static bool drain(int pipe_end, int limit_seconds, pk_writer *out)
{
    int64_t deadline = now_milliseconds() + (int64_t)limit_seconds * 1000;
    for (;;) {
        int64_t left = deadline - now_milliseconds();
        struct pollfd waiting = {.fd = pipe_end, .events = POLLIN};
        if (left <= 0 || poll(&waiting, 1, (int)left) == 0)
            return false;
        pk_reserve(out, 1 << 16);
        ssize_t step = read(pipe_end, out->data + out->size, out->capacity - out->size - 1);
        if (step <= 0)
            return true;
        out->size += (size_t)step;
    }
}

bool pk_run_process(pk_job *job, pk_arena *arena, const char *const *arguments, int limit_seconds,
                    pk_process *process)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return pk_fail(job, "cannot start %s: %s", arguments[0], strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int error =
        posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return pk_fail(job, "cannot start %s: %s", arguments[0], strerror(error));
    }

    pk_writer output = {.arena = arena};
    process->timed_out = !drain(ends[0], limit_seconds, &output);
    if (process->timed_out)
        kill(child, SIGKILL);
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    process->exited = WIFEXITED(status);
    process->status = process->exited ? WEXITSTATUS(status) : WTERMSIG(status);
    process->timed_out |= !process->exited && process->status == SIGXCPU;
    pk_written_text(&output);
    process->output = pk_written(&output);
    return true;
}

void pk_limit_process(size_t memory_bytes, int cpu_seconds)
{
#ifdef __SANITIZE_ADDRESS__
    (void)memory_bytes; /* the sanitizer has reserved terabytes of address space already */
#else
    setrlimit(RLIMIT_AS, &(struct rlimit){memory_bytes, memory_bytes});
#endif
    setrlimit(RLIMIT_CPU, &(struct rlimit){(rlim_t)cpu_seconds, (rlim_t)cpu_seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

void pk_prepare_heap(void)
{
#if defined __GLIBC__ && !defined __SANITIZE_ADDRESS__
    enum { HUGE_PAGE_BYTES = 2 << 20, OWN_MAPPING_BYTES = 32 << 20, HEAP_BYTES = 256 << 20 };
    mallopt(M_ARENA_MAX, 1); /* threads use this heap too */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);

    /* One allocation reserves the heap's addresses. It reaches to a huge page's boundary and is
     * never touched or freed, so that all others lie beyond. If it fails, only speed is lost. */
    uint8_t *start = sbrk(0);
    size_t padding_bytes = 2 * HUGE_PAGE_BYTES - (uintptr_t)start % HUGE_PAGE_BYTES;
    mallopt(M_TOP_PAD, HEAP_BYTES);
    void *volatile padding = malloc(padding_bytes);
    mallopt(M_TOP_PAD, HUGE_PAGE_BYTES);
    if (padding) /* NOLINT(clang-analyzer-unix.Malloc) */
        madvise(start + padding_bytes, HEAP_BYTES - padding_bytes, MADV_HUGEPAGE);
#endif
}

bool pk_open_library(pk_job *job, const char *file, const char *const *names, void *functions)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; names[i]; i++) {
        void *address = library ? dlsym(library, names[i]) : NULL;
        if (!address)
            return pk_fail(job, "this input needs the library %s (%s); install it", file,
                           dlerror());
        memcpy((char *)functions + i * sizeof address, &address, sizeof address);
    }
    return true;
}

bool pk_errors_go_to_terminal(void)
{
    return isatty(STDERR_FILENO);
}

int pk_core_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

typedef struct thread_start {
    void (*work)(void *);
    void *argument;
} thread_start;

static void *run_thread(void *argument)
{
    const thread_start *start = argument;
    start->work(start->argument);
    return NULL;
}

void pk_run_on_threads(int count, void (*work)(void *), void *argument)
{
    thread_start start = {work, argument};
    pthread_t threads[PK_MAX_THREADS];
    int started = 0;
    while (started < count - 1 && pthread_create(&threads[started], NULL, run_thread, &start) == 0)
        started++;
    work(argument);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
