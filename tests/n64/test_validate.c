#include "support/support.h"

#include "base/random.h"
#include "n64/format/decode.h"
#include "n64/format/model_format.h"
#include "n64/sample_block.h"

#include <stdlib.h>

/* A list whose last command is the first wrong one. */
typedef struct broken_list {
    const char *cause;
    pk_gfx words[24];
} broken_list;

#define IMAGE_16_BY(width) (IMAGE_16 + ((pk_gfx)((width)-1) << 32))

static const broken_list rsp_faults[] = {
    {"slots run from 0 to 31", {0x0100404200000000u + SAMPLE_VERTICES}},
    {"4 vertices are loaded at slot -1", {0x0100400600000000u + SAMPLE_VERTICES}},
    {"0 vertices are loaded", {0x0100000000000000u + SAMPLE_VERTICES}},
    {"uses slot 45, and slots run from 0 to 31", {PLAIN_START, 0x0500025A00000000u}},
    {"uses slot 4, which was never loaded", {PLAIN_START, 0x0600020400000208u}},
    {"loaded before gsSPTexture",
     {PLAIN_START, TEXTURE_ON, TEXEL_TIMES_SHADE, LOAD_RGBA16, TRIANGLE}},
    {"vertices at 0x010000A4 are not aligned", {LOAD_4_VERTICES + 4}},
    {"in the middle of a vertex", {LOAD_4_VERTICES + 8}},
    {"outside the block's vertices", {LOAD_4_VERTICES + 61 * 16}},
    {"not in the block's segment, 1", {LOAD_4_VERTICES + 0x01000000}},
    {"outside the block's commands", {CALL(1000)}},
    {"commands at 0x010024A4 are not aligned", {BRANCH(0) + 4}},
    {"nested more than 18 deep", {CALL(0)}},
    {"the list loops", {BRANCH(0)}},
    {"with no end", {PLAIN_START, TRIANGLE}},
    {"DA380003 00000000 is not a command", {0xDA38000300000000u}},
    {"is not a command", {PLAIN_START, TRIANGLE + (1ull << 32)}},
};

static const broken_list state_faults[] = {
    {"gsDPPipeSync is missing", {OTHER_MODES}},
    {"a mode changes", {PLAIN_START, TRIANGLE, PALETTE_ON}},
    {"the combiner changes", {PLAIN_START, TRIANGLE, LOAD_SYNC, TILE_SYNC, SHADE_ONLY}},
    {"a colour changes", {PLAIN_START, TRIANGLE, 0xFA000000FFFFFFFFu, 0xFB000000FFFFFFFFu}},
    {"gsDPLoadSync is missing", {TEXTURED_START, LOAD_RGBA16, TRIANGLE, LOAD_1024_TEXELS}},
    {"tile 0 changes", {TEXTURED_START, LOAD_RGBA16, TRIANGLE, LOAD_SYNC, 0xF20000000003C03Cu}},
    {"gsDPTileSync is missing",
     {PIPE_SYNC, IMAGE_16, LOAD_TILE_16, LOAD_1024_TEXELS, LOAD_TILE_16}},
    {"before the combiner is set", {LOAD_4_VERTICES, TRIANGLE}},
    {"copy or fill mode", {PLAIN_START, 0xE3000A0100300000u, TRIANGLE}},
    {"two cycles differ", {PLAIN_START, SHADE_ONLY - 1, TRIANGLE}},
    {"reads COMBINED", {PLAIN_START, 0xFCFFFFFFFFFC7038u, TRIANGLE}},
    {"G_SHADE is off", {PLAIN_START, 0xD9FFFFFB00000000u, TRIANGLE}},
    {"G_ZBUFFER is off", {PLAIN_START, 0xD9FFFFFE00000000u, TRIANGLE}},
    {"gsSPTexture is not on", {PLAIN_START, TEXEL_TIMES_SHADE, LOAD_RGBA16, TRIANGLE}},
};

static const broken_list load_faults[] = {
    {"texels at 0x010004A4 are not aligned", {IMAGE_16 + 4}},
    {"outside the block's texels", {PIPE_SYNC, IMAGE_16 + 6152, LOAD_TILE_16, LOAD_1024_TEXELS}},
    {"before gsDPSetTextureImage", {PIPE_SYNC, LOAD_TILE_16, LOAD_1024_TEXELS}},
    {"tile 7, which was never set", {PIPE_SYNC, IMAGE_16, LOAD_1024_TEXELS}},
    {"2049 texels, and moves at most 2048",
     {PIPE_SYNC, IMAGE_16, LOAD_TILE_16, 0xF300000007800100u}},
    {"whose line is 0", {PIPE_SYNC, IMAGE_16, 0xF510100007000000u, LOAD_1024_TEXELS}},
    {"ends at word 513", {PIPE_SYNC, IMAGE_16, 0xF510010107000000u, LOAD_1024_TEXELS}},
    {"ends at word 257 of TMEM, and its texels have 256",
     {PIPE_SYNC, 0xFD18000000000000u + SAMPLE_TEXELS, 0xF518000107000000u, LOAD_1024_TEXELS}},
    {"4-bit image",
     {PIPE_SYNC, 0xFD80000F00000000u + SAMPLE_TEXELS, 0xF580020007000000u, 0xF40000000703C03Cu}},
    {"differ in texel size", {PIPE_SYNC, IMAGE_16, 0xF508000007000000u, LOAD_1024_TEXELS}},
    {"wider than the image", {PIPE_SYNC, IMAGE_16, 0xF510100007000000u, 0xF40000000707C07Cu}},
    {"rows have 8 words, and the tile's line has 4",
     {PIPE_SYNC, IMAGE_16_BY(32), 0xF510080007000000u, 0xF40000000707C07Cu}},
    {"not in the upper half", {PIPE_SYNC, IMAGE_16, LOAD_TILE_16, 0xF00000000703C000u}},
    {"from a 16-bit image",
     {PIPE_SYNC, 0xFD08000000000000u + SAMPLE_TEXELS, 0xF500010007000000u, 0xF00000000703C000u}},
};

#define CI8_32_BY_32 0xF548080000014050u, 0xF20000000007C07Cu
#define LOAD_CI8 LOAD_TILE_16, 0xF3000000071FF200u, CI8_32_BY_32

static const broken_list tile_faults[] = {
    {"tile 0 is drawn before gsDPSetTile", {TEXTURED_START, TRIANGLE}},
    {"word 0 of TMEM, which holds no texels", {TEXTURED_START, TILE_32_BY_32, TRIANGLE}},
    {"word 256 of TMEM, which holds no texels",
     {TEXTURED_START, LOAD_RGBA16, 0xF510100000018050u, TRIANGLE}},
    {"reads up to word 1024", {TEXTURED_START, LOAD_RGBA16, 0xF51010000001C050u, TRIANGLE}},
    {"reads rows of 16 words", {TEXTURED_START, LOAD_RGBA16, 0xF510100000014060u, TRIANGLE}},
    {"do not go together", {TEXTURED_START, LOAD_RGBA16, 0xF590100000014050u, TRIANGLE}},
    {"inside out", {TEXTURED_START, LOAD_RGBA16, 0xF20800000007C07Cu, TRIANGLE}},
    {"palette mode is on", {TEXTURED_START, PALETTE_ON, LOAD_RGBA16, TRIANGLE}},
    {"palette mode is off", {TEXTURED_START, LOAD_PALETTE(255), LOAD_CI8, TRIANGLE}},
    {"uses colour 21, which no palette has loaded",
     {TEXTURED_START, PALETTE_ON, LOAD_PALETTE(15), LOAD_CI8, TRIANGLE}},
    {"up to word 512 of TMEM, and its texels have 256",
     {TEXTURED_START, PALETTE_ON, LOAD_PALETTE(255), LOAD_CI8, 0xF548100000018060u, TRIANGLE}},
    {"scrambles row 0",
     {TEXTURED_START, IMAGE_16, LOAD_TILE_16, 0xF3000000073FF200u, TILE_32_BY_32, TRIANGLE}},
    /* 44 texels are 11 words, of which 20 rows are exact. */
    {"scrambles row 20 of tile 0",
     {TEXTURED_START, IMAGE_16, LOAD_TILE_16, 0xF30000000739B0BBu, 0xF510160000080200u,
      0xF2000000000AC050u, TRIANGLE}},
};

static void each_broken_rule_is_named_with_its_offset(void **state)
{
    pk_job *job = *state;
    const struct {
        const broken_list *lists;
        size_t count;
    } groups[] = {{rsp_faults, PK_COUNT(rsp_faults)},
                  {state_faults, PK_COUNT(state_faults)},
                  {load_faults, PK_COUNT(load_faults)},
                  {tile_faults, PK_COUNT(tile_faults)}};
    for (size_t group = 0; group < PK_COUNT(groups); group++)
        for (size_t i = 0; i < groups[group].count; i++) {
            const broken_list *list = &groups[group].lists[i];
            uint32_t offset = SAMPLE_COMMANDS % PK_SEGMENT_BYTES;
            for (const pk_gfx *word = list->words; word[1]; word++)
                offset += 8;
            pk_n64_block block;
            assert_false(
                pk_n64_validate(job, make_sample_block(job, list->words, NULL, NULL), &block));
            assert_contains(job->error, list->cause);
            assert_failed_with(job, pk_format(&job->arena, "at offset 0x%X: ", offset));
        }
}

static void the_translucent_list_must_stand_alone(void **state)
{
    pk_job *job = *state;
    pk_bytes bytes = make_sample_block(job, WORDS(PLAIN_START, TRIANGLE, END_LIST),
                                       WORDS(PIPE_SYNC, SHADE_ONLY, TRIANGLE, END_LIST), "glass");
    pk_n64_block block;
    assert_false(pk_n64_validate(job, bytes, &block));
    assert_failed_with(job, "never loaded");
}

/* Sixteen lists that each call the next eight times would run 8^16 commands. */
static void calls_that_multiply_end_in_bounded_time(void **state)
{
    pk_job *job = *state;
    pk_gfx words[16 * 9 + 2] = {0};
    for (int i = 0; i <= 16 * 9; i++)
        words[i] = i % 9 == 8 || i == 16 * 9 ? END_LIST : CALL((i / 9 + 1) * 9);
    pk_n64_block block;
    assert_false(pk_n64_validate(job, make_sample_block(job, words, NULL, NULL), &block));
    assert_failed_with(job, "has not ended");
}

static void endless_texture_loads_end_in_bounded_time(void **state)
{
    enum { COUNT = 70000 };
    pk_job *job = *state;
    pk_gfx *words = PK_NEW(&job->arena, pk_gfx, COUNT + 1);
    memcpy(words, WORDS(PIPE_SYNC, IMAGE_16, LOAD_TILE_16), 3 * sizeof *words);
    for (int i = 3; i < COUNT; i++)
        words[i] = 0xF3000000077FF100u;
    pk_n64_block block;
    assert_false(pk_n64_validate(job, make_sample_block(job, words, NULL, NULL), &block));
    assert_failed_with(job, "longer than a console could wait");
}

static void a_damaged_header_or_table_is_named(void **state)
{
    pk_job *job = *state;
    pk_bytes good = make_varied_block(job, "glass");
    uint32_t table = pk_read32(good.data + 48 + 3 * 12 + 4);
    const struct {
        uint32_t offset;
        uint8_t value;
        const char *cause;
    } cases[] = {
        {13, 2, "format version 2"},
        {7, 0x98, "does not lead to the table's list"},
        {48, 'X', "has no VRTX section"},
        {55, 0x90, "overlaps"},
        {55, 0xA4, "not aligned"},
        {table, 9, "microcode 9"},
        {table + 1, 16, "out of range"},
        {table + 7, 1, "does not start at a command"},
        {table + 14, 1, "table is cut off"},
        {table + 21, 2, "out of order or range"},
        {table + 39, 'x', "name is cut off"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        uint8_t *bytes = PK_COPY(&job->arena, good.data, good.size);
        bytes[cases[i].offset] = cases[i].value;
        pk_n64_block block;
        assert_false(pk_n64_validate(job, (pk_bytes){bytes, good.size}, &block));
        assert_failed_with(job, cases[i].cause);
    }
}

/* Whether the block is accepted, on which all its readers must agree. */
static bool read_in_every_way(pk_bytes bytes)
{
    pk_job job = pk_make_job();
    pk_writer listing = {.arena = &job.arena};
    pk_artifact artifact = {0};
    bool is_valid = pk_n64_model_format.describe(&job, bytes, pk_make_tree(&job.arena));
    assert_int_equal(job.error == NULL, is_valid);
    job.error = NULL;
    assert_int_equal(pk_n64_model_format.disassemble(&job, bytes, &listing), is_valid);
    job.error = NULL;
    assert_int_equal(pk_n64_write_source(&job, bytes, "m.c", &artifact), is_valid);
    pk_release(&job.arena);
    return is_valid;
}

static void seeded_corruptions_give_an_error_or_a_result(void **state)
{
    enum { TRIALS = 3000 };
    pk_bytes good = make_varied_block(*state, "glass");
    uint32_t commands = SAMPLE_COMMANDS % PK_SEGMENT_BYTES, accepted = 0;
    pk_random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        /* An allocation of the exact size lets the sanitizer see a read past the end. */
        size_t size = trial % 20 ? good.size : 1 + pk_random_below(&random, good.size - 1);
        uint8_t *bytes = malloc(size);
        memcpy(bytes, good.data, size);
        for (int flips = 1 + trial % 3; flips > 0; flips--) {
            uint32_t at = pk_random_below(&random, good.size - commands + PK_N64_HEADER_BYTES);
            at += at < PK_N64_HEADER_BYTES ? 0 : commands - PK_N64_HEADER_BYTES;
            bytes[at % size] ^= 1 << pk_random_below(&random, 8);
        }
        accepted += read_in_every_way((pk_bytes){bytes, size});
        free(bytes);
    }
    assert_in_range(accepted, TRIALS / 20, TRIALS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_broken_rule_is_named_with_its_offset),
        TEST(the_translucent_list_must_stand_alone),
        TEST(calls_that_multiply_end_in_bounded_time),
        TEST(endless_texture_loads_end_in_bounded_time),
        TEST(a_damaged_header_or_table_is_named),
        TEST(seeded_corruptions_give_an_error_or_a_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
