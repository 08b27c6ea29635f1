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

static void zsh_completes_them_too(void **state)
{
    pk_job *job = *state;
    install(job);
    write_scratch_text(job, ".zshrc",
                       "fpath=(a*/share/zsh/site-functions(:a) $fpath)\n"
                       "autoload compinit && compinit -u -D && bindkey -e\n");
    /* Each line is completed, and then has a command put before it that records it. */
    write_scratch_text(job, "try.zsh",
                       "zmodload zsh/zpty && zpty shell ZDOTDIR=. TERM=dumb zsh -d -i\n"
                       "for line in r 'build --share' 'build --origin ce' 'build -t g'; do\n"
                       "    zpty -w shell \"polykiln $line\"$'\\t\\001>>completed echo '\n"
                       "done\n"
                       "zpty -w shell exit && zpty -r shell >/dev/null; cat completed\n");
    assert_string_equal(run_command(job, "zsh -f try.zsh").output,
                        "polykiln render\npolykiln build --share-flat\n"
                        "polykiln build --origin centre\npolykiln build -t gamecube\n");
}

/* Building it would take as long as the rest of the tests, so ninja only says what it would do. */
static void as_a_subproject_it_is_built_apart_and_before_the_models(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "wedge.obj", "");
    write_scratch_text(job, "CMakeLists.txt",
                       "cmake_minimum_required(VERSION 3.21)\n"
                       "project(game NONE)\n"
                       "add_subdirectory(\"" PK_SOURCE_FOLDER "\" tool)\n"
                       "polykiln_add_model(rom SOURCE wedge.obj OUTPUT wedge.z64)\n");
    command_result plan = run_command(job, "cmake -G Ninja -B out >&2 && ninja -C out -n -v rom");
    assert_command_succeeded(plan);
    assert_contains(strstr(plan.output, "--build . --target polykiln"),
                    "tool/host/polykiln build ");
}

static void without_apt_the_set_up_lists_only_what_is_missing(void **state)
{
    command_result listing = run_command(
        *state,
        "mkdir bin && ln -s $(which bash dirname sort) bin && ln -s /bin/true bin/file &&"
        "PATH=$PWD/bin '%s/scripts/setup' package",
        PK_SOURCE_FOLDER);
    assert_command_succeeded(listing);
    assert_string_equal(strchr(listing.errors, '\n'), "\n  dpkg-dev\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cmake_project_builds_its_models_again_when_their_settings_change),
        TEST(each_command_has_a_manual_page_with_its_options),
        TEST(bash_completes_commands_options_and_choices),
        TEST(zsh_completes_them_too),
        TEST(as_a_subproject_it_is_built_apart_and_before_the_models),
        TEST(without_apt_the_set_up_lists_only_what_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
