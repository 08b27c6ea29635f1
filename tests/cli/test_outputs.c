/* What is on the disk after a run, whatever befalls it. */
#include "support/fonts.h"
#include "support/small_models.h"
#include "support/support.h"

#define BUILD_ALL "polykiln build m.glb -t n64 --clip-files -o out/m.c --depfile out/m.d"

/* Every name in out/, and what its files hold. */
static const char *survey(pk_job *job)
{
    return run_command(job, "ls -A out; find out -type f -exec cksum {} + | sort").output;
}

/* A source, its header, clips and a depfile, all older. One clip is yet to be made. */
static void write_older_outputs(pk_job *job)
{
    copy_example(job, "character.glb", "m.glb");
    assert_command_succeeded(run_command(job, "mkdir out && " BUILD_ALL " && set out/*.clip &&"
                                              "rm $1 && for file in out/*; do echo >>$file; done"));
}

static void assert_changes_nothing(pk_job *job, const char *command, const char *message)
{
    const char *before = survey(job);
    command_result result = run_command(job, "%s", command);
    assert_contains(result.errors, message);
    assert_int_equal(result.status, 1);
    assert_string_equal(survey(job), before);
}

static void a_lack_of_space_leaves_the_older_outputs(void **state)
{
    pk_job *job = *state;
    write_older_outputs(job);
    assert_changes_nothing(job, "ulimit -f 8; " BUILD_ALL, "out/m.c: File too large");
    assert_changes_nothing(job, BUILD_ALL " --depfile /dev/full", "No space left");
}

static void an_obstacle_to_a_later_output_leaves_the_older_outputs(void **state)
{
    pk_job *job = *state;
    write_older_outputs(job);
    run_command(job, "ln -s loop loop; mkdir -m 555 locked; chmod 777 . out");
    assert_changes_nothing(job, BUILD_ALL " --depfile loop", "cannot write loop");
    /* Root ignores a folder's mode, unless it gives up the right to. */
    assert_changes_nothing(
        job,
        "$([ $(id -u) = 0 ] && echo setpriv --bounding-set=-dac_override) " BUILD_ALL
        " --depfile locked/m.d",
        "Permission denied");
    run_command(job, "rm out/m.h; mkdir out/m.h");
    assert_changes_nothing(job, BUILD_ALL, "out/m.h: Is a directory");
}

/* Two of the outputs are pipes. Once the first is read, the run waits for the second in the middle
 * of its writing. */
#define PAUSE_BUILD BUILD_ALL " & cat out/m.h >/dev/null; "

static void make_pipes(pk_job *job)
{
    run_command(job, "rm out/m.h out/m.d; mkfifo out/m.h out/m.d");
}

static void a_kill_in_mid_write_leaves_the_older_outputs_and_no_litter(void **state)
{
    pk_job *job = *state;
    write_older_outputs(job);
    make_pipes(job);
    assert_changes_nothing(job, PAUSE_BUILD "kill -TERM $!; wait $!; [ $? != 143 ]", "");
    assert_changes_nothing(job, PAUSE_BUILD "kill -KILL $!; wait $!; [ $? != 137 ]", "");
}

static void older_outputs_come_back_if_the_last_cannot_take_its_name(void **state)
{
    pk_job *job = *state;
    write_older_outputs(job);
    make_pipes(job);
    assert_changes_nothing(job,
                           PAUSE_BUILD "mv out/m.c .; mkdir out/m.c; cat out/m.d; wait $!;"
                                       "status=$?; rmdir out/m.c; mv m.c out; exit $status",
                           "out/m.c: Is a directory");
}

static void a_link_and_a_mode_outlast_the_file(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    assert_string_equal(
        run_command(job, "mkdir a b; ln -s ../b/real a/m.bin; for run in 1 2; do"
                         "  polykiln build m.glb -t n64 -o a/m.bin; stat -c %%F a/m.bin b/real;"
                         "  [ $run = 2 ] || chmod 640 b/real; done; stat -c %%a b/real; ls -A a b")
            .output,
        "symbolic link\nregular file\nsymbolic link\nregular file\n640\na:\nm.bin\n\nb:\nreal\n");
}

static void streams_are_written_in_place(void **state)
{
    pk_job *job = *state;
    copy_example(job, "character.glb", "m.glb");
    assert_command_succeeded(
        run_command(job, "polykiln build m.glb -t n64 -o m.bin --depfile /dev/null &&"
                         "polykiln build m.glb -t n64 -o /dev/stdout | cmp - m.bin &&"
                         "polykiln build m.glb m.glb -t n64 -o /dev/null && test -c /dev/null"));
    assert_string_equal(run_command(job, "{ echo before; polykiln build m.glb -t n64 -o m.bin "
                                         "--depfile /dev/stdout; echo after; } >log; cat log")
                            .output,
                        "before\nm.bin: \\\n  m.glb\n\nm.glb:\nafter\n");
    assert_polykiln_refuses(job, 2, "build m.glb -t n64 --clip-files -o /dev/null",
                            "can take only one");
    assert_polykiln_refuses(job, 2, "build m.glb -t n64 -o /dev/stdout >>m.glb",
                            "destroy an input");
}

static void a_closed_or_full_standard_output_is_a_failure(void **state)
{
    pk_job *job = *state;
    write_textured_obj(job, "m", "m.png");
    write_noise_png(job, "m.png", 8, 1);
    assert_polykiln_refuses(job, 1, "info m.obj -t n64 >&-", "cannot write to standard output");
    assert_polykiln_refuses(job, 1, "info m.obj -t n64 >/dev/full", "No space left");
    assert_polykiln_refuses(job, 1, "--help >/dev/full", "No space left");
    assert_polykiln_refuses(job, 1, "render m.obj -t n64 -o /dev/stdout >&-", "cannot write");
    assert_command_succeeded(
        run_command(job, "polykiln build m.obj -t n64 -o a.bin --bevel 1 <&- >&- 2>&- &&"
                         "polykiln build m.obj -t n64 -o b.bin && cmp a.bin b.bin"));
}

static void an_output_never_replaces_an_input(void **state)
{
    static const char *const cases[][2] = {
        {"ln -s m.glb out.bin", "build m.glb -t n64 -o out.bin"},
        {"ln m.glb out.bin", "build m.glb -t n64 -o out.bin"},
        {"ln -s . out", "build m.glb -t n64 -o x.bin --depfile out/./m.glb"},
        {"ln s.json out.h", "build m.glb -t n64 --settings s.json -o out.c"},
        {"ln s.json out.level", "build m.glb --static --collision --settings s.json -o out.t3dm"},
        {"ln m.glb out.0.sdata", "build m.glb -o out.t3dm"},
        {"ln m.glb out.walk.clip", "build m.glb -t wii --clip-files -o out.bin"},
        {"ln skin.png out.skin-0.sprite", "build flag.obj -o out.t3dm"},
        {":", "info m.glb -t n64 --settings s.json -o s.json"},
        {":", "build flag.obj -t n64 -o x.bin --depfile flag.mtl"},
        {":", "render flag.obj -t n64 -o skin.png"},
        {":", "render flag.obj -t n64 --ignore-materials -o skin.png"},
        {":", "render flag.obj -t n64 --settings bare.json -o skin.png"},
        {":", "texture list.scf -t wii -o skin.png"},
        {"cp " SANS_FONT " out.bin", "build --text A --font out.bin -t n64 -o out.bin"},
    };
    pk_job *job = *state;
    copy_example(job, "character.glb", "m.glb");
    write_textured_obj(job, "flag", "skin.png");
    write_noise_png(job, "skin.png", 8, 1);
    write_scratch_text(job, "s.json", "{}");
    write_scratch_text(job, "bare.json", "{\"materials\": {\"*\": {\"texture\": \"\"}}}");
    write_scratch_text(job, "list.scf", "<filepath=\"skin.png\" />");
    const char *before = run_command(job, "cksum *").output;
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        assert_command_succeeded(run_command(job, "%s", cases[i][0]));
        assert_polykiln_refuses(job, 2, cases[i][1], "would destroy an input");
        assert_string_equal(run_command(job, "rm -f out*; cksum *").output, before);
    }
}

static void a_header_replaces_only_one_that_polykiln_wrote(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    write_scratch_text(job, "player.h", "void jump(void);\n");
    assert_polykiln_refuses(job, 2, "build m.glb -t n64 -o player.c", "would replace 'player.h'");
    assert_string_equal(run_command(job, "cat player.*").output, "void jump(void);\n");
    for (int run = 0; run < 2; run++)
        assert_command_succeeded(run_command(job, "polykiln build m.glb -t n64 -o model.c"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_lack_of_space_leaves_the_older_outputs),
        TEST(an_obstacle_to_a_later_output_leaves_the_older_outputs),
        TEST(a_kill_in_mid_write_leaves_the_older_outputs_and_no_litter),
        TEST(older_outputs_come_back_if_the_last_cannot_take_its_name),
        TEST(a_link_and_a_mode_outlast_the_file),
        TEST(streams_are_written_in_place),
        TEST(a_closed_or_full_standard_output_is_a_failure),
        TEST(an_output_never_replaces_an_input),
        TEST(a_header_replaces_only_one_that_polykiln_wrote),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
