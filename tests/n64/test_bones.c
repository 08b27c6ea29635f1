/* Posed lists: what they replay is the source's pose, and the decoder refuses faulty ones. */
#include "support/n64_pose.h"
#include "support/n64_replay.h"
#include "support/support.h"

#include <stdlib.h>

typedef struct bound_corner {
    int position[3];
    uint32_t bone;
} bound_corner;

typedef struct bound_face {
    bound_corner corners[3];
} bound_face;

static n64_actor compile_character(pk_job *job, pk_options options)
{
    return compile_n64_actor(job, source_path(job, "examples/character.glb"), options);
}

static bound_corner source_corner(const n64_actor *actor, uint32_t vertex)
{
    pk_vec3 at = pk_scale(actor->scene.meshes.items[0].positions[vertex],
                          actor->block.header.units_per_metre);
    return (bound_corner){{lrintf(at.x), lrintf(at.y), lrintf(at.z)},
                          actor->skinning.matrices[vertex]};
}

static int compare_faces(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(bound_face));
}

/* The same for each of a face's three rotations. */
static bound_face least_rotation(bound_face face)
{
    bound_face least = face;
    for (int turn = 0; turn < 2; turn++) {
        face = (bound_face){{face.corners[1], face.corners[2], face.corners[0]}};
        if (compare_faces(&face, &least) < 0)
            least = face;
    }
    return least;
}

/* Each drawn face is one of the source's, with each corner on its bone. */
static void assert_binds_the_source(pk_job *job, const n64_actor *actor, const n64_replay *posed)
{
    const pk_mesh *mesh = &actor->scene.meshes.items[0];
    bound_face *source = PK_NEW(&job->arena, bound_face, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++)
            source[i].corners[corner] = source_corner(actor, mesh->indices[3 * i + corner]);
        source[i] = least_rotation(source[i]);
    }
    qsort(source, mesh->triangle_count, sizeof *source, compare_faces);
    for (uint32_t i = 0; i < posed->faces.count; i++) {
        bound_face drawn;
        for (int corner = 0; corner < 3; corner++) {
            const n64_corner *from = &posed->faces.items[i].corners[corner];
            drawn.corners[corner] = (bound_corner){
                {from->position[0], from->position[1], from->position[2]}, from->bone};
        }
        drawn = least_rotation(drawn);
        assert_non_null(
            bsearch(&drawn, source, mesh->triangle_count, sizeof *source, compare_faces));
    }
    assert_in_range(posed->faces.count, mesh->triangle_count * 99 / 100, mesh->triangle_count);
}

static pk_mat4 read_mtx(const uint8_t *bytes)
{
    pk_mat4 matrix;
    for (int i = 0; i < 16; i++)
        matrix.m[i] = (int16_t)pk_read16(bytes + 2 * i) + pk_read16(bytes + 32 + 2 * i) / 65536.0f;
    return matrix;
}

/* As a share of the model's size, under a game's matrix that shrinks it twentyfold. */
static float pose_error(pk_job *job, const n64_actor *actor, uint32_t clip, float seconds)
{
    const float scale = 0.05f, units_per_metre = actor->block.header.units_per_metre;
    pk_mat4 model_view = pk_compose(
        &(pk_transform){{30, -70, -900}, {0.5f, 0.1f, 0.7f, 0.5f}, {scale, scale, scale}});
    uint8_t *matrices = (uint8_t *)PK_NEW(&job->arena, uint64_t, 8 * actor->block.table.bone_count);
    pose_n64_block(job, actor, clip, seconds, &model_view, matrices);
    pk_mesh source = pose_n64_source(job, actor, clip, seconds);
    float worst = 0;
    for (uint32_t i = 0; i < source.vertex_count; i++) {
        bound_corner stored = source_corner(actor, i);
        pk_mat4 matrix = read_mtx(matrices + 64 * stored.bone);
        assert_true(matrix.m[3] == 0 && matrix.m[7] == 0 && matrix.m[11] == 0 && matrix.m[15] == 1);
        pk_vec3 drawn = pk_transform_point(
            &matrix, (pk_vec3){stored.position[0], stored.position[1], stored.position[2]});
        pk_vec3 expected =
            pk_transform_point(&model_view, pk_scale(source.positions[i], units_per_metre));
        worst = pk_maxf(worst, pk_length(pk_subtract(drawn, expected)));
    }
    return worst / (scale * units_per_metre * actor->scene.rig.size_metres);
}

static void assert_plays_the_source(pk_job *job, const n64_actor *actor)
{
    const n64_replay *posed = replay_n64_block(job, actor->block.bytes, PK_N64_DRAW_POSED);
    const n64_replay *still = replay_n64_block(job, actor->block.bytes, PK_N64_DRAW_ALL);
    assert_binds_the_source(job, actor, posed);
    assert_int_equal(still->faces.count, posed->faces.count);
    assert_int_equal(
        still->opcode_counts[pk_n64_dialect_of(&still->block.table)->opcodes[PK_SP_MTX]], 0);

    /* The clips' own bound is 0.2%, and positions and matrices are rounded too. */
    const pk_rig *rig = &actor->scene.rig;
    for (uint32_t clip = 0; clip < rig->clips.count; clip++)
        for (int step = 0; step < 3; step++)
            assert_near(pose_error(job, actor, clip,
                                   0.43f * step * rig->clips.items[clip].duration_seconds),
                        0, 0.0026);
}

static void the_character_plays_as_its_source_does(void **state)
{
    pk_options options = pk_default_options();
    for (int shares = 0; shares < 2; shares++) {
        options.share_flat = shares;
        n64_actor actor = compile_character(*state, options);
        assert_int_equal(actor.scene.rig.clips.count, 3);
        assert_plays_the_source(*state, &actor);
    }
}

static void the_corpus_plays_as_its_source_does(void **state)
{
    pk_job *job = *state;
    int animated_count = 0;
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        if (!strstr(ANIMATED_CORPUS_MODELS, corpus_models[i].name))
            continue;
        pk_options options = pk_default_options();
        options.share_flat = i % 2 == 0;
        n64_actor actor = compile_n64_actor(job, shared_path(job, corpus_models[i].path), options);
        assert_plays_the_source(job, &actor);
        animated_count++;
    }
    assert_int_equal(animated_count, 6);
}

static void a_matrix_is_laid_out_as_libultra_has_it_and_saturates(void **state)
{
    (void)state;
    _Alignas(8) uint8_t mtx[64];
    pk_matrix bone = {{{1, 0, 0, 1e9f}, {0, 1, 0, -2.25f}, {0, 0, 1, -1e9f}}};
    pk_n64_store_bones(mtx, &bone, 1, &(pk_matrix){{{1, 0.5f, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}});
    static const uint16_t halves[32] = {1,
                                        0,
                                        0,
                                        0,
                                        0,
                                        1,
                                        0,
                                        0,
                                        0,
                                        0,
                                        1,
                                        0,
                                        0x7FFF,
                                        0xFFFD,
                                        0x8001,
                                        1,
                                        [20] = 0x8000,
                                        [29] = 0xC000};
    for (int i = 0; i < 32; i++)
        assert_int_equal(pk_read16(mtx + 2 * i), halves[i]);
}

static void the_bones_take_the_next_segment_or_the_one_asked_for(void **state)
{
    static const int cases[][3] = {{1, 0, 2}, {15, 0, 1}, {6, 13, 13}};
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_options options = pk_default_options();
        options.segment = cases[i][0];
        options.bone_segment = cases[i][1];
        assert_int_equal(compile_character(*state, options).block.table.bone_segment, cases[i][2]);
    }
    command_result result =
        run_command(*state, "polykiln build '%s' -t n64 --bone-segment 1 -o model.bin",
                    source_path(*state, "examples/character.glb"));
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "cannot both be in segment 1");
}

/* Flips bits of the first command in the posed list that starts with the word. */
static void assert_refused(pk_job *job, const pk_n64_block *block, uint32_t first_word, pk_gfx flip,
                           const char *cause)
{
    uint8_t *bytes =
        (uint8_t *)PK_COPY(&job->arena, (const uint64_t *)block->bytes.data, block->bytes.size / 8);
    uint8_t *at = bytes + block->table.posed_opaque_list;
    while (pk_read32(at) != first_word)
        at += PK_GFX_BYTES;
    pk_store_gfx(at, pk_load_gfx(at) ^ flip);
    pk_job reader = pk_make_job();
    assert_false(
        pk_n64_validate(&reader, (pk_bytes){bytes, block->bytes.size}, &(pk_n64_block){0}));
    assert_contains(reader.error, cause);
    pk_release(&reader.arena);
}

static void faulty_matrix_commands_are_refused(void **state)
{
    const uint32_t push = 0xDA380002, load = 0xDA380003, pop = 0xD8380002;
    const pk_gfx pop_to_sync = 0xD838000200000040u ^ 0xE700000000000000u;
    pk_n64_block block = compile_character(*state, pk_default_options()).block;
    assert_refused(*state, &block, push, 1ull << 32, "only the first must push");
    assert_refused(*state, &block, load, 1ull << 32, "only the first must push");
    assert_refused(*state, &block, load, 4ull << 32, "must replace the model-view matrix");
    assert_refused(*state, &block, load, 8, "in the bones' segment, 2");
    assert_refused(*state, &block, load, 1 << 20, "in the bones' segment, 2");
    assert_refused(*state, &block, load, 3 << 24, "in the bones' segment, 2");
    assert_refused(*state, &block, pop, 128, "pops a matrix that it did not push");
    assert_refused(*state, &block, pop, pop_to_sync, "without popping the game's matrix");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_character_plays_as_its_source_does),
        TEST(the_corpus_plays_as_its_source_does),
        TEST(a_matrix_is_laid_out_as_libultra_has_it_and_saturates),
        TEST(the_bones_take_the_next_segment_or_the_one_asked_for),
        TEST(faulty_matrix_commands_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
