/* Buffers, accessors and primitives. Expected values follow from the glTF 2.0 specification. */
#include "import/gltf_builder.h"

static pk_mesh import_mesh(gltf_builder *builder, const char *members)
{
    pk_scene scene = import_gltf(builder->job, finish_gltf(builder, members));
    assert_int_equal(scene.meshes.count, 1);
    return scene.meshes.items[0];
}

/* For meshes whose vertices differ in X. */
static void assert_corners(const pk_mesh *mesh, const char *xs)
{
    assert_int_equal(3 * mesh->triangle_count, strlen(xs));
    for (size_t i = 0; xs[i]; i++)
        assert_near(mesh->positions[mesh->indices[i]].x, xs[i] - '0', 0);
}

static void add_five_points(gltf_builder *builder)
{
    add_floats(builder, "VEC3", 0, 0, 0, 1, 1, 0, 2, 0, 0, 3, 1, 0, 4, 0, 0);
}

static void positions_alone_make_a_flat_mesh_of_the_default_material(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    pk_scene scene = import_gltf(*state, finish_gltf(&builder, TRIANGLE_MESH));
    const pk_mesh *mesh = &scene.meshes.items[0];
    assert_string_equal(mesh->name, "Hull");
    assert_floats(mesh->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_memory_equal(mesh->indices, ((uint32_t[]){0, 1, 2}), 12);
    assert_true(!mesh->normals && !mesh->uvs && !mesh->colors && !mesh->influences);
    assert_near(mesh->crease_degrees, 0, 0);
    assert_floats(&scene.materials.items[mesh->materials[0]].color, 1, 1, 1, 1);
    assert_int_equal(scene.nodes.items[0].mesh, 0);
}

static void indices_come_in_three_sizes(void **state)
{
    const pk_bytes lists[] = {BYTES_OF(uint8_t, 4, 2, 1), BYTES_OF(uint16_t, 4, 2, 1),
                              BYTES_OF(uint32_t, 4, 2, 1)};
    const int components[] = {UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT};
    for (size_t i = 0; i < PK_COUNT(lists); i++) {
        gltf_builder builder = begin_gltf(*state);
        add_five_points(&builder);
        add_array(&builder, "SCALAR", components[i], false, lists[i]);
        pk_mesh mesh = import_mesh(&builder, MESH_OF("{'attributes':{'POSITION':1},'indices':2}"));
        assert_corners(&mesh, "421");
        assert_int_equal(mesh.vertex_count, 3);
    }
}

static void strips_and_fans_keep_their_winding(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_five_points(&builder);
    add_array(&builder, "SCALAR", UNSIGNED_BYTE, false, BYTES_OF(uint8_t, 4, 3, 2, 1));
    pk_mesh mesh =
        import_mesh(&builder, MESH_OF("{'attributes':{'POSITION':1},'mode':5},"
                                      "{'attributes':{'POSITION':1},'mode':6},"
                                      "{'attributes':{'POSITION':1},'mode':5,'indices':2}"));
    assert_corners(&mesh, "012132234120230340432312");
}

static void points_and_lines_are_left_out_with_a_note(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    pk_mesh mesh = import_mesh(&builder, MESH_OF("{'attributes':{'POSITION':0},'mode':0},"
                                                 "{'attributes':{'POSITION':0}},"
                                                 "{'attributes':{'POSITION':0},'mode':3}"));
    assert_int_equal(mesh.triangle_count, 1);
    assert_contains(notes_of(*state), "mesh 'Hull': its points and lines are left out");
}

static void interleaved_attributes_follow_the_stride(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_view(&builder, BYTES_OF(float, 1, 2, 3, .1f, .2f, 4, 5, 6, .3f, .4f, 7, 8, 9, .5f, .6f),
             "'byteStride':20");
    add_accessor(&builder, "'bufferView':1,'type':'VEC3','componentType':5126,'count':3");
    add_accessor(&builder,
                 "'bufferView':1,'byteOffset':12,'type':'VEC2','componentType':5126,'count':3.0");
    pk_mesh mesh = import_mesh(&builder, MESH_OF("{'attributes':{'POSITION':1,'TEXCOORD_0':2}}"));
    assert_floats(mesh.positions, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    assert_floats(mesh.uvs, .1f, .2f, .3f, .4f, .5f, .6f);
}

#define SPARSE_VEC3                                                                \
    "'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':1,'indices':{" \
    "'bufferView':1,'componentType':5123},'values':{'bufferView':2,'byteOffset':4}}"

static void sparse_values_replace_those_of_a_view_or_zeros(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_view(&builder, BYTES_OF(uint16_t, 2), "");
    add_view(&builder, BYTES_OF(float, -1, 7, 8, 9), "");
    add_accessor(&builder, "'bufferView':0," SPARSE_VEC3);
    add_accessor(&builder, SPARSE_VEC3);
    pk_mesh mesh = import_mesh(&builder, MESH_OF("{'attributes':{'POSITION':1,'NORMAL':2}}"));
    assert_floats(mesh.positions, 0, 0, 0, 1, 0, 0, 7, 8, 9);
    assert_floats(mesh.normals, 0, 0, 0, 0, 0, 0, 7, 8, 9);
}

static void integers_are_normalised_only_where_the_file_says(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_array(&builder, "VEC3", SHORT, false, BYTES_OF(int16_t, -300, 0, 1, 0, 0, 0, 0, 0, 0));
    add_array(&builder, "VEC3", BYTE, true, BYTES_OF(int8_t, -128, -127, 127, 0, 0, 0, 0, 0, 0));
    add_array(&builder, "VEC2", SHORT, true, BYTES_OF(int16_t, -32768, 32767, 16384, 0, 0, 0));
    add_array(&builder, "VEC3", UNSIGNED_BYTE, true,
              BYTES_OF(uint8_t, 255, 51, 0, 0, 0, 0, 0, 0, 0));
    pk_mesh mesh = import_mesh(
        &builder, "'extensionsRequired':['KHR_mesh_quantization']," MESH_OF(
                      "{'attributes':{'POSITION':1,'NORMAL':2,'TEXCOORD_0':3,'COLOR_0':4}}"));
    assert_floats(mesh.positions, -300, 0, 1);
    assert_floats(mesh.normals, -1, -1, 1);
    assert_floats(mesh.uvs, -1, 1, 16384 / 32767.0f);
    assert_floats(mesh.colors, 1, .2f, 0, 1);
}

static void an_attribute_that_a_primitive_lacks_is_neutral(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    pk_mesh mesh =
        import_mesh(&builder, "'materials':[{},{}]," MESH_OF(
                                  "{'attributes':{'POSITION':0},'material':1},"
                                  "{'attributes':{'POSITION':0,'NORMAL':0,'COLOR_0':0}}"));
    assert_floats(&mesh.colors[1], 1, 1, 1, 1);
    assert_floats(&mesh.colors[4], 1, 0, 0, 1);
    assert_floats(&mesh.normals[1], 0, 0, 0);
    assert_floats(&mesh.normals[4], 1, 0, 0);
    assert_memory_equal(mesh.materials, ((uint32_t[]){1, 2}), 8);
}

static void morph_targets_stay_at_the_weights_of_the_node_or_the_mesh(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_floats(&builder, "VEC3", 0, 0, 4, 0, 0, 0, 0, 0, 0);
    pk_scene scene = import_gltf(
        *state,
        finish_gltf(&builder, "'nodes':[{'mesh':0},{'mesh':0,'weights':[1]},{'mesh':0}],"
                              "'meshes':[{'name':'Face','weights':[0.25],'primitives':[{"
                              "'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}]"));
    const pk_node *nodes = scene.nodes.items;
    assert_floats(scene.meshes.items[nodes[0].mesh].positions, 0, 0, 1, 1, 0, 0);
    assert_floats(scene.meshes.items[nodes[1].mesh].positions, 0, 0, 4, 1, 0, 0);
    assert_int_equal(nodes[2].mesh, nodes[0].mesh);
    assert_contains(notes_of(*state), "mesh 'Face': its morph targets are left out");
}

static void all_sets_of_weights_are_read_and_add_up_to_one(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_array(&builder, "VEC4", UNSIGNED_BYTE, false,
              BYTES_OF(uint8_t, 1, 99, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    add_floats(&builder, "VEC4", 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    add_array(&builder, "VEC4", UNSIGNED_SHORT, false,
              BYTES_OF(uint16_t, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    add_floats(&builder, "VEC4", 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    pk_mesh mesh = import_mesh(
        &builder, "'nodes':[{'mesh':0,'skin':0},{},{}],'skins':[{'joints':[0,1,2]}]," MESH_OF(
                      "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,"
                      "'WEIGHTS_1':4}}"));
    assert_int_equal(mesh.influences_per_vertex, 8);
    const pk_influence expected[16] = {[0] = {1, .75f}, [5] = {2, .25f}};
    assert_memory_equal(mesh.influences, expected, sizeof expected);
}

static pk_file model_with_buffer(pk_job *job, const char *start, const char *uri)
{
    return gltf_text(
        job, pk_format(&job->arena,
                       "%s{'asset':{'version':'2.0'},'buffers':[{'byteLength':10,'uri':'%s'}],"
                       "'bufferViews':[{'buffer':0,'byteLength':9}],'accessors':[{'bufferView':0,"
                       "'type':'VEC3','componentType':5121,'count':3}]," TRIANGLE_MESH "}",
                       start, uri));
}

static void buffers_come_from_files_and_data_uris(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "côté 1.bin", "foobar~~~!");
    write_scratch_text(job, "100%.bin", "foobar~~~!");
    const char *uris[] = {
        "c%C3%B4t%c3%a9%201.bin",
        "côté 1.bin",
        "100%.bin",
        "data:application/octet-stream;base64,Zm9vYmFyfn5+IQ==",
        "data:;base64,Zm9v\\r\\nYmFyfn5%2BIQ",
        "data:,foobar%7E~~!",
    };
    for (size_t i = 0; i < PK_COUNT(uris); i++) {
        const char *byte_order_mark = i % 2 ? "\xEF\xBB\xBF" : "";
        pk_scene scene = import_gltf(job, model_with_buffer(job, byte_order_mark, uris[i]));
        assert_floats(scene.meshes.items[0].positions, 'f', 'o', 'o', 'b', 'a', 'r', '~', '~', '~');
    }
    assert_contains(job->files_read.items[1], "côté 1.bin");
    write_scratch_text(job, "large.bin", "version https://git-lfs.github.com/spec/v1\n");
    assert_gltf_refused(job, model_with_buffer(job, "", "large.bin"), "git lfs pull");
    assert_gltf_refused(job, model_with_buffer(job, "", "lost.bin"), "lost.bin");
    assert_gltf_refused(job, model_with_buffer(job, "", "data:;base64,Zm9v"), "3 of 10 bytes");
    assert_gltf_refused(job, model_with_buffer(job, "", "data:;base64,Zm*v"), "not base64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(positions_alone_make_a_flat_mesh_of_the_default_material),
        TEST(indices_come_in_three_sizes),
        TEST(strips_and_fans_keep_their_winding),
        TEST(points_and_lines_are_left_out_with_a_note),
        TEST(interleaved_attributes_follow_the_stride),
        TEST(sparse_values_replace_those_of_a_view_or_zeros),
        TEST(integers_are_normalised_only_where_the_file_says),
        TEST(an_attribute_that_a_primitive_lacks_is_neutral),
        TEST(morph_targets_stay_at_the_weights_of_the_node_or_the_mesh),
        TEST(all_sets_of_weights_are_read_and_add_up_to_one),
        TEST(buffers_come_from_files_and_data_uris),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
