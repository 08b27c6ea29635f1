#include "import/child.h"

#include "import/wire.h"

/* Wide enough for compressed formats, where a byte of the file becomes a hundred in memory. */
enum {
    MEGABYTE = 1 << 20,
    BASE_MEMORY_BYTES = 512 * MEGABYTE,
    MEMORY_PER_FILE_BYTE = 200,
    BASE_SECONDS = 5,
    SECONDS_PER_MEGABYTE = 2,
    /* The clock only has to catch a child that sleeps, so it leaves room for a busy machine. */
    CLOCK_PER_CPU_SECOND = 20,
};

pk_child_limits pk_limits_for_file(size_t size_bytes)
{
    return (pk_child_limits){BASE_MEMORY_BYTES + MEMORY_PER_FILE_BYTE * size_bytes,
                             BASE_SECONDS + (int)(SECONDS_PER_MEGABYTE * size_bytes / MEGABYTE)};
}

bool pk_import_in_child(pk_job *job, pk_file file, pk_scene *scene)
{
    static const char advice[] =
        "the file is damaged, cut short or beyond Assimp; export it again, as glTF if you can";
    pk_child_limits limits = pk_limits_for_file(file.bytes.size);
    const char *arguments[] = {pk_companion_program(&job->arena, PK_CHILD_PROGRAM), file.path,
                               NULL};
    pk_process child;
    if (!pk_run_process(job, &job->arena, arguments, CLOCK_PER_CPU_SECOND * limits.cpu_seconds,
                        &child))
        return false;

    if (child.timed_out)
        return pk_fail(job, "Assimp did not finish in %d seconds: %s", limits.cpu_seconds, advice);
    if (!child.exited)
        return pk_fail(job, "Assimp crashed (signal %d): %s", child.status, advice);
    if (child.status == PK_CHILD_OUT_OF_MEMORY)
        return pk_fail(job, "reading it takes more than %zu MB of memory: %s",
                       limits.memory_bytes / MEGABYTE, advice);
    if (child.status != 0)
        return pk_fail(job, "%s ended with status %d; run it alone to see why", arguments[0],
                       child.status);
    return pk_receive_scene(job, child.output, scene);
}
