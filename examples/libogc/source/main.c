/* Shows a polykiln model in a libogc program. Everything about the model is in main; the rest is
 * what any GX program needs. */
#include <gccore.h>
#include <stdbool.h>
#ifdef HW_RVL
#include <wiiuse/wpad.h>
#endif

#include "polykiln_gx.h"
#include "vehicle_bin.h"

typedef struct screen {
    GXRModeObj *mode;
    void *frame_buffers[2];
    int hidden;
} screen;

typedef struct controls {
    float right, up;           /* from -1 to 1 */
    unsigned flipped_features; /* of pk_gx_feature */
    bool leaves;
} controls;

static screen open_screen(void)
{
    VIDEO_Init();
    screen tv = {.mode = VIDEO_GetPreferredMode(NULL)};
    for (int i = 0; i < 2; i++)
        tv.frame_buffers[i] = MEM_K0_TO_K1(SYS_AllocateFramebuffer(tv.mode));
    VIDEO_Configure(tv.mode);
    VIDEO_SetNextFramebuffer(tv.frame_buffers[1]);
    VIDEO_SetBlack(true);
    VIDEO_Flush();
    VIDEO_WaitVSync();
    return tv;
}

static void open_gx(const screen *tv)
{
    static u8 fifo[256 * 1024] ATTRIBUTE_ALIGN(32);
    DCFlushRange(fifo, sizeof fifo);
    GX_Init(fifo, sizeof fifo);

    GXRModeObj *mode = tv->mode;
    GX_SetViewport(0, 0, mode->fbWidth, mode->efbHeight, 0, 1);
    GX_SetScissor(0, 0, mode->fbWidth, mode->efbHeight);
    GX_SetDispCopySrc(0, 0, mode->fbWidth, mode->efbHeight);
    GX_SetDispCopyDst(mode->fbWidth,
                      GX_SetDispCopyYScale(GX_GetYScaleFactor(mode->efbHeight, mode->xfbHeight)));
    GX_SetCopyFilter(mode->aa, mode->sample_pattern, GX_TRUE, mode->vfilter);
    GX_SetPixelFmt(GX_PF_RGB8_Z24, GX_ZC_LINEAR);
    GX_SetCopyClear((GXColor){40, 48, 64, 255}, GX_MAX_Z24);
    GX_CopyDisp(tv->frame_buffers[0], GX_TRUE); /* only a copy clears */
}

static void show_frame(screen *tv)
{
    GX_CopyDisp(tv->frame_buffers[tv->hidden], GX_TRUE);
    GX_DrawDone();
    VIDEO_SetNextFramebuffer(tv->frame_buffers[tv->hidden]);
    VIDEO_SetBlack(false);
    VIDEO_Flush();
    VIDEO_WaitVSync();
    tv->hidden ^= 1;
}

static float axis(u32 held, u32 less, u32 more)
{
    return held & more ? 1 : held & less ? -1 : 0;
}

static controls read_controls(void)
{
    PAD_ScanPads();
    u32 held = PAD_ButtonsHeld(0), pressed = PAD_ButtonsDown(0);
    controls input = {
        .right = axis(held, PAD_BUTTON_LEFT, PAD_BUTTON_RIGHT),
        .up = axis(held, PAD_BUTTON_DOWN, PAD_BUTTON_UP),
        .flipped_features = (pressed & PAD_BUTTON_B ? PK_GX_LIGHTING : 0) |
                            (pressed & PAD_BUTTON_X ? PK_GX_SPECULAR : 0) |
                            (pressed & PAD_BUTTON_Y ? PK_GX_TEXTURING : 0),
        .leaves = pressed & PAD_BUTTON_START,
    };
#ifdef HW_RVL
    WPAD_ScanPads();
    held = WPAD_ButtonsHeld(0);
    pressed = WPAD_ButtonsDown(0);
    input.right += axis(held, WPAD_BUTTON_LEFT, WPAD_BUTTON_RIGHT);
    input.up += axis(held, WPAD_BUTTON_DOWN, WPAD_BUTTON_UP);
    input.flipped_features |= (pressed & WPAD_BUTTON_B ? PK_GX_LIGHTING : 0) |
                              (pressed & WPAD_BUTTON_1 ? PK_GX_SPECULAR : 0) |
                              (pressed & WPAD_BUTTON_2 ? PK_GX_TEXTURING : 0);
    input.leaves = input.leaves || pressed & WPAD_BUTTON_HOME;
#endif
    return input;
}

/* Turns the model about its origin, seven metres in front of the viewer. */
static void place_model(Mtx model_view, float yaw_degrees, float pitch_degrees)
{
    Mtx yaw, pitch;
    guMtxRotDeg(yaw, 'y', yaw_degrees);
    guMtxRotDeg(pitch, 'x', pitch_degrees);
    guMtxConcat(pitch, yaw, model_view);
    guMtxTransApply(model_view, model_view, 0, 0, -7);
}

int main(void)
{
    screen tv = open_screen();
    open_gx(&tv);
    PAD_Init();
#ifdef HW_RVL
    WPAD_Init();
#endif

    pk_gx_model vehicle;
    if (pk_gx_open_model(&vehicle, vehicle_bin, vehicle_bin_size) != PK_GX_OK)
        return 1;

    Mtx44 projection;
    guPerspective(projection, 40, 4.0f / 3, 0.5f, 50);
    GX_LoadProjectionMtx(projection, GX_PERSPECTIVE);
    pk_gx_set_projection(&vehicle, projection, tv.mode->efbHeight); /* for culling and --lods */

    float yaw_degrees = 30, pitch_degrees = 20;
    for (controls input = {0}; !input.leaves; input = read_controls()) {
        yaw_degrees += input.right != 0 ? 3 * input.right : 0.75f;
        pitch_degrees -= 3 * input.up;
        vehicle.features ^= input.flipped_features;

        Mtx model_view;
        pk_gx_lighting lighting;
        place_model(model_view, yaw_degrees, pitch_degrees);
        pk_gx_use_model_lights(&lighting, &vehicle, model_view);
        pk_gx_draw(&vehicle, model_view, &lighting);
        show_frame(&tv);
    }
    return 0;
}
