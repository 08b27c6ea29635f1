#include "support/pictures.h"

#include "base/random.h"
#include "import/image.h"
#include "texture/png.h"

#include <stdlib.h>

pk_pixels blank_picture(pk_job *job, int width, int height)
{
    return (pk_pixels){width, height, PK_NEW(&job->arena, pk_rgba, (size_t)width * height)};
}

pk_pixels noisy_picture(pk_job *job, int width, int height, uint64_t seed)
{
    pk_random random = {seed};
    pk_pixels picture = blank_picture(job, width, height);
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

int color_distance(pk_rgba a, pk_rgba b)
{
    return pk_max(abs(a.r - b.r), pk_max(abs(a.g - b.g), abs(a.b - b.b)));
}

int count_changed(pk_pixels a, pk_pixels b, int tolerance)
{
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    int count = 0;
    for (int i = 0; i < a.width * a.height; i++)
        count += color_distance(a.rgba[i], b.rgba[i]) > tolerance;
    return count;
}

int count_foreground(pk_pixels picture)
{
    int count = 0;
    for (int i = 0; i < picture.width * picture.height; i++)
        count += color_distance(picture.rgba[i], picture.rgba[0]) > 0;
    return count;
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
