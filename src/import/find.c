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
    const char *relative = path + strspn(path, "/");
    if (relative != path)
        look(places, "/", relative);
    /* 3ds Max puts a slash before relative paths. */
    if (relative == path ? !names_drive : *relative == '.')
        look(places, folder, relative);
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

static void look_everywhere(search *places, const char *model_path, const char *path)
{
    const char *folder = pk_path_folder(places->arena, model_path);
    look_as_written(places, folder, path);
    look_for_tails(places, folder, path);
    look_in_texture_folders(places, model_path, pk_path_name(path));
}

static const char *look_for_other_formats(pk_arena *arena, const char *model_path, const char *path)
{
    static const char *const endings[] = {".png", ".tga", ".bmp", ".jpg", ".jpeg"};
    int stem_length = (int)(strlen(path) - strlen(pk_path_ending(path)));
    search places = {.arena = arena};
    for (size_t i = 0; i < PK_COUNT(endings); i++)
        look_everywhere(&places, model_path,
                        pk_format(arena, "%.*s%s", stem_length, path, endings[i]));
    return places.found;
}

static void refuse_missing(pk_job *job, const search *places, const char *reference,
                           const char *what)
{
    pk_writer list = {.arena = places->arena};
    for (uint32_t i = 0; i < places->tried.count; i++)
        pk_print(&list, "%s%s", i ? ", " : "", places->tried.items[i]);
    bool is_utf8 = strcmp(pk_printable_text(places->arena, reference), reference) == 0;
    pk_fail(job, "cannot find the %s '%s' (looked for %s); %s", what, reference,
            pk_written_text(&list),
            is_utf8 ? "put it beside the model" : "save the file that names it as UTF-8");
}

static const char *find(pk_job *job, const char *model_path, const char *reference,
                        const char *what, bool is_image)
{
    pk_arena scratch = pk_scratch(&job->arena);
    search places = {.arena = &scratch};
    const char *path = with_forward_slashes(&scratch, reference);
    look_everywhere(&places, model_path, path);
    for (uint32_t i = 0; i + (places.found != NULL) < places.tried.count; i++)
        PK_PUSH(&job->arena, &job->files_missed,
                pk_format(&job->arena, "%s", places.tried.items[i]));

    const char *found = places.found;
    if (!found && is_image) {
        found = look_for_other_formats(&scratch, model_path, path);
        if (found)
            pk_note(job, "the %s '%s' is missing, so '%s' is used", what, reference,
                    pk_path_name(found));
    }
    if (found)
        found = pk_format(&job->arena, "%s", found);
    else
        refuse_missing(job, &places, reference, what);
    pk_release(&scratch);
    return found;
}

const char *pk_find_reference(pk_job *job, const char *model_path, const char *reference,
                              const char *what)
{
    return find(job, model_path, reference, what, false);
}

const char *pk_find_image(pk_job *job, const char *model_path, const char *reference,
                          const char *what)
{
    return find(job, model_path, reference, what, true);
}

bool pk_read_referenced(pk_job *job, pk_arena *arena, const char *path, pk_bytes *bytes)
{
    return pk_read_file(job, arena, path, bytes) &&
           (!pk_starts_with(*bytes, "version https://git-lfs") ||
            pk_fail(job, "'%s' is a Git LFS pointer; run 'git lfs pull' to get the file", path));
}

const char *pk_reference_name(const char *reference)
{
    const char *backslash = strrchr(reference, '\\');
    return pk_path_name(backslash ? backslash + 1 : reference);
}
