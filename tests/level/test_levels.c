/* From a file's nodes to what a game finds in the output. */
#include "runtime/common/polykiln_collision.h"
#include "runtime/common/polykiln_markers.h"
#include "support/support.h"
#include "target/block.h"

/* Mesh 0 is the floor (0, 0, 0), (0, 0, 1), (1, 0, 0). In `nodes`, ' stands for ". */
static void write_nodes(pk_job *job, const char *roots, const char *nodes)
{
    char *text = pk_format(
        &job->arena,
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[%s]}],'nodes':[%s],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}],"
        "'materials':[{'name':'stone'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
        "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'uri':'a.dat','byteLength':36}]}",
        roots, nodes);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    write_scratch_text(job, "a.gltf", text);
    const float corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 0};
    write_scratch(job, "a.dat", (pk_bytes){(const uint8_t *)corners, sizeof corners});
}

static command_result polykiln(pk_job *job, const char *arguments)
{
    command_result result = run_command(job, "polykiln %s", arguments);
    assert_command_succeeded(result);
    return result;
}

static const void *load(pk_job *job, const char *name, pk_block_header *header)
{
    pk_bytes bytes = read_file(job, scratch_path(job, name)).bytes;
    assert_true(pk_read_block_header(job, bytes, header));
    return PK_COPY(&job->arena, bytes.data, header->size_bytes);
}

static void assert_marker_at(const void *block, const char *name, pk_vec3 expected)
{
    const pk_marker *marker = pk_find_marker(block, name);
    assert_non_null(marker);
    float at[3];
    pk_marker_position(marker, at);
    assert_near(pk_length(pk_subtract((pk_vec3){at[0], at[1], at[2]}, expected)), 0, 0.01);
}

/* NULL if there is no floor below. */
static const char *surface_below(const void *block, float x, float z, float expected_height)
{
    const pk_collision *collision = pk_find_collision(block);
    pk_hit hit;
    if (!pk_find_floor(collision, (float[]){x, 30000, z}, &hit))
        return NULL;
    assert_near(hit.point[1], expected_height, 0.001);
    return pk_surface_name(collision, hit.surface);
}

static void assert_same_scene(const void *block)
{
    assert_marker_at(block, "Root", (pk_vec3){100, 0, 0});
    assert_marker_at(block, "Rig", (pk_vec3){500, 0, -100});
    assert_marker_at(block, "Épée_剣 tip", (pk_vec3){200, 300, 0});
    pk_matrix turned;
    pk_marker_matrix(pk_find_marker(block, "Épée_剣 tip"), &turned);
    assert_near(turned.rows[2][0], -1, 1e-5);
    assert_null(pk_find_marker(block, "WedgeMirror"));
    assert_null(pk_find_marker(block, "RootNode"));

    const pk_marker *wedge = pk_find_marker(block, "Wedge");
    assert_int_equal(pk_kind_of_marker(wedge), PK_MARKER_MESH);
    assert_string_equal(pk_marker_text(wedge, "collision"), "solid");
    assert_int_equal(pk_marker_integer(wedge, "hp", 0), 7);
    assert_near(pk_marker_number(wedge, "mass", 0), 1.5, 0);
    float spawn[3];
    assert_int_equal(pk_marker_numbers(wedge, "spawn", spawn, 3), 3);
    assert_memory_equal(spawn, ((float[]){1, 2, 3}), sizeof spawn);
    assert_null(pk_marker_text(wedge, "hp"));
    assert_near(pk_marker_number(wedge, "collision", -1), -1, 0);
    assert_null(pk_find_collision(block));
}

static void same_scene_has_the_markers_that_it_was_made_with(void **state)
{
    pk_job *job = *state;
    const char *cases[][2] = {{"scene.glb", "n64"}, {"scene_embedded.fbx", "wii"}};
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        polykiln(job, pk_format(&job->arena, "build '%s/%s' -t %s --scale 100 -o a.bin",
                                shared_path(job, "corpus/same_scene"), cases[i][0], cases[i][1]));
        assert_same_scene(load(job, "a.bin", &(pk_block_header){0}));
        assert_contains(polykiln(job, "info a.bin").output, "2, 3, 0");
    }
}

static void collision_nodes_collide_and_are_not_drawn(void **state)
{
    pk_job *job = *state;
    write_nodes(job, "0,1,2,4,5",
                "{'name':'seen','mesh':0},"
                "{'name':'coll_a','mesh':0,'translation':[2,1,0],'extras':{'surface':'ice'}},"
                "{'name':'@collision','children':[3]},{'mesh':0,'translation':[4,2,0]},"
                "{'name':'UCX_b','mesh':0,'translation':[7,3,0],'scale':[-1,1,1]},"
                "{'name':'wall','mesh':0,'translation':[40,4,0],'extras':{'ignore_render':1}}");
    for (int i = 0; i < 2; i++) {
        command_result built = polykiln(job, i ? "build a.gltf -t n64 --collision -o a.bin"
                                               : "build a.gltf -t wii --collision -o a.bin");
        assert_contains(built.errors, "not drawn");
        assert_contains(built.errors, "'UCX_b', 'wall'");
        pk_block_header header;
        const void *block = load(job, "a.bin", &header);
        float metre = header.units_per_metre;
        assert_near(metre, 512, 0); /* the most at which 41 m fits */
        assert_near(header.bounds.max.x, metre, 0);
        assert_null(surface_below(block, 0.2f * metre, 9, 0));
        assert_string_equal(surface_below(block, 2.2f * metre, 9, metre), "ice");
        assert_string_equal(surface_below(block, 4.2f * metre, 9, 2 * metre), "stone");
        assert_non_null(surface_below(block, 6.8f * metre, 9, 3 * metre));
        assert_non_null(surface_below(block, 40.2f * metre, 9, 4 * metre));
    }
    assert_contains(
        run_command(job, "polykiln build a.gltf -t n64 --collision --scale 1000 -o b.bin").errors,
        "do not fit 16 bits");
}

static void a_file_of_nothing_but_collision_is_drawn(void **state)
{
    write_nodes(*state, "0", "{'name':'coll_a','mesh':0}");
    assert_null(strstr(polykiln(*state, "build a.gltf -t n64 -o a.bin").errors, "not drawn"));
    write_nodes(*state, "0", "{'mesh':0,'extras':{'ignore_collision':true}}");
    assert_contains(run_command(*state, "polykiln info a.gltf -t n64 --collision").errors,
                    "--collision finds no faces");
}

static void the_visible_mesh_collides_where_it_is_drawn(void **state)
{
    pk_job *job = *state;
    write_nodes(job, "0,1,2",
                "{'mesh':0,'rotation':[0.70710678,0,0,0.70710678],'translation':[10,0,2]},"
                "{'mesh':0,'rotation':[0.70710678,0,0,0.70710678],'translation':[13,0,4],"
                "'extras':{'ignore_collision':1}},{'name':'start','translation':[10,0,5]}");
    polykiln(job, "build a.gltf --collision --up z --origin centre -o a.t3dm");
    polykiln(job, "build a.gltf --collision --up z --origin centre --scale 64 -t wii -o a.bin");
    for (int i = 0; i < 2; i++) {
        const void *block = load(job, i ? "a.level" : "a.bin", &(pk_block_header){0});
        assert_non_null(surface_below(block, -120, -24, -64));
        assert_null(surface_below(block, 72, -24, 64));
        assert_marker_at(block, "start", (pk_vec3){-128, 128, -32});
    }
    assert_contains(polykiln(job, "info a.level").output, "stone");
}

static void source_has_a_constant_for_each_marker(void **state)
{
    pk_job *job = *state;
    write_nodes(job, "0,1,2,3",
                "{'mesh':0},{'name':'coin'},{'name':'eye */','camera':0},"
                "{'name':'coin','extras':{'loot':[{'id':16777217}]}}");
    for (int i = 0; i < 2; i++) {
        polykiln(job, i ? "build a.gltf -t n64 --collision -o a.c"
                        : "build a.gltf -t wii --collision -o a.c");
        const char *header = run_command(job, "cat a.h").output;
        assert_contains(header, "A_MARKER_COUNT = 3,\n    A_MARKER_COIN = 0,");
        assert_contains(header, "A_MARKER_COIN_2 = 2,");
        assert_contains(header, "A_SURFACE_STONE = 0,");
    }
    assert_contains(run_command(job, "cat a.c").output, "const unsigned char a_level[");
    polykiln(job, "build a.gltf -t n64 -o a.bin");
    const void *block = load(job, "a.bin", &(pk_block_header){0});
    const pk_marker *second = pk_next_marker(block, pk_next_marker(block, NULL, "co"), "co");
    assert_int_equal(pk_marker_integer(second, "loot.0.id", 0), 16777217);
    assert_null(pk_next_marker(block, second, "co"));
    assert_int_equal(pk_kind_of_marker(pk_marker_at(block, 1)), PK_MARKER_CAMERA);
    polykiln(job, "build a.gltf -t n64 --no-markers -o a.bin");
    assert_int_equal(pk_marker_count(load(job, "a.bin", &(pk_block_header){0})), 0);
}

static void the_views_follow_the_collision_and_the_markers(void **state)
{
    pk_job *job = *state;
    for (int i = 0; i < 2; i++) {
        write_nodes(job, "0,1,2",
                    pk_format(&job->arena,
                              "{'mesh':0},{'name':'coll_a','mesh':0,'scale':[0.%d,1,1]},"
                              "{'name':'start','translation':[0.%d,0,0]}",
                              3 + 4 * i, 3 + 4 * i));
        assert_command_succeeded(
            run_command(job,
                        "for show in picture collision markers; do "
                        "polykiln render a.gltf -t n64 --show $show -o ${show}%d.png || exit; done",
                        i));
    }
    assert_command_succeeded(run_command(job, "cmp picture0.png picture1.png"));
    assert_int_equal(run_command(job, "cmp collision0.png collision1.png").status, 1);
    assert_int_equal(run_command(job, "cmp markers0.png markers1.png").status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(same_scene_has_the_markers_that_it_was_made_with),
        TEST(collision_nodes_collide_and_are_not_drawn),
        TEST(a_file_of_nothing_but_collision_is_drawn),
        TEST(the_visible_mesh_collides_where_it_is_drawn),
        TEST(source_has_a_constant_for_each_marker),
        TEST(the_views_follow_the_collision_and_the_markers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
