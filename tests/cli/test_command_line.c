/* The program as a makefile sees it: statuses, messages, and what is left on disk. */
#include "support/support.h"

static void a_bad_command_line_exits_with_2_and_says_what_to_type(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    static const char *const cases[][2] = {
        {"", "--help"},
        {"biuld m.glb", "did you mean 'build'?"},
        {"build m.glb -t n64", "-o"},
        {"build -t n64 -o m.bin", "no input"},
        {"help biuld", "did you mean 'build'?"},
        {"--verison", "did you mean '--version'?"},
        {"m.glb -o m.z64", "the command comes first"},
        {"build m.glb -t n46 -o m.bin", "did you mean 'n64'?"},
        {"build m.glb -t n64 -output m.bin", "did you mean '--output'?"},
        {"build m.glb -t n64 -o m.bin --tri 9", "did you mean '--triangles'?"},
        {"build m.glb -t n64 -o m.bin --frames 9", "an option of 'render', not of 'build'"},
        {"build m.glb -t n64 -o m.bin --xyzzy", "'polykiln build --help' lists them"},
        {"texture m.png -o m.tpl --wrap miror", "did you mean 'mirror'?"},
        {"build m.glb -t n64 -o m.exe", "n64 takes .bin .c"},
        {"build m.glb -t n64 -o m.bin --scael 2", "did you mean '--scale'?"},
        {"build m.glb -t n64 -o m.bin --scale", "--scale needs a value"},
        {"build m.glb -t n64 -o m.bin --scale 1,5", "--scale takes a number"},
        {"build m.glb -t n64 -o m.bin --scale nan", "--scale takes a number"},
        {"build m.glb -t n64 -o m.bin --scale 2 --size 9", "give one of them"},
        {"build m.glb -t n64 -o m.bin --segment=16", "from 1 to 15"},
        {"build m.glb -t n64 -o m.bin --origin center", "did you mean 'centre'?"},
        {"build m.glb -t n64 -o m.bin --static=no", "takes no value"},
        {"info m.glb --json --disassemble", "not both"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++)
        assert_polykiln_refuses(job, 2, cases[i][0], cases[i][1]);
    assert_string_equal(run_command(job, "ls").output, "m.glb\n");
}

static void a_bad_input_exits_with_1_and_leaves_the_older_output(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    run_command(job, "head -c 900 m.glb >cut.glb; : >empty.glb; mkdir d.glb; mkfifo pipe.glb;"
                     "echo older >m.c");
    static const char *const inputs[] = {"cut.glb", "empty.glb", "d.glb", "pipe.glb", "none.glb"};
    for (size_t i = 0; i < PK_COUNT(inputs); i++)
        assert_polykiln_refuses(job, 1, pk_format(&job->arena, "build %s -t n64 -o m.c", inputs[i]),
                                inputs[i]);
    assert_polykiln_refuses(job, 1, "build m.glb -t n64 -o m.c --depfile nowhere/m.d",
                            "nowhere/m.d");
    assert_string_equal(run_command(job, "cat m.c; ls m.*").output, "older\nm.c\nm.glb\n");
}

static void help_has_examples_however_it_is_asked_for(void **state)
{
    pk_job *job = *state;
    static const char *const commands[] = {"build", "texture", "render", "view", "info"};
    for (size_t i = 0; i < PK_COUNT(commands); i++) {
        const char *help = run_command(job, "polykiln %s --help", commands[i]).output;
        assert_contains(help, pk_format(&job->arena, "examples:\n  polykiln %s ", commands[i]));
        assert_string_equal(run_command(job, "polykiln help %s", commands[i]).output, help);
        assert_string_equal(run_command(job, "polykiln %s x -t y -h --z", commands[i]).output,
                            help);
    }
}

static void the_command_line_wins_over_the_settings(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    write_scratch_text(job, "s.json",
                       "\xEF\xBB\xBF{\r\n\"size\": 300, \"segment\": 6, \"share_flat\": true}\r\n");
    assert_command_succeeded(
        run_command(job, "polykiln build m.glb -t n64 -o a.bin --scale 50 --settings s.json &&"
                         "polykiln build m.glb -t n64 -o b.bin --scale 50 --segment 6 --share-flat "
                         "&& cmp a.bin b.bin"));
}

static void settings_override_materials(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    write_scratch_text(
        job, "s.json",
        "{\"materials\": {\"*\": {\"color\": \"#123456\", \"emission\": [0, 0, 0]}}}");
    assert_contains(
        run_command(job, "polykiln info m.glb -t n64 --settings s.json --disassemble").output,
        "18, 52, 86");
}

static void a_mistake_in_the_settings_is_named(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    static const char *const cases[][2] = {
        {"{\"scale\": 1,\n}", "s.json: bad JSON at line 2"},
        {"{\"material\": {}}", "did you mean 'materials'?"},
        {"{\"scale\": \"big\"}", "\"scale\" takes a number"},
        {"{\"materials\": {\"Nothing\": {}}}", "no material 'Nothing'"},
        {"{\"materials\": {\"*\": {\"colour\": \"#000000\"}}}", "did you mean 'color'?"},
        {"{\"materials\": {\"*\": {\"color\": [255, 0, 0]}}}", "from 0 to 1"},
        {"{\"materials\": {\"*\": {\"texture\": \"gone.png\"}}}", "gone.png"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        write_scratch_text(job, "s.json", cases[i][0]);
        assert_polykiln_refuses(job, 1, "build m.glb -t n64 -o m.bin --settings s.json",
                                cases[i][1]);
    }
}

static void info_says_the_same_of_a_block_and_of_its_source(void **state)
{
    pk_job *job = *state;
    copy_example(job, "logo.glb", "m.glb");
    command_result of_block =
        run_command(job, "polykiln build m.glb -t n64 -o m.bin && polykiln info m.bin");
    assert_contains(of_block.output, "triangles");
    assert_contains(run_command(job, "polykiln info m.glb -t n64").output, of_block.output);
    assert_contains(run_command(job, "polykiln info m.bin --yaw 3 --triangles 9").errors,
                    "--triangles is left out");
    assert_polykiln_refuses(job, 1, "build m.bin -t n64 -o again.bin", "compiled already");
    run_command(job, "polykiln build m.glb -t wii -o m.dff");
    assert_polykiln_refuses(job, 1, "info m.dff", "give the .bin, or the source");
}

static void only_a_console_that_shows_a_specular_map_needs_its_file(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "m.obj",
                       "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                       "f 1/1 2/1 3/1\n");
    write_scratch_text(job, "m.mtl", "newmtl a\nillum 2\nKs 1 1 1\nNs 50\nmap_Ks gone.png\n");
    assert_int_equal(run_command(job, "polykiln build m.obj -t n64 -o m.bin").status, 0);
    assert_polykiln_refuses(job, 1, "build m.obj -t wii -o m.bin", "gone.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_bad_command_line_exits_with_2_and_says_what_to_type),
        TEST(a_bad_input_exits_with_1_and_leaves_the_older_output),
        TEST(help_has_examples_however_it_is_asked_for),
        TEST(the_command_line_wins_over_the_settings),
        TEST(settings_override_materials),
        TEST(a_mistake_in_the_settings_is_named),
        TEST(info_says_the_same_of_a_block_and_of_its_source),
        TEST(only_a_console_that_shows_a_specular_map_needs_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
