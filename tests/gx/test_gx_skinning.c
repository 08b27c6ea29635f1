/* Animated models, from their compiled bytes, against the source's tracks evaluated here with the
 * reduced weights. */
#include "animation/skeleton.h"
#include "driver/driver.h"
#include "gx/render/preview.h"
#include "gx/target.h"
#include "passes/tracks.h"
#include "runtime/gx/bare/show.h"
#include "support/gx_blocks.h"
#include "support/pictures.h"
#include "support/scenes.h"
#include "support/small_models.h"

#include <stdlib.h>

typedef struct subject {
    pk_job *job;
    pk_options options;
    pk_scene scene;
    pk_skinning skinning;
    const pk_gx_preview *compiled;
} subject;

static const pk_gx_preview *compile(const subject *model, const pk_scene *scene)
{
    return compile_gx_preview(model->job, scene, model->options);
}

static subject load(pk_job *job, const char *path, int most_blends)
{
    subject model = {.job = job, .options = pk_default_options()};
    model.options.most_blends = most_blends;
    model.options.effort = PK_EFFORT_FAST;
    pk_load_scene_for(job, &pk_wii_target, read_file(job, path), &model.options, &model.scene);
    assert_job_succeeded(job);
    if (model.scene.rig.bones.count)
        model.skinning =
            pk_reduce_weights(job, &model.scene.rig, model.scene.meshes.items, most_blends);
    return model;
}

static subject load_character(pk_job *job, int most_blends)
{
    return load(job, source_path(job, "examples/character.glb"), most_blends);
}

/* The source's side */

static pk_transform transform_of(const pk_rig *rig, uint32_t bone, const pk_view *view)
{
    pk_transform local = rig->bones.items[bone].rest;
    const pk_clip *clip = view->clip == PK_NO_CLIP ? &(pk_clip){0} : &rig->clips.items[view->clip];
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        const pk_track *track = &clip->tracks.items[i];
        if (track->node != bone)
            continue;
        pk_value value = pk_evaluate_track(track, view->time_seconds);
        if (track->channel == PK_ROTATION)
            memcpy(&local.rotation, value.parts, sizeof local.rotation);
        else
            memcpy(track->channel == PK_SCALE ? &local.scale : &local.translation, value.parts,
                   sizeof(pk_vec3));
    }
    return local;
}

/* One for each bone that skins, and then for each blend. */
static const pk_mat4 *source_matrices(const subject *model, const pk_view *view)
{
    const pk_rig *rig = &model->scene.rig;
    pk_mat4 *matrices = PK_NEW(&model->job->arena, pk_mat4, model->skinning.matrix_count);
    for (uint32_t i = 0; i < rig->skinning_count; i++) {
        matrices[i] = rig->bones.items[i].inverse_bind;
        for (uint32_t bone = i; bone != PK_NONE; bone = rig->bones.items[bone].parent) {
            pk_transform local = transform_of(rig, bone, view);
            pk_mat4 step = pk_compose(&local);
            matrices[i] = pk_multiply(&step, &matrices[i]);
        }
    }
    for (uint32_t i = 0; i < model->skinning.blend_count; i++) {
        const pk_blend *blend = &model->skinning.blends[i];
        for (int j = 0; j < PK_BLEND_BONES && blend->weights[j]; j++)
            for (int term = 0; term < 16; term++)
                matrices[rig->skinning_count + i].m[term] +=
                    matrices[blend->bones[j]].m[term] * (float)blend->weights[j] / PK_BLEND_TOTAL;
    }
    return matrices;
}

/* A static scene of the pose. */
static pk_scene bake(const subject *model, const pk_view *view)
{
    pk_arena *arena = &model->job->arena;
    const pk_mat4 *matrices = source_matrices(model, view);
    pk_scene baked = model->scene;
    pk_mesh *mesh = baked.meshes.items = PK_COPY(arena, model->scene.meshes.items, 1);
    mesh->positions = PK_COPY(arena, mesh->positions, mesh->vertex_count);
    mesh->normals = PK_COPY(arena, mesh->normals, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const pk_mat4 *matrix = &matrices[model->skinning.matrices[i]];
        pk_mat4 turn = pk_normal_matrix(matrix);
        mesh->positions[i] = pk_transform_point(matrix, mesh->positions[i]);
        mesh->normals[i] = pk_normalize(pk_transform_direction(&turn, mesh->normals[i]));
    }
    baked.rig = (pk_rig){0};
    return baked;
}

/* Positions */

/* A triangle's side, as it is stored. */
typedef struct side {
    int32_t ends[2][4];
} side;

typedef struct replay {
    pk_arena *arena;
    PK_LIST(side) sides;
    PK_LIST(pk_gx_vertex) corners;
} replay;

static void add_triangle_sides(void *context, uint32_t shape, const pk_gx_vertex corners[3])
{
    (void)shape;
    replay *state = context;
    for (int i = 0; i < 3; i++) {
        side found;
        for (int end = 0; end < 2; end++) {
            pk_gx_vertex at = corners[(i + end) % 3];
            memcpy(found.ends[end],
                   (int32_t[]){pk_round(at.position.x), pk_round(at.position.y),
                               pk_round(at.position.z), (int32_t)at.matrix},
                   sizeof found.ends[end]);
        }
        /* A two-sided face may have either winding. */
        if (memcmp(found.ends[0], found.ends[1], sizeof found.ends[0]) > 0) {
            side forwards = found;
            memcpy(found.ends[0], forwards.ends[1], sizeof found.ends[0]);
            memcpy(found.ends[1], forwards.ends[0], sizeof found.ends[0]);
        }
        PK_PUSH(state->arena, &state->sides, found);
        PK_PUSH(state->arena, &state->corners, corners[i]);
    }
}

/* Every side that is drawn is one of the source's, with the same matrices. A face that rounding
 * takes the area from is not drawn, so a few may be missing. */
static replay assert_same_sides(const subject *model)
{
    const pk_mesh *mesh = model->scene.meshes.items;
    const pk_gx_block *block = &model->compiled->block;
    replay state = {.arena = &model->job->arena};
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
        pk_gx_vertex corners[3];
        for (int j = 0; j < 3; j++) {
            uint32_t vertex = mesh->indices[i + j];
            corners[j] = (pk_gx_vertex){
                .position = pk_scale(mesh->positions[vertex], block->header.units_per_metre),
                .matrix = model->skinning.matrices[vertex]};
        }
        add_triangle_sides(&state, 0, corners);
    }
    uint32_t given = state.sides.count;
    state.corners.count = 0;
    assert_true(
        pk_gx_walk(model->job, block, &(pk_gx_visitor){&state, .triangle = add_triangle_sides}));

    uint32_t *numbers = PK_NEW(state.arena, uint32_t, state.sides.count);
    uint32_t distinct =
        pk_number_distinct(state.arena, state.sides.items, given, sizeof(side), numbers);
    assert_int_equal(pk_number_distinct(state.arena, state.sides.items, state.sides.count,
                                        sizeof(side), numbers),
                     distinct);
    assert_in_range(pk_number_distinct(state.arena, state.sides.items + given,
                                       state.sides.count - given, sizeof(side), numbers),
                    distinct - distinct / 200, distinct);
    return state;
}

static void assert_same_positions(const subject *model, const replay *drawn, const pk_view *view)
{
    const pk_gx_block *block = &model->compiled->block;
    const pk_matrix *pose = pk_pose_for_view(&model->job->arena, &block->animation, view);
    const pk_mat4 *matrices = source_matrices(model, view);
    float metres = 1 / block->header.units_per_metre;
    for (uint32_t i = 0; i < drawn->corners.count; i++) {
        pk_gx_vertex corner = drawn->corners.items[i];
        pk_vec3 posed = pk_scale(pk_apply_matrix(&pose[corner.matrix], corner.position), metres);
        pk_vec3 expected =
            pk_transform_point(&matrices[corner.matrix], pk_scale(corner.position, metres));
        assert_near(pk_length(pk_subtract(posed, expected)), 0,
                    0.002 * model->scene.rig.size_metres);
    }
}

static void assert_replays(subject model)
{
    model.compiled = compile(&model, &model.scene);
    replay drawn = assert_same_sides(&model);
    const pk_rig *rig = &model.scene.rig;
    pk_view view = PK_DEFAULT_VIEW;
    assert_same_positions(&model, &drawn, &view);
    for (uint32_t clip = 0; clip < rig->clips.count; clip += 1 + rig->clips.count / 8) {
        for (int step = 0; step < 3; step++) {
            view.clip = (int)clip;
            view.time_seconds =
                rig->clips.items[clip].duration_seconds * (0.07f + 0.41f * (float)step);
            assert_same_positions(&model, &drawn, &view);
        }
    }
}

static void the_character_comes_back_skinned_with_any_budget(void **state)
{
    static const int budgets[] = {0, 7, 64, 1024};
    for (size_t i = 0; i < PK_COUNT(budgets); i++) {
        subject model = load_character(*state, budgets[i]);
        assert_in_range(model.skinning.blend_count, budgets[i] > 0, budgets[i]);
        assert_replays(model);
    }
}

static void the_corpus_comes_back_skinned(void **state)
{
    int animated = 0;
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        subject model = load(*state, shared_path(*state, corpus_models[i].path), 64);
        if (model.scene.rig.bones.count) {
            assert_replays(model);
            animated++;
        }
    }
    assert_true(animated >= 5);
}

/* Pictures, which take the runtime's loads and the matrix indices through the FIFO */

typedef struct shot {
    pk_camera camera;
    const pk_matrix *pose;
} shot;

static void show_shot(const pk_gx_model *model, const void *context)
{
    const shot *wanted = context;
    pk_gx_model posed = *model;
    pk_gx_set_pose(&posed, wanted->pose);
    pk_gx_show_through(&posed, &wanted->camera);
}

static pk_pixels draw(pk_job *job, const pk_gx_preview *preview, const shot *wanted)
{
    pk_pixels picture = noisy_picture(job, 640, 480, 0);
    pk_gx_render_scene(job, preview, show_shot, wanted, PK_SHOW_PICTURE, picture);
    assert_job_succeeded(job);
    return picture;
}

/* Of the pixels that are not background, the share that differ plainly. */
static double difference(pk_pixels a, pk_pixels b)
{
    int shown = 0, different = 0;
    for (int i = 0; i < a.width * a.height; i++) {
        pk_rgba one = a.rgba[i], other = b.rgba[i];
        shown += pk_pack_rgba(one) != pk_pack_rgba(a.rgba[0]);
        different += abs(one.r - other.r) + abs(one.g - other.g) + abs(one.b - other.b) > 30;
    }
    assert_true(shown > 5000);
    return (double)different / shown;
}

static void assert_looks_baked(subject model, int clip)
{
    pk_job *job = model.job;
    const pk_gx_preview *animated = compile(&model, &model.scene);
    pk_view view = PK_DEFAULT_VIEW;
    view.clip = clip;
    view.time_seconds = 0.2f;
    pk_scene baked = bake(&model, &view);
    shot wanted = {0};
    pk_vec3 low = model.scene.rig.bounds.min, high = model.scene.rig.bounds.max;
    pk_aim_camera(&wanted.camera, (float[]){low.x, low.y, low.z}, (float[]){high.x, high.y, high.z},
                  &view);
    pk_pixels expected = draw(job, compile(&model, &baked), &wanted);
    if (clip != PK_NO_CLIP) {
        assert_true(difference(draw(job, animated, &wanted), expected) > 0.2);
        wanted.pose = pk_pose_for_view(&job->arena, &animated->block.animation, &view);
    }
    assert_near(difference(draw(job, animated, &wanted), expected), 0, 0.04);
}

enum { WALK = 1 };

static void a_pose_is_drawn_and_lit_as_if_it_were_baked(void **state)
{
    assert_looks_baked(load_character(*state, 64), WALK);
}

static void an_environment_map_follows_the_bones(void **state)
{
    subject model = load_character(*state, 64);
    uint32_t image = add_image(*state, &model.scene, 16, 16, (pk_rgba){0, 0, 0, 255});
    for (int i = 0; i < 256; i++)
        model.scene.images.items[image].pixels.rgba[i] =
            (pk_rgba){i % 16 * 17, i / 16 * 17, 0, 255};
    for (uint32_t i = 0; i < model.scene.materials.count; i++) {
        model.scene.materials.items[i].color = (pk_color){0, 0, 1, 1};
        model.scene.materials.items[i].maps[PK_MAP_ENVIRONMENT].image = image;
    }
    assert_looks_baked(model, WALK);
}

static void the_rest_pose_needs_no_call_even_where_it_is_not_the_bind_pose(void **state)
{
    subject model = load_character(*state, 64);
    assert_int_equal(
        compile(&model, &model.scene)->block.header.sections[PK_GX_REST_POSE].size_bytes, 0);
    assert_looks_baked(model, PK_NO_CLIP);

    pk_view stride = {.clip = WALK, .time_seconds = 0.2f};
    for (uint32_t i = 0; i < model.scene.rig.bones.count; i++)
        model.scene.rig.bones.items[i].rest = transform_of(&model.scene.rig, i, &stride);
    model.scene.rig.clips.count = 0;
    assert_looks_baked(model, PK_NO_CLIP);
}

static void a_mirroring_bone_shows_the_outside_of_its_faces(void **state)
{
    pk_job *job = *state;
    subject model = load_character(job, 0);
    const pk_gx_preview *animated = compile(&model, &model.scene);
    pk_view view = PK_DEFAULT_VIEW;
    shot mirrored = {0};
    pk_vec3 low = model.scene.rig.bounds.min, high = model.scene.rig.bounds.max;
    pk_aim_camera(&mirrored.camera, (float[]){low.x, low.y, low.z},
                  (float[]){high.x, high.y, high.z}, &view);
    shot through_camera = mirrored;
    for (int row = 0; row < 3; row++)
        through_camera.camera.model_view[row][0] *= -1;
    pk_matrix *pose = PK_NEW(&job->arena, pk_matrix, model.skinning.matrix_count);
    for (uint32_t i = 0; i < model.skinning.matrix_count; i++)
        pose[i] = (pk_matrix){{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    mirrored.pose = pose;
    assert_near(difference(draw(job, animated, &mirrored), draw(job, animated, &through_camera)), 0,
                0.001);
}

/* Two triangles side by side that face +Z, each on a bone of its own, and both in one chunk. */
static const pk_gx_preview *compile_two_flaps(pk_job *job)
{
    write_triangle_gltf(
        job, "flaps.gltf",
        "\"materials\": [{}], \"nodes\": [{\"mesh\": 0}, {\"mesh\": 0, \"translation\": [2, 0, "
        "0]}],"
        "\"animations\": [{\"samplers\": [{\"input\": 2, \"output\": 3}], \"channels\": ["
        "{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}},"
        "{\"sampler\": 0, \"target\": {\"node\": 1, \"path\": \"translation\"}}]}]");
    subject model = load(job, scratch_path(job, "flaps.gltf"), 0);
    const pk_gx_preview *flaps = compile(&model, &model.scene);
    assert_int_equal(model.skinning.matrix_count, 2);
    assert_int_equal(flaps->block.chunk_count, 1);
    assert_int_equal(flaps->block.slots->only_slot, PK_GX_MATRIX_SLOTS);
    return flaps;
}

/* Mirroring Z leaves a flap where it is, and turns its outside to -Z. */
static int count_shown(pk_job *job, const pk_gx_preview *flaps, unsigned mirrored_bones,
                       float yaw_degrees)
{
    pk_view view = {.yaw_degrees = yaw_degrees, .zoom = 1, .clip = PK_NO_CLIP};
    pk_matrix pose[2];
    memcpy(pose, pk_pose_for_view(&job->arena, &flaps->block.animation, &view), sizeof pose);
    for (int bone = 0; bone < 2; bone++)
        pose[bone].rows[2][2] *= mirrored_bones >> bone & 1 ? -1 : 1;
    shot wanted = {.pose = pose};
    pk_aim_camera(&wanted.camera, (float[]){0, 0, 0}, (float[]){3, 1, 0}, &view);
    return count_foreground(draw(job, flaps, &wanted));
}

static void nothing_is_culled_where_only_some_of_a_chunks_bones_mirror(void **state)
{
    enum { NEITHER, FIRST, SECOND, BOTH, FRONT = 0, BEHIND = 180 };
    pk_job *job = *state;
    const pk_gx_preview *flaps = compile_two_flaps(job);
    int from_front = count_shown(job, flaps, NEITHER, FRONT);
    int from_behind = count_shown(job, flaps, BOTH, BEHIND);
    assert_true(from_front > 5000 && from_behind > 5000);
    assert_int_equal(count_shown(job, flaps, NEITHER, BEHIND), 0);
    assert_int_equal(count_shown(job, flaps, BOTH, FRONT), 0);
    for (unsigned mirrored = FIRST; mirrored <= SECOND; mirrored++) {
        assert_int_equal(count_shown(job, flaps, mirrored, FRONT), from_front);
        assert_int_equal(count_shown(job, flaps, mirrored, BEHIND), from_behind);
    }
}

/* Damage */

static void a_matrix_that_is_not_there_is_refused(void **state)
{
    subject model = load_character(*state, 64);
    const pk_gx_block *block = &compile(&model, &model.scene)->block;
    uint32_t chunk = 0;
    while (block->slots[chunk].only_slot != PK_GX_MATRIX_SLOTS)
        assert_true(++chunk < block->chunk_count);
    const uint8_t *row = block->bytes.data + pk_read32(block->chunks[chunk].list) + 3;
    assert_gx_damage_refused(*state, block->bytes, row, 1, "names row 1, where no matrix");
    assert_gx_damage_refused(*state, block->bytes, row, 30, "names row 30, where no matrix");
    assert_gx_damage_refused(*state, block->bytes, &block->slots->only_slot, 11, "names slot 11");
    assert_gx_damage_refused(*state, block->bytes, block->slots->loads[0], 0x7F,
                             "which the skeleton lacks");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_character_comes_back_skinned_with_any_budget),
        TEST(the_corpus_comes_back_skinned),
        TEST(a_pose_is_drawn_and_lit_as_if_it_were_baked),
        TEST(an_environment_map_follows_the_bones),
        TEST(the_rest_pose_needs_no_call_even_where_it_is_not_the_bind_pose),
        TEST(a_mirroring_bone_shows_the_outside_of_its_faces),
        TEST(nothing_is_culled_where_only_some_of_a_chunks_bones_mirror),
        TEST(a_matrix_that_is_not_there_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
