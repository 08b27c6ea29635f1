/* Our GX calls, against words that draw correctly in Dolphin and that libogc sends. */
#include "gx/format/dff.h"
#include "support/support.h"

static void record(void *owner, uint32_t value, int size_bytes)
{
    while (size_bytes--)
        pk_put8(owner, value >> 8 * size_bytes);
}

static uint32_t same_address(void *owner, const void *memory)
{
    (void)owner;
    return (uint32_t)(uintptr_t)memory;
}

/* What was recorded since the last call, with each command as a word of hex. */
static const char *commands(pk_job *job, pk_writer *fifo)
{
    pk_gx_send_changes();
    pk_writer text = {.arena = &job->arena};
    for (size_t at = 0; at < fifo->size;) {
        uint8_t opcode = fifo->data[at];
        size_t end = at + (opcode == 0x61   ? 5
                           : opcode == 0x08 ? 6
                           : opcode == 0x10 ? 9 + 4 * pk_read16(fifo->data + at + 1)
                                            : 1);
        while (at < end)
            pk_print(&text, "%02X", fifo->data[at++]);
        pk_put8(&text, ' ');
    }
    fifo->size = 0;
    return pk_written_text(&text);
}

static void the_reset_sends_what_dolphin_would_forgive(void **state)
{
    pk_job *job = *state;
    static const char *const expected[] = {
        "6101666666",         "6104666666",         "6120156156",
        "61213D5335",         "6140000017",         "6143000040",
        "6144000003",         "614E000100",         "6153595000",
        "6154000015",         "615800000F",         "615902ACAB",
        "6166001000",         "6166001100",         "61F33F0000",
        "61F6000004",         "61F700000E",         " 48 ",
        "10000010000000003F", "100000100500000000", "100000104000000280",
        "10000010500000003D",
    };
    pk_writer fifo = {.arena = &job->arena};
    pk_gx_context context;
    pk_gx_open(&context, (pk_gx_sink){record, same_address, &fifo});
    const char *sent = commands(job, &fifo);
    for (size_t i = 0; i < PK_COUNT(expected); i++)
        assert_contains(sent, expected[i]);
    pk_gx_close();
}

static void only_what_changed_is_sent(void **state)
{
    pk_job *job = *state;
    pk_writer fifo = {.arena = &job->arena};
    pk_gx_context context;
    pk_gx_open(&context, (pk_gx_sink){record, same_address, &fifo});
    commands(job, &fifo);

    GX_SetZMode(GX_TRUE, GX_LEQUAL, GX_TRUE);
    GX_SetNumChans(1);
    GX_SetTevOrder(GX_TEVSTAGE0, GX_TEXCOORD0, GX_TEXMAP0, GX_COLOR0A0);
    GX_SetTevColorIn(GX_TEVSTAGE0, GX_CC_ZERO, GX_CC_TEXC, GX_CC_RASC, GX_CC_ZERO);
    GX_SetTevAlphaIn(GX_TEVSTAGE0, GX_CA_ZERO, GX_CA_TEXA, GX_CA_RASA, GX_CA_ZERO);
    assert_string_equal(commands(job, &fifo),
                        "6100004011 6128000040 61C008F8AF 61C108F2F0 100000100900000001 ");

    GX_SetVtxDesc(GX_VA_POS, GX_INDEX16);
    GX_SetVtxDesc(GX_VA_NRM, GX_INDEX16);
    GX_SetVtxDesc(GX_VA_TEX0, GX_INDEX16);
    GX_SetVtxAttrFmt(GX_VTXFMT0, GX_VA_POS, GX_POS_XYZ, GX_S16, 12);
    GX_SetVtxAttrFmt(GX_VTXFMT0, GX_VA_NRM, GX_NRM_XYZ, GX_S16, 0);
    GX_SetVtxAttrFmt(GX_VTXFMT0, GX_VA_TEX0, GX_TEX_ST, GX_S16, 10);
    assert_string_equal(commands(job, &fifo),
                        "085000001E00 086000000003 087054E00CC7 088080000000 ");

    GXTexObj texture;
    GX_InitTexObj(&texture, (void *)0x200000, 64, 32, GX_TF_RGBA8, GX_REPEAT, GX_REPEAT, GX_FALSE);
    GX_LoadTexObj(&texture, GX_TEXMAP0);
    assert_string_equal(commands(job, &fifo),
                        "6180000095 6184000000 6188607C3F 618C0D8000 61900DC000 6194010000 ");
    pk_gx_close();
}

static void a_log_that_outgrows_main_memory_is_refused(void **state)
{
    pk_job *job = *state;
    pk_bytes megabyte = {PK_NEW(&job->arena, uint8_t, 1 << 20), 1 << 20}, file;
    pk_dff *dff = pk_begin_dff(job, false, (pk_rgba){0});
    for (int i = 0; i < 24; i++)
        pk_load_into_dff(dff, megabyte);
    assert_false(pk_finish_dff(dff, &file));
    assert_failed_with(job, "main memory");
}

static void the_calls_compile_for_the_console_with_no_library(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(
        run_command(job,
                    "clang --target=powerpc-none-eabi -mcpu=750 -ffreestanding "
                    "-nostdlibinc -Wall -Wextra -Werror -I'%s' -c '%s'/*.c",
                    source_path(job, "runtime/gx/bare"), source_path(job, "runtime/gx/bare")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_reset_sends_what_dolphin_would_forgive),
        TEST(only_what_changed_is_sent),
        TEST(a_log_that_outgrows_main_memory_is_refused),
        TEST(the_calls_compile_for_the_console_with_no_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
