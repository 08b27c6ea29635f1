#include "texture/png.h"

#include <spng.h>
#include <zlib.h>

static int append(spng_ctx *png, void *out, void *data, size_t size)
{
    (void)png;
    pk_put_bytes(out, data, size);
    return 0;
}

pk_bytes pk_encode_png(pk_job *job, pk_pixels pixels)
{
    pk_writer out = {.arena = &job->arena};
    struct spng_ihdr header = {.width = (uint32_t)pixels.width,
                               .height = (uint32_t)pixels.height,
                               .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_stream(png, append, &out);
    spng_set_ihdr(png, &header);
    /* Console pictures have few colours, so their pixels repeat exactly and filters gain little. */
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING);
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, Z_BEST_SPEED);
    size_t size_bytes = (size_t)pixels.width * (size_t)pixels.height * sizeof(pk_rgba);
    int error = spng_encode_image(png, pixels.rgba, size_bytes, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    spng_ctx_free(png);
    if (!error)
        return pk_written(&out);
    pk_fail(job, "cannot make a PNG of %d x %d: %s", pixels.width, pixels.height,
            spng_strerror(error));
    return (pk_bytes){0};
}
