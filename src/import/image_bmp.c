/* The coding is that of Microsoft's [MS-WMF], section 3.1.6. */
#include "import/image_bmp.h"

enum {
    DATA_OFFSET_AT = 10,
    INFO_AT = 14, /* the second header, which starts with its own size */
    WIDTH_AT = 18,
    HEIGHT_AT = 22,
    PIXEL_BITS_AT = 28,
    CODING_AT = 30,
    LEAST_INFO_BYTES = 40,
};
enum { RUNS_OF_8_BITS = 1, RUNS_OF_4_BITS = 2 };

/* What follows a run of no pixels. Any higher number counts pixels that are spelt out. */
enum { END_OF_ROW, END_OF_PICTURE, JUMP };

typedef struct canvas {
    pk_pixels *pixels;
    pk_rgba palette[256];
    int pixel_bits;
    int x, y; /* from the bottom left */
} canvas;

static uint32_t field(pk_bytes file, size_t offset)
{
    return pk_get32_le(&(pk_reader){.bytes = file, .offset = offset});
}

bool pk_measure_run_length_bmp(pk_bytes file, pk_pixels *size)
{
    if (file.size < INFO_AT + LEAST_INFO_BYTES || field(file, INFO_AT) < LEAST_INFO_BYTES ||
        field(file, CODING_AT) != (file.data[PIXEL_BITS_AT] == 4 ? RUNS_OF_4_BITS : RUNS_OF_8_BITS))
        return false;
    *size = (pk_pixels){(int)field(file, WIDTH_AT), (int)field(file, HEIGHT_AT), NULL};
    return true;
}

/* A run takes all its pixels from one byte, so its `stride` is 0. */
static void paint(canvas *to, const uint8_t *bytes, int stride, int count)
{
    int width = to->pixels->width;
    pk_rgba *row = to->pixels->rgba + (size_t)(to->pixels->height - 1 - to->y) * width;
    for (int i = 0; i < count && to->x < width; i++) {
        int byte = bytes[stride * (i * to->pixel_bits / 8)];
        row[to->x++] = to->palette[to->pixel_bits == 8 ? byte : i % 2 ? byte & 15 : byte >> 4];
    }
}

bool pk_decode_run_length_bmp(pk_bytes file, pk_pixels *pixels)
{
    canvas to = {pixels, .pixel_bits = file.data[PIXEL_BITS_AT] == 4 ? 4 : 8};
    size_t entry = (size_t)INFO_AT + field(file, INFO_AT), start = field(file, DATA_OFFSET_AT);
    if (start > file.size)
        return false;
    for (size_t i = 0; i < PK_COUNT(to.palette); i++, entry += 4)
        to.palette[i] = pk_unpack_rgba((entry + 4 <= start ? field(file, entry) << 8 : 0) | 255);
    for (int i = 0; i < pixels->width * pixels->height; i++)
        pixels->rgba[i] = to.palette[0];

    pk_reader in = {.bytes = file, .offset = start};
    while (to.y < pixels->height && !in.overrun) {
        uint8_t count = pk_get8(&in), value = pk_get8(&in);
        if (count) {
            paint(&to, &value, 0, count);
        } else if (value == END_OF_PICTURE) {
            break;
        } else if (value == END_OF_ROW) {
            to.x = 0;
            to.y++;
        } else if (value == JUMP) {
            int right = pk_get8(&in);
            to.x = pk_min(to.x + right, pixels->width);
            to.y += pk_get8(&in);
        } else {
            const uint8_t *bytes = pk_take(&in, pk_round_up((size_t)value * to.pixel_bits, 16) / 8);
            paint(&to, bytes, 1, in.overrun ? 0 : value);
        }
    }
    return !in.overrun;
}
