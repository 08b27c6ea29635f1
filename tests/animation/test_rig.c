#include "animation/poses.h"
#include "base/random.h"
#include "driver/driver.h"
#include "import/gltf_builder.h"
#include "passes/tracks.h"

static const float default_error = 0.002f;

static pk_scene load(pk_job *job, pk_file file, pk_options options)
{
    pk_scene scene;
    load_rigged(job, file, &options, &scene);
    assert_job_succeeded(job);
    return scene;
}

static pk_animation open_animation(pk_job *job, const pk_scene *scene, float units_per_metre)
{
    pk_bytes block = make_animation_block(job, &scene->rig, units_per_metre);
    pk_block_header header;
    pk_animation animation;
    assert_true(pk_read_block_header(job, block, &header));
    assert_true(pk_read_animation(job, block, &header, &animation));
    return animation;
}

static float from_blender(pk_job *job, const char *model, const char *table, const char *clip)
{
    pk_scene scene = load(job, read_file(job, source_path(job, model)), pk_default_options());
    float distance =
        distance_from_table(job, &scene, read_file(job, source_path(job, table)).bytes, clip);
    assert_job_succeeded(job);
    return distance;
}

static void the_character_moves_as_in_blender(void **state)
{
    assert_near(
        from_blender(*state, "examples/character.glb", "tests/data/poses/character.tsv", NULL), 0,
        default_error);
}

static void each_format_gives_the_poses_of_blender(void **state)
{
    const char *table = "tests/data/poses/same_scene.tsv";
    assert_near(from_blender(*state, "tests/data/same_scene/scene.glb", table, NULL), 0,
                default_error);
    assert_near(from_blender(*state, "tests/data/same_scene/scene.fbx", table, NULL), 0,
                default_error);
    assert_near(from_blender(*state, "tests/data/same_scene/scene.dae", table, "Bend"), 0,
                default_error);
}

static pk_value random_value(pk_random *random, pk_channel channel)
{
    pk_value value = {0};
    for (int i = 0; i < (channel == PK_ROTATION ? 4 : 3); i++)
        value.parts[i] = pk_random_between(random, channel == PK_SCALE ? 0.7f : -1, 1.3f);
    return channel == PK_ROTATION ? pk_unit_rotation(value) : value;
}

/* A third scale evenly, and some mirror. */
static pk_transform random_transform(pk_random *random)
{
    pk_transform made;
    pk_value values[] = {random_value(random, PK_TRANSLATION), random_value(random, PK_ROTATION),
                         random_value(random, PK_SCALE)};
    memcpy(&made.translation, &values[0], sizeof(pk_vec3));
    memcpy(&made.rotation, &values[1], sizeof(pk_quat));
    memcpy(&made.scale, &values[2], sizeof(pk_vec3));
    if (pk_random_below(random, 3))
        made.scale.y = made.scale.z = made.scale.x;
    made.scale.y *= pk_random_below(random, 4) ? 1 : -1;
    return made;
}

static pk_track random_track(pk_arena *arena, pk_random *random, uint32_t node)
{
    pk_track track = {node, pk_random_below(random, 3), pk_random_below(random, 3),
                      1 + pk_random_below(random, 5)};
    track.times_seconds = PK_NEW(arena, float, track.key_count);
    track.values = PK_NEW(arena, float, 4 * pk_stored_value_count(&track));
    for (uint32_t key = 0, frame = pk_random_below(random, 3); key < track.key_count; key++) {
        track.times_seconds[key] = (float)frame / 24;
        frame += 4 + pk_random_below(random, 8);
    }
    pk_value before = {0};
    for (uint32_t i = 0; i < pk_stored_value_count(&track); i++) {
        pk_value value = random_value(random, track.channel);
        if (track.interpolation == PK_CUBIC && !pk_is_tangent(&track, i))
            before = value =
                pk_weigh_values(value, pk_dot_values(value, before) < 0 ? -1 : 1, value, 0);
        pk_store_value(&track, i, value);
    }
    return track;
}

enum { NODES = 9, JOINTS = 4, VERTICES = 12 };

static void attach_random_mesh(pk_arena *arena, pk_random *random, pk_scene *scene, pk_node *node)
{
    pk_mesh mesh = {"",
                    VERTICES,
                    VERTICES / 3,
                    PK_NEW(arena, pk_vec3, VERTICES),
                    .indices = PK_NEW(arena, uint32_t, VERTICES),
                    .materials = PK_NEW(arena, uint32_t, VERTICES / 3)};
    for (uint32_t i = 0; i < VERTICES; i++) {
        mesh.positions[i] = random_transform(random).translation;
        mesh.indices[i] = i;
    }
    if (pk_random_below(random, 2)) {
        pk_skin skin = {JOINTS, PK_NEW(arena, uint32_t, JOINTS), PK_NEW(arena, pk_mat4, JOINTS)};
        for (int i = 0; i < JOINTS; i++) {
            pk_transform bind = random_transform(random);
            skin.joints[i] = pk_random_below(random, NODES);
            skin.inverse_bind[i] = pk_compose(&bind);
        }
        mesh.influences_per_vertex = 2;
        mesh.influences = PK_NEW(arena, pk_influence, 2 * VERTICES);
        for (int i = 1; i < VERTICES; i++) { /* the first has no weights */
            float weight = pk_random_between(random, 0, 1);
            mesh.influences[2 * i] = (pk_influence){pk_random_below(random, JOINTS), weight};
            mesh.influences[2 * i + 1] =
                (pk_influence){pk_random_below(random, JOINTS), 1 - weight};
        }
        node->skin = scene->skins.count;
        PK_PUSH(arena, &scene->skins, skin);
    }
    node->mesh = scene->meshes.count;
    PK_PUSH(arena, &scene->meshes, mesh);
}

static pk_scene random_scene(pk_arena *arena, uint64_t seed)
{
    pk_random random = {seed};
    pk_scene scene = {0};
    pk_clip clip = {"clip", 2};
    for (uint32_t i = 0; i < NODES; i++) {
        pk_node node = pk_default_node("node");
        node.parent = i && pk_random_below(&random, 6) ? pk_random_below(&random, i) : PK_NONE;
        node.transform = random_transform(&random);
        node.local = pk_compose(&node.transform);
        if (i == 0 || pk_random_below(&random, 2))
            attach_random_mesh(arena, &random, &scene, &node);
        if (pk_random_below(&random, 2))
            PK_PUSH(arena, &clip.tracks, random_track(arena, &random, i));
        PK_PUSH(arena, &scene.nodes, node);
    }
    PK_PUSH(arena, &scene.clips, clip);
    return scene;
}

static void assert_inside(pk_bounds bounds, const pk_vec3 *points, uint32_t count)
{
    pk_bounds widened = bounds;
    for (uint32_t i = 0; i < count; i++)
        pk_enclose(&widened, points[i]);
    assert_memory_equal(&widened, &bounds, sizeof bounds);
}

/* Every kind of track, on trees with mirrors, uneven scales, rigid meshes and skins that disagree.
 */
static void any_rig_stays_within_its_error_and_its_bounds(void **state)
{
    pk_job *job = *state;
    int rigged_count = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        pk_options options = pk_default_options();
        options.up = seed % 2 ? PK_UP_Z : PK_UP_Y;
        options.clip_error_percent = seed % 3 ? 0.2f : 0.05f;
        pk_scene source = random_scene(&job->arena, seed), scene = random_scene(&job->arena, seed);
        assert_true(pk_lower_meshes(job, &options, &scene));
        if (!scene.rig.bones.count)
            continue;
        rigged_count++;
        pk_animation animation = open_animation(job, &scene, 1);
        uint32_t count = scene.meshes.items->vertex_count;
        for (int frame = 0; frame < 40; frame++) {
            float seconds = 0.002f + (float)frame / 20;
            const pk_vec3 *played = pose_packed(&job->arena, &scene, &animation, 0, seconds);
            const pk_vec3 *exact =
                pose_imported(job, &source, source.clips.items, seconds, &options);
            assert_near(100 * worst_distance(played, exact, count) / scene.rig.size_metres, 0,
                        options.clip_error_percent);
            assert_inside(scene.rig.bounds, played, count);
        }
    }
    assert_in_range(rigged_count, 120, 150);
}

static void the_origin_moves_every_pose_as_it_moves_the_static_model(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options(), baking;
    options.origin = PK_ORIGIN_BASE;
    baking = options;
    baking.is_static = true;
    for (uint64_t seed = 1; seed < 6; seed++) {
        pk_scene source = random_scene(&job->arena, seed), scene = random_scene(&job->arena, seed);
        pk_scene baked = random_scene(&job->arena, seed);
        assert_true(pk_lower_meshes(job, &options, &scene) &&
                    pk_lower_meshes(job, &baking, &baked));
        pk_vec3 shift = pk_subtract(baked.meshes.items->positions[0],
                                    *pose_imported(job, &source, &(pk_clip){0}, 0, &options));
        pk_animation animation = open_animation(job, &scene, 1);
        pk_vec3 *exact = pose_imported(job, &source, source.clips.items, 0.3f, &options);
        for (uint32_t i = 0; i < scene.meshes.items->vertex_count; i++)
            exact[i] = pk_add(exact[i], shift);
        assert_near(worst_distance(pose_packed(&job->arena, &scene, &animation, 0, 0.3f), exact,
                                   scene.meshes.items->vertex_count),
                    0, default_error * scene.rig.size_metres);
    }
}

/* A triangle on an arm of 2 m in a file whose armature is scaled by 100. The clip `slide` moves one
 * node along X, by keys in accessors 1 and 2. */
static pk_file arm_file(pk_job *job, int moved, const char *interpolation, pk_bytes times,
                        pk_bytes values)
{
    gltf_builder builder = begin_gltf(job);
    add_array(&builder, "SCALAR", FLOAT, false, times);
    add_array(&builder, "VEC3", FLOAT, false, values);
    return finish_gltf(
        &builder,
        pk_format(&job->arena,
                  TRIANGLE_MESH
                  ",'nodes':[{'name':'Armature','scale':[100,100,100],'children':[1,4]},"
                  "{'name':'Arm','children':[2]},"
                  "{'name':'Hand','mesh':0,'scale':[0.01,0.01,0.01],'translation':[0,0.02,0],"
                  "'children':[3]},{'name':'Slot','translation':[0,0,3]},{'name':'Control'}],"
                  "'animations':[{'name':'slide','samplers':[{'input':1,'output':2,"
                  "'interpolation':'%s'}],'channels':[{'sampler':0,'target':{'node':%d,"
                  "'path':'translation'}}]}]",
                  interpolation, moved));
}

#define ONE_SECOND BYTES_OF(float, 0, 1)
#define ONE_METRE BYTES_OF(float, 0, 0, 0, 0.01f, 0, 0)

static float x_at(pk_job *job, pk_file file, float seconds)
{
    pk_scene scene = load(job, file, pk_default_options());
    pk_animation animation = open_animation(job, &scene, 1);
    return pose_packed(&job->arena, &scene, &animation, 0, seconds)->x;
}

static void keys_are_interpolated_as_gltf_says(void **state)
{
    pk_job *job = *state;
    pk_file steps = arm_file(job, 1, "STEP", BYTES_OF(float, 0, 1 / 24.0f), ONE_METRE);
    assert_near(x_at(job, steps, 0.0416f), 0, 0.002);
    assert_near(x_at(job, steps, 1 / 24.0f), 1, 0.002);
    assert_near(x_at(job, arm_file(job, 1, "LINEAR", ONE_SECOND, ONE_METRE), 0.25f), 0.25, 0.002);
    /* Over 2 s from 0 to 1 m, leaving at 1 m/s: at a half, 1/2 + 2 s * 1 m/s / 8. */
    pk_bytes spline = BYTES_OF(float, 0, 0, 0, 0, 0, 0, 0.01f, 0, 0, 0, 0, 0, 0.01f, 0, 0, 0, 0, 0);
    assert_near(x_at(job, arm_file(job, 1, "CUBICSPLINE", BYTES_OF(float, 0, 2), spline), 1), 0.75,
                0.002);
}

static void slots_keep_their_names_and_controls_go(void **state)
{
    pk_job *job = *state;
    pk_scene scene =
        load(job, arm_file(job, 1, "LINEAR", ONE_SECOND, ONE_METRE), pk_default_options());
    pk_animation animation = open_animation(job, &scene, 64);
    assert_int_equal(pk_bone_count(animation.skeleton), 2);
    assert_int_equal(animation.matrix_count, 1);
    assert_int_equal(pk_find_bone(animation.skeleton, "Control"), -1);

    pk_animator_bone memory[2];
    pk_animator animator;
    pk_start_animator(&animator, animation.skeleton, memory);
    pk_play(&animator, pk_find_clip(animation.block.data, "slide"), PK_HOLD, 0);
    pk_advance(&animator, 0.5f);
    pk_matrix slot;
    pk_bone_matrix(animation.skeleton, animator.pose, pk_find_bone(animation.skeleton, "Slot"),
                   &slot);
    const float expected[3][4] = {{1, 0, 0, 32}, {0, 1, 0, 128}, {0, 0, 1, 192}};
    for (int i = 0; i < 12; i++)
        assert_near(slot.rows[i / 4][i % 4], expected[i / 4][i % 4], i % 4 == 3 ? 0.13 : 1e-4);
}

static void what_no_clip_moves_is_baked_unless_it_is_named(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    pk_file file = arm_file(job, 4, "LINEAR", ONE_SECOND, ONE_METRE);
    assert_int_equal(load(job, file, options).rig.bones.count, 0);
    assert_contains(notes_of(job), "no clip moves anything");
    options.bones = "Ha*";
    assert_string_equal(load(job, file, options).rig.bones.items[0].name, "Hand");
    options.is_static = true;
    assert_int_equal(load(job, file, options).rig.bones.count, 0);
}

static void assert_refused(pk_job *job, pk_file file, pk_options options, const char *part)
{
    pk_scene scene;
    assert_false(load_rigged(job, file, &options, &scene));
    assert_failed_with(job, part);
}

static void bad_clips_are_named(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    assert_refused(job, arm_file(job, 1, "LINEAR", BYTES_OF(float, 1, 0), ONE_METRE), options,
                   "'slide'");
    assert_refused(job, arm_file(job, 1, "LINEAR", ONE_SECOND, BYTES_OF(float, 0, 0, 0, NAN, 0, 0)),
                   options, "'slide'");
    assert_refused(job, arm_file(job, 1, "LINEAR", BYTES_OF(float, 0, 1e9f), ONE_METRE), options,
                   "clip 'slide' lasts 1e+09 s");
    assert_refused(job,
                   arm_file(job, 1, "LINEAR", ONE_SECOND, BYTES_OF(float, 0, 0, 0, 1e38f, 0, 0)),
                   options, "clip 'slide' moves the model too far");
    options.clips = "s*, slid";
    assert_refused(job, arm_file(job, 1, "LINEAR", ONE_SECOND, ONE_METRE), options,
                   "no clip is named 'slid'; did you mean 'slide'?");
}

static void a_singular_bind_matrix_names_its_bone(void **state)
{
    pk_job *job = *state;
    pk_scene scene = random_scene(&job->arena, 1);
    scene.nodes.items[scene.skins.items[0].joints[0]].name = "Knee";
    scene.skins.items[0].inverse_bind[0] = (pk_mat4){0};
    pk_options options = pk_default_options();
    assert_false(pk_lower_meshes(job, &options, &scene));
    assert_failed_with(job, "bone 'Knee' has a singular bind matrix");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_character_moves_as_in_blender),
        TEST(each_format_gives_the_poses_of_blender),
        TEST(any_rig_stays_within_its_error_and_its_bounds),
        TEST(the_origin_moves_every_pose_as_it_moves_the_static_model),
        TEST(keys_are_interpolated_as_gltf_says),
        TEST(slots_keep_their_names_and_controls_go),
        TEST(what_no_clip_moves_is_baked_unless_it_is_named),
        TEST(bad_clips_are_named),
        TEST(a_singular_bind_matrix_names_its_bone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
