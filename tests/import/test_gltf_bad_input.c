/* A bad file gets a message with the place and the cause, and no file makes a broken scene. */
#include "base/random.h"
#include "import/gltf_builder.h"

#include <ctype.h>

static gltf_builder begin_with_spare_parts(pk_job *job)
{
    gltf_builder builder = begin_gltf(job);
    /* 1 */ add_array(&builder, "SCALAR", UNSIGNED_BYTE, false, BYTES_OF(uint8_t, 0, 1, 3));
    /* 2 */ add_floats(&builder, "VEC3", 0, 0, 0, 1, NAN, 0, 0, 1, 0);
    /* 3 */ add_floats(&builder, "SCALAR", 0, 2, 1);
    /* 4 */ add_array(&builder, "VEC4", UNSIGNED_BYTE, false, BYTES_OF(uint8_t, 1, [11] = 0));
    /* 5 */ add_floats(&builder, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    /* 6 */ add_accessor(&builder, "'bufferView':0,'type':'VEC3','componentType':5126,'count':6");
    /* 7 */ add_accessor(&builder, "'type':'VEC3','componentType':5126,'count':2");
    /* 8 */ add_accessor(&builder, "'type':'VEC3','componentType':5126,'count':4000000002");
    /* 9 */ add_accessor(&builder, "'type':'SCALAR','componentType':5126,'count':4000000002");
    /* 10 */ add_accessor(&builder, "'type':'VEC3','componentType':5126,'count':6000003");
    /* 11 */ add_accessor(&builder, "'type':'SCALAR','componentType':5121,'count':3");
    /* 12 */ add_accessor(&builder, "'type':'VEC3','componentType':5126,'count':4000000002,"
                                    "'sparse':{'count':1,'values':{'bufferView':0},"
                                    "'indices':{'bufferView':1,'componentType':5121}}");
    /* 13 */ add_accessor(&builder, "'type':'VEC3','componentType':5126,'count':200000");
    return builder;
}

#define CLIP_OF(sampler)                                                          \
    "'nodes':[{'name':'Arm'}],'animations':[{'name':'Wave','samplers':[{" sampler \
    "}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]"

#define INSTANCES(attributes)                                                               \
    "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes \
    "}}}}]," TRIANGLE_MESH

static const struct {
    const char *members, *message;
} faults[] = {
    {MESH_OF("{'attributes':{'POSITION':0},'indices':1}"),
     "mesh 'Hull': entry 2 of \"indices\" is out of range"},
    {MESH_OF("{'attributes':{'POSITION':2}}"), "mesh 'Hull': a value of \"POSITION\" is NaN"},
    {MESH_OF("{'attributes':{'POSITION':0},'indices':3}"), "must hold unsigned integers"},
    {MESH_OF("{'attributes':{'POSITION':5}}"), "have 4 components where 3 are needed"},
    {MESH_OF("{'attributes':{'POSITION':6}}"), "reaches past the end of buffer view 0"},
    {MESH_OF("{'attributes':{'POSITION':7}}"), "2 corners do not make whole triangles"},
    {MESH_OF("{'attributes':{'POSITION':0,'NORMAL':7}}"), "\"NORMAL\" has 2 elements"},
    {MESH_OF("{'attributes':{'POSITION':99}}"), "mesh 'Hull': accessor 99 is out of range"},
    {MESH_OF("{'attributes':{'POSITION':-1}}"), "not a whole number"},
    {MESH_OF("{'attributes':{'POSITION':0},'material':0}"), "material 0 is out of range"},
    {MESH_OF("{'attributes':{'POSITION':0},'mode':7}"), "\"mode\" cannot be 7"},
    {MESH_OF("{'attributes':{'POSITION':0,'JOINTS_0':4}}"), "\"WEIGHTS_0\" is missing"},
    {"'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]," MESH_OF(
         "{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5}}"),
     "mesh 'Hull': a joint is out of range"},
    {"'nodes':[{'name':'A','children':[1]},{'children':[0]}]", "node 'A': it is its own ancestor"},
    {"'nodes':[{'children':[0]}]", "cycle"},
    {"'nodes':[{'children':[2]},{'children':[2]},{}]", "node 2: it has two parents"},
    {"'nodes':[{'scale':[1,1]}]", "node 0: \"scale\" must hold 3 finite numbers"},
    {"'nodes':[{'translation':[1e300,0,0]}]", "3 finite numbers"},
    {"'nodes':[{'translation':[NaN,0,0]}]", "bad JSON at line 1"},
    {"'nodes':[7]", "node 0 must be an object"},
    {"'scene':1,'scenes':[{}]", "scene 1 is out of range"},
    {"'materials':[{'name':'Glass','alphaMode':'ADD'}]", "material 'Glass': \"alphaMode\" cannot"},
    {CLIP_OF("'input':3,'output':0"), "clip 'Wave': the key times of node 'Arm' run backwards"},
    {CLIP_OF("'input':3,'output':7"), "clip 'Wave': a track has 2 values for 3 key times"},
    {"'extensionsRequired':['KHR_draco_mesh_compression']",
     "KHR_draco_mesh_compression, which polykiln does not read; export without it: in Blender"},
    {"'extensionsRequired':['ACME_voxels']", "ACME_voxels"},

    {MESH_OF("{'attributes':{'POSITION':8}}"), "mesh 'Hull': it takes the scene past the limit"},
    {"'nodes':[{'mesh':0},{'mesh':0}]," MESH_OF("{'attributes':{'POSITION':10}}"),
     "limit of 4000000 triangles"},
    {MESH_OF("{'attributes':{'POSITION':8},'indices':11,'targets':[{}]}"), "limit of 16 MB"},
    {MESH_OF("{'attributes':{'POSITION':12}}"), "limit of 16 MB"},
    {MESH_OF("{'attributes':{'POSITION':10}}"), "2000001 triangles, past the limit of 500000"},
    {INSTANCES("'SCALE':8"), "limit of 4000000 triangles"},
    {INSTANCES("'SCALE':13"), "limit of 200000 nodes"},
    {INSTANCES("'SCALE':0,'TRANSLATION':7"), "\"TRANSLATION\" has 2 elements for 3 instances"},
    {CLIP_OF("'input':9,'output':8"), "limit of 20000000 keys"},
};

static void each_fault_is_named(void **state)
{
    for (size_t i = 0; i < PK_COUNT(faults); i++) {
        gltf_builder builder = begin_with_spare_parts(*state);
        assert_gltf_refused(*state, finish_gltf(&builder, faults[i].members), faults[i].message);
    }
}

static pk_file with_empty_items(pk_job *job, const char *key, int count)
{
    pk_writer json = {.arena = &job->arena};
    pk_print(&json, "{'asset':{'version':'2.0'},'%s':[{}", key);
    for (int i = 1; i < count; i++)
        pk_put_text(&json, ",{}");
    pk_put_text(&json, "]}");
    return gltf_text(job, pk_written_text(&json));
}

static void too_many_nodes_or_materials_are_refused(void **state)
{
    assert_gltf_refused(*state, with_empty_items(*state, "nodes", 200001), "limit is 200000");
    assert_gltf_refused(*state, with_empty_items(*state, "materials", 10001), "limit is 10000");
    assert_gltf_refused(*state, with_empty_items(*state, "images", 10001), "limit is 10000");
    assert_gltf_refused(*state, with_empty_items(*state, "animations", 4097), "limit is 4096");
}

static void positions_with_no_data_are_never_decoded(void **state)
{
    gltf_builder builder = begin_gltf(*state);
    add_accessor(&builder, "'type':'VEC3','componentType':5126,'count':1200000");
    pk_file file = finish_gltf(&builder, MESH_OF("{'attributes':{'POSITION':1}}"));
    assert_int_equal(import_gltf(*state, file).meshes.count, 0);
    assert_contains(notes_of(*state), "mesh 'Hull': it is left out, as its positions have no data");
}

static void many_users_of_a_large_skin_are_refused(void **state)
{
    gltf_builder builder = begin_with_spare_parts(*state);
    pk_writer json = {.arena = &builder.job->arena};
    pk_put_text(&json, MESH_OF("{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5}}"));
    for (int i = 0; i < 1000; i++)
        pk_print(&json, "%s{'mesh':0,'skin':0}", i ? "," : ",'nodes':[");
    for (int i = 0; i < 1000; i++)
        pk_print(&json, "%s%d", i ? "," : "],'skins':[{'joints':[", i);
    pk_put_text(&json, "]}]");
    assert_gltf_refused(*state, finish_gltf(&builder, pk_written_text(&json)), "limit of 16 MB");
}

static void other_files_are_told_apart(void **state)
{
    pk_job *job = *state;
    assert_gltf_refused(job, gltf_text(job, ""), "empty");
    assert_gltf_refused(job, gltf_text(job, "ply\nformat ascii 1.0"), "not glTF");
    assert_gltf_refused(job, gltf_text(job, "{'name':'x'}"), "not glTF");
    assert_gltf_refused(job, gltf_text(job, "{'asset':{'version':'3.0'}}"), "glTF 3.0 is unknown");

    const pk_file old[] = {
        gltf_text(job, "{'asset':{'version':'1.0'}}"),
        gltf_text(job, "{'meshes':{'box':{}}}"),
        {"old.glb", BYTES_OF(uint8_t, 'g', 'l', 'T', 'F', 1, 0, 0, 0, 12, 0, 0, 0)},
    };
    for (size_t i = 0; i < PK_COUNT(old); i++)
        assert_int_equal(pk_import_gltf(job, old[i], false, &(pk_scene){0}), PK_GLTF_VERSION_1);
    assert_job_succeeded(job);
}

static pk_file model_with_everything(pk_job *job)
{
    gltf_builder builder = begin_gltf(job);
    add_array(&builder, "SCALAR", UNSIGNED_BYTE, false, BYTES_OF(uint8_t, 0, 1, 2));
    add_array(&builder, "VEC4", UNSIGNED_BYTE, false, BYTES_OF(uint8_t, 1, [11] = 0));
    add_floats(&builder, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    add_floats(&builder, "SCALAR", 0, 1, 2);
    add_accessor(&builder, "'type':'VEC2','componentType':5123,'count':3,'sparse':{'count':2,"
                           "'values':{'bufferView':0},"
                           "'indices':{'bufferView':1,'componentType':5121}}");
    return finish_gltf(
        &builder,
        "'scene':0,'scenes':[{'nodes':[0,1]}],'skins':[{'joints':[1,2]}],"
        "'nodes':[{'mesh':0,'skin':0,'weights':[1]},{'children':[2]},{'mesh':0,'scale':[1,2,3],"
        "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0,'ROTATION':3}}}}],"
        "'images':[{'bufferView':3}],'textures':[{'source':0}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':0}}}],"
        "'animations':[{'samplers':[{'input':4,'output':3}],"
        "'channels':[{'sampler':0,'target':{'node':2,'path':'rotation'}}]}]," MESH_OF(
            "{'attributes':{'POSITION':0,'NORMAL':0,'TEXCOORD_0':5,'COLOR_0':3,'JOINTS_0':2,"
            "'WEIGHTS_0':3},'indices':1,'mode':4,'material':0,'targets':[{'POSITION':0}]},"
            "{'attributes':{'POSITION':0},'mode':5}"));
}

static void assert_mesh_is_sound(const pk_scene *scene, const pk_mesh *mesh, uint32_t skin)
{
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        assert_true(mesh->indices[i] < mesh->vertex_count);
        assert_true(pk_is_finite(mesh->positions[mesh->indices[i]]));
        assert_true(mesh->materials[i / 3] < scene->materials.count);
    }
    for (uint32_t i = 0; skin != PK_NONE && i < mesh->vertex_count * mesh->influences_per_vertex;
         i++)
        assert_true(mesh->influences[i].joint < scene->skins.items[skin].joint_count);
}

static void assert_scene_is_sound(const pk_scene *scene)
{
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        assert_true(node->parent == PK_NONE || node->parent < i);
        assert_true(node->mesh == PK_NONE || node->mesh < scene->meshes.count);
        assert_true(node->skin == PK_NONE || node->skin < scene->skins.count);
        if (node->mesh != PK_NONE)
            assert_mesh_is_sound(scene, &scene->meshes.items[node->mesh], node->skin);
    }
    for (uint32_t i = 0; i < scene->skins.count; i++)
        for (uint32_t k = 0; k < scene->skins.items[i].joint_count; k++)
            assert_true(scene->skins.items[i].joints[k] < scene->nodes.count);
    for (uint32_t i = 0; i < scene->clips.count; i++)
        for (uint32_t k = 0; k < scene->clips.items[i].tracks.count; k++)
            assert_true(scene->clips.items[i].tracks.items[k].node < scene->nodes.count);
}

/* Reads the first `size` bytes with some changed at random. Digits stay digits, so that much of the
 * damage gets past the JSON parser. */
static pk_gltf_result import_damaged(pk_file file, size_t size, uint32_t changes, pk_random *random)
{
    pk_job job = pk_make_job();
    uint8_t *bytes = PK_COPY(&job.arena, file.bytes.data, size);
    while (changes > 0) {
        uint8_t *at = &bytes[pk_random_below(random, (uint32_t)size)];
        if (isdigit(*at))
            *at = (uint8_t)('0' + pk_random_below(random, 10));
        else if (!isprint(*at) || pk_random_below(random, 8) == 0)
            *at = (uint8_t)pk_random_bits(random);
        else
            continue;
        changes--;
    }
    pk_scene scene = {0};
    pk_gltf_result result =
        pk_import_gltf(&job, (pk_file){file.path, {bytes, size}}, false, &scene);
    assert_int_equal(result == PK_GLTF_FAILED, job.error != NULL);
    if (result == PK_GLTF_READ)
        assert_scene_is_sound(&scene);
    pk_release(&job.arena);
    return result;
}

static void every_truncation_is_refused(void **state)
{
    const pk_file files[] = {
        model_with_everything(*state),
        gltf_text(*state, "{'asset':{'version':'2.0'},'nodes':[{'name':'é','scale':[1,2,3]}]}"),
    };
    for (size_t i = 0; i < PK_COUNT(files); i++) {
        import_gltf(*state, files[i]);
        for (size_t size = 0; size < files[i].bytes.size; size++)
            assert_int_equal(import_damaged(files[i], size, 0, NULL), PK_GLTF_FAILED);
    }
}

static void assert_survives_damage(pk_file file)
{
    enum { TRIALS = 4000 };
    pk_random random = {1};
    int read = 0;
    for (uint32_t i = 0; i < TRIALS; i++)
        read += import_damaged(file, file.bytes.size, 1 + i % 3, &random) == PK_GLTF_READ;
    assert_in_range(read, TRIALS / 20, TRIALS - TRIALS / 20);
}

static void a_damaged_file_gives_an_error_or_a_sound_scene(void **state)
{
    assert_survives_damage(model_with_everything(*state));
}

static void a_damaged_compressed_file_gives_an_error_or_a_sound_scene(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "in.obj",
                       "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 1\nvn 0 0 1\nf 1//1 2//1 4//1 3//1\n");
    assert_command_succeeded(run_command(job, "gltfpack -cc -i in.obj -o out.glb"));
    assert_survives_damage(read_file(job, scratch_path(job, "out.glb")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_fault_is_named),
        TEST(too_many_nodes_or_materials_are_refused),
        TEST(positions_with_no_data_are_never_decoded),
        TEST(many_users_of_a_large_skin_are_refused),
        TEST(other_files_are_told_apart),
        TEST(every_truncation_is_refused),
        TEST(a_damaged_file_gives_an_error_or_a_sound_scene),
        TEST(a_damaged_compressed_file_gives_an_error_or_a_sound_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
