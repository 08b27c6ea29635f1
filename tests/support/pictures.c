#include "support/pictures.h"

#include "base/random.h"
#include "import/image.h"
#include "texture/png.h"

pk_pixels noisy_picture(pk_job *job, int width, int height, uint64_t seed)
{
    pk_random random = {seed};
    pk_pixels picture = {width, height, PK_NEW(&job->arena, pk_rgba, (size_t)width * height)};
    for (int i = 0; i < width * height; i++) {
        picture.rgba[i] = pk_unpack_rgba((uint32_t)pk_random_bits(&random));
        if (pk_random_below(&random, 4) == 0)
            picture.rgba[i].a = 255;
    }
    return picture;
}

pk_pixels read_picture(pk_job *job, const char *path)
{
    pk_pixels picture = {0};
    pk_decode_image(job, path, read_file(job, path).bytes, &picture);
    assert_job_succeeded(job);
    return picture;
}

const char *write_picture(pk_job *job, const char *name, pk_pixels pixels)
{
    pk_bytes file = pk_encode_png(job, pixels);
    assert_job_succeeded(job);
    return write_scratch(job, name, file);
}

void assert_same_pixels(pk_pixels actual, pk_pixels expected, const char *subject)
{
    if (actual.width != expected.width || actual.height != expected.height)
        fail_msg("%s is %d x %d, not %d x %d", subject, actual.width, actual.height, expected.width,
                 expected.height);
    for (int i = 0; i < actual.width * actual.height; i++) {
        uint32_t found = pk_pack_rgba(actual.rgba[i]), wanted = pk_pack_rgba(expected.rgba[i]);
        if (found != wanted)
            fail_msg("%s has %08X at (%d, %d), not %08X", subject, found, i % actual.width,
                     i / actual.width, wanted);
    }
}
