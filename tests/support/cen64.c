#include "support/cen64.h"

#include "emulator/console/n64_rdp.h"
#include "n64/render/vi.h"
#include "n64/rom_boot.h"
#include "runtime/n64/show.h"
#include "support/n64_program.h"

#include <stdlib.h>

enum { BOOT_END = 0x1000, PIF_ROM_BYTES = 1984 };
enum { COMMAND_SPACE_BYTES = 0x1E0000 };

/* It sets up the CPU, copies the boot block to the RSP's memory and jumps there. */
static void build_pif_rom(pk_job *job)
{
    write_scratch_text(job, "pif.s",
                       "li $t0, 0x34000000; mtc0 $t0, $12; li $t0, 0x6E463; mtc0 $t0, $16\n"
                       "li $t0, 0xB0000040; li $t1, 0xA4000040; li $t2, 0xA4001000; move $t3, $t1\n"
                       "1: lw $t4, 0($t0); sw $t4, 0($t1); addiu $t0, 4; addiu $t1, 4\n"
                       "bne $t1, $t2, 1b; jr $t3\n");
    assert_command_succeeded(
        run_command(job,
                    "clang --target=mips-unknown-elf -march=mips2 -mabi=32 -mno-abicalls -fno-pic "
                    "-c pif.s && llvm-objcopy -O binary -j .text pif.o pif.bin && "
                    "truncate -s %d pif.bin",
                    PIF_ROM_BYTES));
}

const char *run_in_cen64(pk_job *job, pk_bytes rom)
{
    assert_true(rom.size >= BOOT_END);
    uint8_t *copy = PK_COPY(&job->arena, rom.data, rom.size);
    pk_pass_for_6102(copy);
    write_scratch(job, "cen64.z64", (pk_bytes){copy, rom.size});
    build_pif_rom(job);

    /* cen64 needs a display, and never exits by itself. */
    write_scratch_text(job, "cen64.sh",
                       "rm -f pipe && mkfifo pipe || exit\n"
                       "timeout -k 2 120 stdbuf -oL cen64 -noaudio -is-viewer pif.bin cen64.z64 "
                       ">pipe &\n"
                       "sed '/^END/q' <pipe >printed.txt\n"
                       "kill $! 2>/dev/null\n"
                       "wait\n");
    assert_command_succeeded(
        run_command(job, "xvfb-run -a -s '-screen 0 640x480x24 -nolisten tcp' sh cen64.sh"));
    char *printed = (char *)read_file(job, scratch_path(job, "printed.txt")).bytes.data;
    char *end = strstr(printed, "\nEND");
    if (end)
        end[1] = '\0';
    else
        fail_msg("cen64 stopped before the end, and printed: %.500s", printed);
    return printed;
}

typedef struct rom_script {
    PK_LIST(rdp_step) steps;
    pk_writer data; /* the steps' ROM offsets count from here */
} rom_script;

static void add_step(rom_script *script, rdp_action action, uint32_t address, uint32_t size_bytes)
{
    rdp_step step = {action, address, size_bytes, (uint32_t)script->data.size};
    if (size_bytes)
        PK_PUSH(script->data.arena, &script->steps, step);
}

static void add_frame(rom_script *script, const cen64_frame *frame)
{
    const pk_rdram *memory = &frame->frame.memory;
    assert_in_range(memory->size_bytes, CEN64_FIRST_ADDRESS, CEN64_END_ADDRESS);
    uint32_t size_bytes = memory->size_bytes - CEN64_FIRST_ADDRESS;
    add_step(script, RDP_COPY, CEN64_FIRST_ADDRESS, size_bytes);
    pk_put_bytes(&script->data, memory->bytes + CEN64_FIRST_ADDRESS, size_bytes);
    pk_pad_to(&script->data, PK_GFX_BYTES);

    for (uint32_t i = 0; i < frame->frame.run_count; i++) {
        const pk_rdp_run *run = &frame->frame.runs[i];
        assert_true(run->word_count * PK_GFX_BYTES <= COMMAND_SPACE_BYTES);
        add_step(script, RDP_COPY, CEN64_END_ADDRESS, run->word_count * PK_GFX_BYTES);
        add_step(script, RDP_DRAW, CEN64_END_ADDRESS, run->word_count * PK_GFX_BYTES);
        for (uint32_t word = 0; word < run->word_count; word++) {
            pk_put32(&script->data, (uint32_t)(run->words[word] >> 32));
            pk_put32(&script->data, (uint32_t)run->words[word]);
        }
    }
    add_step(script, RDP_PRINT, frame->result_address, frame->result_bytes);
}

static pk_bytes make_rom(pk_job *job, const rom_script *script)
{
    pk_bytes program = build_n64_program(job, "n64_rdp.c");
    assert_in_range(program.size, 1, RDP_SCRIPT_OFFSET);
    pk_writer rom = {.arena = &job->arena};
    pk_put_bytes(&rom, program.data, program.size);
    pk_pad_to(&rom, RDP_SCRIPT_OFFSET);
    uint32_t data_offset = RDP_SCRIPT_OFFSET + (script->steps.count + 1) * sizeof(rdp_step);
    for (uint32_t i = 0; i < script->steps.count; i++) {
        rdp_step step = script->steps.items[i];
        pk_put32(&rom, step.action);
        pk_put32(&rom, step.address);
        pk_put32(&rom, step.size_bytes);
        pk_put32(&rom, data_offset + step.rom_offset);
    }
    pk_put_zeros(&rom, sizeof(rdp_step));
    pk_put_bytes(&rom, script->data.data, script->data.size);
    pk_pad_to(&rom, 1 << 20);
    return pk_written(&rom);
}

/* Lines with anything but hex digits and stars are cen64's own. */
pk_bytes parse_printed_words(pk_job *job, const char *text)
{
    pk_writer words = {.arena = &job->arena};
    uint32_t value = 0;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        if (text + strspn(text, "0123456789ABCDEF *") != end)
            continue;
        while ((text += strspn(text, " ")) + 8 <= end) {
            bool is_count = *text == '*';
            char digits[9] = "";
            memcpy(digits, text + is_count, 8);
            text += is_count + 8;
            uint32_t number = (uint32_t)strtoul(digits, NULL, 16);
            value = is_count ? value : number;
            for (uint32_t i = is_count ? number : 1; i > 0; i--)
                pk_put32(&words, value);
        }
    }
    return pk_written(&words);
}

void draw_in_cen64(pk_job *job, cen64_frame *frames, uint32_t count)
{
    rom_script script = {.data.arena = &job->arena};
    for (uint32_t i = 0; i < count; i++)
        add_frame(&script, &frames[i]);
    pk_reader printed = {parse_printed_words(job, run_in_cen64(job, make_rom(job, &script)))};
    for (uint32_t i = 0; i < count; i++)
        frames[i].result =
            (pk_bytes){pk_take(&printed, frames[i].result_bytes), frames[i].result_bytes};
    assert_false(printed.overrun);
    assert_int_equal(printed.offset, printed.bytes.size);
}

enum { ENTRY_OFFSET = 8, SPY_ROM_OFFSET = 0xF0C00, PIXEL_COUNT = PK_N64_WIDTH * PK_N64_HEIGHT };
#define SPY_ADDRESS 0x800F0000u

static pk_bytes with_spy(pk_job *job, pk_bytes rom)
{
    write_scratch_text(job, "spy.ld",
                       pk_format(&job->arena,
                                 "SECTIONS { .spy 0x%X : { *(.text.start) *(.text*) *(.rodata*) "
                                 "*(.data*) *(.bss*) } /DISCARD/ : { *(.MIPS.* .reginfo .got) } }",
                                 SPY_ADDRESS));
    assert_command_succeeded(run_command(
        job, N64_COMPILER " -c '%s' && ld.lld -T spy.ld --oformat binary -o spy.bin n64_spy.o",
        source_path(job, "tests/emulator/console/n64_spy.c")));
    pk_bytes spy = read_file(job, scratch_path(job, "spy.bin")).bytes;
    uint8_t *copy = PK_COPY(&job->arena, rom.data, rom.size);
    memcpy(copy + SPY_ROM_OFFSET, spy.data, spy.size);
    pk_write32(copy + ENTRY_OFFSET, SPY_ADDRESS);
    return (pk_bytes){copy, rom.size};
}

static shown_frame take_frame(pk_job *job, pk_reader *printed)
{
    shown_frame frame = {pk_get32(printed),
                         {PK_N64_WIDTH, PK_N64_HEIGHT, PK_NEW(&job->arena, pk_rgba, PIXEL_COUNT)}};
    const uint8_t *image = pk_take(printed, PK_N64_IMAGE_BYTES);
    assert_non_null(image);
    pk_rdram memory = pk_make_rdram(&job->arena, PK_N64_IMAGE_BYTES);
    memcpy(memory.bytes, image, PK_N64_IMAGE_BYTES);
    pk_vi_scan_out(&memory, 0, PK_N64_WIDTH, PK_N64_HEIGHT, false, frame.picture.rgba);
    return frame;
}

void watch_in_cen64(pk_job *job, const char *path, shown_frame frames[2])
{
    pk_bytes rom = with_spy(job, read_file(job, path).bytes);
    pk_reader printed = {parse_printed_words(job, run_in_cen64(job, rom))};
    for (int i = 0; i < 2; i++)
        frames[i] = take_frame(job, &printed);
}
