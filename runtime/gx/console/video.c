/* The video interface, which scans an external frame buffer out as two interlaced fields. */
#include "hardware.h"

enum vi_register {
    VERTICAL_TIMING = 0x00,
    CONFIGURATION = 0x02,
    LINE_TIMING = 0x04,
    LINE_BLANKING = 0x08,
    FIELD_BLANKING = 0x0C, /* the odd field, then the even one */
    BURST_BLANKING = 0x14, /* likewise */
    TOP_FIELD = 0x1C,
    BOTTOM_FIELD = 0x24,
    LINE_INTERRUPTS = 0x30, /* four */
    PICTURE_WIDTH = 0x48,
    SCALING = 0x4A,
    CLOCK = 0x6C,
};

enum vi_field {
    EQUALISATION = PK_GX_FIELD(0, 4),
    ACTIVE_LINES = PK_GX_FIELD(4, 10),
    ENABLED = PK_GX_FIELD(0, 1),
    STANDARD = PK_GX_FIELD(8, 2),
    HALF_LINE = PK_GX_FIELD(0, 10),
    BURST_END = PK_GX_FIELD(16, 7),
    BURST_START = PK_GX_FIELD(24, 7),
    SYNC_WIDTH = PK_GX_FIELD(0, 7),
    BLANK_END = PK_GX_FIELD(7, 10),
    BLANK_START = PK_GX_FIELD(17, 10),
    BLANK_BEFORE = PK_GX_FIELD(0, 10),
    BLANK_AFTER = PK_GX_FIELD(16, 10),
    NO_BURST_FROM = PK_GX_FIELD(0, 5), /* 16 bits on, the same for the next frame */
    NO_BURST_TO = PK_GX_FIELD(5, 11),
    ADDRESS = PK_GX_FIELD(0, 24),
    ADDRESS_IN_LINES = PK_GX_FIELD(28, 1), /* of 32 bytes */
    INTERRUPT_SAMPLE = PK_GX_FIELD(0, 11),
    INTERRUPT_LINE = PK_GX_FIELD(16, 11),
    INTERRUPT_ENABLED = PK_GX_FIELD(28, 1),
    INTERRUPT_RAISED = PK_GX_FIELD(31, 1),
    ROW_STRIDE = PK_GX_FIELD(0, 8), /* both in 32 bytes */
    ROW_SIZE = PK_GX_FIELD(8, 7),
};

enum { ROW_BYTES = PK_GX_EFB_WIDTH * 2, FIELD_ROWS = PK_GX_EFB_HEIGHT / 2 };

/* Times along a line are in samples of 13.5 MHz, and those down a field in half lines. */
typedef struct standard {
    uint16_t fields_per_second, lines, visible_lines, equalisation;
    uint16_t half_line, sync_width, burst_start, burst_end, blank_end, blank_start;
    struct {
        uint16_t blank_before, blank_after, no_burst_from[2], no_burst_to[2];
    } fields[2];
} standard;

/* In the order of the STANDARD field. A loader in PAL at 60 Hz leaves it at NTSC. */
/* clang-format off */
static const standard standards[] = {
    {60, 525, 480, 6, 429, 64, 71, 105, 162, 373, /* NTSC */
     {{24, 3, {12, 12}, {520, 520}}, {25, 2, {13, 13}, {519, 519}}}},
    {50, 625, 576, 5, 432, 64, 75, 106, 172, 380, /* PAL */
     {{33, 1, {13, 11}, {619, 617}}, {34, 0, {12, 10}, {618, 620}}}},
    {60, 525, 480, 6, 429, 64, 78, 112, 162, 373, /* PAL-M */
     {{24, 3, {16, 14}, {518, 516}}, {25, 2, {15, 13}, {517, 519}}}},
};
/* clang-format on */

static volatile uint16_t *register16(int offset)
{
    return pk_register16(PK_VIDEO_INTERFACE, offset);
}

static volatile uint32_t *register32(int offset)
{
    return pk_register32(PK_VIDEO_INTERFACE, offset);
}

/* The fourth value is for development hardware. */
static uint32_t standard_number(void)
{
    return pk_gx_unpack(STANDARD, *register16(CONFIGURATION)) % 3;
}

/* Centres `rows` in each field. The lines around them are blanked, so no rows make a black screen.
 */
static void set_field_rows(const standard *tv, int rows)
{
    int margin = tv->visible_lines / 2 - rows;
    *register16(VERTICAL_TIMING) =
        pk_gx_pack(EQUALISATION, tv->equalisation) | pk_gx_pack(ACTIVE_LINES, rows);
    for (int i = 0; i < 2; i++)
        *register32(FIELD_BLANKING + 4 * i) =
            pk_gx_pack(BLANK_BEFORE, tv->fields[i].blank_before + margin) |
            pk_gx_pack(BLANK_AFTER, tv->fields[i].blank_after + margin);
}

static void set_timing(const standard *tv)
{
    *register32(LINE_TIMING) = pk_gx_pack(HALF_LINE, tv->half_line) |
                               pk_gx_pack(BURST_START, tv->burst_start) |
                               pk_gx_pack(BURST_END, tv->burst_end);
    *register32(LINE_BLANKING) = pk_gx_pack(SYNC_WIDTH, tv->sync_width) |
                                 pk_gx_pack(BLANK_END, tv->blank_end) |
                                 pk_gx_pack(BLANK_START, tv->blank_start);
    for (int i = 0; i < 2; i++) {
        uint32_t both = 0;
        for (int frame = 0; frame < 2; frame++)
            both |= (pk_gx_pack(NO_BURST_FROM, tv->fields[i].no_burst_from[frame]) |
                     pk_gx_pack(NO_BURST_TO, tv->fields[i].no_burst_to[frame]))
                    << 16 * frame;
        *register32(BURST_BLANKING + 4 * i) = both;
    }
}

static uint32_t interrupt_at(int line, int sample)
{
    return pk_gx_pack(INTERRUPT_ENABLED, 1) | pk_gx_pack(INTERRUPT_LINE, line) |
           pk_gx_pack(INTERRUPT_SAMPLE, sample);
}

void pk_video_open(pk_console *console)
{
    uint32_t number = standard_number();
    const standard *tv = &standards[number];
    pk_video_close();
    set_timing(tv);
    *register16(PICTURE_WIDTH) = pk_gx_pack(ROW_SIZE, ROW_BYTES / PK_GX_ALIGNMENT) |
                                 pk_gx_pack(ROW_STRIDE, 2 * ROW_BYTES / PK_GX_ALIGNMENT);
    *register16(SCALING) = 0;
    *register16(CLOCK) = 0; /* 27 MHz, where progressive scan takes 54 */
    *register32(LINE_INTERRUPTS) = interrupt_at(tv->lines / 2 + 1, tv->half_line + 1);
    *register32(LINE_INTERRUPTS + 4) = interrupt_at(1, 1);
    *register16(CONFIGURATION) = pk_gx_pack(STANDARD, number) | pk_gx_pack(ENABLED, 1);

    console->fields_per_second = tv->fields_per_second;
    console->aspect = 4.0f / 3 * (float)tv->visible_lines / PK_GX_EFB_HEIGHT;
}

/* The first two interrupts mark the start of each field. Their flags rise though nothing handles
 * them, and one that rose while the frame was drawn is stale. */
void pk_video_wait_for_field(void)
{
    volatile uint32_t *interrupts = register32(LINE_INTERRUPTS);
    for (int i = 0; i < 2; i++)
        interrupts[i] = pk_gx_replace(interrupts[i], INTERRUPT_RAISED, 0);
    while (!pk_gx_unpack(INTERRUPT_RAISED, interrupts[0] | interrupts[1])) {
    }
}

void pk_video_show(const void *frame_buffer)
{
    uint32_t top = pk_physical_address(frame_buffer), in_lines = pk_gx_pack(ADDRESS_IN_LINES, 1);
    *register32(TOP_FIELD) = in_lines | pk_gx_pack(ADDRESS, top / PK_GX_ALIGNMENT);
    *register32(BOTTOM_FIELD) = in_lines | pk_gx_pack(ADDRESS, (top + ROW_BYTES) / PK_GX_ALIGNMENT);
    set_field_rows(&standards[standard_number()], FIELD_ROWS);
}

void pk_video_close(void)
{
    set_field_rows(&standards[standard_number()], 0);
    for (int i = 0; i < 4; i++)
        *register32(LINE_INTERRUPTS + 4 * i) = 0;
}
