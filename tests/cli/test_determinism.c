/* The same input gives the same bytes on any thread count, instruction set and working folder. */
#include "support/support.h"

static void assert_always_the_same(pk_job *job, const char *arguments)
{
    run_command(job,
                "rm -rf first second; mkdir -p first second/deeper; cp '%s'/*.glb first; cp "
                "first/* second/deeper",
                source_path(job, "examples"));
    assert_command_succeeded(run_command(
        job,
        "(cd first && POLYKILN_THREADS=1 POLYKILN_SIMD=baseline polykiln %s) &&"
        "(cd second/deeper && POLYKILN_THREADS=5 polykiln %s) && diff -r first second/deeper >&2",
        arguments, arguments));
}

static void every_form_of_a_model_is_repeatable(void **state)
{
    static const char *const builds[] = {
        "vehicle.glb -t n64 --effort best --share-flat -o out.c",
        "character.glb --microcode f3dex3 -o out.z64",
        "character.glb -o out.t3dm",
        "vehicle.glb -t wii --bake-light -o out.dol",
        "character.glb -t gamecube -o out.dff",
        "logo.glb -t snes -o out.s",
        "--text 'Kiln 64' -o out.sfc",
    };
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(builds); i++)
        assert_always_the_same(job, pk_format(&job->arena, "build %s", builds[i]));
}

static void every_picture_is_repeatable(void **state)
{
    assert_always_the_same(*state, "render vehicle.glb -t n64 --vi -o out.png");
    assert_always_the_same(*state, "render character.glb -t wii --frames 3 -o out.gif");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_form_of_a_model_is_repeatable),
        TEST(every_picture_is_repeatable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
