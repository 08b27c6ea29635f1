/* The decoder and the runtime, on blocks that have been damaged. */
#include "base/random.h"
#include "gx/format/decode.h"
#include "gx/format/model_format.h"
#include "support/gx_blocks.h"
#include "support/gx_square.h"

static pk_bytes vehicle_block(pk_job *job)
{
    assert_command_succeeded(run_command(job, "polykiln build '%s' -t gamecube -o vehicle.bin",
                                         source_path(job, "examples/vehicle.glb")));
    return read_file(job, scratch_path(job, "vehicle.bin")).bytes;
}

static void what_dolphin_forgives_is_refused(void **state)
{
    pk_job *job = *state;
    write_halves(job, "a.ci4.png", (pk_rgba){255, 0, 0, 255}, (pk_rgba){0, 0, 255, 255});
    pk_bytes bytes = gx_square_block(job, (gx_square){"'texture': 'a.ci4.png'"});
    pk_gx_block block;
    assert_true(pk_gx_validate(job, bytes, &block));
    const pk_gx_chunk_record *chunk = block.chunks;
    const pk_gx_texture_record *texture = block.texture_records;
    const uint8_t *list = bytes.data + pk_read32(chunk->list);
    const struct {
        const uint8_t *at;
        int value;
        const char *cause;
    } faults[] = {
        {&chunk->list[3], chunk->list[3] + 4, "a list is not aligned"},
        {&chunk->list_bytes[3], 31, "not padded"},
        {&chunk->list[0], 1, "leaves section LIST"},
        {&list[31], 1, "padding is not zero"},
        {&list[0], PK_GX_CALL_LIST, "calls another"},
        {&list[0], PK_GX_LOAD_BP, "draws no triangles"},
        {&list[0], GX_QUADS, "another vertex format"},
        {&list[2], 200, "runs past the end"},
        {&list[2], 2, "count of vertices"},
        {&list[3], 255, "index 255 is reserved"},
        {&list[3], 4, "index 4 is past the end"},
        {&chunk->first_entry[PK_GX_UV][3], 1, "past the end of its array"},
        {&block.shapes->arrays[PK_GX_NORMAL].stride_bytes, 0, "lacks the normals"},
        {&block.shapes->arrays[PK_GX_POSITION].type, GX_F32, "does not fit its stride"},
        {&block.shapes->arrays[PK_GX_UV].entry_count[1], 1, "leaves section ARRY"},
        {&texture->texels[3], texture->texels[3] + 8, "texture 0 is not aligned"},
        {&texture->palette[1], 1, "leaves section TEXL"},
        {&texture->width[1], 9, "no power of two"},
        {&texture->level_count, 5, "more mipmaps"},
        {&texture->min_filter, GX_LIN_MIP_LIN, "has a filter"},
        {&block.materials->stage_count, 17, "from 1 to 16 stages"},
        {&block.materials->alpha, PK_GX_BLEND, "translucent ones come last"},
        {&block.stages->channel, GX_COLOR1A1, "a channel that the material lacks"},
        {&block.stages->color.inputs[0], GX_CC_C1, "reads 'r1', which no earlier stage writes"},
    };
    for (size_t i = 0; i < PK_COUNT(faults); i++)
        assert_gx_damage_refused(job, bytes, faults[i].at, faults[i].value, faults[i].cause);
}

static void add_area(void *context, uint32_t shape, const pk_gx_vertex corners[3])
{
    (void)shape;
    *(float *)context += pk_cross(pk_subtract(corners[1].position, corners[0].position),
                                  pk_subtract(corners[2].position, corners[0].position))
                             .z /
                         2;
}

static void a_square_is_reported_listed_and_walked_clockwise(void **state)
{
    pk_job *job = *state;
    pk_gx_block block;
    assert_true(
        pk_gx_validate(job, gx_square_block(job, (gx_square){.scene = "'scale': 10"}), &block));
    float area = 0;
    assert_true(pk_gx_walk(job, &block, &(pk_gx_visitor){&area, .triangle = add_area}));
    assert_near(area, -100, 0);

    /* One primitive of four vertices, each with a position and a normal. */
    pk_tree *report = pk_make_tree(&job->arena);
    assert_true(pk_gx_describe(job, block.bytes, report));
    assert_int_equal(pk_find_child(report, "triangles")->number, 2);
    assert_int_equal(pk_find_child(report, "vertices_sent")->number, 4);
    assert_int_equal(pk_find_child(report, "primitive_bytes")->number, 3 + 4 * 2);
    assert_int_equal(pk_find_child(report, "list_bytes")->number, 32);
    const char *listing = run_command(job, "polykiln info square.bin --disassemble").output;
    assert_contains(listing, "material 'Paint': opaque, lit, color #FFFFFFFF\n");
    assert_contains(listing, "color previous = zero + mix(zero, one, channel)\n");
}

/* Whatever passes must be safe to list, to walk and to draw. */
static void seeded_corruptions_are_refused_or_harmless(void **state)
{
    pk_job *job = *state;
    pk_bytes bytes = vehicle_block(job);
    pk_gx_block block;
    assert_true(pk_gx_validate(job, bytes, &block));
    const pk_section *sections = block.header.sections;
    pk_random random = {4};
    int refused = 0, rounds = 3000;
    for (int round = 0; round < rounds; round++) {
        pk_job own = {.thread_count = 1};
        size_t size = round % 16 ? bytes.size : 1 + pk_random_below(&random, bytes.size);
        uint8_t *copy = memcpy(test_malloc(size), bytes.data, size);
        size_t range = sections[round % 4 ? PK_GX_ARRAYS : PK_GX_TEXELS].offset;
        for (int i = 0; i <= round % 3; i++)
            copy[pk_random_below(&random, range) % size] = (uint8_t)pk_random_bits(&random);
        pk_bytes damaged = {copy, size};
        if (pk_gx_validate(&own, damaged, &block)) {
            float area = 0;
            assert_true(pk_gx_walk(&own, &block, &(pk_gx_visitor){&area, .triangle = add_area}));
            assert_true(pk_gx_disassemble(&own, damaged, &(pk_writer){.arena = &own.arena}));
            assert_true(pk_gx_describe(&own, damaged, pk_make_tree(&own.arena)));
            assert_true(pk_gx_write_dff(&own, damaged, &PK_DEFAULT_VIEW, false, &(pk_bytes){0}));
        } else {
            assert_non_null(own.error);
            refused++;
        }
        test_free(copy);
        pk_release(&own.arena);
    }
    assert_in_range(refused, rounds / 2, rounds - 100);
}

static void the_runtime_names_what_is_wrong_with_a_block(void **state)
{
    pk_job *job = *state;
    pk_bytes bytes = gx_square_block(job, (gx_square){0});
    _Alignas(32) uint8_t memory[1024];
    assert_true(bytes.size + 4 <= sizeof memory);
    pk_dff *dff = pk_begin_dff(job, false, (pk_rgba){0});
    pk_gx_model model;
    assert_int_equal(
        pk_gx_open_model(&model, memcpy(memory + 4, bytes.data, bytes.size), bytes.size),
        PK_GX_MISALIGNED);
    pk_gx_header_record *header = memcpy(memory, bytes.data, bytes.size);
    assert_int_equal(pk_gx_open_model(&model, header, bytes.size), PK_GX_OK);
    assert_near(model.bounds_max[0], 1, 1e-4);
    assert_int_equal(pk_gx_open_model(&model, header, bytes.size - 1), PK_GX_CUT_OFF);
    header->version[1]++;
    assert_int_equal(pk_gx_open_model(&model, header, bytes.size), PK_GX_OTHER_VERSION);
    header->kind = PK_BLOCK_N64_MODEL;
    assert_int_equal(pk_gx_open_model(&model, header, bytes.size), PK_GX_FOREIGN);
    assert_int_equal(pk_gx_open_model(&model, NULL, 0), PK_GX_FOREIGN);
    assert_true(pk_finish_dff(dff, &bytes));

    /* No log is open now, so any GX call would crash. */
    Mtx matrix = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    pk_gx_lighting lighting;
    pk_gx_use_model_lights(&lighting, &model, matrix);
    pk_gx_draw(&model, matrix, &lighting);
    assert_int_equal(lighting.count, 0);
}

static void source_holds_the_same_bytes_aligned(void **state)
{
    pk_job *job = *state;
    gx_square_block(job, (gx_square){0});
    assert_command_succeeded(build_gx_square(job, (gx_square){0}, "ship.c"));
    write_scratch_text(job, "main.c",
                       "#include \"ship.h\"\n#include <stdio.h>\nint main(void) {\n"
                       "fwrite(ship_model, sizeof ship_model, 1, stdout);\n"
                       "return (size_t)ship_model % 32; }\n");
    assert_command_succeeded(run_command(
        job, "cc -Wall -Werror main.c ship.c -o dump && ./dump > dumped && cmp dumped square.bin"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_dolphin_forgives_is_refused),
        TEST(a_square_is_reported_listed_and_walked_clockwise),
        TEST(seeded_corruptions_are_refused_or_harmless),
        TEST(the_runtime_names_what_is_wrong_with_a_block),
        TEST(source_holds_the_same_bytes_aligned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
