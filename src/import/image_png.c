#include "import/image_png.h"

#include "base/platform.h"
#include "import/image_png_kernel.h"

#include <libdeflate.h>
#include <spng.h>

/* The header chunk comes first, so its fields have fixed places. */
enum { SIGNATURE_BYTES = 8, WIDTH_OFFSET = 16, HEIGHT_OFFSET = 20, DEPTH_OFFSET = 24 };
enum { KIND_OFFSET = 25, METHODS_OFFSET = 26, HEADER_END = 33 };
enum { KIND_RGB = 2, KIND_RGBA = 6, ANCILLARY_FLAG = 0x20 };

/* Joins the IDAT chunks. False for a chunk that is damaged or would change the pixels. */
static bool gather_stream(pk_bytes file, pk_writer *stream)
{
    pk_reader in = {.bytes = file, .offset = SIGNATURE_BYTES};
    pk_reserve(stream, file.size);
    for (bool is_first = true;; is_first = false) {
        size_t length = pk_get32(&in);
        const uint8_t *chunk = pk_take(&in, 4 + length);
        if (!chunk || pk_get32(&in) != libdeflate_crc32(0, chunk, 4 + length))
            return false;
        if (memcmp(chunk, "IEND", 4) == 0)
            return stream->size > 0;
        if (memcmp(chunk, "IDAT", 4) == 0)
            pk_put_bytes(stream, chunk + 4, length);
        else if (memcmp(chunk, "tRNS", 4) == 0 || !(is_first || chunk[0] & ANCILLARY_FLAG))
            return false;
    }
}

static bool inflate_whole(const pk_arena *parent, pk_bytes file, uint8_t *rows, size_t size)
{
    pk_arena scratch = pk_scratch(parent);
    pk_writer stream = {.arena = &scratch};
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool is_whole = inflater && gather_stream(file, &stream) &&
                    libdeflate_zlib_decompress(inflater, stream.data, stream.size, rows, size,
                                               NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    pk_release(&scratch);
    return is_whole;
}

/* The filtered rows are inflated to the end of the pixels' own memory, which the pixels then fill
 * from the front without catching up. A row of zeros lies above the first. */
static bool decode(pk_instruction_set set, pk_arena *arena, pk_bytes file, int pixel_bytes,
                   pk_pixels *pixels)
{
    size_t width = pixels->width, height = pixels->height, stride = 1 + width * pixel_bytes;
    size_t room_bytes = (height + PK_PNG_BAND_ROWS) * (1 + width * sizeof(pk_rgba));
    pixels->rgba = PK_NEW(arena, pk_rgba, width + room_bytes / sizeof(pk_rgba) + 2) + width;
    uint8_t *rows = (uint8_t *)pixels->rgba + room_bytes - height * stride;
    if (!inflate_whole(arena, file, rows, height * stride))
        return false;
    for (size_t y = 0; y < height; y++)
        if (rows[y * stride] > PK_PNG_PAETH)
            return false;
    PK_DISPATCH(set, pk_unfilter_png)(rows, pixel_bytes, *pixels);
    return true;
}

bool pk_decode_plain_png(pk_job *job, pk_bytes file, pk_pixels *pixels)
{
    /* The methods are those of compression, filtering and interlacing. */
    if (file.size < HEADER_END || file.data[DEPTH_OFFSET] != 8 ||
        memcmp(file.data + METHODS_OFFSET, "\0\0\0", 3) != 0)
        return false;
    int kind = file.data[KIND_OFFSET];
    pk_arena memory = pk_scratch(&job->arena);
    bool is_decoded = (kind == KIND_RGB || kind == KIND_RGBA) &&
                      decode(job->instruction_set, &memory, file, kind == KIND_RGB ? 3 : 4, pixels);
    if (is_decoded)
        pk_adopt(&job->arena, &memory);
    pk_release(&memory);
    return is_decoded;
}

static const char cut_short[] = "it is cut short";

const char *pk_measure_png(pk_bytes file, pk_pixels *size)
{
    static const char start[] = "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR";
    if (file.size < HEADER_END)
        return cut_short;
    if (memcmp(file.data, start, sizeof start - 1) != 0)
        return "its header is damaged";
    *size = (pk_pixels){(int)pk_read32(file.data + WIDTH_OFFSET),
                        (int)pk_read32(file.data + HEIGHT_OFFSET), NULL};
    return NULL;
}

/* clang-format off */
#define SPNG_FUNCTIONS(X) \
    X(spng_ctx_new) X(spng_ctx_free) X(spng_set_png_buffer) X(spng_decode_image) \
    X(spng_decode_chunks) X(spng_strerror)
/* clang-format on */

const char *pk_decode_png(pk_job *job, pk_bytes file, pk_pixels *pixels)
{
    if (pk_decode_plain_png(job, file, pixels))
        return NULL;
    struct {
        SPNG_FUNCTIONS(PK_FUNCTION_POINTER)
    } library;
    if (!PK_OPEN_LIBRARY(job, PK_LIBRARY_SPNG, SPNG_FUNCTIONS, &library))
        return "libspng is missing";
    size_t count = (size_t)pixels->width * pixels->height;
    pixels->rgba = PK_NEW(&job->arena, pk_rgba, count);
    /* Each chunk's CRC already covers the bytes that zlib's checksum would. */
    spng_ctx *png = library.spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    library.spng_set_png_buffer(png, file.data, file.size);
    int error = library.spng_decode_image(png, pixels->rgba, count * sizeof(pk_rgba),
                                          SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    error = error ? error : library.spng_decode_chunks(png);
    library.spng_ctx_free(png);
    if (error == SPNG_IO_EOF || error == SPNG_EOF)
        return cut_short;
    return error ? library.spng_strerror(error) : NULL;
}
