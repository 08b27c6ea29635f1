#include "import/find.h"

#include "base/platform.h"

#include <ctype.h>

/* How many of a path's last folders may have been copied along with the model. */
enum { MAX_COPIED_FOLDERS = 3 };

typedef struct search {
    pk_arena *arena;
    const char *found;
    PK_LIST(const char *) tried;
} search;

/* Follows `relative` from `folder`, matching each part in any letter case. */
static const char *follow_ignoring_case(pk_arena *arena, const char *folder, const char *relative)
{
    for (;;) {
        size_t length = strcspn(relative, "/");
        const char *part = length ? pk_format(arena, "%.*s", (int)length, relative) : ".";
        const char *entry = pk_find_ignoring_case(arena, folder, part);
        if (!entry)
            return NULL;
        if (!relative[length])
            return pk_format(arena, "%s%s", folder, entry);
        folder = pk_format(arena, "%s%s/", folder, entry);
        relative += length + 1;
    }
}

static void look(search *places, const char *folder, const char *relative)
{
    if (places->found)
        return;
    const char *path = pk_format(places->arena, "%s%s", folder, relative);
    for (uint32_t i = 0; i < places->tried.count; i++)
        if (strcmp(places->tried.items[i], path) == 0)
            return;
    PK_PUSH(places->arena, &places->tried, path);
    if (!pk_is_regular_file(path))
        path = follow_ignoring_case(places->arena, folder, relative);
    if (path && pk_is_regular_file(path))
        places->found = path;
}

static const char *with_forward_slashes(pk_arena *arena, const char *reference)
{
    static const char scheme[] = "file://";
    if (strncmp(reference, scheme, strlen(scheme)) == 0)
        reference += strlen(scheme);
    char *path = pk_format(arena, "%s", reference);
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    while (path[0] == '.' && path[1] == '/')
        path += 2;
    return path;
}

static void look_as_written(search *places, const char *folder, const char *path)
{
    bool names_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
    if (path[0] == '/')
        look(places, "/", path + strspn(path, "/"));
    else if (!names_drive)
        look(places, folder, path);
}

/* The longest tail comes first, since two folders may each hold a file of this name. */
static void look_for_tails(search *places, const char *folder, const char *path)
{
    int slashes_left = 0;
    for (const char *at = path; *at; at++)
        slashes_left += *at == '/';
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        if (--slashes_left <= MAX_COPIED_FOLDERS && slash[1] != '/')
            look(places, folder, slash + 1);
}

static void look_in_texture_folders(search *places, const char *model_path, const char *name)
{
    pk_arena *arena = places->arena;
    const char *folder = pk_path_folder(arena, model_path);
    look(places, folder, pk_format(arena, "textures/%s", name));
    /* Downloads keep source/ beside textures/, and FBX tools unpack images into MODEL.fbm/. */
    look(places, folder, pk_format(arena, "../textures/%s", name));
    if (pk_has_ending(model_path, ".fbx"))
        look(places, folder, pk_format(arena, "%s.fbm/%s", pk_path_stem(arena, model_path), name));
}

const char *pk_find_reference(pk_job *job, const char *model_path, const char *reference,
                              const char *what)
{
    pk_arena scratch = pk_scratch(&job->arena);
    search places = {.arena = &scratch};
    const char *folder = pk_path_folder(&scratch, model_path);
    const char *path = with_forward_slashes(&scratch, reference);
    look_as_written(&places, folder, path);
    look_for_tails(&places, folder, path);
    look_in_texture_folders(&places, model_path, pk_path_name(path));

    const char *found = places.found ? pk_format(&job->arena, "%s", places.found) : NULL;
    for (uint32_t i = 0; i < places.tried.count; i++) {
        const char *tried = pk_format(&job->arena, "%s", places.tried.items[i]);
        if (!found || i + 1 < places.tried.count)
            PK_PUSH(&job->arena, &job->files_missed, tried);
    }
    if (!found) {
        pk_writer list = {.arena = &scratch};
        for (uint32_t i = 0; i < places.tried.count; i++)
            pk_print(&list, "%s%s", i ? ", " : "", places.tried.items[i]);
        pk_fail(job, "cannot find the %s '%s' (looked for %s); put it beside the model", what,
                reference, pk_written_text(&list));
    }
    pk_release(&scratch);
    return found;
}
