/* What differs between the microcodes, and what must not. The words are those of each one's gbi.h.
 */
#include "n64/render/recording.h"
#include "n64/render/renderer.h"
#include "support/n64_replay.h"
#include "support/scenes.h"
#include "support/support.h"

enum { PIXEL_COUNT = PK_N64_WIDTH * PK_N64_HEIGHT };

/* For F3DEX2, F3D, F3DEX and F3DEX3; 0 where it has no such command. */
static void assert_words(pk_microcode microcode, pk_gfx word, pk_n64_operation operation,
                         const pk_gfx expected[PK_MICROCODE_COUNT])
{
    if (!expected[microcode])
        return;
    assert_int_equal(word, expected[microcode]);
    pk_n64_command command = {.word = word};
    pk_n64_parse(&pk_n64_dialects[microcode], &command);
    assert_int_equal(command.operation, operation);
}

#define WORDS_ARE(word, operation, ...) \
    assert_words(microcode, word, PK_N64_##operation, (pk_gfx[]){__VA_ARGS__})

static void a_models_commands_have_their_known_words(void **state)
{
    (void)state;
    const pk_n64_triangles one = {.count = 1, .slots = {{0, 1, 15}}},
                           two = {.count = 2, .slots = {{29, 30, 31}, {0, 1, 2}}};
    uint32_t mode =
        PK_G_ZBUFFER | PK_G_SHADE | PK_G_SHADING_SMOOTH | PK_G_CULL_BACK | PK_G_LIGHTING;
    for (pk_microcode microcode = 0; microcode < PK_MICROCODE_COUNT; microcode++) {
        const pk_n64_dialect *dialect = &pk_n64_dialects[microcode];
        WORDS_ARE(pk_sp_vertex(dialect, 0x40, 3, 5), LOAD_VERTICES, 0x0100301000000040,
                  0x0425003000000040, 0x040A0C2F00000040, 0x0100301000000040);
        WORDS_ARE(pk_sp_triangles(dialect, &one), TRIANGLES, 0x0500021E00000000, 0xBF00000000000A96,
                  0xBF0000000000021E, 0x0500021E00000000);
        WORDS_ARE(pk_sp_triangles(dialect, &two), TRIANGLES, 0x06000204003A3C3E, 0,
                  0xB1000204003A3C3E, 0x06000204003A3C3E);
        WORDS_ARE(pk_sp_branch_list(dialect, 8), BRANCH, 0xDE01000000000008, 0x0601000000000008,
                  0x0601000000000008, 0xDE01000000000008);
        WORDS_ARE(pk_sp_geometry_mode(dialect, 0, mode), GEOMETRY_MODE, 0xD9FFFFFF00220405,
                  0xB700000000022205, 0xB700000000022205, 0xD9FFFFFF00220405);
        WORDS_ARE(pk_sp_texture(dialect, 0xFFFF, 0xFFFF, 0, 0, true), TEXTURE, 0xD7000002FFFFFFFF,
                  0xBB000001FFFFFFFF, 0xBB000001FFFFFFFF, 0xD7000002FFFFFFFF);
        WORDS_ARE(pk_sp_set_other_mode(dialect, PK_SP_SETOTHERMODE_L, PK_G_RM_MASK,
                                       PK_G_RM_AA_ZB_XLU_SURF),
                  OTHER_MODE_LOW, 0xE200001C005049D8, 0xB900031D005049D8, 0xB900031D005049D8,
                  0xE200001C005049D8);
    }
}

static void a_games_commands_have_their_known_words(void **state)
{
    (void)state;
    for (pk_microcode microcode = 0; microcode < PK_MICROCODE_COUNT; microcode++) {
        const pk_n64_dialect *dialect = &pk_n64_dialects[microcode];
        WORDS_ARE(pk_sp_matrix(dialect, 0, PK_G_MTX_PROJECTION | PK_G_MTX_LOAD), MATRIX,
                  0xDA38000700000000, 0x0103004000000000, 0x0103004000000000, 0xDA38000500000000);
        WORDS_ARE(pk_sp_viewport(dialect, 0), VIEWPORT, 0xDC08000800000000, 0x0380001000000000,
                  0x0380001000000000, 0xDC08000800000000);
        WORDS_ARE(pk_sp_light(dialect, 0, 1), LIGHT, 0xDC08090A00000000, 0x0388001000000000,
                  0x0388001000000000, 0xDC08040A00000000);
        WORDS_ARE(pk_sp_look_at(dialect, 0, 1), LOOK_AT, 0xDC08030A00000000, 0x0382001000000000,
                  0x0382001000000000, 0xDC00010A00000000);
        WORDS_ARE(pk_sp_light_count(dialect, 1), LIGHT_COUNT, 0xDB02000000000018,
                  0xBC00000280000040, 0xBC00000280000040, 0xDB02000000000010);
        WORDS_ARE(pk_sp_segment(dialect, 1, 8), SEGMENT, 0xDB06000400000008, 0xBC00040600000008,
                  0xBC00040600000008, 0xDB06000400000008);
    }
}

/* From 1, 2, 3: right to 4, left to 5 and 6, right to 7, and in the next word left to 55. */
static void a_snake_turns_as_its_documentation_says_and_ends(void **state)
{
    (void)state;
    const uint8_t head[5][3] = {{3, 1, 2}, {4, 3, 2}, {5, 3, 4}, {6, 3, 5}, {7, 6, 5}},
                  tail[] = {55, 6, 7};
    pk_n64_command command = {.word = 0x08040207080B0D0E};
    pk_n64_parse(&pk_n64_dialects[PK_F3DEX3], &command);
    assert_int_equal(command.triangles.count, 5);
    assert_memory_equal(command.triangles.slots, head, sizeof head);
    command.word = 0xEF00000000000000;
    pk_n64_parse(&pk_n64_dialects[PK_F3DEX3], &command);
    assert_int_equal(command.triangles.count, 1);
    assert_memory_equal(command.triangles.slots, tail, sizeof tail);
    pk_n64_parse(&pk_n64_dialects[PK_F3DEX3], &command);
    assert_int_equal(command.operation, PK_N64_RDP);
    command.word = 0x08040207080B0D0E;
    pk_n64_parse(&pk_n64_dialects[PK_F3DEX2], &command);
    assert_int_equal(command.operation, PK_N64_UNKNOWN);
}

static pk_rgba *draw(pk_job *job, const pk_n64_block *block, const pk_view *view)
{
    pk_pixels picture = {PK_N64_WIDTH, PK_N64_HEIGHT, PK_NEW(&job->arena, pk_rgba, PIXEL_COUNT)};
    pk_camera camera = pk_n64_camera(block, view);
    assert_true(pk_n64_draw(job, block, &camera, view, picture));
    return picture.rgba;
}

/* A sum, so that the order of triangles and of their corners does not count. */
static void add_triangle_hash(void *context, const pk_n64_point *const corners[3])
{
    pk_random triangle = {0};
    for (int i = 0; i < 3; i++) {
        pk_random hash = {(uint16_t)corners[i]->x | (uint32_t)(uint16_t)corners[i]->y << 16};
        uint32_t bits[8];
        memcpy(bits, &corners[i]->shade, sizeof(pk_quad));
        memcpy(bits + 4, &corners[i]->projected, sizeof(pk_quad));
        for (int k = 0; k < 8; k++)
            hash.state = pk_random_bits(&hash) + bits[k];
        triangle.state += pk_random_bits(&hash);
    }
    *(uint64_t *)context += pk_random_bits(&triangle);
}

/* The RDP gives a pixel on an edge to one of its triangles by their order, which follows the plan.
 */
static void every_preview_has_the_same_triangles_and_all_but_the_same_pixels(void **state)
{
    static const char *const models[] = {"examples/vehicle.glb", "examples/character.glb"};
    pk_job *job = *state;
    pk_view view = pk_default_options().view;
    view.clip = 0;
    view.time_seconds = 0.3f;
    for (size_t i = 0; i < PK_COUNT(models); i++) {
        uint64_t hashes[PK_MICROCODE_COUNT] = {0};
        const pk_rgba *pictures[PK_MICROCODE_COUNT];
        for (pk_microcode microcode = 0; microcode < PK_MICROCODE_COUNT; microcode++) {
            assert_command_succeeded(
                run_command(job, "polykiln build '%s' -t n64 --microcode %s -o model.bin",
                            source_path(job, models[i]), pk_n64_dialects[microcode].name));
            pk_n64_block block;
            assert_true(
                pk_n64_validate(job, read_file(job, scratch_path(job, "model.bin")).bytes, &block));
            assert_int_equal(block.table.microcode, microcode);
            pk_camera camera = pk_n64_camera(&block, &view);
            pk_n64_recording recording = {
                .arena = &job->arena,
                .player.observer = {&hashes[microcode], NULL, add_triangle_hash}};
            assert_true(pk_n64_record(job, &block, &camera, &view, &recording));
            assert_true(recording.player.triangles.drawn > 100);
            assert_int_equal(hashes[microcode], hashes[0]);

            pictures[microcode] = draw(job, &block, &view);
            int different = 0;
            for (int k = 0; k < PIXEL_COUNT; k++)
                different += pk_pack_rgba(pictures[microcode][k]) != pk_pack_rgba(pictures[0][k]);
            assert_in_range(different, 0, microcode == PK_F3DEX ? 0 : PIXEL_COUNT / 200);
        }
    }
}

/* A red square, of which one vertex is darker if its colours are to vary. */
static pk_rgba middle_of_square(pk_job *job, pk_microcode microcode, bool colors_vary)
{
    pk_scene *scene = empty_scene(job);
    pk_material material = pk_default_material("red");
    uint32_t first =
        add_square(scene, add_material(job, scene, material), 0, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    for (uint32_t i = 0; i < 4; i++) {
        scene->meshes.items[0].colors[first + i] =
            (pk_color){colors_vary && i == 0 ? 0.97f : 1, 0.2f, 0, 1};
        scene->meshes.items[0].normals[first + i] = (pk_vec3){0.48f, -0.36f, 0.8f};
    }
    pk_options options = pk_default_options();
    options.microcode = microcode;
    return draw(job, &compile_and_replay_n64(job, scene, options)->block,
                &options.view)[PIXEL_COUNT / 2 + PK_N64_WIDTH / 2];
}

static void only_f3dex3_lights_vertex_colours(void **state)
{
    enum { DITHERED_STEP = 9 };
    pk_rgba tinted = middle_of_square(*state, PK_F3DEX2, false),
            packed = middle_of_square(*state, PK_F3DEX3, true);
    assert_in_range(tinted.r, 60, 220);
    assert_near(packed.r, tinted.r, DITHERED_STEP);
    assert_near(packed.g, tinted.g, DITHERED_STEP);
    assert_in_range(middle_of_square(*state, PK_F3DEX2, true).r, 240, 255);
}

static void fog_stops_flat_sharing_where_alpha_is_flattened(void **state)
{
    pk_job *job = *state;
    for (pk_microcode microcode = 0; microcode < PK_MICROCODE_COUNT; microcode++) {
        assert_command_succeeded(run_command(
            job, "polykiln build '%s' -t n64 --microcode %s --share-flat --fog -o model.bin",
            source_path(job, "examples/logo.glb"), pk_n64_dialects[microcode].name));
        const n64_replay *replay = replay_n64_block(
            job, read_file(job, scratch_path(job, "model.bin")).bytes, PK_N64_DRAW_ALL);
        bool has_flat = false;
        for (uint32_t i = 0; i < replay->faces.count; i++)
            has_flat |= !(replay->faces.items[i].state->geometry_mode & PK_G_SHADING_SMOOTH);
        assert_int_equal(has_flat, microcode == PK_F3DEX2 || microcode == PK_F3DEX3);
    }
}

static void each_microcode_has_its_own_last_slot(void **state)
{
    static const char *const limits[] = {"0 to 31", "0 to 15", "0 to 31", "0 to 55"};
    static const pk_gfx loads[] = {0x0100204200000000, 0x041F002000000000, 0x043E081F00000000,
                                   0x0100207200000000};
    pk_job *job = *state;
    for (pk_microcode microcode = 0; microcode < PK_MICROCODE_COUNT; microcode++) {
        pk_options options = pk_default_options();
        options.microcode = microcode;
        pk_n64_block block = compile_and_replay_n64(job, random_scene(job, 1), options)->block;
        uint8_t *bytes = PK_COPY(&job->arena, block.bytes.data, block.bytes.size);
        pk_store_gfx(bytes + block.commands.offset, loads[microcode]);
        pk_job reading = pk_make_job();
        assert_false(pk_n64_validate(&reading, (pk_bytes){bytes, block.bytes.size}, &block));
        assert_contains(reading.error, limits[microcode]);
        pk_release(&reading.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_models_commands_have_their_known_words),
        TEST(a_games_commands_have_their_known_words),
        TEST(a_snake_turns_as_its_documentation_says_and_ends),
        TEST(every_preview_has_the_same_triangles_and_all_but_the_same_pixels),
        TEST(only_f3dex3_lights_vertex_colours),
        TEST(fog_stops_flat_sharing_where_alpha_is_flattened),
        TEST(each_microcode_has_its_own_last_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
