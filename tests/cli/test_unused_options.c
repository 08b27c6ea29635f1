/* An option either acts or is noted. */
#include "support/support.h"

static const char *notes_from(pk_job *job, const char *arguments)
{
    command_result result = run_command(job, "polykiln build %s", arguments);
    assert_command_succeeded(result);
    return result.errors;
}

static void an_option_for_another_output_is_noted_with_those_that_take_it(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    static const char *const cases[][2] = {
        {"m.glb -t wii -o m.bin --fog",
         "--fog is left out: it is only for n64 .bin .c .z64 .t3dm\n"},
        {"m.glb -t n64 -o m.bin --blends 0",
         "--blends is left out: it is only for gamecube .bin .c .dff .dol; wii .bin"},
        {"m.glb -t n64 -o m.c --bvh", "--bvh is left out: it is only for n64 .t3dm\n"},
        {"m.glb -t n64 -o m.bin --ipl3 boot", "--ipl3 is left out: it is only for n64 .z64\n"},
        {"m.glb -o m.t3dm --antialias none", "--antialias is left out"},
        {"m.glb -o m.t3dm --lods 2 --triangles 200", "--lods is left out"},
        {"m.glb -t wii -o m.dff --clip-files", "--clip-files is left out"},
        {"--text A -o m.s --collision", "--collision is left out"},
        {"--text A -o m.letter --pointers 1", "--pointers is left out: it is only for snes .asm"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++)
        assert_contains(notes_from(job, cases[i][0]), cases[i][1]);
}

static void an_option_with_nothing_to_act_on_is_noted(void **state)
{
    pk_job *job = *state;
    copy_example(job, "character.glb", "m.glb");
    assert_contains(notes_from(job, "m.glb -t n64 -o m.bin --lod-far 9"), "that --lods adds");
    assert_contains(notes_from(job, "m.glb -t wii -o m.bin --chunks always"), "add --static");
}

static void an_option_that_acts_is_not_noted(void **state)
{
    pk_job *job = *state;
    copy_example(job, "character.glb", "m.glb");
    static const char *const cases[] = {
        "m.glb -t n64 -o m.c --fog --lods 2 --lod-far 500 --clip-files --segment 3 --effort fast",
        "m.glb -t wii -o m.dff --static --chunks always --parts --origin base",
        "m.glb -o m.t3dm --bvh --fog --rom-folder a --clip-error 1 --collision",
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++)
        assert_null(strstr(notes_from(job, cases[i]), "is left out"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_option_for_another_output_is_noted_with_those_that_take_it),
        TEST(an_option_with_nothing_to_act_on_is_noted),
        TEST(an_option_that_acts_is_not_noted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
