#include "support/support.h"

#include "import/find.h"

static void make_files(pk_job *job, const char *paths)
{
    assert_command_succeeded(run_command(
        job, "for f in %s; do mkdir -p \"$(dirname \"$f\")\" && touch \"$f\"; done", paths));
}

static void assert_finds(pk_job *job, const char *reference, const char *expected)
{
    const char *model = scratch_path(job, "source/ship.fbx");
    const char *found = pk_find_reference(job, model, reference, "texture");
    assert_job_succeeded(job);
    assert_string_equal(pk_file_identity(&job->arena, found),
                        pk_file_identity(&job->arena, scratch_path(job, expected)));
}

static void a_path_as_written_wins_over_the_bare_name(void **state)
{
    pk_job *job = *state;
    make_files(job, "source/a.png source/maps/a.png other/a.png");
    assert_finds(job, "maps/a.png", "source/maps/a.png");
    assert_finds(job, ".\\maps\\a.png", "source/maps/a.png");
    assert_finds(job, "../other/a.png", "other/a.png");
    assert_finds(job, "\\..\\other\\a.png", "other/a.png");
    assert_finds(job, scratch_path(job, "other/a.png"), "other/a.png");
    assert_finds(job, pk_format(&job->arena, "file://%s", scratch_path(job, "other/a.png")),
                 "other/a.png");
}

static void paths_from_another_machine_are_found_by_their_longest_tail(void **state)
{
    pk_job *job = *state;
    make_files(job, "source/a.png source/maps/a.png");
    assert_finds(job, "D:\\art\\ship\\maps\\a.png", "source/maps/a.png");
    assert_finds(job, "/nowhere/art/a.png", "source/a.png");
    assert_finds(job, "//maps/a.png", "source/maps/a.png");
}

static void letter_case_matters_only_between_two_files(void **state)
{
    pk_job *job = *state;
    make_files(job, "source/Maps/Wall.PNG source/b.png source/B.png");
    assert_finds(job, "maps\\wall.png", "source/Maps/Wall.PNG");
    assert_finds(job, "b.png", "source/b.png");
    assert_finds(job, "B.png", "source/B.png");
}

static void texture_folders_are_searched(void **state)
{
    pk_job *job = *state;
    make_files(job, "source/Textures/a.png textures/b.png source/ship.fbm/c.png");
    assert_finds(job, "a.png", "source/Textures/a.png");
    assert_finds(job, "C:\\b.png", "textures/b.png");
    assert_finds(job, "gone/c.png", "source/ship.fbm/c.png");
}

static void a_missing_file_is_an_error_that_lists_the_places(void **state)
{
    pk_job *job = *state;
    assert_null(pk_find_reference(job, "absent/ship.obj", "maps\\a.png", "texture"));
    assert_failed_with(job, "cannot find the texture 'maps\\a.png' (looked for absent/maps/a.png, "
                            "absent/a.png, absent/textures/a.png, absent/../textures/a.png)");
}

static void only_regular_files_count(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "mkdir folder.png && mkfifo pipe.png"));
    const char *references[] = {"folder.png", "pipe.png", "", "/", "folder.png/"};
    for (size_t i = 0; i < PK_COUNT(references); i++) {
        assert_null(pk_find_reference(job, scratch_path(job, "a.obj"), references[i], "texture"));
        assert_failed_with(job, "cannot find");
    }
}

static void an_image_may_have_been_converted(void **state)
{
    pk_job *job = *state;
    make_files(job, "wall.PNG roof.dds roof.png");
    const char *model = scratch_path(job, "house.3ds");
    assert_contains(pk_find_image(job, model, "roof.dds", "texture"), "/roof.dds");
    assert_contains(pk_find_image(job, model, "maps\\WALL.PCX", "texture"), "/wall.PNG");
    assert_contains(notes_of(job), "so 'wall.PNG' is used");
    assert_null(pk_find_reference(job, model, "wall.bin", "buffer"));
    assert_failed_with(job, "put it beside the model");
    assert_null(pk_find_image(job, model, "c\xF4t\xE9.png", "texture"));
    assert_failed_with(job, "as UTF-8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_path_as_written_wins_over_the_bare_name),
        TEST(paths_from_another_machine_are_found_by_their_longest_tail),
        TEST(letter_case_matters_only_between_two_files),
        TEST(texture_folders_are_searched),
        TEST(a_missing_file_is_an_error_that_lists_the_places),
        TEST(only_regular_files_count),
        TEST(an_image_may_have_been_converted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
