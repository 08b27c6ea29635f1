#include "import/assimp/files.h"

#include "import/find.h"

/* Assimp takes an instance's angles for its position. */
static bool check_amf(pk_job *job, pk_bytes text)
{
    const char *first = strstr((const char *)text.data, "<instance");
    return !first || !strstr(first + 1, "<instance") ||
           pk_fail(job,
                   "it has several instances, which Assimp misplaces; export it as 3MF or STL");
}

bool pk_prepare_model(pk_source_files *files)
{
    if (!pk_make_utf8(files->job, &files->job->arena, "the file", &files->model.bytes))
        return false;
    switch (files->format->dialect) {
    case PK_DIALECT_OBJ:
        return pk_prepare_obj(files);
    case PK_DIALECT_PLY:
        return pk_check_ply(files->job, files->model.bytes);
    case PK_DIALECT_STL:
        return pk_prepare_stl(files->job, &files->model.bytes);
    case PK_DIALECT_AMF:
        return check_amf(files->job, files->model.bytes);
    default:
        return true;
    }
}

const char *pk_find_beside_model(pk_source_files *files, const char *name)
{
    const char *error = files->job->error;
    const char *path = pk_find_reference(files->job, files->model.path, name, "file");
    files->job->error = error;
    return path;
}

/* Assimp opens a file once to learn that it exists, and again to read it. */
static bool find_bytes(pk_source_files *files, const char *path, pk_bytes *bytes)
{
    *bytes = files->model.bytes;
    if (strcmp(path, files->model.path) == 0)
        return true;
    for (uint32_t i = 0; i < files->others.count; i++) {
        *bytes = files->others.items[i].bytes;
        if (strcmp(pk_path_name(path), files->others.items[i].path) == 0 ||
            strcmp(path, files->others.items[i].path) == 0)
            return true;
    }
    pk_arena *arena = &files->job->arena;
    const char *found = pk_is_regular_file(path) ? path : pk_find_beside_model(files, path);
    if (!found || !pk_read_file(files->job, arena, found, bytes))
        return false;
    PK_PUSH(arena, &files->others, (pk_file){pk_format(arena, "%s", path), *bytes});
    return true;
}

typedef struct open_file {
    struct aiFile callbacks;
    pk_bytes bytes;
    size_t offset;
} open_file;

static size_t read_items(struct aiFile *handle, char *items, size_t item_bytes, size_t count)
{
    open_file *file = (open_file *)handle;
    size_t left = item_bytes ? (file->bytes.size - file->offset) / item_bytes : 0;
    count = count < left ? count : left;
    if (count)
        memcpy(items, file->bytes.data + file->offset, count * item_bytes);
    file->offset += count * item_bytes;
    return count;
}

static size_t tell_offset(struct aiFile *handle)
{
    return ((open_file *)handle)->offset;
}

static size_t tell_size(struct aiFile *handle)
{
    return ((open_file *)handle)->bytes.size;
}

/* A step backwards arrives as a huge offset, and the sum wraps round to the right place. */
static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin)
{
    open_file *file = (open_file *)handle;
    offset += origin == aiOrigin_CUR ? file->offset : origin == aiOrigin_END ? file->bytes.size : 0;
    if (offset > file->bytes.size)
        return aiReturn_FAILURE;
    file->offset = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_for_reading(struct aiFileIO *system, const char *path, const char *mode)
{
    pk_source_files *files = (pk_source_files *)system->UserData;
    pk_bytes bytes;
    if (*mode != 'r' || !find_bytes(files, path, &bytes))
        return NULL;
    open_file *file = PK_NEW(&files->job->arena, open_file, 1);
    file->bytes = bytes;
    file->callbacks = (struct aiFile){.ReadProc = read_items,
                                      .TellProc = tell_offset,
                                      .FileSizeProc = tell_size,
                                      .SeekProc = seek};
    return &file->callbacks;
}

static void close_file(struct aiFileIO *system, struct aiFile *handle)
{
    (void)system;
    (void)handle;
}

struct aiFileIO pk_file_system(pk_source_files *files)
{
    return (struct aiFileIO){open_for_reading, close_file, (aiUserData)files};
}
