#include "texture/gif.h"

#include "base/platform.h"

#include <cgif.h>

#define FUNCTIONS(X) X(cgif_newgif) X(cgif_addframe) X(cgif_close)

struct pk_gif {
    struct {
        FUNCTIONS(PK_FUNCTION_POINTER)
    } library;
    CGIF *file;
};

static int append(void *out, const uint8_t *data, size_t size)
{
    pk_put_bytes(out, data, size);
    return 0;
}

pk_gif *pk_begin_gif(pk_job *job, pk_writer *out, int width, int height, const pk_palette *palette)
{
    pk_gif *gif = PK_NEW(&job->arena, pk_gif, 1);
    if (!PK_OPEN_LIBRARY(job, PK_LIBRARY_CGIF, FUNCTIONS, &gif->library))
        return NULL;
    uint8_t colors[3 * PK_GIF_COLORS];
    for (uint32_t i = 0; i < palette->count; i++)
        memcpy(colors + 3 * i, &palette->colors[i], 3);
    gif->file = gif->library.cgif_newgif(&(CGIF_Config){
        .pGlobalPalette = colors,
        .numGlobalPaletteEntries = (uint16_t)palette->count,
        .attrFlags = CGIF_ATTR_IS_ANIMATED,
        .width = (uint16_t)width,
        .height = (uint16_t)height,
        .numLoops = CGIF_INFINITE_LOOP,
        .pWriteFn = append,
        .pContext = out,
    });
    if (!gif->file)
        pk_fail(job, "cannot start a GIF");
    return gif->file ? gif : NULL;
}

/* cgif copies the frame, and keeps any error for cgif_close. */
void pk_add_gif_frame(pk_gif *gif, const uint8_t *indices, int delay_centiseconds)
{
    gif->library.cgif_addframe(gif->file, &(CGIF_FrameConfig){
                                              .pImageData = (uint8_t *)indices,
                                              .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                              .delay = (uint16_t)delay_centiseconds,
                                          });
}

bool pk_end_gif(pk_job *job, pk_gif *gif)
{
    int result = gif->library.cgif_close(gif->file);
    return result == CGIF_OK || pk_fail(job, "cannot encode the GIF (cgif's error %d)", result);
}
