/* Recognises an image file by its content, since names and MIME types are often wrong, and hands it
 * to its decoder, which for the rarer formats is stb_image. */
#include "import/image.h"

#include "base/limits.h"
#include "import/image_bmp.h"
#include "import/image_jpeg.h"
#include "import/image_png.h"

#include <stb_image.h>
#include <stdlib.h>

/* Each of these returns what is wrong with the file, or NULL. */
typedef const char *image_measurer(pk_bytes file, pk_pixels *size);
/* It gives `pixels`, which has the measured size, its colours. */
typedef const char *image_decoder(pk_job *job, pk_bytes file, pk_pixels *pixels);

static const char cut_short[] = "it is cut short";

static size_t area_of(const pk_pixels *pixels)
{
    return (size_t)pixels->width * (size_t)pixels->height;
}

static const char *measure_with_stb(pk_bytes file, pk_pixels *size)
{
    *size = (pk_pixels){0};
    if (!stbi_info_from_memory(file.data, (int)file.size, &size->width, &size->height, NULL))
        return "its header is damaged, or of a rare kind";
    return NULL;
}

/* stb_image makes up zeros past the end of a file. Feeding it by callbacks shows when it does. */
static int feed_stb(void *source, char *buffer, int wanted)
{
    pk_reader *in = source;
    size_t count = (size_t)pk_min(wanted, (int)(in->bytes.size - in->offset));
    memcpy(buffer, in->bytes.data + in->offset, count);
    in->offset += count;
    in->overrun |= wanted > 0 && count == 0;
    return (int)count;
}

static void skip_for_stb(void *source, int count)
{
    pk_reader *in = source;
    in->offset += (size_t)pk_clamp(count, 0, (int)(in->bytes.size - in->offset));
}

static int is_at_end_for_stb(void *source)
{
    const pk_reader *in = source;
    return in->offset == in->bytes.size;
}

static const char *decode_with_stb(pk_job *job, pk_bytes file, pk_pixels *pixels)
{
    static const stbi_io_callbacks callbacks = {feed_stb, skip_for_stb, is_at_end_for_stb};
    pk_reader in = {.bytes = file};
    int width, height, channels;
    stbi_uc *rgba =
        stbi_load_from_callbacks(&callbacks, &in, &width, &height, &channels, STBI_rgb_alpha);
    bool decoded = rgba && width == pixels->width && height == pixels->height;
    if (decoded)
        pixels->rgba = pk_duplicate(&job->arena, rgba, area_of(pixels), sizeof(pk_rgba));
    stbi_image_free(rgba);
    return in.overrun ? cut_short : decoded ? NULL : "its data is damaged, or of a rare kind";
}

/* A BMP whose rows run from the top stores a negative height. */
static const char *measure_bmp(pk_bytes file, pk_pixels *size)
{
    const char *problem = measure_with_stb(file, size);
    size->height = abs(pk_max(size->height, -INT32_MAX));
    return problem;
}

static const char *measure_run_length_bmp(pk_bytes file, pk_pixels *size)
{
    pk_measure_run_length_bmp(file, size);
    return NULL;
}

static const char *decode_run_length_bmp(pk_job *job, pk_bytes file, pk_pixels *pixels)
{
    pixels->rgba = PK_NEW(&job->arena, pk_rgba, area_of(pixels));
    return pk_decode_run_length_bmp(file, pixels) ? NULL : cut_short;
}

enum {
    TGA_ID_BYTES = 0,
    TGA_HAS_PALETTE = 1,
    TGA_KIND = 2,
    TGA_PIXEL_BITS = 16,
    TGA_HEADER_BYTES = 18,
};
enum { TGA_INDEXED = 1, TGA_GREY = 3, TGA_RUN_LENGTH_FLAG = 8 };

/* The format has no signature. */
static bool resembles_tga(pk_bytes file)
{
    if (file.size < TGA_HEADER_BYTES || file.data[TGA_HAS_PALETTE] > 1)
        return false;
    int kind = file.data[TGA_KIND] & ~TGA_RUN_LENGTH_FLAG;
    return kind >= TGA_INDEXED && kind <= TGA_GREY;
}

/* stb_image reads plain rows whole, and does not notice when the last one is short. */
static const char *measure_tga(pk_bytes file, pk_pixels *size)
{
    const char *problem = measure_with_stb(file, size);
    if (problem || file.data[TGA_KIND] & TGA_RUN_LENGTH_FLAG)
        return problem;
    size_t pixel_bytes = (file.data[TGA_PIXEL_BITS] + 7u) / 8;
    size_t start = TGA_HEADER_BYTES + file.data[TGA_ID_BYTES];
    return pk_contains(file, start, area_of(size) * pixel_bytes) ? NULL : cut_short;
}

/* Many programs write 32-bit files with the unused fourth byte left at zero. */
static const char *decode_tga(pk_job *job, pk_bytes file, pk_pixels *pixels)
{
    const char *problem = decode_with_stb(job, file, pixels);
    for (size_t i = 0; i < area_of(pixels); i++)
        if (problem || pixels->rgba[i].a)
            return problem;
    for (size_t i = 0; i < area_of(pixels); i++)
        pixels->rgba[i].a = 255;
    return NULL;
}

typedef struct image_format {
    const char *name;
    size_t signature_offset;
    const char *signature;
    image_measurer *measure; /* NULL for a format that is only named */
    image_decoder *decode;
    /* The best that the format can compress, which exposes a small file that claims a vast size. */
    size_t max_pixels_per_byte;
} image_format;

static const image_format *recognise(pk_bytes file)
{
    static const image_format formats[] = {
        /* Deflate reaches 1032 to 1, on pixels of one bit. */
        {"PNG", 0, "\x89PNG", pk_measure_png, pk_decode_png, 1032 * 8},
        /* A block of 8 by 8 takes at least a bit, and a channel may be subsampled. */
        {"JPEG", 0, "\xFF\xD8\xFF", pk_measure_jpeg, pk_decode_jpeg, 64 * 8 * 2},
        /* A code of 12 bits stands for at most 4096 pixels. */
        {"GIF", 0, "GIF8", measure_with_stb, decode_with_stb, 4096},
        {"BMP", 0, "BM", measure_bmp, decode_with_stb, 8},
        {.name = "WebP", .signature_offset = 8, .signature = "WEBP"},
        {.name = "AVIF or HEIF", .signature_offset = 4, .signature = "ftyp"},
        {.name = "KTX", .signature = "\xABKTX"},
        {.name = "DDS", .signature = "DDS "},
        {.name = "Photoshop", .signature = "8BPS"},
        {.name = "TIFF", .signature = "II*"},
        {.name = "TIFF", .signature = "MM"},
        {.name = "OpenEXR", .signature = "v/1\x01"},
        {.name = "Radiance HDR", .signature = "#?R"},
    };
    /* A run of 128 pixels takes two bytes. */
    static const image_format tga = {"TGA", 0, NULL, measure_tga, decode_tga, 64};
    /* Two bytes can end a row. */
    static const image_format run_length_bmp = {
        "BMP", 0, NULL, measure_run_length_bmp, decode_run_length_bmp, PK_MAX_IMAGE_SIDE / 2};

    if (pk_starts_with(file, "BM") && pk_measure_run_length_bmp(file, &(pk_pixels){0}))
        return &run_length_bmp;
    for (const image_format *format = formats; format < formats + PK_COUNT(formats); format++) {
        size_t length = strlen(format->signature);
        if (pk_contains(file, format->signature_offset, length) &&
            memcmp(file.data + format->signature_offset, format->signature, length) == 0)
            return format;
    }
    return resembles_tga(file) ? &tga : NULL;
}

static bool fail_to_read(pk_job *job, const char *name, pk_bytes file, const char *problem)
{
    return pk_fail(job, "cannot read the %s image '%s': %s; save it again", recognise(file)->name,
                   name, problem);
}

bool pk_measure_image(pk_job *job, const char *name, pk_bytes file, pk_pixels *size)
{
    const image_format *format = recognise(file);
    if (file.size == 0)
        return pk_fail(job, "the image '%s' is empty", name);
    if (pk_starts_with(file, "version https://git-lfs"))
        return pk_fail(job, "'%s' is a Git LFS pointer, not an image; run 'git lfs pull'", name);
    if (!format)
        return pk_fail(job, "'%s' is not a PNG, JPEG, TGA, BMP or GIF image", name);
    if (!format->measure)
        return pk_fail(job, "the image '%s' is in %s format, which is not read; save it as PNG",
                       name, format->name);

    const char *problem = format->measure(file, size);
    if (problem)
        return fail_to_read(job, name, file, problem);
    if (size->width <= 0 || size->height <= 0)
        return fail_to_read(job, name, file, "it has no pixels");
    if (pk_max(size->width, size->height) > PK_MAX_IMAGE_SIDE ||
        area_of(size) > PK_MAX_IMAGE_PIXELS)
        return pk_fail(job,
                       "the image '%s' is %d x %d, and the limits are %d a side and %d pixels in "
                       "all; shrink it",
                       name, size->width, size->height, PK_MAX_IMAGE_SIDE, PK_MAX_IMAGE_PIXELS);
    if (area_of(size) / format->max_pixels_per_byte > file.size)
        return fail_to_read(job, name, file, cut_short);
    return true;
}

bool pk_decode_image(pk_job *job, const char *name, pk_bytes file, pk_pixels *pixels)
{
    pk_pixels decoded = {0};
    if (!pk_measure_image(job, name, file, &decoded))
        return false;
    const char *problem = recognise(file)->decode(job, file, &decoded);
    if (problem)
        return fail_to_read(job, name, file, problem);
    *pixels = decoded;
    return true;
}
