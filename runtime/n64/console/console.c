#include "console.h"

#include "hardware.h"

#define NOT_ZEROED __attribute__((section(".noinit"), aligned(64)))

/* The RDP reads one buffer and has the next waiting, while the player fills the third. */
enum { COMMAND_BUFFERS = 3, BUFFER_WORDS = 256 };

static pk_gfx commands[COMMAND_BUFFERS][BUFFER_WORDS] NOT_ZEROED;
static uint8_t color_images[2][PK_N64_IMAGE_BYTES] NOT_ZEROED;
static uint8_t depth_image[PK_N64_IMAGE_BYTES] NOT_ZEROED;

enum { MEBIBYTE = 1 << 20, TICKS_PER_SECOND = 46875000 };
enum { TELEVISION = 0x300, PAL = 0, NTSC, MPAL }; /* where boot blocks leave the standard */
enum { DP_CLEAR_XBUS_FREEZE_AND_FLUSH = 0x15, DP_START_IS_WAITING = 1 << 10 };
enum { MI_CLEAR_RDP = 1 << 11, MI_VI = 1 << 3, MI_RDP = 1 << 5 };
enum { VI_16_BITS = 2, VI_DIVOT = 1 << 4, VI_PIXEL_ADVANCE = 3 << 12, VI_DEDITHER = 1 << 16 };
enum { PIF_COMMAND = PIF_RAM + 60, PIF_END_BOOT = 8 };

static uint32_t read_ticks(void)
{
    uint32_t ticks;
    __asm__ volatile("mfc0 %0, $9" : "=r"(ticks));
    return ticks;
}

/* Without this the PIF halts the CPU after five seconds. */
static void end_boot(void)
{
    wait_until_clear(SI_STATUS, DMA_OR_IO_BUSY);
    uint32_t command = *word_at(PIF_COMMAND);
    wait_until_clear(SI_STATUS, DMA_OR_IO_BUSY);
    *word_at(PIF_COMMAND) = command | PIF_END_BOOT;
}

/* Boot blocks disagree on where they leave the size. Missing memory keeps nothing. */
static uint32_t measure_memory(void)
{
    volatile uint32_t *last = word_at(8 * MEBIBYTE - 8);
    last[0] = 0x5AC3A53C;
    last[1] = 0;
    return last[0] == 0x5AC3A53C ? 8 * MEBIBYTE : 4 * MEBIBYTE;
}

/* Colour burst, lines, line length, leap lengths, picture across, picture down, burst down. */
static void start_video(void)
{
    static const uint32_t timings[3][7] = {
        [PAL] = {0x0404233A, 0x271, 0x150C69, 0x0C6F0C6E, 0x800300, 0x5F0239, 0x9026B},
        [NTSC] = {0x03E52239, 0x20D, 0x000C15, 0x0C150C15, 0x6C02EC, 0x2501FF, 0xE0204},
        [MPAL] = {0x04651E39, 0x20D, 0x040C11, 0x0C190C1A, 0x6C02EC, 0x2501FF, 0xE0204},
    };
    enum { SCALE_ONE = 0x400, SCREEN_WIDTH = 640 };
    uint32_t standard = *word_at(TELEVISION);
    for (uint32_t i = 0; i < sizeof color_images; i += 4)
        *word_at(pk_physical(color_images) + i) = 0;
    *word_at(VI_ORIGIN) = pk_physical(color_images[1]);
    *word_at(VI_WIDTH) = PK_N64_WIDTH;
    *word_at(VI_INTERRUPT_LINE) = 2;
    for (int i = 0; i < 7; i++)
        word_at(VI_TIMINGS)[i] = timings[standard <= MPAL ? standard : NTSC][i];
    *word_at(VI_X_SCALE) = SCALE_ONE * PK_N64_WIDTH / SCREEN_WIDTH;
    *word_at(VI_Y_SCALE) = SCALE_ONE;
    *word_at(VI_CONTROL) = VI_16_BITS | VI_DIVOT | VI_PIXEL_ADVANCE | VI_DEDITHER;
}

static void begin_buffer(pk_console *console)
{
    console->player.output.next = commands[console->command_buffer];
    console->player.output.end = console->player.output.next + BUFFER_WORDS;
}

/* Once the buffer before this one has started, the one before that is free. */
static void send_buffer(pk_n64_output *output)
{
    pk_console *console = output->context;
    const pk_gfx *start = commands[console->command_buffer];
    evict(start, (uint32_t)(output->next - start) * PK_GFX_BYTES);
    wait_until_clear(DP_STATUS, DP_START_IS_WAITING);
    *word_at(DP_START) = pk_physical(start);
    *word_at(DP_END) = pk_physical(output->next);
    console->command_buffer = (console->command_buffer + 1) % COMMAND_BUFFERS;
    begin_buffer(console);
}

void pk_console_open(pk_console *console)
{
    end_boot();
    *console = (pk_console){.color_image = pk_physical(color_images[0]),
                            .depth_image = pk_physical(depth_image),
                            .memory_bytes = measure_memory()};
    const uint8_t *memory = PK_CONSOLE_FREE_MEMORY - pk_physical(PK_CONSOLE_FREE_MEMORY);
    console->player.dialect = &pk_n64_dialects[PK_F3DEX2];
    console->player.windows[0] = (pk_n64_window){memory, 0, console->memory_bytes};
    console->player.output = (pk_n64_output){.make_room = send_buffer, .context = console};
    begin_buffer(console);
    *word_at(DP_STATUS) = DP_CLEAR_XBUS_FREEZE_AND_FLUSH;
    *word_at(MI_MODE) = MI_CLEAR_RDP;
    start_video();
    console->shown_at_ticks = read_ticks();
}

static void wait_for(uint32_t interrupt)
{
    while (!(*word_at(MI_INTERRUPTS) & interrupt)) {
    }
}

float pk_console_show_frame(pk_console *console)
{
    pk_n64_send(&console->player.output, pk_dp_full_sync());
    send_buffer(&console->player.output);
    wait_for(MI_RDP);
    *word_at(MI_MODE) = MI_CLEAR_RDP;
    float work_seconds = (float)(read_ticks() - console->shown_at_ticks) / TICKS_PER_SECOND;
    console->work_microseconds = (uint32_t)(work_seconds * 1e6f);

    *word_at(VI_CURRENT_LINE) = 0; /* which clears the interrupt */
    wait_for(MI_VI);
    *word_at(VI_ORIGIN) = console->color_image;
    console->hidden_image ^= 1;
    console->color_image = pk_physical(color_images[console->hidden_image]);

    uint32_t before = console->shown_at_ticks;
    console->shown_at_ticks = read_ticks();
    return (float)(console->shown_at_ticks - before) / TICKS_PER_SECOND;
}

void pk_console_read_rom(void *to, uint32_t rom_offset, uint32_t size_bytes)
{
    size_bytes = (size_bytes + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
    evict(to, size_bytes);
    wait_until_clear(PI_STATUS, DMA_OR_IO_BUSY);
    *word_at(PI_RAM_ADDRESS) = pk_physical(to);
    *word_at(PI_ROM_ADDRESS) = CARTRIDGE + rom_offset;
    *word_at(PI_WRITE_LENGTH) = size_bytes - 1;
    wait_until_clear(PI_STATUS, DMA_OR_IO_BUSY);
    __asm__ volatile("" ::: "memory");
}
