/* Small files of the formats that Assimp reads: as people save them, and as they go wrong. */
#include "support/support.h"

#include "driver/driver.h"
#include "import/model.h"
#include "import/wire.h"
#include "passes/pose.h"
#include "passes/tracks.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define PLY_HEADER                                                                  \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n" \
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
#define STL_FACET                                                              \
    "facet normal 0 0 -1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 " \
    "0\nendloop\nendfacet\n"

#define assert_vector(actual, ...) \
    assert_near(pk_length(pk_subtract(actual, (pk_vec3){__VA_ARGS__})), 0, 1e-4)

static pk_scene try_import(pk_job *job, const char *name, const char *text)
{
    pk_scene scene = {0};
    pk_file file = read_file(job, write_scratch_text(job, name, text));
    job->files_read.count = 0;
    bool succeeded = pk_import_model(job, file, false, &scene);
    assert_int_equal(succeeded, !job->error);
    return scene;
}

static pk_scene import(pk_job *job, const char *name, const char *text)
{
    pk_scene scene = try_import(job, name, text);
    assert_job_succeeded(job);
    return scene;
}

static const pk_mesh *lower(pk_job *job, pk_scene scene)
{
    pk_options options = pk_default_options();
    options.up = PK_UP_Y;
    assert_true(pk_lower_meshes(job, &options, &scene));
    return scene.meshes.items;
}

static void a_bad_file_gets_its_true_cause(void **state)
{
    static const struct {
        const char *name, *text, *cause;
    } cases[] = {
        {"a.fbx", "", "the file is empty"},
        {"a.blend", "(compressed)", "File > Export > glTF 2.0"},
        {"a.fbx", "BLENDER-v304", "File > Export > glTF 2.0"},
        {"a.glb", "\x89PNG\r\n\x1A\n", "a PNG image"},
        {"a.obj", "PK\3\4", "a zip archive"},
        {"a.obj", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"a.glb", "ply\nformat ascii 1.0\nelement ver", "a PLY file"},
        {"a.txt", TRIANGLE, "does not end like that of a model"},
        {"a.obj", "Dear reader,\nthis is a letter.\n", "not an OBJ file"},
        {"a.obj", "\xFF\xFEv", "UTF-16"},
        {"a.obj", TRIANGLE, "no faces"},
        {"a.obj", "v 0 0 0\nv 1 0", "line 2 is incomplete"},
        {"a.obj", TRIANGLE "f 1 2 3\nf 1 2", "line 5 is incomplete"},
        {"a.obj", TRIANGLE "vn 0 0 1\nf 1//1 2//1 3/", "line 5 is incomplete"},
        {"a.obj", TRIANGLE "f 1 2 4\n", "line 4: a vertex index is out of range"},
        {"a.obj", TRIANGLE "f -1 -2 -4\n", "line 4: a vertex index is out of range"},
        {"a.obj", TRIANGLE "f 0 1 2\n", "they count from 1"},
        {"a.obj", TRIANGLE "vt 0 0\nf 1/1 2/1 3/2\n", "line 5: a UV index is out of range"},
        {"a.obj", TRIANGLE "v nan 0 0\nf 1 2 4\n", "line 4 has a number that is NaN"},
        {"a.obj", TRIANGLE "vt inf 0\nf 1/1 2/1 3/1\n", "line 4 has a number that is NaN"},
        {"a.ply", "ply\nformat ascii 1.0\nelement ver", "ends inside the PLY header"},
        {"a.ply", PLY_HEADER "0 0 0\n1 0 0\n0 1 0\n3 0 1", "0 of its 1 'face' records"},
        {"a.ply", PLY_HEADER "0 0 0\n1 0 0\n0 1 0\n3 0 1 9\n", "index that is out of range"},
        {"a.ply", PLY_HEADER "0 0 0\n1 0 0\n0 nan 0\n3 0 1 2\n",
         "mesh 'a' has a position that is NaN"},
        {"a.stl", "solid a\n" STL_FACET, "does not end with 'endsolid'"},
        {"a.amf", "<amf><constellation><instance/><instance/>", "several instances"},
        {"a.dae", "<COLLADA><asset>", "damaged"},
    };
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        try_import(job, cases[i].name, cases[i].text);
        assert_failed_with(job, cases[i].cause);
    }
}

static void an_obj_reads_the_same_however_it_was_saved(void **state)
{
    static const struct {
        const char *name, *model, *library_name, *library;
    } cases[] = {
        {"a.obj", "mtllib a.mtl\n" TRIANGLE "usemtl Red 赤\nf 1 2 3\n", "a.mtl",
         "newmtl Red 赤\nKd 0.5 0 0\n"},
        {"B 模型.OBJ",
         "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nmtllib b 模型.mtl\r\nusemtl Red 赤 \r\nf 1 "
         "2 3",
         "B 模型.MTL", "\xEF\xBB\xBFnewmtl Red 赤\r\nKd 0.5 0 0"},
        {"c.obj",
         "mtllib C:\\Models\\paints.mtl\r  v\t0 0 0 1\r\tv 1 \\\r0 0\rv 0 1 0 # top\r"
         "usemtl Red 赤\rf -3 -2 -1 # front\r",
         "paints.mtl", "  newmtl Red 赤\r\tKd 0.5 0 0\r"},
        {"d.obj", "mtllib none.mtl second.mtl\n" TRIANGLE "usemtl Red 赤\nf 1/1/1 2/2/2 3/3/3\n",
         "second.mtl", "newmtl Red 赤\nKd 0.5 0 0\n"},
    };
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        const char *library = write_scratch_text(job, cases[i].library_name, cases[i].library);
        pk_scene scene = import(job, cases[i].name, cases[i].model);
        assert_int_equal(scene.meshes.items[0].triangle_count, 1);
        assert_vector(scene.meshes.items[0].positions[0], 0, 0, 0);
        assert_vector(scene.meshes.items[0].positions[1], 1, 0, 0);
        assert_vector(scene.meshes.items[0].positions[2], 0, 1, 0);
        assert_string_equal(scene.materials.items[0].name, "Red 赤");
        assert_near(scene.materials.items[0].color.r, 0.5, 0);
        assert_int_equal(job->files_read.count, 1);
        assert_string_equal(job->files_read.items[0], library);
    }
}

static void a_missing_library_gives_white_materials_and_a_note(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "mkfifo pipe.mtl"));
    pk_scene scene = import(job, "a.obj", "mtllib pipe.mtl\n" TRIANGLE "usemtl Red\nf 1 2 3\n");
    assert_contains(notes_of(job), "the material library 'pipe.mtl' is missing");
    assert_string_equal(scene.materials.items[0].name, "Red");
    assert_near(scene.materials.items[0].color.g, 1, 0);
    assert_int_equal(job->files_read.count, 0);
}

static void a_material_that_its_library_lacks_gets_a_note(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "a.mtl", "");
    import(job, "a.obj", "mtllib a.mtl\n" TRIANGLE "usemtl Red\nf 1 2 3\n");
    assert_contains(notes_of(job), "material 'Red' is in no material library");
}

static void a_library_gives_maps_highlights_and_emission(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "mkdir paints"));
    write_scratch_text(job, "paints/a.mtl",
                       "newmtl Lamp\nillum 2\nNs 40\nKs 0.25 0.25 0.25\nKe 0 0.5 0\nTr 0.25\n"
                       "map_Kd -s 2 2 -clamp on old wall.png\n");
    pk_scene scene = import(
        job, "a.obj", "mtllib paints/a.mtl\n" TRIANGLE "vt 1 1\nusemtl Lamp\nf 1/1 2/1 3/1\n");
    const pk_material *lamp = scene.materials.items;
    assert_near(lamp->shininess, 40, 0);
    assert_near(lamp->specular.r, 0.25, 0);
    assert_near(lamp->emission.g, 0.5, 0);
    assert_near(lamp->color.a, 0.75, 0);
    assert_int_equal(lamp->maps[PK_MAP_COLOR].wrap_v, PK_WRAP_CLAMP);
    assert_string_equal(scene.images.items[0].reference, "paints/old wall.png");
    assert_near(scene.meshes.items[0].uvs[0].x, 2, 0);
}

static void lines_and_points_are_left_out_with_a_note(void **state)
{
    pk_job *job = *state;
    pk_scene scene = import(job, "a.obj", TRIANGLE "v 9 9 9\no Kite\nf 1 2 3\nl 3 4\np 4\n");
    assert_contains(notes_of(job), "mesh 'Kite': lines and points are left out");
    assert_int_equal(scene.meshes.items[0].vertex_count, 3);
}

/* A roof whose halves meet at 53 degrees, and a wall at a right angle to one of them. */
static void an_obj_without_normals_is_smooth_except_at_square_edges(void **state)
{
    pk_job *job = *state;
    const pk_mesh *mesh = lower(job, import(job, "a.obj",
                                            "v 0 1 0\nv 0 1 1\nv 2 0 0\nv -2 0 0\nv 2 -1 0\n"
                                            "f 1 2 3\nf 2 1 4\nf 1 3 5\n"));
    assert_vector(mesh->normals[mesh->indices[1]], 0, 1, 0);
    assert_vector(mesh->normals[mesh->indices[7]], 0, 0, -1);
}

static void the_normals_in_an_stl_are_not_believed(void **state)
{
    pk_job *job = *state;
    const pk_mesh *mesh = lower(job, import(job, "a.stl", "solid a\n" STL_FACET "endsolid a\n"));
    assert_vector(mesh->normals[0], 0, 0, 1);
}

static void binary_gltf_1_is_read(void **state)
{
    static const char text[] =
        "{'asset':{'version':'1.0'},'extensionsUsed':['KHR_binary_glTF'],'scene':'s',"
        "'scenes':{'s':{'nodes':['n']}},'nodes':{'n':{'meshes':['m']}},"
        "'meshes':{'m':{'primitives':[{'attributes':{'POSITION':'p'},'indices':'i'}]}},"
        "'accessors':{'p':{'bufferView':'v','componentType':5126,'count':3,'type':'VEC3'},"
        "'i':{'bufferView':'v','byteOffset':36,'componentType':5125,'count':3,'type':'SCALAR'}},"
        "'bufferViews':{'v':{'buffer':'binary_glTF','byteLength':48}},"
        "'buffers':{'binary_glTF':{'uri':'data:,'}}}";
    static const uint32_t one = 0x3F800000;
    const uint32_t body[] = {0, 0, 0, one, 0, 0, 0, one, 0, 0, 1, 2};
    pk_job *job = *state;
    uint32_t text_bytes = (uint32_t)pk_round_up(strlen(text), 4);
    const uint32_t header[] = {1, 20 + text_bytes + sizeof body, text_bytes, 0};
    pk_writer out = {.arena = &job->arena};
    pk_put_text(&out, "glTF");
    for (size_t i = 0; i < PK_COUNT(header); i++)
        pk_put32_le(&out, header[i]);
    for (size_t i = 0; i < text_bytes; i++)
        pk_put8(&out, i >= strlen(text) ? ' ' : text[i] == '\'' ? '"' : text[i]);
    for (size_t i = 0; i < PK_COUNT(body); i++)
        pk_put32_le(&out, body[i]);

    pk_scene scene = {0};
    pk_import_model(job, read_file(job, write_scratch(job, "a.glb", pk_written(&out))), false,
                    &scene);
    assert_job_succeeded(job);
    assert_vector(lower(job, scene)->positions[2], 0, 1, 0);
}

/* A centimetre triangle on the node Body, which `objects` must define with the number 2. */
static pk_scene import_fbx(pk_job *job, const char *objects, const char *connections)
{
    return import(job, "a.fbx",
                  pk_format(&job->arena,
                            "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                            "Objects: {\nGeometry: 1, \"Geometry::Body\", \"Mesh\" {\n"
                            "Vertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"
                            "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n%s}\n"
                            "Connections: {\nC: \"OO\",1,2\n%s}\n",
                            objects, connections));
}

#define MODEL(id, name, property, value)                                 \
    "Model: " #id ", \"Model::" name "\", \"Mesh\" {\nProperties70: {\n" \
    "P: \"" property "\", \"Vector3D\", \"\", \"\"," value "\n}\n}\n"
#define CONNECT(child, parent) "C: \"OO\"," #child "," #parent "\n"

static pk_mat4 world_of(pk_job *job, const pk_scene *scene, uint32_t node)
{
    return pk_world_matrices(&job->arena, scene)[node];
}

static void an_fbx_geometric_offset_moves_the_mesh_and_not_its_children(void **state)
{
    pk_job *job = *state;
    pk_scene scene = import_fbx(job,
                                MODEL(2, "Body", "GeometricTranslation", "100,0,0")
                                    MODEL(3, "Hat", "Lcl Translation", "0,200,0"),
                                CONNECT(2, 0) CONNECT(3, 2));
    assert_int_equal(scene.nodes.count, 3);
    pk_mat4 hat = world_of(job, &scene, 2);
    assert_vector(pk_transform_point(&hat, (pk_vec3){0, 0, 0}), 0, 2, 0);
    assert_vector(lower(job, scene)->positions[0], 1, 0, 0);
}

static void a_deeply_nested_fbx_skin_rests_where_it_was_bound(void **state)
{
    pk_job *job = *state;
    pk_scene scene = import_fbx(
        job,
        MODEL(2, "Body", "Lcl Translation", "0,0,300")
            MODEL(3, "Inner", "Lcl Translation", "0,200,0") MODEL(4, "Outer", "Lcl Translation",
                                                                  "100,0,0")
                MODEL(5, "Bone", "Lcl Translation",
                      "0,50,0") "Deformer: 6, \"Deformer::\", \"Skin\" {\n}\n"
                                "Deformer: 7, \"SubDeformer::\", \"Cluster\" {\n"
                                "Indexes: *3 {\na: 0,1,2\n}\nWeights: *3 {\na: 1,1,1\n}\n"
                                "Transform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,100,150,300,1\n}\n"
                                "TransformLink: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,50,0,1\n}\n}\n",
        CONNECT(4, 0) CONNECT(3, 4) CONNECT(2, 3) CONNECT(5, 0) CONNECT(6, 1) CONNECT(7, 6)
            CONNECT(5, 7));
    assert_int_equal(scene.skins.count, 1);
    assert_vector(lower(job, scene)->positions[0], 1, 2, 3);
}

static void an_fbx_lamp_shines_down(void **state)
{
    pk_job *job = *state;
    pk_scene scene = import_fbx(
        job,
        MODEL(2, "Body", "Lcl Translation", "0,0,0")
            MODEL(3, "Lamp", "Lcl Translation",
                  "0,200,0") "NodeAttribute: 4, \"NodeAttribute::\", \"Light\" {\nProperties70: {\n"
                             "P: \"LightType\", \"enum\", \"\", \"\",2\nP: \"Color\", \"Color\", "
                             "\"\", \"\",1,0.5,0\n"
                             "P: \"OuterAngle\", \"Number\", \"\", \"\",60\n}\n}\n",
        CONNECT(2, 0) CONNECT(3, 0) CONNECT(4, 3));
    uint32_t lamp = scene.nodes.count - 1;
    assert_int_equal(scene.nodes.items[lamp].light, 0);
    assert_int_equal(scene.lights.items[0].kind, PK_LIGHT_SPOT);
    assert_near(scene.lights.items[0].color.g, 0.5, 0);
    assert_near(scene.lights.items[0].outer_cone_radians, pk_radians(30), 1e-6);
    pk_mat4 world = world_of(job, &scene, lamp);
    assert_vector(pk_transform_point(&world, (pk_vec3){0, 0, -100}), 0, 1, 0);
}

static void a_cut_or_inconsistent_answer_from_the_child_is_refused(void **state)
{
    pk_job *job = *state;
    pk_scene scene = import(job, "a.obj", TRIANGLE "f 1 2 3\n");
    pk_writer whole = {.arena = &job->arena}, wrong = whole;
    pk_send_scene(&whole, job, &scene);
    for (size_t size = 0; size < whole.size; size++) {
        assert_false(pk_receive_scene(job, (pk_bytes){whole.data, size}, &(pk_scene){0}));
        assert_failed_with(job, "incomplete");
    }
    scene.meshes.items[0].indices[2] = 3;
    pk_send_scene(&wrong, job, &scene);
    assert_false(pk_receive_scene(job, pk_written(&wrong), &(pk_scene){0}));
    assert_failed_with(job, "mesh 'a' has an index that is out of range");
}

#define PROPERTY(name, value) "P: \"" name "\", \"Vector3D\", \"\", \"\"," value "\n"
#define NODE(id, name, properties) \
    "Model: " #id ", \"Model::" name "\", \"Mesh\" {\nProperties70: {\n" properties "}\n}\n"

/* A clip of one second that turns a node from 0 to 90 degrees about Z. */
#define QUARTER_TURN                                                                    \
    "AnimationStack: 10, \"AnimStack::turn\", \"\" {\n}\n"                              \
    "AnimationLayer: 11, \"AnimLayer::\", \"\" {\n}\n"                                  \
    "AnimationCurveNode: 12, \"AnimCurveNode::R\", \"\" {\n}\n"                         \
    "AnimationCurve: 13, \"AnimCurve::\", \"\" {\nKeyTime: *2 {\na: 0,46186158000\n}\n" \
    "KeyValueFloat: *2 {\na: 0,90\n}\n}\n"
#define TURN(node)                              \
    CONNECT(11, 10)                             \
    CONNECT(12, 11)                             \
    "C: \"OP\",12," #node ",\"Lcl Rotation\"\n" \
    "C: \"OP\",13,12,\"d|Z\"\n"

static pk_scene posed(pk_job *job, pk_scene scene, float seconds)
{
    assert_int_equal(scene.clips.count, 1);
    const pk_clip *clip = scene.clips.items;
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        const pk_track *track = &clip->tracks.items[i];
        pk_node *node = &scene.nodes.items[track->node];
        void *parts[] = {&node->transform.translation, &node->transform.rotation,
                         &node->transform.scale};
        memcpy(parts[track->channel], pk_evaluate_track(track, seconds).parts,
               track->channel == PK_ROTATION ? sizeof(pk_quat) : sizeof(pk_vec3));
        node->local = pk_compose(&node->transform);
    }
    assert_true(pk_lower_meshes(job, &(pk_options){.is_static = true, .up = PK_UP_Y}, &scene));
    return scene;
}

static void an_fbx_clip_turns_about_pivots_and_after_fixed_turns(void **state)
{
    pk_job *job = *state;
    const float half = sqrtf(0.5f);
    const struct {
        const char *node;
        float seconds;
        pk_vec3 corner;
        int vertex;
    } cases[] = {
        {NODE(2, "Body", PROPERTY("PreRotation", "90,0,0")), 1, {0, 0, 0.01f}, 1},
        {NODE(2, "Body", PROPERTY("PostRotation", "90,90,0")), 1, {-0.01f, 0, 0}, 1},
        {NODE(2, "Body", PROPERTY("PostRotation", "90,90,0") PROPERTY("RotationOffset", "0,0,100")),
         1,
         {-0.01f, 0, 1},
         1},
        {NODE(2, "Body", PROPERTY("PostRotation", "0,90,0")), 1, {0, 0, 0.01f}, 1},
        {NODE(2, "Body", PROPERTY("RotationPivot", "100,0,0")), 1, {1, -1, 0}},
        {NODE(2, "Body", PROPERTY("RotationPivot", "100,0,0")), 0.5f, {1 - half, -half, 0}},
        {NODE(2, "Body", PROPERTY("GeometricTranslation", "100,0,0")), 1, {0, 1, 0}},
        {NODE(2, "Body",
              PROPERTY("GeometricTranslation", "100,0,0") PROPERTY("PreRotation", "90,0,0")
                  PROPERTY("Lcl Translation", "0,500,0")),
         1,
         {0, 5, 1}},
        {NODE(2, "Body",
              PROPERTY("RotationPivot", "100,0,0") PROPERTY("RotationOffset", "0,0,200")
                  PROPERTY("Lcl Scaling", "2,2,2") PROPERTY("ScalingPivot", "100,0,0")),
         1,
         {1, -2, 2}},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_scene scene = import_fbx(job, pk_format(&job->arena, "%s" QUARTER_TURN, cases[i].node),
                                    CONNECT(2, 0) TURN(2));
        assert_int_equal(scene.nodes.count, 2);
        pk_vec3 corner =
            posed(job, scene, cases[i].seconds).meshes.items[0].positions[cases[i].vertex];
        assert_vector(corner, cases[i].corner.x, cases[i].corner.y, cases[i].corner.z);
    }
}

static void an_fbx_skin_takes_its_own_geometric_offset_and_not_its_bones(void **state)
{
    pk_job *job = *state;
    pk_scene scene = import_fbx(
        job,
        NODE(2, "Body",
             PROPERTY("GeometricTranslation", "100,0,0") PROPERTY("Lcl Translation", "0,0,300"))
            NODE(5, "Bone",
                 PROPERTY("GeometricTranslation", "0,700,0") PROPERTY(
                     "PreRotation",
                     "90,0,0")) "Deformer: 6, \"Deformer::\", \"Skin\" {\n}\n"
                                "Deformer: 7, \"SubDeformer::\", \"Cluster\" {\n"
                                "Indexes: *3 {\na: 0,1,2\n}\nWeights: *3 {\na: 1,1,1\n}\n"
                                "Transform: *16 {\na: 1,0,0,0,0,0,-1,0,0,1,0,0,0,300,0,1\n}\n"
                                "TransformLink: *16 {\na: "
                                "1,0,0,0,0,0,1,0,0,-1,0,0,0,0,0,1\n}\n}\n" QUARTER_TURN,
        CONNECT(2, 0) CONNECT(5, 0) CONNECT(6, 1) CONNECT(7, 6) CONNECT(5, 7) TURN(5));
    /* (1, 0, 3) makes a quarter turn about the bone's Z, which is the world's -Y. */
    assert_vector(posed(job, scene, 1).meshes.items[0].positions[0], -3, 0, 1);
}

static void put_words(pk_writer *out, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pk_put32_le(out, words[i]);
}

#define PUT_WORDS(out, ...) \
    put_words(out, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* A triangle on a joint at (1, 0, 0), whose clip has two frames that differ in the joint's Y. */
static pk_bytes make_iqm(pk_job *job, uint32_t joint_of_vertices)
{
    enum { ONE = 0x3F800000, TWO = 0x40000000 }; /* as floats */
    pk_writer out = {.arena = &job->arena};
    pk_put_bytes(&out, "INTERQUAKEMODEL", 16);
    PUT_WORDS(&out, 2, 452, 0, 8, 124, 1, 132, 3, 3, 156, 1, 276, 0, 1, 288, 1, 336, 1, 424, 2, 1,
              444, 0, 0, 0, 0, 0);
    pk_put_bytes(&out, "\0hip\0\0\0", 8);
    PUT_WORDS(&out, 0, 0, 0, 3, 0, 1);                                  /* the mesh */
    PUT_WORDS(&out, 0, 0, 7, 3, 216, 4, 0, 1, 4, 252, 5, 0, 1, 4, 264); /* its arrays */
    PUT_WORDS(&out, ONE, 0, 0, 0, ONE, 0, 0, 0, 0);
    PUT_WORDS(&out, joint_of_vertices, joint_of_vertices, joint_of_vertices, 255, 255, 255);
    PUT_WORDS(&out, 2, 1, 0);                                            /* its triangle */
    PUT_WORDS(&out, 1, PK_NONE, ONE, 0, 0, 0, 0, 0, ONE, ONE, ONE, ONE); /* the joint */
    PUT_WORDS(&out, PK_NONE, 2, ONE, 0, 0, 0, 0, 0, ONE, ONE, ONE, ONE); /* its pose */
    PUT_WORDS(&out, 0, ONE, 0, 0, 0, 0, 0, 0, 0, 0);                     /* and its steps */
    PUT_WORDS(&out, 0, 0, 2, TWO, 0, 3 << 16, 0);                        /* the clip and frames */
    return pk_written(&out);
}

static void an_iqm_keeps_its_skin_and_clip(void **state)
{
    pk_job *job = *state;
    pk_scene scene = {0};
    pk_import_model(job, read_file(job, write_scratch(job, "a.iqm", make_iqm(job, 0))), false,
                    &scene);
    assert_job_succeeded(job);
    assert_string_equal(scene.nodes.items[scene.skins.items[0].joints[0]].name, "hip");
    assert_near(scene.clips.items[0].duration_seconds, 0.5, 0);
    /* The file's Y is our -Z. */
    const pk_mesh *mesh = posed(job, scene, 0.5f).meshes.items;
    assert_vector(pk_bounds_of(mesh->positions, 3).min, 0, 0, -4);
    assert_vector(pk_bounds_of(mesh->positions, 3).max, 1, 0, -3);

    pk_import_model(job, read_file(job, write_scratch(job, "b.iqm", make_iqm(job, 1))), false,
                    &scene);
    assert_failed_with(job, "joints or clips are damaged");
}

static void a_library_is_read_as_its_standard_says(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "a.mtl",
                       "newmtl Grey\nKd 0.25\nd 1\nTr 1\nmap_Bump \xE9.png\n"
                       "newmtl Glass\nTr 0.75\nmap_Kd \"old glass.png\"\n");
    pk_scene scene = import(
        job, "a.obj", "mtllib a.mtl\n" TRIANGLE "usemtl Grey\nf 1 2 3\nusemtl Glass\nf 3 2 1\n");
    const pk_material *grey = scene.materials.items, *glass = grey + 1;
    assert_true(grey->color.r == 0.25f && grey->color.b == 0.25f && grey->color.a == 1);
    assert_near(glass->color.a, 0.25, 0);
    assert_int_equal(scene.images.count, 2);
    assert_string_equal(scene.images.items[0].reference, "old glass.png");
    assert_string_equal(scene.images.items[1].reference, "\xE9.png");
}

static void only_what_assimp_makes_up_is_replaced_by_white(void **state)
{
    pk_job *job = *state;
    pk_scene scene = import(job, "a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    assert_near(scene.materials.items[0].color.g, 1, 0);
    scene = import(job, "a.nff", "f 1 0 0 1 0 0 0 1\ns 0 0 0 1\n");
    assert_near(scene.materials.items[0].color.g, 0, 0);
    scene = import(job, "a.amf",
                   "<amf><object id='1'><mesh><vertices>"
                   "<vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>"
                   "<vertex><coordinates><x>1</x><y>0</y><z>0</z></coordinates></vertex>"
                   "<vertex><coordinates><x>0</x><y>1</y><z>0</z></coordinates></vertex></vertices>"
                   "<volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></"
                   "object></amf>");
    assert_null(scene.meshes.items[0].colors);
}

static void a_projected_texture_gets_uvs(void **state)
{
    pk_scene scene = import(*state, "a.nff", "f 1 1 1 1 0 0 0 1 earth.png\ns 0 0 0 1\n");
    const pk_mesh *mesh = scene.meshes.items;
    assert_non_null(mesh->uvs);
    float top = 1, bottom = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        top = pk_minf(top, mesh->uvs[i].y);
        bottom = pk_maxf(bottom, mesh->uvs[i].y);
    }
    assert_near(bottom - top, 1, 0.05);
}

static void an_old_format_glows_in_its_texture_and_not_over_it(void **state)
{
    pk_scene scene =
        import(*state, "a.ac",
               "AC3Db\nMATERIAL \"sky\" rgb 1 1 1 amb 0 0 0 emis 1 1 1 spec 0 0 0 shi 0 trans 0\n"
               "OBJECT poly\ntexture \"sky.png\"\nnumvert 3\n0 0 0\n1 0 0\n0 1 0\nnumsurf 1\n"
               "SURF 0x0\nmat 0\nrefs 3\n0 0 0\n1 1 0\n2 0 1\nkids 0\n");
    const pk_map *maps = scene.materials.items[0].maps;
    assert_true(maps[PK_MAP_COLOR].image == 0 && maps[PK_MAP_EMISSION].image == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_bad_file_gets_its_true_cause),
        TEST(an_obj_reads_the_same_however_it_was_saved),
        TEST(a_missing_library_gives_white_materials_and_a_note),
        TEST(a_material_that_its_library_lacks_gets_a_note),
        TEST(a_library_gives_maps_highlights_and_emission),
        TEST(lines_and_points_are_left_out_with_a_note),
        TEST(an_obj_without_normals_is_smooth_except_at_square_edges),
        TEST(the_normals_in_an_stl_are_not_believed),
        TEST(binary_gltf_1_is_read),
        TEST(an_fbx_geometric_offset_moves_the_mesh_and_not_its_children),
        TEST(a_deeply_nested_fbx_skin_rests_where_it_was_bound),
        TEST(an_fbx_lamp_shines_down),
        TEST(a_cut_or_inconsistent_answer_from_the_child_is_refused),
        TEST(an_fbx_clip_turns_about_pivots_and_after_fixed_turns),
        TEST(an_fbx_skin_takes_its_own_geometric_offset_and_not_its_bones),
        TEST(an_iqm_keeps_its_skin_and_clip),
        TEST(a_library_is_read_as_its_standard_says),
        TEST(only_what_assimp_makes_up_is_replaced_by_white),
        TEST(a_projected_texture_gets_uvs),
        TEST(an_old_format_glows_in_its_texture_and_not_over_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
