/* The .dol as a loader reads it: 18 sections, of which the first 7 are code. */
#include "gx/rom.h"
#include "support/support.h"

enum { SECTION_COUNT = 18, CODE_SECTIONS = 7, HEADER_BYTES = 0x100 };

typedef struct section {
    uint32_t offset, address, size;
} section;

static section section_of(pk_bytes dol, int number)
{
    const uint8_t *entry = dol.data + 4 * number;
    return (section){pk_read32(entry), pk_read32(entry + 0x48), pk_read32(entry + 0x90)};
}

static pk_bytes zeros(pk_job *job, size_t size)
{
    pk_writer out = {.arena = &job->arena};
    pk_put_zeros(&out, size);
    return pk_written(&out);
}

static void check_sections(pk_job *job, pk_bytes demo)
{
    static const uint8_t block[45] = "a block that is no multiple of 32 bytes long";
    pk_bytes dol;
    assert_true(pk_write_dol(job, demo, (pk_bytes){block, sizeof block}, "a.dol", &dol));

    uint32_t free_address = 0x80004000, free_offset = HEADER_BYTES;
    section last = {0};
    for (int i = 0; i < SECTION_COUNT; i++) {
        if (!section_of(dol, i).size)
            continue;
        last = section_of(dol, i);
        assert_int_equal((last.offset | last.address | last.size) % 32, 0);
        assert_true(last.address >= free_address);
        assert_int_equal(last.offset, free_offset);
        free_address = last.address + last.size;
        free_offset += last.size;
    }
    assert_int_equal(free_offset, dol.size);
    assert_memory_equal(dol.data + last.offset, block, sizeof block);
    /* A loader may clear the program's variables after it has loaded the sections. */
    assert_true(pk_read32(dol.data + 0xD8) + pk_read32(dol.data + 0xDC) <= last.address);
    assert_int_equal(pk_read32(dol.data + 0xE0), section_of(dol, 0).address);
}

static void sections_are_aligned_and_apart_and_the_last_is_the_block(void **state)
{
    check_sections(*state, pk_gamecube_demo);
    check_sections(*state, pk_wii_demo);
}

/* Dolphin's rule: code that writes HID4, which only the Wii's processor has. */
static bool is_for_wii(pk_bytes dol)
{
    for (int i = 0; i < CODE_SECTIONS; i++) {
        section code = section_of(dol, i);
        for (uint32_t at = 0; at < code.size; at += 4)
            if ((pk_read32(dol.data + code.offset + at) & 0xFC1FFFFF) == 0x7C13FBA6)
                return true;
    }
    return false;
}

static void the_console_decides_the_mode_and_a_models_bytes_do_not(void **state)
{
    pk_job *job = *state;
    static const uint8_t write_to_hid4[] = {0x7C, 0x73, 0xFB, 0xA6};
    pk_bytes block = {write_to_hid4, sizeof write_to_hid4}, dol;
    assert_true(pk_write_dol(job, pk_gamecube_demo, block, "a.dol", &dol));
    assert_false(is_for_wii(dol));
    assert_true(pk_write_dol(job, pk_wii_demo, zeros(job, 32), "a.dol", &dol));
    assert_true(is_for_wii(dol));
}

static void a_block_may_reach_the_loader_and_no_further(void **state)
{
    pk_job *job = *state;
    pk_bytes dol;
    assert_true(pk_write_dol(job, pk_wii_demo, zeros(job, 32), "a.dol", &dol));
    size_t room = 0x81200000 - section_of(dol, CODE_SECTIONS + 1).address;
    assert_true(room > 17 << 20);
    assert_true(pk_write_dol(job, pk_wii_demo, zeros(job, room), "a.dol", &dol));
    assert_false(pk_write_dol(job, pk_wii_demo, zeros(job, room + 1), "a.dol", &dol));
    assert_failed_with(job, pk_format(&job->arena, "has room for %zu", room));
}

static void a_build_with_no_cross_compiler_says_so(void **state)
{
    pk_job *job = *state;
    pk_bytes dol;
    assert_false(pk_write_dol(job, (pk_bytes){0}, zeros(job, 32), "a.dol", &dol));
    assert_failed_with(job, "built without clang and lld");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sections_are_aligned_and_apart_and_the_last_is_the_block),
        TEST(the_console_decides_the_mode_and_a_models_bytes_do_not),
        TEST(a_block_may_reach_the_loader_and_no_further),
        TEST(a_build_with_no_cross_compiler_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
