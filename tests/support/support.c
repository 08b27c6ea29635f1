#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct fixture {
    pk_job job; /* first, so that a test's job leads back here */
    char *folder;
} fixture;

const corpus_model corpus_models[CORPUS_MODEL_COUNT] = {
    {"fox", "corpus/models/fox/Fox.glb"},
    {"cesium_man", "corpus/models/cesium_man/CesiumMan.glb"},
    {"knight", "corpus/models/knight/Knight.glb"},
    {"spot", "corpus/models/spot/spot.obj"},
    {"plane", "corpus/models/plane/plane.obj"},
    {"truck", "corpus/models/truck/vehicle-truck-red.glb"},
    {"cake", "corpus/models/cake/cakeBirthday.glb"},
    {"cat", "corpus/models/cat/Cat.fbx"},
    {"chest", "corpus/models/chest/chest_gold.fbx"},
    {"snake", "corpus/models/snake/snake.glb"},
    {"bee", "corpus/models/bee/player.glb"},
    {"dungeon", "corpus/models/dungeon/scene.glb"},
    {"floatland", "corpus/models/floatland/platformer.glb"},
    {"tree", "corpus/models/tree/scene.gltf"},
};

int begin_test(void **state)
{
    fixture *test = calloc(1, sizeof *test);
    test->job = pk_make_job();
    *state = test;
    return 0;
}

int end_test(void **state)
{
    fixture *test = *state;
    pk_job *job = &test->job;
    pk_process removal = {0};
    if (test->folder)
        pk_run_process(job, &job->arena, (const char *[]){"/bin/rm", "-rf", test->folder, NULL}, 60,
                       &removal);
    pk_release(&job->arena);
    free(test);
    return removal.status;
}

const char *source_path(pk_job *job, const char *relative)
{
    return pk_format(&job->arena, "%s/%s", PK_SOURCE_FOLDER, relative);
}

const char *shared_path(pk_job *job, const char *relative)
{
    if (access(source_path(job, "../shared/corpus"), F_OK) != 0) {
        if (getenv("CI"))
            fail_msg("%s", "../shared is missing, and in CI nothing skips");
        print_message("this test needs ../shared\n");
        skip();
    }
    return pk_format(&job->arena, "%s/../shared/%s", PK_SOURCE_FOLDER, relative);
}

const char *scratch_path(pk_job *job, const char *name)
{
    fixture *test = (fixture *)job;
    if (!test->folder) {
        const char *parent = getenv("TMPDIR");
        test->folder = pk_format(&job->arena, "%s/polykiln-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(test->folder));
    }
    return pk_format(&job->arena, "%s/%s", test->folder, name);
}

const char *write_scratch(pk_job *job, const char *name, pk_bytes bytes)
{
    pk_file file = {scratch_path(job, name), bytes};
    if (!pk_write_files(job, &file, 1))
        fail_msg("%s", job->error);
    return file.path;
}

const char *write_scratch_text(pk_job *job, const char *name, const char *text)
{
    return write_scratch(job, name, (pk_bytes){(const uint8_t *)text, strlen(text)});
}

pk_file read_file(pk_job *job, const char *path)
{
    pk_file file = {.path = path};
    if (!pk_read_file(job, &job->arena, path, &file.bytes))
        fail_msg("%s", job->error);
    return file;
}

command_result run_command(pk_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = pk_format_list(&job->arena, format, arguments);
    va_end(arguments);

    const char *script = pk_format(
        &job->arena, "cd \"$1\" && PATH=\"$2:$PATH:/usr/games\" && { %s\n} 2>.errors", command);
    const char *shell[] = {"/bin/sh",       "-c", script, "sh", scratch_path(job, ""),
                           PK_BUILD_FOLDER, NULL};
    pk_process process;
    assert_true(pk_run_process(job, &job->arena, shell, 200, &process));
    assert_true(process.exited);
    pk_file errors = read_file(job, scratch_path(job, ".errors"));
    unlink(errors.path);
    return (command_result){process.status, (const char *)process.output.data,
                            (const char *)errors.bytes.data};
}

void assert_command_succeeded(command_result result)
{
    if (result.status != 0)
        fail_msg("exit status %d: %s", result.status, result.errors);
}

void assert_polykiln_refuses(pk_job *job, int status, const char *arguments, const char *message)
{
    command_result result = run_command(job, "polykiln %s", arguments);
    assert_contains(result.errors, message);
    assert_int_equal(result.status, status);
    assert_string_equal(result.output, "");
}

void copy_example(pk_job *job, const char *example, const char *name)
{
    const char *path = source_path(job, pk_format(&job->arena, "examples/%s", example));
    pk_make_folders_for(&job->arena, scratch_path(job, name));
    write_scratch(job, name, read_file(job, path).bytes);
}

void assert_contains_at(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(nothing)", part);
    _fail(file, line);
}

const char *notes_of(pk_job *job)
{
    pk_writer out = {.arena = &job->arena};
    for (uint32_t i = 0; i < job->notes.count; i++)
        pk_print(&out, "%s\n", job->notes.items[i]);
    return pk_written_text(&out);
}

void assert_near_at(double actual, double expected, double tolerance, const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%g is not within %g of %g\n", actual, tolerance, expected);
    _fail(file, line);
}
