/* Editors often save by renaming a new file over the old one, so it is folders that are watched. */
#define _GNU_SOURCE
#include "viewer/watch.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FOLDER_GONE (IN_DELETE_SELF | IN_MOVE_SELF)

typedef struct watched_file {
    const char *path;
    int folder;        /* inotify's number for the deepest folder of the path that exists */
    const char *entry; /* the part of the path that comes next */
    bool is_exact;     /* that is the file itself, not a folder on the way */
} watched_file;

typedef PK_LIST(watched_file) file_list;

struct watch {
    int events, wakes;
    pk_arena arena;
    file_list list;
    struct timespec woken; /* on the clock that stamps files */
    bool is_behind;        /* a file changed after it was read, and before it was watched */
};

watch *open_watch(pk_job *job)
{
    watch *files = PK_NEW(&job->arena, watch, 1);
    files->arena = pk_scratch(&job->arena);
    files->events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    files->wakes = files->events < 0 ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    clock_gettime(CLOCK_REALTIME_COARSE, &files->woken);
    if (files->wakes >= 0)
        return files;
    pk_fail(job, "cannot watch files for changes: %s", strerror(errno));
    return NULL;
}

void close_watch(watch *files)
{
    close(files->events);
    close(files->wakes);
    pk_release(&files->arena);
}

static bool has_folder(const file_list *list, int folder)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].folder == folder)
            return true;
    return false;
}

static bool has_changed_since(const char *path, struct timespec then)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_ctim.tv_sec != then.tv_sec ? status.st_ctim.tv_sec > then.tv_sec
                                                 : status.st_ctim.tv_nsec >= then.tv_nsec);
}

static void add_path(watch *files, const file_list *before, pk_job *job, const char *path)
{
    for (uint32_t i = 0; i < files->list.count; i++)
        if (strcmp(files->list.items[i].path, path) == 0)
            return;
    watched_file file = {.path = pk_format(&files->arena, "%s", path), .is_exact = true};
    for (const char *rest = file.path;; file.is_exact = false) {
        char *folder = pk_path_folder(&files->arena, rest);
        file.entry = pk_path_name(rest);
        file.folder =
            inotify_add_watch(files->events, *folder ? folder : ".",
                              IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE | FOLDER_GONE | IN_ONLYDIR);
        if (file.folder >= 0 || !*folder || (errno != ENOENT && errno != ENOTDIR))
            break;
        folder[strlen(folder) - 1] = '\0';
        rest = folder;
    }
    if (file.folder < 0) {
        pk_note(job, "cannot watch %s for changes: %s", path, strerror(errno));
        return;
    }
    files->is_behind |= !has_folder(before, file.folder) && has_changed_since(path, files->woken);
    PK_PUSH(&files->arena, &files->list, file);
}

void watch_files_of(watch *files, pk_job *job)
{
    pk_arena old_arena = files->arena;
    file_list before = files->list;
    files->arena = pk_scratch(&old_arena);
    files->list = (file_list){0};
    for (uint32_t i = 0; i < job->files_read.count; i++) {
        char behind_links[PATH_MAX];
        add_path(files, &before, job, job->files_read.items[i]);
        if (realpath(job->files_read.items[i], behind_links))
            add_path(files, &before, job, behind_links);
    }
    for (uint32_t i = 0; i < job->files_missed.count; i++)
        add_path(files, &before, job, job->files_missed.items[i]);
    for (uint32_t i = 0; i < before.count && job->error; i++)
        add_path(files, &before, job, before.items[i].path);
    for (uint32_t i = 0; i < before.count; i++)
        if (!has_folder(&files->list, before.items[i].folder))
            inotify_rm_watch(files->events, before.items[i].folder);
    pk_release(&old_arena);
}

/* A new file counts when its writer closes it. Nobody writes a link. */
static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && (S_ISLNK(status.st_mode) || status.st_nlink > 1);
}

/* Textures are found in any letter case. */
static bool is_save(const watch *files, const struct inotify_event *event)
{
    for (uint32_t i = 0; i < files->list.count; i++) {
        const watched_file *file = &files->list.items[i];
        if (file->folder != event->wd)
            continue;
        if (event->mask & FOLDER_GONE)
            return true;
        if (event->len && pk_equal_ignoring_case(event->name, file->entry) &&
            (!(event->mask & IN_CREATE) || !file->is_exact || is_link(file->path)))
            return true;
    }
    return event->mask & IN_Q_OVERFLOW;
}

/* Takes all that has happened, so that a burst of saves makes one build. */
static bool take_events(const watch *files)
{
    bool saved = false;
    _Alignas(struct inotify_event) char buffer[16384];
    for (ssize_t size; (size = read(files->events, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const void *)at;
            saved = saved || is_save(files, event);
            at += sizeof *event + event->len;
        }
    }
    eventfd_t count;
    return eventfd_read(files->wakes, &count) == 0 || saved;
}

void wait_for_save(watch *files)
{
    struct pollfd sources[] = {{files->events, POLLIN}, {files->wakes, POLLIN}};
    while (!take_events(files) && !files->is_behind)
        poll(sources, PK_COUNT(sources), -1);
    files->is_behind = false;
    clock_gettime(CLOCK_REALTIME_COARSE, &files->woken);
}

void wake_watch(watch *files)
{
    eventfd_write(files->wakes, 1);
}
