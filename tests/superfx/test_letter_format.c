#include "base/random.h"
#include "superfx/render/game.h"
#include "support/support.h"

/* A square from -32 to 32: the pieces' list, three selectors and one row of orders. */
static const uint8_t square[] = {4, 0xE0, 0xE0, 0x20, 0xE0, 0x20, 0x20, 0xE0, 0x20, 1,
                                 4, 0,    2,    4,    6,    0x21, 0x22, 0x21, 0x22, 2,
                                 3, 4,    0,    0,    0,    0,    0,    0,    0,    0};

static pk_letter read_square(pk_job *job)
{
    pk_letter letter;
    assert_true(pk_read_letter(job, (pk_bytes){square, sizeof square}, &letter));
    return letter;
}

/* The example is from "3D Letter Render Code" in the wiki of brunovalads/yoshisisland-disassembly.
 */
static void the_wiki_example_unpacks_to_the_table_that_it_prints(void **state)
{
    pk_job *job = *state;
    static const uint8_t piece[] = {0x04, 0x02, 0x16, 0x14, 0x04, 0x22, 0x21, 0x22, 0x21};
    static const uint8_t table[6][6] = {
        {0x04, 0x20, 0x02, 0x16, 0x14, 0x04}, {0x04, 0x20, 0x05, 0x15, 0x17, 0x03},
        {0x04, 0x22, 0x02, 0x03, 0x17, 0x16}, {0x04, 0x21, 0x16, 0x17, 0x15, 0x14},
        {0x04, 0x22, 0x14, 0x15, 0x05, 0x04}, {0x04, 0x21, 0x04, 0x05, 0x03, 0x02}};
    pk_writer out = {.arena = &job->arena};
    pk_put8(&out, 12);
    pk_put_zeros(&out, 24);
    pk_put8(&out, 1);
    pk_put_bytes(&out, piece, sizeof piece);
    pk_put_zeros(&out, 3 + 8);

    pk_letter letter;
    pk_letter_faces unpacked;
    assert_true(pk_read_letter(job, pk_written(&out), &letter));
    pk_unpack_letter(&letter, &unpacked);
    assert_int_equal(unpacked.count, 6);
    for (int f = 0; f < 6; f++) {
        assert_int_equal(unpacked.faces[f].point_count, table[f][0]);
        assert_int_equal(unpacked.faces[f].slot, table[f][1]);
        assert_memory_equal(unpacked.faces[f].points, &table[f][2], 4);
    }
}

static void an_order_is_a_column_of_the_table(void **state)
{
    pk_job *job = *state;
    pk_letter letter = read_square(job);
    letter.pieces[letter.piece_count++] = letter.pieces[0];
    letter.orders[5][1] = 1;
    pk_writer out = {.arena = &job->arena};
    pk_write_letter(&out, &letter);
    assert_int_equal(out.size, 5 + 2 * 4 + 9 * 2 + 2 * 8);
    assert_int_equal(pk_letter_size_bytes(&letter), out.size);
    static const uint8_t table[16] = {[8 + 5] = 1};
    assert_memory_equal(out.data + out.size - 16, table, 16);
}

static void a_cut_or_padded_letter_is_refused(void **state)
{
    pk_job *job = *state;
    uint8_t padded[sizeof square + 1] = {0};
    memcpy(padded, square, sizeof square);
    for (size_t size = 0; size <= sizeof padded; size += size == sizeof square - 1 ? 2 : 1) {
        assert_false(pk_read_letter(job, (pk_bytes){padded, size}, &(pk_letter){0}));
        assert_failed_with(job, size < sizeof square ? "cut short" : "holds one letter");
    }
}

static void an_inconsistent_letter_is_refused_with_the_cause(void **state)
{
    pk_job *job = *state;
    static const struct {
        int offset, value;
        const char *cause;
    } faults[] = {{0, 51, "51 vertices"}, {9, 11, "11 pieces"},     {9, 0, "0 pieces"},
                  {10, 17, "17 corners"}, {10, 2, "2 corners"},     {12, 3, "point $03"},
                  {12, 8, "point $08"},   {15, 0x25, "colour $25"}, {20, 6, "face 6"},
                  {29, 1, "piece 1"}};
    for (size_t f = 0; f < PK_COUNT(faults); f++) {
        uint8_t *bytes = PK_COPY(&job->arena, square, sizeof square);
        bytes[faults[f].offset] = (uint8_t)faults[f].value;
        assert_false(pk_read_letter(job, (pk_bytes){bytes, sizeof square}, &(pk_letter){0}));
        assert_failed_with(job, faults[f].cause);
    }
}

static void the_face_buffer_takes_300_bytes_and_no_more(void **state)
{
    pk_job *job = *state;
    for (uint8_t last = 4; last <= 5; last++) { /* 3 * 4 + 8 * (16 + 16 + 4) is 300 */
        pk_letter letter = {1, 3, .pieces = {{16}, {16}, {last}}};
        pk_writer out = {.arena = &job->arena};
        pk_write_letter(&out, &letter);
        assert_int_equal(pk_read_letter(job, pk_written(&out), &letter), last == 4);
    }
    assert_failed_with(job, "308 bytes");
}

/* At scale 64 the front cap is at Z = -4 pixels, so q = 65536 / 252 = 260. X is 8192 or -8192,
 * which gives 32 or -33, and then 8 or -9 pixels. The cap's step is (32 * 64) >> 10, which is 2. */
static void a_square_is_drawn_where_the_arithmetic_puts_it(void **state)
{
    pk_letter letter = read_square(*state);
    uint8_t pixels[32][32] = {0};
    pk_draw_as_game(&(pk_sfx_bitmap){32, 32, pixels[0]}, &letter,
                    &(pk_sfx_object){.centre_x = 16, .centre_y = 16, .scale = 64});
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++)
            assert_int_equal(pixels[y][x], x >= 7 && x < 24 && y >= 7 && y < 24 ? 14 : 0);
}

static void whatever_the_reader_takes_is_drawn_within_the_bitmap(void **state)
{
    pk_job *job = *state;
    pk_random random = {5};
    int drawn = 0;
    for (int trial = 0; trial < 4000; trial++) {
        uint8_t bytes[sizeof square], pixels[41][40] = {0};
        memcpy(bytes, square, sizeof square);
        for (int change = 0; change < 3; change++)
            bytes[pk_random_below(&random, 12)] = (uint8_t)pk_random_bits(&random);
        pk_letter letter;
        job->error = NULL;
        if (!pk_read_letter(job, (pk_bytes){bytes, sizeof bytes}, &letter))
            continue;
        uint64_t bits = pk_random_bits(&random);
        pk_draw_as_game(&(pk_sfx_bitmap){40, 40, pixels[0]}, &letter,
                        &(pk_sfx_object){.centre_x = 20,
                                         .centre_y = 30,
                                         .angle_x = (uint8_t)bits,
                                         .angle_y = (uint8_t)(bits >> 8),
                                         .scale = (int)(bits >> 57)});
        assert_memory_equal(pixels[40], (uint8_t[40]){0}, 40);
        drawn++;
    }
    assert_true(drawn > 500);
}

static void info_and_render_take_a_letter_from_elsewhere(void **state)
{
    pk_job *job = *state;
    write_scratch(job, "square.letter", (pk_bytes){square, sizeof square});
    assert_contains(run_command(job, "polykiln info square.letter --json").output, "\"faces\": 6");
    assert_contains(run_command(job, "polykiln info square.letter --disassemble").output,
                    "db $04,$22,$02,$03,$05,$04");
    assert_command_succeeded(run_command(job, "polykiln render square.letter -o square.png"));
    write_scratch(job, "cut.letter", (pk_bytes){square, 20});
    command_result result = run_command(job, "polykiln render cut.letter -o cut.png");
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "cut.letter: the letter is cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_wiki_example_unpacks_to_the_table_that_it_prints),
        TEST(an_order_is_a_column_of_the_table),
        TEST(a_cut_or_padded_letter_is_refused),
        TEST(an_inconsistent_letter_is_refused_with_the_cause),
        TEST(the_face_buffer_takes_300_bytes_and_no_more),
        TEST(a_square_is_drawn_where_the_arithmetic_puts_it),
        TEST(whatever_the_reader_takes_is_drawn_within_the_bitmap),
        TEST(info_and_render_take_a_letter_from_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
