/* The runtime, the checked reader and the reduction of weights, on the example character. */
#include "animation/poses.h"
#include "animation/skeleton.h"
#include "base/random.h"
#include "runtime/common/turntable.h"
#include "support/support.h"

enum { BONES = 14, WALK = 1 };

typedef struct character {
    pk_scene scene;
    pk_bytes block;
    const pk_skeleton *skeleton;
} character;

static character load_character(pk_job *job, const char *clips)
{
    character made;
    pk_options options = pk_default_options();
    options.clips = clips;
    assert_true(load_rigged(job, read_file(job, source_path(job, "examples/character.glb")),
                            &options, &made.scene));
    made.block = make_animation_block(job, &made.scene.rig, 1);
    made.skeleton = pk_find_skeleton(made.block.data);
    return made;
}

static pk_bone_pose *pose_at(pk_job *job, const character *hero, const char *clip, float seconds)
{
    pk_track_cursor cursors[PK_TRACKS_PER_BONE * BONES];
    pk_sampler sampler;
    pk_start_sampler(&sampler, hero->skeleton, pk_find_clip(hero->block.data, clip),
                     PK_NEW(&job->arena, pk_bone_pose, BONES), cursors);
    pk_sample(&sampler, seconds);
    return sampler.pose;
}

static float pose_distance(pk_job *job, const character *hero, const pk_bone_pose *a,
                           const pk_bone_pose *b)
{
    const pk_mesh *mesh = hero->scene.meshes.items;
    pk_matrix first[BONES], second[BONES];
    pk_skinning_matrices(hero->skeleton, a, first);
    pk_skinning_matrices(hero->skeleton, b, second);
    return worst_distance(skin_mesh(&job->arena, mesh, first), skin_mesh(&job->arena, mesh, second),
                          mesh->vertex_count);
}

static void a_pose_does_not_depend_on_the_samples_before_it(void **state)
{
    pk_job *job = *state;
    character hero = load_character(job, NULL);
    assert_int_equal(pk_bone_count(hero.skeleton), BONES);
    pk_bone_pose pose[BONES];
    pk_track_cursor cursors[PK_TRACKS_PER_BONE * BONES];
    pk_sampler sampler;
    pk_start_sampler(&sampler, hero.skeleton, pk_find_clip(hero.block.data, "jump"), pose, cursors);
    pk_random random = {7};
    for (int i = 0; i < 200; i++) {
        float seconds = pk_random_between(&random, -0.2f, 1.2f);
        pk_sample(&sampler, seconds);
        assert_memory_equal(pose, pose_at(job, &hero, "jump", seconds), sizeof pose);
    }
}

static void clips_loop_hold_and_fade_without_a_jump(void **state)
{
    pk_job *job = *state;
    character hero = load_character(job, NULL);
    pk_animator_bone memory[BONES];
    pk_animator animator;
    pk_start_animator(&animator, hero.skeleton, memory);
    pk_play(&animator, pk_find_clip(hero.block.data, "walk"), PK_LOOP, 0);
    assert_true(pk_advance(&animator, 3 * 0.8f + 0.2f));
    const pk_bone_pose *stride = pose_at(job, &hero, "walk", 0.2f);
    assert_near(pose_distance(job, &hero, animator.pose, stride), 0, 1e-4);

    pk_play(&animator, pk_find_clip(hero.block.data, "idle"), PK_LOOP, 0.4f);
    assert_near(pose_distance(job, &hero, animator.pose, stride), 0, 1e-4);
    pk_advance(&animator, 0.1f);
    pk_bone_pose blended[BONES];
    pk_blend_poses(blended, pose_at(job, &hero, "walk", 0.3f), pose_at(job, &hero, "idle", 0.1f),
                   0.25f, BONES);
    assert_near(pose_distance(job, &hero, animator.pose, blended), 0, 1e-4);

    pk_play(&animator, pk_find_clip(hero.block.data, "jump"), PK_HOLD, 0.1f);
    assert_near(pose_distance(job, &hero, animator.pose, blended), 0, 1e-4);
    assert_true(pk_advance(&animator, 0.5f));
    assert_near(pose_distance(job, &hero, animator.pose, pose_at(job, &hero, "jump", 0.5f)), 0,
                1e-4);
    assert_false(pk_advance(&animator, 0.7f));
    assert_near(pose_distance(job, &hero, animator.pose, pose_at(job, &hero, "jump", 1)), 0, 1e-4);
}

static void a_blend_turns_the_short_way(void **state)
{
    (void)state;
    float half = sqrtf(0.5f);
    pk_bone_pose from = {{0}, {0, 0, 0, 1}, {1, 1, 1}}, to = {{4}, {0, 0, -half, -half}, {1, 1, 1}};
    pk_blend_poses(&from, &from, &to, 0.5f, 1);
    assert_near(2 * atan2f(from.rotation[2], from.rotation[3]), PK_PI / 4, 1e-6);
    assert_near(from.translation[0], 2, 0);
}

static void the_pad_steps_through_the_clips(void **state)
{
    character hero = load_character(*state, NULL);
    pk_animator_bone memory[BONES];
    pk_animator animator;
    pk_start_animator(&animator, hero.skeleton, memory);
    pk_turntable turntable = pk_start_turntable();
    const char *expected[] = {"idle", "walk", "walk", "jump", "jump", "idle"};
    for (size_t i = 0; i < PK_COUNT(expected); i++) {
        pk_step_turntable(&turntable,
                          (pk_turntable_input){.held = i % 2 ? PK_TURNTABLE_NEXT_CLIP : 0}, 0.1f);
        pk_animate_turntable(&turntable, &animator, hero.block.data, 0.1f);
        assert_string_equal(pk_clip_name(animator.playing.sampler.clip), expected[i]);
    }
}

/* The clip that shows after eight seconds, with the pad pressed in one of their tenths, or in none.
 */
static const char *clip_after_a_while(const character *hero, int first_clip, int pressed_step)
{
    pk_animator_bone memory[BONES];
    pk_animator animator;
    pk_start_animator(&animator, hero->skeleton, memory);
    pk_turntable turntable = pk_start_turntable();
    turntable.view.clip = first_clip;
    for (int step = 0; step < 80; step++) {
        pk_turntable_input input = {.held = step == pressed_step ? PK_TURNTABLE_NEXT_CLIP : 0};
        pk_step_turntable(&turntable, input, 0.1f);
        pk_animate_turntable(&turntable, &animator, hero->block.data, 0.1f);
    }
    return pk_clip_name(animator.playing.sampler.clip);
}

static void a_demo_tours_its_clips_until_one_is_chosen(void **state)
{
    character hero = load_character(*state, NULL);
    assert_string_equal(clip_after_a_while(&hero, PK_NO_CLIP, -1), "jump");
    assert_string_equal(clip_after_a_while(&hero, PK_NO_CLIP, 5), "walk");
    assert_string_equal(clip_after_a_while(&hero, 0, -1), "idle");
}

static void a_clip_file_plays_only_on_its_own_skeleton(void **state)
{
    pk_job *job = *state;
    character hero = load_character(job, NULL), idler = load_character(job, "i*");
    assert_int_equal(pk_clip_count(idler.block.data), 1);
    hero.scene.rig.clips.items[0].name = "../WALK";
    pk_artifact artifact = {0};
    pk_add_clip_files(&job->arena, &hero.scene.rig, "out/hero.bin", &artifact);
    assert_int_equal(artifact.files.count, 3);
    assert_null(strchr(artifact.files.items[0].path + strlen("out/"), '/'));
    assert_string_equal(artifact.files.items[2].path, "out/hero.jump.clip");

    pk_file file = artifact.files.items[WALK];
    const pk_packed_clip *clip = pk_find_clip(file.bytes.data, "walk");
    assert_near(pk_clip_seconds(clip), 0.8, 1e-6);
    assert_true(pk_clip_fits(clip, hero.skeleton));
    assert_false(pk_clip_fits(clip, idler.skeleton));
    write_scratch(job, "walk.clip", file.bytes);
    assert_contains(run_command(job, "polykiln info walk.clip").output, "walk");
}

static void an_unknown_clip_lists_the_known_ones(void **state)
{
    pk_job *job = *state;
    pk_clip_list clips = {(const char *[]){"idle", "0", "Walk"}, NULL, 3};
    pk_view view = PK_DEFAULT_VIEW;
    assert_true(pk_choose_clip(job, &clips, "walk", &view) && view.clip == 2);
    assert_true(pk_choose_clip(job, &clips, "0", &view) && view.clip == 1);
    assert_true(pk_choose_clip(job, &clips, "2", &view) && view.clip == 2);
    assert_false(pk_choose_clip(job, &clips, "3", &view));
    assert_failed_with(job, "'idle', '0', 'Walk'");
}

/* The sanitizers watch the runtime play whatever the reader lets through. */
static void a_damaged_block_is_refused_or_harmless(void **state)
{
    pk_job *job = *state;
    character hero = load_character(job, NULL);
    pk_random random = {3};
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
        pk_job trial = {.arena = pk_scratch(&job->arena)};
        uint8_t *data = PK_COPY(&trial.arena, hero.block.data, hero.block.size);
        data[pk_random_below(&random, (uint32_t)hero.block.size)] ^=
            1 + pk_random_below(&random, 255);
        pk_bytes block = {data, hero.block.size};
        pk_block_header header;
        pk_animation animation;
        if (pk_read_block_header(&trial, block, &header) &&
            pk_read_animation(&trial, block, &header, &animation)) {
            for (int clip = 0; clip < 3; clip++)
                pk_pose_for_view(&trial.arena, &animation,
                                 &(pk_view){.clip = clip, .time_seconds = 0.7f});
            pk_describe_animation(&animation, pk_make_tree(&trial.arena));
        }
        refused += trial.error != NULL;
        pk_release(&trial.arena);
    }
    assert_in_range(refused, 200, 2000);
}

/* Bone 0 stands still, and bones 1 and 2 slide together to X = 1. */
static pk_rig sliding_rig(pk_arena *arena)
{
    static float times[] = {0, 1}, values[] = {0, 0, 0, 1, 0, 0};
    pk_rig rig = {.skinning_count = 3, .size_metres = 1};
    pk_clip clip = {"slide", 1};
    for (uint32_t i = 0; i < 3; i++) {
        PK_PUSH(arena, &rig.bones, (pk_bone){"", PK_NONE, PK_IDENTITY_TRANSFORM, PK_IDENTITY});
        if (i)
            PK_PUSH(arena, &clip.tracks,
                    (pk_track){i, PK_TRANSLATION, PK_LINEAR, 2, times, values});
    }
    PK_PUSH(arena, &rig.clips, clip);
    return rig;
}

static void a_bone_is_chosen_by_its_error_and_alike_across_a_seam(void **state)
{
    pk_job *job = *state;
    pk_rig rig = sliding_rig(&job->arena);
    pk_influence influences[][3] = {{{0, 0.4f}, {1, 0.3f}, {2, 0.3f}},
                                    {{0, 0.51f}, {1, 0.49f}},
                                    {{1, 0.51f}, {0, 0.49f}},
                                    {{2, 1}}};
    pk_mesh mesh = {.vertex_count = 4,
                    .positions = (pk_vec3[]){{0, 0, 0}, {0, 1, 0}, {-0.0f, 1, 0}, {0, 1, 0}},
                    .influences = &influences[0][0],
                    .influences_per_vertex = 3};
    pk_skinning skinning = pk_reduce_weights(job, &rig, &mesh, 0);
    assert_memory_equal(skinning.matrices, ((uint32_t[]){1, 0, 0, 2}), 4 * sizeof(uint32_t));
    assert_near(skinning.worst_error, 0.49, 1e-3);
    assert_near(pk_reduce_weights(job, &rig, &mesh, 2).worst_error, 0, 1.0 / 255);
}

static void blends_keep_their_budget_and_their_reported_error(void **state)
{
    pk_job *job = *state;
    character hero = load_character(job, NULL);
    const pk_mesh *mesh = hero.scene.meshes.items;
    const pk_bone_pose *pose = pose_at(job, &hero, "jump", 0.13f);
    float last_rms = INFINITY;
    for (uint32_t budget = 0; budget <= 12; budget += 4) {
        pk_skinning skinning = pk_reduce_weights(job, &hero.scene.rig, mesh, budget);
        assert_int_equal(skinning.blend_count, budget);
        assert_true(skinning.rms_error < last_rms);
        last_rms = skinning.rms_error;

        pk_writer out = {.arena = &job->arena};
        pk_put_skeleton(&out, &hero.scene.rig, &skinning, 1);
        pk_matrix *matrices = PK_NEW(&job->arena, pk_matrix, skinning.matrix_count);
        pk_skinning_matrices((const pk_skeleton *)out.data, pose, matrices);
        const pk_vec3 *exact = skin_mesh(&job->arena, mesh, matrices);
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            pk_vec3 reduced = pk_apply_matrix(&matrices[skinning.matrices[i]], mesh->positions[i]);
            assert_near(worst_distance(&reduced, &exact[i], 1) / hero.scene.rig.size_metres, 0,
                        1.05 * skinning.worst_error);
        }
    }
    assert_near(last_rms, 0, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_pose_does_not_depend_on_the_samples_before_it),
        TEST(clips_loop_hold_and_fade_without_a_jump),
        TEST(a_blend_turns_the_short_way),
        TEST(the_pad_steps_through_the_clips),
        TEST(a_demo_tours_its_clips_until_one_is_chosen),
        TEST(a_clip_file_plays_only_on_its_own_skeleton),
        TEST(an_unknown_clip_lists_the_known_ones),
        TEST(a_damaged_block_is_refused_or_harmless),
        TEST(a_bone_is_chosen_by_its_error_and_alike_across_a_seam),
        TEST(blends_keep_their_budget_and_their_reported_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
