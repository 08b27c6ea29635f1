/* An installed polykiln, used from outside the checkout. */
#include "support/support.h"

static void install(pk_job *job)
{
    assert_command_succeeded(
        run_command(job, "cmake --install '%s' --prefix \"$PWD/a prefix\"", PK_BUILD_FOLDER));
}

static void a_cmake_project_builds_its_models_again_when_their_settings_change(void **state)
{
    pk_job *job = *state;
    install(job);
    write_scratch_text(job, "wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_scratch_text(job, "wedge.json", "{\"scale\": 100}");
    write_scratch_text(job, "game.c",
                       "#include \"wedge.h\"\n#include <stdio.h>\n"
                       "int main(void) { printf(\"%g\", WEDGE_UNITS_PER_METRE); }\n");
    write_scratch_text(job, "CMakeLists.txt",
                       "cmake_minimum_required(VERSION 3.21)\n"
                       "project(game C)\n"
                       "find_package(polykiln REQUIRED)\n"
                       "polykiln_add_model(rom SOURCE wedge.obj OUTPUT roms/wedge.z64)\n"
                       "polykiln_add_model(wedge SOURCE wedge.obj OUTPUT wedge.c CONSOLE wii\n"
                       "                   OPTIONS --settings wedge.json)\n"
                       "add_executable(game game.c)\n"
                       "target_link_libraries(game wedge)\n");
    command_result first =
        run_command(job, "cmake -G Ninja -B out -DCMAKE_PREFIX_PATH=\"$PWD/a prefix\" >&2 &&"
                         "ninja -C out >&2 && test -s out/roms/wedge.z64 && out/game");
    assert_command_succeeded(first);
    assert_string_equal(first.output, "100");
    assert_contains(run_command(job, "ninja -C out").output, "no work to do");
    write_scratch_text(job, "wedge.json", "{\"scale\": 25}");
    assert_string_equal(run_command(job, "ninja -C out >&2 && out/game").output, "25");
}

static void each_command_has_a_manual_page_with_its_options(void **state)
{
    pk_job *job = *state;
    install(job);
    assert_string_equal(run_command(job, "cd a*/share/man/man1 && LC_ALL=C ls").output,
                        "polykiln-build.1\npolykiln-info.1\npolykiln-render.1\n"
                        "polykiln-texture.1\npolykiln-view.1\npolykiln.1\n");
    command_result page =
        run_command(job, "groff -man -ww -Tascii -P-cbou a*/share/man/man1/polykiln-build.1");
    assert_string_equal(page.errors, "");
    assert_contains(page.output,
                    "\n       --origin keep|centre|base\n              where the origin goes\n");
}

static void bash_completes_commands_options_and_choices(void **state)
{
    pk_job *job = *state;
    install(job);
    write_scratch_text(
        job, "try.bash",
        ". a*/share/bash-completion/completions/polykiln\n"
        "try() {\n"
        "    COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1))\n"
        "    _polykiln \"$1\" \"${@: -1}\" \"${@: -2:1}\"\n"
        "    echo \"${COMPREPLY[*]}\"\n"
        "}\n"
        "try polykiln r; try polykiln build --share; try polykiln build --origin ''\n"
        "try polykiln build -t g; try polykiln build -o ''\n");
    assert_string_equal(run_command(job, "bash try.bash").output,
                        "render\n--share-flat\nkeep centre base\ngamecube\n\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cmake_project_builds_its_models_again_when_their_settings_change),
        TEST(each_command_has_a_manual_page_with_its_options),
        TEST(bash_completes_commands_options_and_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
