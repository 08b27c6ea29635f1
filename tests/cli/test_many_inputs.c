/* Several inputs in one run. */
#include "support/small_models.h"
#include "support/support.h"

/* The OBJ files go through Assimp, each in a process of its own. */
static void write_models(pk_job *job)
{
    copy_example(job, "logo.glb", "in/logo.glb");
    copy_example(job, "character.glb", "in/character.glb");
    for (int i = 0; i < 3; i++) {
        write_noise_png(job, pk_format(&job->arena, "in/skin%d.png", i), 16, i);
        write_textured_obj(job, pk_format(&job->arena, "in/flag%d", i),
                           pk_format(&job->arena, "skin%d.png", i));
    }
}

static void assert_like_single_runs(pk_job *job, const char *command, const char *inputs,
                                    const char *ending)
{
    assert_command_succeeded(run_command(
        job,
        "set -e; rm -rf out one; mkdir out; for input in %s; do name=${input#in/};"
        "  polykiln %s $input -o out/${name%%.*}%s --depfile out/${name%%.*}.d; done 2>one.log;"
        "mv out one; POLYKILN_THREADS=4 polykiln %s %s -o out/%%%s --depfile out/%%.d 2>all.log;"
        "diff -r one out >&2; test $(wc -l <one.log) = $(wc -l <all.log)",
        inputs, command, ending, command, inputs, ending));
}

static void each_input_gets_the_files_of_a_run_of_its_own(void **state)
{
    pk_job *job = *state;
    write_models(job);
    write_scratch_text(job, "s.json", "{\"size\": 99, \"materials\": {\"*\": {\"lit\": false}}}");
    assert_like_single_runs(job, "build -t n64 --settings s.json --clip-files", "in/*.glb in/*.obj",
                            ".c");
    assert_like_single_runs(job, "build", "in/*.glb in/flag0.obj", ".t3dm");
    assert_like_single_runs(job, "render -t wii --frames 2", "in/*.glb", ".gif");
    assert_like_single_runs(job, "info -t gamecube", "in/*.glb", ".json");
    assert_like_single_runs(job, "texture --mips", "in/*.png", ".tpl");
}

static void a_folder_takes_the_usual_form(void **state)
{
    pk_job *job = *state;
    write_models(job);
    assert_string_equal(run_command(job, "polykiln build in/*.glb -t wii -o a/b/ &&"
                                         "polykiln render a/b/*.bin -o a/b/ &&"
                                         "polykiln info a/b/logo.bin --json -o a/b/ && ls a/b")
                            .output,
                        "character.bin\ncharacter.png\nlogo.bin\nlogo.json\nlogo.png\n");
    assert_polykiln_refuses(job, 2, "texture in/*.png -t wii -o a/", "-o a/%.bin");
}

static void textures_still_gather_in_a_plain_name(void **state)
{
    pk_job *job = *state;
    write_models(job);
    assert_command_succeeded(run_command(job, "polykiln texture in/*.png -o 100%%%%.tpl"));
    assert_int_equal(pk_read32(read_file(job, scratch_path(job, "100%.tpl")).bytes.data + 4), 3);
}

static void a_percent_sign_from_the_input_s_name_or_in_a_folder_stays(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "5%/a%20b.glb");
    assert_string_equal(run_command(job, "polykiln build 5%%/*.glb -t n64 -o 5%%/a%%20b.bin &&"
                                         "polykiln build 5%%/*.glb -t n64 -o 5%%/%%.n64.bin &&"
                                         "polykiln build --text %% -t n64 -o 5%%/%%.bin; ls 5%%")
                            .output,
                        "%.bin\na%20b.bin\na%20b.glb\na%20b.n64.bin\n");
}

/* The inputs do not exist, so these faults are found before any is read. */
static void a_bad_command_line_is_refused_once_before_any_work(void **state)
{
    static const char *const cases[][2] = {
        {"build a.glb b.glb -t n64 -o out/x.c", "as in -o out/%.c"},
        {"build a.glb b.glb -t n64 -o out", "as in -o out/%.bin"},
        {"build a.glb b.glb c/a.obj -t n64 -o %.c", "'a.glb' and 'c/a.obj' would both write 'a.c'"},
        {"build a.glb b.glb -t n64 -o %.c --depfile ./%.c", "two outputs are both"},
        {"build a.glb b.glb -o out/", "say which console"},
        {"texture a.png b.png -t n64 -f cmpr -o %.bin", "no texture format"},
        {"texture a.png b.png -t n64 -o %.png", "would destroy an input"},
    };
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        command_result result = run_command(job, "polykiln %s", cases[i][0]);
        assert_contains(result.errors, cases[i][1]);
        assert_string_equal(strchr(result.errors, '\n'), "\n");
        assert_int_equal(result.status, 2);
    }
    assert_string_equal(run_command(job, "ls -A").output, ".errors\n");
}

static void a_failure_leaves_the_others_alone_and_messages_keep_their_order(void **state)
{
    pk_job *job = *state;
    write_models(job);
    write_scratch_text(job, "s.json", "{\"materials\": {\"skin\": {}}}");
    run_command(job, "mkdir out out/flag2.bin; echo older >out/logo.bin");
    command_result result = run_command(
        job, "POLYKILN_THREADS=5 polykiln build in/flag2.obj none.glb in/flag0.obj in/logo.glb "
             "in/flag1.obj -t n64 --settings s.json --bevel 0.1 -o out/ 2>log; echo $?;"
             "cut -d: -f2-3 log; cat out/logo.bin; ls out");
    assert_string_equal(result.output, "1\n note: in/flag2.obj\n error: in/flag2.obj\n"
                                       " error: none.glb\n note: in/flag0.obj\n"
                                       " error: in/logo.glb\n note: in/flag1.obj\n"
                                       " error: 3 of 5 inputs failed; the rest succeeded\n"
                                       "older\nflag0.bin\nflag1.bin\nflag2.bin\nlogo.bin\n");
}

static void one_input_s_output_never_replaces_another_s_texture_or_side_file(void **state)
{
    pk_job *job = *state;
    write_models(job);
    write_textured_obj(job, "in/flag0", "logo.png");
    run_command(job, "cp in/skin0.png in/logo.png");
    assert_polykiln_refuses(job, 2, "render in/logo.glb in/flag0.obj -t n64 -o in/",
                            "in/logo.glb: writing 'in/logo.png' would destroy an input");
    assert_command_succeeded(run_command(job, "cmp in/skin0.png in/logo.png && ls in/flag0.png"));

    run_command(job, "polykiln texture in/skin[01].png -o a.tpl;"
                     "polykiln texture in/skin2.png -o a.img1.tpl");
    assert_polykiln_refuses(job, 2, "texture a.tpl a.img1.tpl -o %.png",
                            "'a.tpl' and 'a.img1.tpl' would both write 'a.img1.png'");
}

static void make_reads_one_depfile_for_all_and_tries_a_failed_input_again(void **state)
{
    pk_job *job = *state;
    write_models(job);
    write_scratch_text(job, "Makefile", "%.bin:\n\t@echo $@\n-include all.d\n");
    static const char build[] = "polykiln build in/*.obj -t n64 -o %.bin --depfile all.d";
    static const char outdated[] = "MAKEFLAGS= make -s flag0.bin flag1.bin flag2.bin";
    assert_string_equal(
        run_command(job, "%s; touch -d tomorrow in/skin1.png; %s", build, outdated).output,
        "flag1.bin\n");
    assert_string_equal(run_command(job, "touch -d yesterday in/skin1.png; rm in/skin2.png; %s; %s",
                                    build, outdated)
                            .output,
                        "flag2.bin\n");
}

static void printed_reports_name_their_files(void **state)
{
    pk_job *job = *state;
    write_models(job);
    assert_command_succeeded(run_command(
        job, "polykiln build in/*.glb -t n64 -o ./ && polykiln info logo.bin character.bin >all &&"
             "{ echo '==> logo.bin <=='; polykiln info logo.bin; echo;"
             "  echo '==> character.bin <=='; polykiln info character.bin; } | cmp - all"));
    assert_command_succeeded(
        run_command(job, "polykiln info none.bin logo.bin character.bin --json >all;"
                         "one() { echo '{'; echo \"  \\\"file\\\": \\\"$1\\\",\"; polykiln info $1 "
                         "--json | sed '1d;$d'; };"
                         "{ echo '['; one logo.bin; echo '},'; one character.bin; printf "
                         "'}\\n]\\n'; } | cmp - all"));
}

/* `script` gives the command a terminal. */
static void progress_is_only_for_a_terminal(void **state)
{
    pk_job *job = *state;
    write_models(job);
    static const char build[] = "polykiln build in/*.glb -t wii -o out/";
    const char *shown = run_command(job, "script -qec '%s' /dev/null", build).output;
    assert_contains(shown, "2 of 2 inputs\r\x1B[K");
    assert_string_equal(run_command(job, "script -qec '%s -q' /dev/null", build).output, "");
    assert_null(strchr(run_command(job, "%s", build).errors, '\r'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_input_gets_the_files_of_a_run_of_its_own),
        TEST(a_folder_takes_the_usual_form),
        TEST(textures_still_gather_in_a_plain_name),
        TEST(a_percent_sign_from_the_input_s_name_or_in_a_folder_stays),
        TEST(a_bad_command_line_is_refused_once_before_any_work),
        TEST(a_failure_leaves_the_others_alone_and_messages_keep_their_order),
        TEST(one_input_s_output_never_replaces_another_s_texture_or_side_file),
        TEST(make_reads_one_depfile_for_all_and_tries_a_failed_input_again),
        TEST(printed_reports_name_their_files),
        TEST(progress_is_only_for_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
