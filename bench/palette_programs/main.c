/* bench_palette_ENCODER EFFORT opaque|cutout|alpha RGB565|RGB5A3|RGBA5551 ENTRIES IMAGE
 * Prints the number of texels, the PSNR, and the call's least CPU time in milliseconds. */
#include "bench/timing.h"
#include "quantizer.h"
#include "texture/error.h"

#include <stdio.h>
#include <stdlib.h>

enum { OPAQUE, CUTOUT, ALPHA };

static double psnr_db(const quantization *work, int mode)
{
    pk_pixels decoded = work->image;
    decoded.rgba = PK_NEW(&work->job->arena, pk_rgba, decoded.width * decoded.height);
    for (int i = 0; i < decoded.width * decoded.height; i++)
        decoded.rgba[i] = work->palette.colors[work->indices[i]];
    pk_error_measure measure = mode == OPAQUE ? PK_ERROR_COLOR : PK_ERROR_PREMULTIPLIED;
    return pk_psnr_db(pk_mean_squared_error(work->image, decoded, measure));
}

int main(int count, char **arguments)
{
    static const char *const modes[] = {"opaque", "cutout", "alpha"};
    static const char *const code_names[] = {"RGB565", "RGB5A3", "RGBA5551"};
    static const pk_color_code codes[] = {PK_CODE_RGB565, PK_CODE_RGB5A3, PK_CODE_RGBA5551};
    int mode = count == 6 ? pk_find_name(arguments[2], modes, PK_COUNT(modes)) : -1;
    int code = count == 6 ? pk_find_name(arguments[3], code_names, PK_COUNT(code_names)) : -1;
    if (mode < 0 || code < 0) {
        fprintf(stderr, "usage: %s EFFORT MODE ENTRY_TYPE ENTRIES IMAGE\n", arguments[0]);
        return 2;
    }
    pk_job job = pk_make_job();
    job.thread_count = 1;
    pk_pixels image = load_image(&job, arguments[5]);
    int texels = image.width * image.height;
    for (int i = 0; i < texels && mode != ALPHA; i++)
        image.rgba[i].a = mode == CUTOUT && image.rgba[i].a < 128 ? 0 : 255;

    quantization work = {.job = &job,
                         .image = image,
                         .code = codes[code],
                         .max_entries = pk_clamp((int)strtol(arguments[4], NULL, 10), 2, 16384),
                         .effort = parse_effort(arguments[1]),
                         .indices = PK_NEW(&job.arena, uint16_t, texels)};
    double least_ms = least_cpu_ms(quantize, &work);
    finish(&work);
    printf("%d %.4f %.5f\n", texels, psnr_db(&work, mode), least_ms);
    pk_release(&job.arena);
    return 0;
}
