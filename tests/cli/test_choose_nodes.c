/* --only, --exclude and the node tree, through the program. */
#include "support/support.h"

#include <string.h>

#define KNIGHT_EXTRAS                                                                       \
    "--exclude '2H_*' --exclude '*Offhand' --exclude 'Badge*' --exclude 'Rect*' --exclude " \
    "'Spike*'"

static const char *knight(pk_job *job)
{
    int i = 0;
    while (strcmp(corpus_models[i].name, "knight") != 0)
        i++;
    return shared_path(job, corpus_models[i].path);
}

/* Three triangles, each in an object of its own. Only the last has a texture, which is missing. */
static void write_tools(pk_job *job)
{
    write_scratch_text(
        job, "tools.mtl",
        "newmtl steel\nKd 1 0 0\nnewmtl oak\nKd 0 1 0\nnewmtl hide\nmap_Kd no.png\n");
    write_scratch_text(job, "tools.obj",
                       "mtllib tools.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\n"
                       "o sword\nusemtl steel\nf 1 2 3\no shield\nusemtl oak\nf 1 3 4\n"
                       "o boot\nusemtl hide\nf 1/1 4/1 2/1\n");
}

static void leaving_nodes_out_equals_a_file_without_them(void **state)
{
    pk_job *job = *state;
    write_tools(job);
    write_scratch_text(job, "list.json", "{\"exclude\": [\"shield\"]}");
    assert_command_succeeded(run_command(
        job, "sed '/o shield/,$d' tools.obj > sword.obj && for t in n64 wii; do "
             "polykiln build sword.obj -t $t -o alone.bin && "
             "polykiln build tools.obj -t $t --only sword -o only.bin && cmp alone.bin only.bin && "
             "polykiln build tools.obj -t $t --only 's*' --exclude '*ld' -o both.bin && "
             "cmp alone.bin both.bin && "
             "polykiln build tools.obj -t $t --settings list.json --exclude boot -o list.bin && "
             "cmp alone.bin list.bin || exit 1; done"));
}

static void a_name_that_matches_nothing_gets_the_nearest(void **state)
{
    pk_job *job = *state;
    write_tools(job);
    assert_polykiln_refuses(job, 1, "build tools.obj -t n64 --only swrod -o a.bin",
                            "--only: no node is named 'swrod'; did you mean 'sword'?");
    assert_polykiln_refuses(job, 1, "build tools.obj -t n64 --exclude 'x*' -o a.bin",
                            "sword, shield, boot");
    assert_polykiln_refuses(job, 1, "build tools.obj -t n64 --exclude '*' -o a.bin",
                            "leave no node that has a mesh");
}

static void the_knight_keeps_no_name_of_what_he_leaves(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(
        job,
        "for t in n64 gamecube; do polykiln build %s -t $t --effort fast --clips "
        "Idle " KNIGHT_EXTRAS
        " -o k.bin && ! grep -aE '2H_Sword|Offhand|Badge|Rectangle|Spike' k.bin || exit 1; done",
        knight(job)));
}

static void a_skinned_mesh_keeps_its_bones_and_the_tree_shows_them(void **state)
{
    pk_job *job = *state;
    command_result result = run_command(
        job, "polykiln info %s -t n64 --effort fast --clips Idle --only Knight_Body", knight(job));
    assert_command_succeeded(result);
    assert_contains(result.output, "Knight_Body");
    assert_contains(result.output, "      hips");
    assert_null(strstr(result.output, "Sword"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(leaving_nodes_out_equals_a_file_without_them),
        TEST(a_name_that_matches_nothing_gets_the_nearest),
        TEST(the_knight_keeps_no_name_of_what_he_leaves),
        TEST(a_skinned_mesh_keeps_its_bones_and_the_tree_shows_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
