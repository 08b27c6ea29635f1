#define _GNU_SOURCE
#include "base/platform.h"

#include "base/limits.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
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
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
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

bool pk_make_utf8(pk_job *job, pk_arena *arena, const char *what, pk_bytes *text)
{
    if (!pk_starts_with(*text, "\xFF\xFE") && !pk_starts_with(*text, "\xFE\xFF")) {
        *text = pk_skip_byte_order_mark(*text);
        return true;
    }
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return pk_fail(job, "%s is saved as UTF-16; save it as UTF-8", what);
    size_t unread = text->size, room = text->size / 2 * 3;
    char *from = (char *)text->data, *converted = PK_NEW(arena, char, room + 1), *to = converted;
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    *text = (pk_bytes){(const uint8_t *)converted, (size_t)(to - converted)};
    return !unread ||
           pk_fail(job, "%s is UTF-16 that is damaged or cut short; save it again", what);
}

bool pk_is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* The open descriptor that a path such as /dev/fd/1 stands for, or -1. */
static int descriptor_named(const char *path)
{
    const char *name = pk_path_name(path);
    size_t length = (size_t)(name - path);
    bool is_listed =
        (length == strlen("/dev/fd/") && !memcmp(path, "/dev/fd/", length)) ||
        (length == strlen("/proc/self/fd/") && !memcmp(path, "/proc/self/fd/", length));
    return is_listed && *name >= '0' && *name <= '9' ? (int)strtol(name, NULL, 10) : -1;
}

const char *pk_follow_links(pk_arena *arena, const char *path)
{
    enum { MOST_LINKS = 40 }; /* as the kernel follows */
    char text[PATH_MAX];
    for (int step = 0; step < MOST_LINKS && descriptor_named(path) < 0; step++) {
        int length = (int)readlink(path, text, sizeof text);
        if (length <= 0)
            break;
        path = pk_format(arena, "%s%.*s", *text == '/' ? "" : pk_path_folder(arena, path), length,
                         text);
    }
    return path;
}

static int64_t to_nanoseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static int64_t read_clock_nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return to_nanoseconds(now);
}

int64_t pk_file_clock_nanoseconds(void)
{
    return read_clock_nanoseconds(CLOCK_REALTIME_COARSE);
}

pk_file_status pk_status_of(pk_arena *arena, const char *path)
{
    const char *end = pk_follow_links(arena, path);
    struct stat status;
    if (stat(end, &status) != 0)
        return (pk_file_status){0};
    return (pk_file_status){.is_link = end != path || status.st_nlink > 1,
                            .is_stream = S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode) ||
                                         descriptor_named(end) >= 0,
                            .size_bytes = (uint64_t)status.st_size,
                            .changed_nanoseconds = to_nanoseconds(status.st_ctim)};
}

const char *pk_file_identity(pk_arena *arena, const char *path)
{
    struct stat status;
    const char *name = "";
    if (stat(path, &status) != 0) {
        path = pk_follow_links(arena, path);
        name = pk_path_name(path);
        if (stat(pk_format(arena, "%s.", pk_path_folder(arena, path)), &status) != 0)
            return pk_format(arena, "nowhere %s", path);
    }
    return pk_format(arena, "%ju %ju %s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino, name);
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

/* A file on its way to the disk. Each step on it gives 0 or an errno. */
typedef struct draft {
    pk_bytes bytes;
    const char *path; /* behind any links */
    bool is_stream, has_older;
    mode_t older_mode;
    int unnamed;                  /* a whole copy that vanishes with the process, or -1 */
    const char *temporary;        /* a name that is ours to remove, or NULL */
    bool is_placed, is_exchanged; /* once exchanged, the older file is at `temporary` */
} draft;

static int fill_file(int file, const draft *output)
{
    if (file < 0)
        return errno;
    if (output->has_older)
        fchmod(file, output->older_mode); /* some file systems have no modes */
    for (size_t done = 0; done < output->bytes.size;) {
        ssize_t step = write(file, output->bytes.data + done, output->bytes.size - done);
        if (step < 0)
            return errno;
        done += (size_t)step;
    }
    return 0;
}

static int fill_and_close(int file, const draft *output)
{
    int error = fill_file(file, output);
    return file >= 0 && close(file) != 0 && !error ? errno : error;
}

static int begin_draft(pk_arena *arena, draft *output)
{
    output->is_stream = pk_status_of(arena, output->path).is_stream;
    struct stat older;
    if (output->is_stream)
        return 0;
    if (stat(output->path, &older) != 0)
        return errno == ENOENT ? 0 : errno;
    output->has_older = true;
    output->older_mode = older.st_mode & ACCESSPERMS;
    return S_ISREG(older.st_mode) ? 0 : S_ISDIR(older.st_mode) ? EISDIR : ENOTSUP;
}

/* Where the file system has no unnamed files, or descriptors run out, name_draft does the writing.
 */
static int write_unnamed(pk_arena *arena, draft *output)
{
    const char *folder = pk_format(arena, "%s.", pk_path_folder(arena, output->path));
    output->unnamed = output->is_stream ? -1 : open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    return output->unnamed < 0 ? 0 : fill_file(output->unnamed, output);
}

/* A descriptor is not opened again by its name, which would lose its place in a file. */
static int write_stream(pk_arena *arena, draft *output)
{
    (void)arena;
    if (!output->is_stream)
        return 0;
    int descriptor = descriptor_named(output->path);
    return fill_and_close(
        descriptor >= 0 ? dup(descriptor) : open(output->path, O_WRONLY | O_NOCTTY), output);
}

static int name_draft(pk_arena *arena, draft *output)
{
    if (output->is_stream)
        return 0;
    const char *name = pk_format(arena, "%s.polykiln-%ld-%jd", pk_path_folder(arena, output->path),
                                 (long)getpid(), (intmax_t)read_clock_nanoseconds(CLOCK_MONOTONIC));
    const char *unnamed = pk_format(arena, "/proc/self/fd/%d", output->unnamed);
    bool is_linked = linkat(AT_FDCWD, unnamed, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    if (output->unnamed >= 0)
        close(output->unnamed);
    output->unnamed = -1;
    int file = is_linked ? -1 : open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    output->temporary = is_linked || file >= 0 ? name : NULL;
    return is_linked ? 0 : fill_and_close(file, output);
}

static int place_draft(draft *output, bool may_be_undone)
{
    if (output->is_stream)
        return 0;
    output->is_exchanged =
        may_be_undone && output->has_older &&
        renameat2(AT_FDCWD, output->temporary, AT_FDCWD, output->path, RENAME_EXCHANGE) == 0;
    output->is_placed = output->is_exchanged || rename(output->temporary, output->path) == 0;
    return output->is_placed ? 0 : errno;
}

static void end_draft(const draft *output, bool is_kept)
{
    if (output->unnamed >= 0)
        close(output->unnamed);
    if (!is_kept && output->is_exchanged)
        rename(output->temporary, output->path);
    else if (!is_kept && output->is_placed && !output->has_older)
        unlink(output->path);
    else if (output->temporary && (output->is_exchanged || !output->is_placed))
        unlink(output->temporary);
}

bool pk_write_files(pk_job *job, const pk_file *files, size_t count)
{
    pk_arena *arena = &job->arena;
    draft *drafts = PK_NEW(arena, draft, count);
    for (size_t i = 0; i < count; i++)
        drafts[i] = (draft){files[i].bytes, pk_follow_links(arena, files[i].path), .unnamed = -1};

    /* Until drafts have names, any signal may end the run: nothing of it is on the disk. */
    int error = 0;
    size_t at = 0;
    int (*const steps[])(pk_arena *, draft *) = {begin_draft, write_unnamed, write_stream};
    for (size_t step = 0; step < PK_COUNT(steps); step++)
        for (size_t i = 0; i < count && !error; i++)
            error = steps[step](arena, &drafts[at = i]);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (size_t i = 0; i < count && !error; i++)
        error = name_draft(arena, &drafts[at = i]);
    for (size_t i = count; i-- > 0 && !error;)
        error = place_draft(&drafts[at = i], i > 0);
    for (size_t i = 0; i < count; i++)
        end_draft(&drafts[i], !error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !error || pk_fail(job, "cannot write %s: %s", files[at].path, strerror(error));
}

void pk_make_folders_for(pk_arena *arena, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        mkdir(pk_format(arena, "%.*s/", (int)(slash - path), path), 0777);
}

void pk_prepare_for_writing(void)
{
    signal(SIGXFSZ, SIG_IGN);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY); /* takes the lowest free number, and cannot be written */
}

const char *pk_companion_program(pk_arena *arena, const char *name)
{
    const char *self = pk_follow_links(arena, "/proc/self/exe");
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
    return read_clock_nanoseconds(CLOCK_MONOTONIC) / 1000000;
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

static void lower_limit(int resource, rlim_t soft, rlim_t hard)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > soft)
        setrlimit(resource, &(struct rlimit){soft, hard < limit.rlim_max ? hard : limit.rlim_max});
}

void pk_limit_process(size_t memory_bytes, int cpu_seconds)
{
#ifdef __SANITIZE_ADDRESS__
    (void)memory_bytes; /* the sanitizer has reserved terabytes of address space already */
#else
    lower_limit(RLIMIT_AS, memory_bytes, memory_bytes);
#endif
    lower_limit(RLIMIT_CPU, (rlim_t)cpu_seconds, (rlim_t)cpu_seconds + 1);
    lower_limit(RLIMIT_CORE, 0, 0);
}

void pk_prepare_heap(void)
{
#if defined __GLIBC__ && !defined __SANITIZE_ADDRESS__
    enum { HUGE_PAGE_BYTES = 2 << 20, OWN_MAPPING_BYTES = 32 << 20, HEAP_BYTES = 256 << 20 };
    mallopt(M_ARENA_MAX, 1); /* threads use this heap too */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);

    /* One allocation reserves the heap's addresses. It is never touched or freed, and ends just
     * short of a huge page's boundary: malloc writes a header behind it, and a huge page that has
     * been written to already stays in small ones. If it fails, only speed is lost. */
    enum { SMALL_PAGE_BYTES = 4096 };
    uint8_t *start = sbrk(0);
    size_t padding_bytes = 2 * HUGE_PAGE_BYTES - (uintptr_t)start % HUGE_PAGE_BYTES;
    mallopt(M_TOP_PAD, HEAP_BYTES);
    void *volatile padding = malloc(padding_bytes - SMALL_PAGE_BYTES);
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

bool pk_open_watcher(pk_job *job, pk_watcher *watcher)
{
    watcher->events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    watcher->wakes = watcher->events < 0 ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return watcher->wakes >= 0 ||
           pk_fail(job, "cannot watch files for changes: %s", strerror(errno));
}

void pk_close_watcher(pk_watcher watcher)
{
    close(watcher.events);
    close(watcher.wakes);
}

enum { SAVED = IN_CLOSE_WRITE | IN_MOVED_TO, GONE = IN_DELETE_SELF | IN_MOVE_SELF };

int pk_watch_folder(pk_watcher watcher, const char *folder)
{
    return inotify_add_watch(watcher.events, folder, IN_CREATE | SAVED | GONE | IN_ONLYDIR);
}

void pk_unwatch_folder(pk_watcher watcher, int folder)
{
    inotify_rm_watch(watcher.events, folder);
}

pk_folder_events pk_take_folder_events(pk_arena *arena, pk_watcher watcher, bool waits)
{
    poll((struct pollfd[]){{watcher.events, POLLIN}, {watcher.wakes, POLLIN}}, 2, waits ? -1 : 0);
    pk_folder_events events = {0};
    _Alignas(struct inotify_event) char buffer[16384];
    for (ssize_t size; (size = read(watcher.events, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const void *)at;
            at += sizeof *event + event->len;
            pk_folder_event_kind kind = event->mask & IN_CREATE ? PK_ENTRY_CREATED
                                        : event->mask & SAVED   ? PK_ENTRY_SAVED
                                        : event->mask & GONE    ? PK_FOLDER_GONE
                                                                : PK_WATCHER_WOKEN;
            const char *entry = pk_format(arena, "%s", event->len ? event->name : "");
            if (!(event->mask & IN_IGNORED))
                PK_PUSH(arena, &events, (pk_folder_event){kind, event->wd, entry});
        }
    }
    eventfd_t count;
    if (eventfd_read(watcher.wakes, &count) == 0)
        PK_PUSH(arena, &events, (pk_folder_event){.kind = PK_WATCHER_WOKEN});
    return events;
}

void pk_wake_watcher(pk_watcher watcher)
{
    eventfd_write(watcher.wakes, 1);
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
    pthread_attr_t traits;
    pthread_attr_init(&traits);
    pthread_attr_setstacksize(&traits, PK_STACK_BYTES);
    int started = 0;
    while (started < count - 1 && !pthread_create(&threads[started], &traits, run_thread, &start))
        started++;
    pthread_attr_destroy(&traits);
    work(argument);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
