#include "import/image_png.h"

#include <libdeflate.h>

enum { SIGNATURE_BYTES = 8, DEPTH_OFFSET = 24, KIND_OFFSET = 25, INTERLACE_OFFSET = 28 };
enum { KIND_RGB = 2, KIND_RGBA = 6, ANCILLARY_FLAG = 0x20 };
enum { FILTER_NONE, FILTER_LEFT, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

/* One pixel's channels, in the first four lanes. */
typedef int16_t channels __attribute__((vector_size(16)));
typedef uint8_t byte_lanes __attribute__((vector_size(16)));
typedef uint32_t word_lanes __attribute__((vector_size(16)));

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

static inline channels load_pixel(const void *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    byte_lanes bytes = (byte_lanes)(word_lanes){word};
    return (channels)__builtin_shufflevector(bytes, (byte_lanes){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4,
                                             20, 5, 21, 6, 22, 7, 23);
}

static inline void store_pixel(pk_rgba *at, channels pixel)
{
    typedef uint8_t narrowed __attribute__((vector_size(8)));
    narrowed bytes = __builtin_convertvector(pixel, narrowed);
    memcpy(at, &bytes, sizeof *at);
}

static inline channels magnitude(channels value)
{
    return (value ^ value >> 15) - (value >> 15);
}

static inline channels pick(channels mask, channels if_set, channels if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

/* Whichever neighbour is nearest to left + up - corner. */
static inline channels paeth(channels left, channels up, channels corner)
{
    channels to_left = magnitude(up - corner), to_up = magnitude(left - corner);
    channels to_corner = magnitude(up - corner + left - corner);
    return pick((to_left > to_up) | (to_left > to_corner), pick(to_up > to_corner, corner, up),
                left);
}

static void unfilter_row(int filter, const uint8_t *from, int pixel_bytes, const pk_rgba *above,
                         pk_rgba *row, int width)
{
    channels left = {0}, corner = {0}, opaque = {0, 0, 0, pixel_bytes == 3 ? 255 : 0};
    for (int x = 0; x < width; x++, from += pixel_bytes) {
        channels up = load_pixel(above + x), pixel = load_pixel(from);
        if (filter == FILTER_PAETH)
            pixel += paeth(left, up, corner);
        else if (filter == FILTER_AVERAGE)
            pixel += (left + up) >> 1;
        else if (filter != FILTER_NONE)
            pixel += filter == FILTER_UP ? up : left;
        left = pixel & 255;
        corner = up;
        store_pixel(row + x, left | opaque);
    }
}

/* The filtered rows are inflated to the end of the pixels' own memory, which the pixels then fill
 * from the front without catching up. A row of zeros lies above the first. */
static bool decode(pk_arena *arena, pk_bytes file, int pixel_bytes, pk_pixels *pixels)
{
    size_t width = pixels->width, height = pixels->height, stride = 1 + width * pixel_bytes;
    size_t room_bytes = height * (1 + width * sizeof(pk_rgba));
    pk_rgba *above = PK_NEW(arena, pk_rgba, width + room_bytes / sizeof(pk_rgba) + 2);
    pixels->rgba = above + width;
    uint8_t *rows = (uint8_t *)pixels->rgba + room_bytes - height * stride;
    if (!inflate_whole(arena, file, rows, height * stride))
        return false;
    for (size_t y = 0; y < height; y++, rows += stride, above += width) {
        if (rows[0] > FILTER_PAETH)
            return false;
        unfilter_row(rows[0], rows + 1, pixel_bytes, above, above + width, pixels->width);
    }
    return true;
}

bool pk_decode_plain_png(pk_arena *arena, pk_bytes file, pk_pixels *pixels)
{
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || !pk_starts_with(file, "\x89PNG") ||
        file.size <= INTERLACE_OFFSET || file.data[DEPTH_OFFSET] != 8 ||
        file.data[INTERLACE_OFFSET])
        return false;
    int kind = file.data[KIND_OFFSET];
    pk_arena memory = pk_scratch(arena);
    bool is_decoded = (kind == KIND_RGB || kind == KIND_RGBA) &&
                      decode(&memory, file, kind == KIND_RGB ? 3 : 4, pixels);
    if (is_decoded)
        pk_adopt(arena, &memory);
    pk_release(&memory);
    return is_decoded;
}
