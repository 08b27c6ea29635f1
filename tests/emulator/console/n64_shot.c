/* An N64 program that draws a model block in every frame, as a game would: it sets the matrices,
 * the lights and the segments, and calls an entry point. It holds no microcode, so it runs only
 * where the RSP is emulated at a high level. It shares no code with the compiler that it tests. */
#include "n64_shot.h"

/* The linker places it, and the block follows. */
extern const n64_shot shot;

enum { COLOR_BUFFER = 0x700000, DEPTH_BUFFER = 0x740000, RSP_STACK = 0x780000 };

enum {
    SP_TASK = 0x4000FC0,
    SP_STATUS = 0x4040010,
    SP_PC = 0x4080000,
    MI_MODE = 0x4300000,
    MI_INTERRUPTS = 0x4300008,
    VI_CONTROL = 0x4400000,
    VI_ORIGIN = 0x4400004,
    VI_CURRENT_LINE = 0x4400010,
};
enum { SP_START_TASK = 0x2B2D, MI_CLEAR_RDP = 0x800, MI_VI = 1 << 3, MI_RDP = 1 << 5 };

/* The first words of commands: F3D's and F3DEX's, or else F3DEX2's. */
#define EITHER(early, late) (shot.microcode ? (early) : (late))
#define SET_SEGMENT(number) EITHER(0xBC000006 + 0x400 * (number), 0xDB060000 + 4 * (number))
#define SET_LIGHT_COUNT EITHER(0xBC000002, 0xDB020000)
#define SET_FOG_RANGE EITHER(0xBC000008, 0xDB080000)
#define LOAD_VIEWPORT EITHER(0x03800010, 0xDC080008)
#define LOAD_LIGHT(number) EITHER(0x03840010 + 0x20000 * (number), 0xDC08030A + 0x300 * (number))
#define LOAD_PROJECTION EITHER(0x01030040, 0xDA380007)
#define LOAD_MODELVIEW EITHER(0x01020040, 0xDA380003)
#define CALL_LIST EITHER(0x06000000, 0xDE000000)
#define END_LIST EITHER(0xB8000000, 0xDF000000)
#define PIPE_SYNC 0xE7000000
#define FULL_SYNC 0xE9000000
#define SET_SCISSOR 0xED000000
#define SET_FILL_MODE 0xEF300000
#define FILL_RECTANGLE 0xF6000000
#define SET_FILL_COLOR 0xF7000000
#define SET_FOG_COLOR 0xF8000000
#define SET_DEPTH_IMAGE 0xFE000000
#define SET_RGBA16_COLOR_IMAGE 0xFF100000

#define CORNER(x, y) ((x) << 14 | (y) << 2)
#define FARTHEST_DEPTHS 0xFFFCFFFC
#define ONE_LIGHT EITHER(0x80000040, 24)

static volatile uint32_t *word_at(uint32_t physical_address)
{
    return (volatile uint32_t *)(uintptr_t)(0xA0000000 | physical_address);
}

static uint32_t physical(const void *pointer)
{
    return (uintptr_t)pointer & 0x1FFFFFFF;
}

static uint32_t word_of(const uint8_t bytes[4])
{
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static uint32_t *put(uint32_t *list, uint32_t first, uint32_t second)
{
    list[0] = first;
    list[1] = second;
    return list + 2;
}

static uint32_t *clear(uint32_t *list, uint32_t buffer, uint32_t two_pixels)
{
    list = put(list, SET_RGBA16_COLOR_IMAGE | (SHOT_WIDTH - 1), buffer);
    list = put(list, SET_FILL_COLOR, two_pixels);
    list = put(list, FILL_RECTANGLE | CORNER(SHOT_WIDTH - 1, SHOT_HEIGHT - 1), 0);
    return put(list, PIPE_SYNC, 0);
}

/* The RDP is left in fill mode, so the model must set all the state that it draws with. */
static uint32_t *write_frame(uint32_t *list)
{
    static _Alignas(8) const int16_t viewport[2][4] = {{2 * SHOT_WIDTH, 2 * SHOT_HEIGHT, 511},
                                                       {2 * SHOT_WIDTH, 2 * SHOT_HEIGHT, 511}};
    list = put(list, SET_SEGMENT(0), 0);
    list = put(list, SET_SCISSOR, CORNER(SHOT_WIDTH, SHOT_HEIGHT));
    list = put(list, SET_DEPTH_IMAGE, DEPTH_BUFFER);
    list = put(list, SET_FILL_MODE, 0);
    list = clear(list, DEPTH_BUFFER, FARTHEST_DEPTHS);
    list = clear(list, COLOR_BUFFER, word_of(shot.background));

    list = put(list, LOAD_VIEWPORT, physical(viewport));
    list = put(list, LOAD_PROJECTION, physical(shot.projection));
    list = put(list, LOAD_MODELVIEW, physical(shot.modelview));
    list = put(list, SET_LIGHT_COUNT, ONE_LIGHT);
    list = put(list, LOAD_LIGHT(1), physical(shot.light));
    list = put(list, LOAD_LIGHT(2), physical(shot.ambient));
    list = put(list, SET_FOG_COLOR, SHOT_FOG_COLOR);
    list = put(list, SET_FOG_RANGE, SHOT_FOG_SCALE << 16 | SHOT_FOG_OFFSET);

    list = put(list, SET_SEGMENT(1), physical(&shot + 1));
    list = put(list, SET_SEGMENT(2), physical(shot.bones));
    list = put(list, CALL_LIST, 1 << 24 | shot.entry_offset[0] << 8 | shot.entry_offset[1]);
    list = put(list, FULL_SYNC, 0);
    return put(list, END_LIST, 0);
}

static void run_task(const uint32_t *list, const uint32_t *end)
{
    /* The rice plug-in knows a microcode by the first name that it finds from its data onwards, and
     * takes one with no name that is not all zeros for F3DEX2. Glide64mk2 knows one by the sum of
     * its words. */
    static _Alignas(8)
        const char names[2][32] = {"RSP SW Version: 2.0", "RSP Gfx ucode F3DEX 1.23"};
    static _Alignas(8) const uint32_t microcode[0x400] = {0x03044B84};
    enum { GRAPHICS = 1, TYPE = 0, BOOT = 2, CODE = 4, DATA = 6, STACK = 8, LIST = 12 };
    volatile uint32_t *task = word_at(SP_TASK);
    for (int i = 0; i < 16; i++)
        task[i] = 0;
    task[TYPE] = GRAPHICS;
    task[BOOT] = task[CODE] = physical(microcode);
    task[DATA] = EITHER(physical(names[shot.microcode - 1]), physical(microcode));
    task[BOOT + 1] = 0xD0;
    task[CODE + 1] = sizeof microcode;
    task[DATA + 1] = 0x800;
    task[STACK] = RSP_STACK;
    task[STACK + 1] = 0x400;
    task[LIST] = physical(list);
    task[LIST + 1] = physical(end) - physical(list);
    *word_at(SP_PC) = 0;
    *word_at(SP_STATUS) = SP_START_TASK;
}

static void wait_for(uint32_t interrupt)
{
    while (!(*word_at(MI_INTERRUPTS) & interrupt)) {
    }
}

int main(void)
{
    /* NTSC, 320 by 240, 16 bits a pixel. */
    static const uint32_t video_mode[] = {
        0x320E, COLOR_BUFFER, SHOT_WIDTH, 2,          0,          0x03E52239, 0x20D,
        0xC15,  0x0C150C15,   0x006C02EC, 0x002501FF, 0x000E0204, 0x200,      0x400};
    for (uint32_t i = 0; i < sizeof video_mode / sizeof *video_mode; i++)
        word_at(VI_CONTROL)[i] = video_mode[i];

    static _Alignas(8) uint32_t list[64];
    const uint32_t *end = write_frame(list);
    for (;;) {
        run_task(list, end);
        wait_for(MI_RDP);
        *word_at(MI_MODE) = MI_CLEAR_RDP;
        *word_at(VI_ORIGIN) = COLOR_BUFFER;
        *word_at(VI_CURRENT_LINE) = 0;
        wait_for(MI_VI);
    }
}
