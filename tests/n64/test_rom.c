#include "support/support.h"

#include "n64/rom.h"
#include "n64/rom_boot.h"
#include "n64/sample_block.h"

#include <zlib.h>

enum { BOOT_START = 0x40, BOOT_END = 0x1000, BOOT_BYTES = BOOT_END - BOOT_START };
enum { PROGRAM_BYTES = 1 << 20 };

/* A header, a boot block of no meaning, and a program of none. */
static uint8_t *make_rom(pk_job *job)
{
    uint8_t *rom = PK_NEW(&job->arena, uint8_t, BOOT_END + PROGRAM_BYTES);
    pk_write32(rom, 0x80371240);
    pk_write32(rom + 8, 0x80000400);
    for (uint32_t i = 0; i < BOOT_BYTES; i++)
        rom[BOOT_START + i] = (uint8_t)(i * 5);
    for (uint32_t i = 0; i < PROGRAM_BYTES; i++)
        rom[BOOT_END + i] = (uint8_t)(i * i * 31 + i / 7);
    return rom;
}

/* The last word gives the block the CRC of each chip's. The sums are by the method of n64crc. */
static void the_header_suits_each_lock_chip(void **state)
{
    static const struct {
        uint32_t last_word, entry, first_sum, second_sum;
    } chips[] = {
        {0xB8340BCF, 0x80000400, 0x62EAF6B3, 0x10E85250}, /* 6102 */
        {0xB64CE00B, 0x80100400, 0x57D0DC3A, 0xD9977AE0}, /* 6103 */
        {0xBEF42C15, 0x80000400, 0x4C460B15, 0x70B2994D}, /* 6105 */
        {0xDC81AE8D, 0x80200400, 0x7ECC8E8E, 0x0F8999DB}, /* 6106 */
    };
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(chips); i++) {
        uint8_t *donor = make_rom(job), *rom = make_rom(job);
        pk_write32(donor + BOOT_END - 4, chips[i].last_word);
        pk_bytes boot = {donor + BOOT_START, BOOT_BYTES};
        pk_install_ipl3(job, write_scratch(job, "ipl3.bin", boot), rom);
        assert_job_succeeded(job);
        assert_memory_equal(rom + BOOT_START, boot.data, BOOT_BYTES);
        assert_int_equal(pk_read32(rom + 0x08), chips[i].entry);
        assert_int_equal(pk_read32(rom + 0x10), chips[i].first_sum);
        assert_int_equal(pk_read32(rom + 0x14), chips[i].second_sum);
    }
}

static void a_boot_block_comes_from_a_rom_in_any_byte_order(void **state)
{
    pk_job *job = *state;
    uint8_t *donor = make_rom(job), dump[2 * BOOT_END];
    pk_pass_for_6102(donor);
    const int swaps[] = {0, 1, 3};
    for (size_t order = 0; order < PK_COUNT(swaps); order++) {
        for (size_t i = 0; i < sizeof dump; i++)
            dump[i] = donor[i ^ swaps[order]];
        uint8_t *rom = make_rom(job);
        pk_install_ipl3(job, write_scratch(job, "game.rom", (pk_bytes){dump, sizeof dump}), rom);
        assert_job_succeeded(job);
        assert_int_equal(crc32(0, rom + BOOT_START, BOOT_BYTES), 0x90BB6CB5);
    }
}

static void an_unknown_boot_block_is_taken_only_if_it_is_the_whole_file(void **state)
{
    pk_job *job = *state;
    uint8_t *rom = make_rom(job);
    assert_true(pk_install_ipl3(job, write_scratch(job, "a", (pk_bytes){rom, BOOT_END}), rom));
    assert_contains(notes_of(job), "checks no sum");
    assert_int_equal(pk_read32(rom + 0x10), 0);
    pk_install_ipl3(job, write_scratch(job, "b", (pk_bytes){rom, 2 * BOOT_END}), rom);
    assert_failed_with(job, "does not know");
    pk_install_ipl3(job, write_scratch(job, "c", (pk_bytes){rom, 100}), rom);
    assert_failed_with(job, "is no boot block");
}

static void a_build_takes_the_boot_block_and_depends_on_it(void **state)
{
    pk_job *job = *state;
    uint8_t *donor = make_rom(job);
    pk_pass_for_6102(donor);
    write_scratch(job, "ipl3.bin", (pk_bytes){donor + BOOT_START, BOOT_BYTES});
    command_result built = run_command(
        job, "polykiln build --text A -o a.z64 --ipl3 ipl3.bin --depfile a.d && cat a.d");
    assert_command_succeeded(built);
    assert_contains(built.output, "ipl3.bin");
    pk_bytes rom = read_file(job, scratch_path(job, "a.z64")).bytes;
    assert_memory_equal(rom.data + BOOT_START, donor + BOOT_START, BOOT_BYTES);
    assert_contains(run_command(job, "polykiln build --text A -o a.z64").errors, "--ipl3");
}

static void a_linked_program_is_padded_and_given_its_boot_block(void **state)
{
    pk_job *job = *state;
    uint8_t *donor = make_rom(job);
    pk_pass_for_6102(donor);
    write_scratch(job, "ipl3.bin", (pk_bytes){donor + BOOT_START, BOOT_BYTES});
    write_scratch(job, "linked.z64", pk_n64_demo);
    assert_command_succeeded(run_command(job, "polykiln build linked.z64 -o a.z64 && polykiln "
                                              "build linked.z64 --ipl3 ipl3.bin -o b.z64"));
    pk_bytes plain = read_file(job, scratch_path(job, "a.z64")).bytes;
    assert_true(plain.size >= BOOT_END + (1 << 20));
    assert_int_equal(crc32(0, plain.data + BOOT_START, BOOT_BYTES), 0x90BB6CB5);
    assert_memory_equal(plain.data + BOOT_END, pk_n64_demo.data + BOOT_END,
                        pk_n64_demo.size - BOOT_END);
    pk_bytes given = read_file(job, scratch_path(job, "b.z64")).bytes;
    assert_memory_equal(given.data + BOOT_START, donor + BOOT_START, BOOT_BYTES);

    write_scratch(job, "cut.z64", (pk_bytes){pk_n64_demo.data, 100});
    assert_contains(run_command(job, "polykiln build cut.z64 -o c.z64").errors, "cut off");
    assert_contains(run_command(job, "polykiln build b.z64 -o c.z64").errors, "block already");
    assert_contains(run_command(job, "polykiln build a.z64 -t n64 -o c.bin").errors, "only into");
}

static void a_build_with_no_demo_says_what_it_lacks(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    pk_bytes rom;
    pk_write_z64(job, (pk_bytes){0}, make_varied_block(job, "glass"), &options, &rom);
    assert_failed_with(job, "without clang");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_header_suits_each_lock_chip),
        TEST(a_boot_block_comes_from_a_rom_in_any_byte_order),
        TEST(an_unknown_boot_block_is_taken_only_if_it_is_the_whole_file),
        TEST(a_build_takes_the_boot_block_and_depends_on_it),
        TEST(a_linked_program_is_padded_and_given_its_boot_block),
        TEST(a_build_with_no_demo_says_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
