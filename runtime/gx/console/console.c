#include "hardware.h"

enum { FRAME_BUFFER_BYTES = PK_GX_EFB_WIDTH * PK_GX_EFB_HEIGHT * 2 };

static uint8_t frame_buffers[2][FRAME_BUFFER_BYTES] PK_BUFFER;

/* Each field has every other row, so an edge that is one row high flickers unless the copy blends
 * in the rows above and below. */
static void set_deflicker_filter(void)
{
    static const uint8_t weights[7] = {8, 8, 10, 12, 10, 8, 8};
    for (int i = 0; i < 7; i++)
        pk_gx_set_bp(PK_BP_COPY_FILTER + i / 4, pk_gx_shifted(PK_BP_FILTER_WEIGHT, i % 4 * 6),
                     weights[i]);
}

void pk_console_open(pk_console *console)
{
    /* The loader's last writes here must not leave the cache on top of a picture. */
    DCFlushRange(frame_buffers, sizeof frame_buffers);
    console->hidden_buffer = 0;
    pk_video_open(console);
    pk_pad_open(console->fields_per_second);
    pk_fifo_open(console);
    set_deflicker_filter();
    pk_console_set_background(console, (GXColor){0, 0, 0, 255});
    console->shown_at_ticks = pk_read_ticks();
}

/* Only a copy can clear. */
void pk_console_set_background(pk_console *console, GXColor color)
{
    GX_SetCopyClear(color, PK_GX_FAR_DEPTH);
    GX_SetColorUpdate(GX_TRUE);
    GX_SetZMode(GX_TRUE, GX_LEQUAL, GX_TRUE);
    GX_CopyDisp(frame_buffers[console->hidden_buffer], GX_TRUE);
}

void pk_console_use_four_by_three(const pk_console *console)
{
    float width = PK_GX_EFB_WIDTH * (4.0f / 3) / console->aspect;
    GX_SetViewport((PK_GX_EFB_WIDTH - width) / 2, 0, width, PK_GX_EFB_HEIGHT, 0, 1);
}

static float seconds_since_last_frame(pk_console *console)
{
    uint32_t field_ticks = PK_BUS_HERTZ / 4 / console->fields_per_second, now = pk_read_ticks();
    uint32_t fields = (now - console->shown_at_ticks + field_ticks / 2) / field_ticks;
    console->shown_at_ticks = now;
    return (float)fields / (float)console->fields_per_second;
}

float pk_console_show_frame(pk_console *console)
{
    void *finished = frame_buffers[console->hidden_buffer];
    /* A clear obeys the write masks, which a translucent material leaves off. */
    GX_SetColorUpdate(GX_TRUE);
    GX_SetZMode(GX_TRUE, GX_LEQUAL, GX_TRUE);
    GX_CopyDisp(finished, GX_TRUE);
    pk_fifo_finish_drawing();
    pk_video_wait_for_field();
    pk_video_show(finished);
    console->hidden_buffer ^= 1;
    return seconds_since_last_frame(console);
}

/* Homebrew loaders leave a stub that reloads them, with a signature after its first instruction. */
#define LOADER_STUB 0x80001800u

bool pk_console_has_loader(void)
{
    static const char signature[8] = "STUBHAXX";
    const volatile char *found = (const volatile char *)(uintptr_t)(LOADER_STUB + 4);
    for (size_t i = 0; i < sizeof signature; i++)
        if (found[i] != signature[i])
            return false;
    return true;
}

void pk_console_exit(void)
{
    if (pk_gx_current())
        pk_fifo_close();
    pk_pad_close();
    pk_video_close();
    if (pk_console_has_loader())
        ((void (*)(void))(uintptr_t)LOADER_STUB)();
    for (;;) {
    }
}
