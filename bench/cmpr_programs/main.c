/* bench_cmpr_ENCODER EFFORT opaque|cutout IMAGE
 * Prints the number of texels, the PSNR as GX decodes it, and the call's least CPU time in
 * milliseconds. The image is cropped to whole tiles. */
#include "bench/timing.h"
#include "encoder.h"
#include "gx/texture/cmpr.h"

#include <stdio.h>
#include <string.h>

typedef struct request {
    pk_job *job;
    pk_pixels image;
    pk_effort effort;
    uint8_t *blocks;
} request;

static void encode(void *context)
{
    const request *asked = context;
    encode_image(asked->job, asked->image, asked->effort, asked->blocks);
}

static pk_pixels prepare(pk_pixels image, bool is_cutout)
{
    pk_pixels cropped = {image.width / 8 * 8, image.height / 8 * 8, image.rgba};
    for (int y = 0; y < cropped.height; y++) {
        for (int x = 0; x < cropped.width; x++) {
            pk_rgba texel = image.rgba[y * image.width + x];
            texel.a = is_cutout && texel.a < 128 ? 0 : 255;
            cropped.rgba[y * cropped.width + x] = texel;
        }
    }
    return cropped;
}

/* Over the red, green and blue of the source's visible texels. */
static double psnr_db(pk_pixels source, pk_pixels decoded)
{
    double error = 0, samples = 0;
    for (int i = 0; i < source.width * source.height; i++) {
        pk_rgba a = source.rgba[i], b = decoded.rgba[i];
        if (a.a) {
            error += pow(a.r - b.r, 2) + pow(a.g - b.g, 2) + pow(a.b - b.b, 2);
            samples += 3;
        }
    }
    return 10 * log10(255 * 255 * samples / error);
}

int main(int count, char **arguments)
{
    if (count != 4) {
        fprintf(stderr, "usage: %s fast|normal|best opaque|cutout IMAGE\n", arguments[0]);
        return 2;
    }
    pk_job job = pk_make_job();
    job.thread_count = 1;
    pk_pixels image = prepare(load_image(&job, arguments[3]), strcmp(arguments[2], "cutout") == 0);

    size_t texels = (size_t)image.width * image.height;
    uint8_t *blocks = PK_NEW(&job.arena, uint8_t, texels / 2);
    double least_ms =
        least_cpu_ms(encode, &(request){&job, image, parse_effort(arguments[1]), blocks});
    convert_blocks(blocks, texels / 2);
    pk_pixels decoded = {image.width, image.height, PK_NEW(&job.arena, pk_rgba, texels)};
    pk_decode_cmpr(blocks, decoded);
    printf("%zu %.4f %.5f\n", texels, psnr_db(image, decoded), least_ms);
    pk_release(&job.arena);
    return 0;
}
