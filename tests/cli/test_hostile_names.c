/* Names in a model are only ever text, and its references only ever images and buffers. */
#include "support/small_models.h"
#include "support/support.h"

/* As JSON: it climbs out of a folder, and ends a comment, a string, a line and a tag. */
#define NAME "\"../../up/*/ \\\"; ?\?/\\n#error x\\n.error \\\"x\\\"\\n</title><script>\\\\\""

static void write_named_model(pk_job *job)
{
    write_noise_png(job, "skin.png", 8, 1);
    write_triangle_gltf(job, "m.gltf",
                        "\"nodes\": [{\"name\": " NAME ", \"mesh\": 0}, {\"name\": " NAME ","
                        " \"extras\": {" NAME ": " NAME "}}],"
                        "\"materials\": [{\"name\": " NAME ", \"extras\": {\"recolor\": true},"
                        " \"pbrMetallicRoughness\": {\"baseColorTexture\": {\"index\": 0}}}],"
                        "\"textures\": [{\"source\": 0}], \"images\": [{\"name\": " NAME
                        ", \"uri\": \"skin.png\"}],"
                        "\"animations\": [{\"name\": " NAME
                        ", \"samplers\": [{\"input\": 2, \"output\": 3}],"
                        " \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": "
                        "\"translation\"}}]}]");
}

static void a_name_never_decides_where_a_file_goes(void **state)
{
    pk_job *job = *state;
    write_named_model(job);
    command_result strays =
        run_command(job, "set -e; mkdir -p a/b/c; polykiln build m.gltf -o a/b/c/out.t3dm;"
                         "polykiln build m.gltf -t wii --clip-files -o a/b/c/out.bin;"
                         "ls a/b/c/*.clip a/b/c/*.sprite a/b/c/*.sdata >&2;"
                         "find . -type f | grep -v '^./a/b/c/out[A-Za-z0-9_.-]*$' | sort");
    assert_command_succeeded(strays);
    assert_string_equal(strays.output, "./.errors\n./m.gltf\n./skin.png\n");
}

static void names_stay_text_in_source_and_pages(void **state)
{
    pk_job *job = *state;
    write_named_model(job);
    assert_command_succeeded(run_command(
        job,
        "set -e; for words in '' '--static --parts --collision'; do for target in n64 wii; do"
        "  polykiln build m.gltf -t $target $words -o 'a;b.c';"
        "  grep -v '^#include <' 'a;b.h' >all.c; grep -v '^#include' 'a;b.c' >>all.c;"
        "  grep -v '^#include' all.c | cc -E -P -DF3DEX_GBI_2 -std=c11 -Wall -Werror - >code;"
        "  if sed -E 's/\"([^\"\\\\]|\\\\.)*\"//g' code | grep '<script>' >&2; then exit 1; fi;"
        "done; done;"
        "polykiln build m.gltf -t snes -o m.s; ca65 m.s;"
        "polykiln build --text '\";\\\\' -o text.s; ca65 text.s;"
        "polykiln info m.gltf -t n64 -o m.html; grep -q '&#60;script&#62;' m.html;"
        "test $(grep -c '<script' m.html) = 0"));
}

static void a_depfile_names_files_as_make_reads_them(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "my $1 #logo: (2).glb");
    write_scratch_text(job, ".IGNORE", "{}");
    write_scratch_text(job, "Makefile", "%.bin:\n\t@echo '$?'\n-include m.d\n");
    assert_string_equal(
        run_command(job, "polykiln build my* -tn64 -o 5%%%%.bin --settings .IGNORE --depfile m.d;"
                         "cat m.d; touch -d tomorrow my*; MAKEFLAGS= make -s 5%%.bin")
            .output,
        "5\\%.bin: \\\n  .IGNORE \\\n  my\\ $$1\\ \\#logo\\:\\ (2).glb\n\n"
        "my\\ $$1\\ \\#logo\\:\\ (2).glb:\nmy $1 #logo: (2).glb\n");
}

static void a_name_that_make_would_run_is_kept_out_of_a_depfile(void **state)
{
    pk_job *job = *state;
    static const char *const names[] = {"a;date;.png", "SHELL=a.png", "a|b.png"};
    for (size_t i = 0; i < PK_COUNT(names); i++) {
        write_noise_png(job, names[i], 8, 1);
        write_textured_obj(job, "m", names[i]);
        assert_polykiln_refuses(job, 1, "build m.obj -t n64 -o m.bin --depfile m.d",
                                "a depfile cannot name");
    }
    assert_string_equal(run_command(job, "ls m.*").output, "m.mtl\nm.obj\n");
}

/* Gives the commands that read them, in a list that ends with NULL. */
static const char *const *write_files_that_refer_to(pk_job *job, const char *path)
{
    pk_arena *arena = &job->arena;
    write_textured_obj(job, "texture", path);
    write_scratch_text(job, "library.obj", pk_format(arena, "mtllib %s\nusemtl a\n", path));
    write_triangle_gltf(
        job, "image.gltf",
        pk_format(arena,
                  "\"nodes\": [{\"mesh\": 0}], \"textures\": [{\"source\": 0}],"
                  "\"materials\": [{\"emissiveTexture\": {\"index\": 0},"
                  " \"pbrMetallicRoughness\": {\"baseColorTexture\": {\"index\": 0}}}],"
                  "\"images\": [{\"uri\": \"%s\"}]",
                  path));
    run_command(job, "sed 's|\"data:[^\"]*\"|\"%s\"|' image.gltf >buffer.gltf", path);
    write_scratch_text(job, "list.scf", pk_format(arena, "<filepath=\"%s\" />", path));
    write_scratch_text(job, "s.json",
                       pk_format(arena, "{\"materials\": {\"*\": {\"texture\": \"%s\"}}}", path));
    static const char *const commands[] = {"build texture.obj",
                                           "build library.obj",
                                           "build image.gltf",
                                           "build buffer.gltf",
                                           "texture list.scf",
                                           "build --text A --settings s.json",
                                           NULL};
    return commands;
}

static void a_reference_to_what_is_no_image_fails_at_once_and_tells_nothing_of_it(void **state)
{
    pk_job *job = *state;
    run_command(job, "mkfifo pipe.png; mkdir folder.png; ln -s /dev/zero device.png;"
                     "echo 'hunter2 is the word' >private.png");
    static const char *const paths[] = {"pipe.png", "folder.png", "device.png", "private.png"};
    for (size_t i = 0; i < PK_COUNT(paths); i++) {
        for (const char *const *words = write_files_that_refer_to(job, paths[i]); *words; words++) {
            command_result result =
                run_command(job, "timeout 20 polykiln %s -t wii -o m.bin", *words);
            assert_int_equal(result.status, 1);
            assert_null(strstr(result.errors, "hunt"));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_name_never_decides_where_a_file_goes),
        TEST(names_stay_text_in_source_and_pages),
        TEST(a_depfile_names_files_as_make_reads_them),
        TEST(a_name_that_make_would_run_is_kept_out_of_a_depfile),
        TEST(a_reference_to_what_is_no_image_fails_at_once_and_tells_nothing_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
