#include "fuzz/surroundings.h"

#include "import/child.h"

#include <libdeflate.h>

/* The linker sends every call of `name` to the function that this begins. */
#define STAND_IN(type, name, ...)                               \
    type stand_in_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    type stand_in_##name(__VA_ARGS__)

/* NOLINTBEGIN(misc-unused-parameters): the signatures are given */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static pk_bytes only_file;

void set_only_file(pk_bytes bytes)
{
    only_file = bytes;
}

STAND_IN(bool, pk_is_regular_file, const char *path)
{
    return strcmp(path, ONLY_FILE) == 0 || pk_has_ending(path, ".sdata") ||
           pk_has_ending(path, ".sprite");
}

STAND_IN(bool, pk_read_file, pk_job *job, pk_arena *arena, const char *path, pk_bytes *bytes)
{
    if (!pk_is_regular_file(path))
        return pk_fail(job, "there is no file '%s'", path);
    *bytes = only_file;
    return true;
}

STAND_IN(const char *, pk_find_ignoring_case, pk_arena *arena, const char *folder, const char *name)
{
    return NULL;
}

STAND_IN(bool, pk_import_in_child, pk_job *job, pk_file file, pk_scene *scene)
{
    return pk_fail(job, "Assimp is not fuzzed");
}

/* Ignores the checksum, which no mutated stream would pass. */
STAND_IN(enum libdeflate_result, libdeflate_zlib_decompress,
         struct libdeflate_decompressor *inflater, const uint8_t *in, size_t in_bytes, void *out,
         size_t out_bytes, size_t *written_bytes)
{
    const size_t header_bytes = 2;
    if (in_bytes < header_bytes)
        return LIBDEFLATE_BAD_DATA;
    return libdeflate_deflate_decompress(inflater, in + header_bytes, in_bytes - header_bytes, out,
                                         out_bytes, written_bytes);
}
/* NOLINTEND(misc-unused-parameters) */
