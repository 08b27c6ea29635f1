/* Editors often save by renaming a new file over the old one, so it is folders that are watched. */
#include "viewer/watch.h"

#include "base/name_table.h"
#include "base/platform.h"

#include <errno.h>

typedef struct watched_file {
    const char *path;
    int folder;        /* the watcher's number for the deepest folder of the path that exists */
    const char *entry; /* the part of the path that comes next */
    bool is_exact;     /* that is the file itself, not a folder on the way */
} watched_file;

typedef PK_LIST(watched_file) file_list;

struct watch {
    pk_watcher watcher;
    pk_arena arena;
    file_list list;
    pk_name_table paths; /* those that were offered for the list */
    int64_t woken_nanoseconds;
    bool is_behind; /* a file has changed since it was read */
};

watch *open_watch(pk_job *job)
{
    watch *files = PK_NEW(&job->arena, watch, 1);
    files->arena = pk_scratch(&job->arena);
    files->woken_nanoseconds = pk_file_clock_nanoseconds();
    return pk_open_watcher(job, &files->watcher) ? files : NULL;
}

void close_watch(watch *files)
{
    pk_close_watcher(files->watcher);
    pk_release(&files->arena);
}

static bool has_folder(const file_list *list, int folder)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].folder == folder)
            return true;
    return false;
}

static void add_path(watch *files, const file_list *before, pk_job *job, const char *path)
{
    watched_file file = {.path = pk_format(&files->arena, "%s", path), .is_exact = true};
    if ((*pk_name_value(&files->paths, file.path))++)
        return;
    for (const char *rest = file.path;; file.is_exact = false) {
        char *folder = pk_path_folder(&files->arena, rest);
        file.entry = pk_path_name(rest);
        file.folder = pk_watch_folder(files->watcher, *folder ? folder : ".");
        if (file.folder >= 0 || !*folder || (errno != ENOENT && errno != ENOTDIR))
            break;
        folder[strlen(folder) - 1] = '\0';
        rest = folder;
    }
    if (file.folder < 0) {
        pk_note(job, "cannot watch %s for changes: %s", path, strerror(errno));
        return;
    }
    files->is_behind |=
        !has_folder(before, file.folder) &&
        pk_status_of(&files->arena, path).changed_nanoseconds >= files->woken_nanoseconds;
    PK_PUSH(&files->arena, &files->list, file);
}

void watch_files_of(watch *files, pk_job *job)
{
    pk_arena old_arena = files->arena;
    file_list before = files->list;
    files->arena = pk_scratch(&old_arena);
    files->list = (file_list){0};
    files->paths = (pk_name_table){.arena = &files->arena};
    for (uint32_t i = 0; i < job->files_read.count; i++) {
        const char *path = job->files_read.items[i];
        add_path(files, &before, job, path);
        add_path(files, &before, job, pk_follow_links(&files->arena, path));
    }
    for (uint32_t i = 0; i < job->files_missed.count; i++)
        add_path(files, &before, job, job->files_missed.items[i]);
    for (uint32_t i = 0; i < before.count && job->error; i++)
        add_path(files, &before, job, before.items[i].path);
    for (uint32_t i = 0; i < before.count; i++)
        if (!has_folder(&files->list, before.items[i].folder))
            pk_unwatch_folder(files->watcher, before.items[i].folder);
    pk_release(&old_arena);
}

/* Textures are found in any letter case. A new file counts when its writer closes it, and nobody
 * writes a link. */
static bool is_save(pk_arena *scratch, const watch *files, pk_folder_event event)
{
    if (event.kind == PK_WATCHER_WOKEN)
        return true;
    for (uint32_t i = 0; i < files->list.count; i++) {
        const watched_file *file = &files->list.items[i];
        if (file->folder != event.folder)
            continue;
        if (event.kind == PK_FOLDER_GONE)
            return true;
        if (pk_equal_ignoring_case(event.entry, file->entry) &&
            (event.kind == PK_ENTRY_SAVED || !file->is_exact ||
             pk_status_of(scratch, file->path).is_link))
            return true;
    }
    return false;
}

/* Takes all that has happened, so that a burst of saves makes one build. */
void wait_for_save(watch *files)
{
    pk_arena scratch = pk_scratch(&files->arena);
    do {
        pk_folder_events events =
            pk_take_folder_events(&scratch, files->watcher, !files->is_behind);
        for (uint32_t i = 0; i < events.count && !files->is_behind; i++)
            files->is_behind = is_save(&scratch, files, events.items[i]);
        pk_release(&scratch);
    } while (!files->is_behind);
    files->is_behind = false;
    files->woken_nanoseconds = pk_file_clock_nanoseconds();
}

void wake_watch(watch *files)
{
    pk_wake_watcher(files->watcher);
}
