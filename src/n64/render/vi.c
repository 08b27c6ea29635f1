/* The RDP leaves silhouettes unblended, with their coverage beside them. The VI finishes the job as
 * it reads the image out. Pixels beyond the border are taken to repeat the nearest inside. */
#include "n64/render/vi.h"

#include "base/bytes.h"

enum { FULL_COVERAGE = 7, CHANNELS = 3 };

typedef struct vi_image {
    const uint8_t *bytes, *hidden_bits;
    int width, height;
} vi_image;

typedef struct vi_pixel {
    int channels[CHANNELS], coverage;
} vi_pixel;

/* The low three bits of each channel are zeros. */
static inline vi_pixel unpack(const uint8_t *bytes, int hidden_bits)
{
    int color = pk_read16(bytes);
    return (vi_pixel){{color >> 8 & 0xF8, color >> 3 & 0xF8, color << 2 & 0xF8},
                      (color & 1) << 2 | hidden_bits};
}

static inline vi_pixel read_pixel(const vi_image *image, int x, int y)
{
    int at = pk_clamp(y, 0, image->height - 1) * image->width + pk_clamp(x, 0, image->width - 1);
    return unpack(image->bytes + at * 2, image->hidden_bits[at]);
}

/* Each of the eight neighbours pulls a channel one level towards its own. */
static vi_pixel undither(const vi_image *image, int x, int y, vi_pixel centre)
{
    vi_pixel result = centre;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        vi_pixel other = read_pixel(image, x + i % 3 - 1, y + i / 3 - 1);
#pragma GCC unroll 3
        for (int c = 0; c < CHANNELS; c++)
            result.channels[c] +=
                (other.channels[c] > centre.channels[c]) - (other.channels[c] < centre.channels[c]);
    }
    return result;
}

/* The second highest of the values, but at least `centre`. */
static int runner_up(const int *values, int count, int centre, int sign)
{
    int first = sign * centre, second = first;
    for (int i = 0; i < count; i++) {
        second = pk_max(second, pk_min(first, sign * values[i]));
        first = pk_max(first, sign * values[i]);
    }
    return sign * second;
}

/* What lies behind an edge is guessed from the fully covered pixels among six neighbours. */
static vi_pixel smooth_edge(const vi_image *image, int x, int y, vi_pixel centre)
{
    static const int offsets[6][2] = {{-1, -1}, {1, -1}, {-2, 0}, {2, 0}, {-1, 1}, {1, 1}};
    int values[CHANNELS][6] = {{0}}, count = 0;
    for (int i = 0; i < 6; i++) {
        vi_pixel other = read_pixel(image, x + offsets[i][0], y + offsets[i][1]);
        for (int c = 0; c < CHANNELS; c++)
            values[c][count] = other.channels[c];
        count += other.coverage == FULL_COVERAGE;
    }
    for (int c = 0; c < CHANNELS; c++) {
        int own = centre.channels[c];
        int behind =
            runner_up(values[c], count, own, 1) + runner_up(values[c], count, own, -1) - own;
        centre.channels[c] += ((behind - own) * (FULL_COVERAGE - centre.coverage) + 4) >> 3;
    }
    return centre;
}

static vi_pixel restore(const vi_image *image, int x, int y)
{
    vi_pixel centre = read_pixel(image, x, y);
    return centre.coverage == FULL_COVERAGE ? undither(image, x, y, centre)
                                            : smooth_edge(image, x, y, centre);
}

/* Where edges cross, the guess leaves a notch. The median of three neighbours fills it. */
static vi_pixel fill_divot(vi_pixel left, vi_pixel centre, vi_pixel right)
{
    if ((left.coverage & centre.coverage & right.coverage) != FULL_COVERAGE)
        for (int c = 0; c < CHANNELS; c++)
            centre.channels[c] =
                pk_clamp(centre.channels[c], pk_min(left.channels[c], right.channels[c]),
                         pk_max(left.channels[c], right.channels[c]));
    return centre;
}

static pk_rgba to_rgba(vi_pixel pixel)
{
    return (pk_rgba){pixel.channels[0], pixel.channels[1], pixel.channels[2], 255};
}

static void filter_row(const vi_image *image, int y, pk_rgba *row)
{
    vi_pixel centre = restore(image, 0, y), left = centre;
    for (int x = 0; x < image->width; x++) {
        vi_pixel right = x + 1 < image->width ? restore(image, x + 1, y) : centre;
        row[x] = to_rgba(fill_divot(left, centre, right));
        left = centre;
        centre = right;
    }
}

static void copy_row(const uint8_t *restrict bytes, int width, pk_rgba *restrict row)
{
    for (int x = 0; x < width; x++)
        row[x] = to_rgba(unpack(bytes + 2 * x, 0));
}

void pk_vi_scan_out(const pk_rdram *memory, uint32_t address, uint32_t width, uint32_t height,
                    bool filter, pk_rgba *pixels)
{
    vi_image image = {memory->bytes + address, memory->hidden_bits + address / 2, (int)width,
                      (int)height};
    for (int y = 0; y < image.height; y++, pixels += width) {
        if (filter)
            filter_row(&image, y, pixels);
        else
            copy_row(memory->bytes + address + 2 * width * y, image.width, pixels);
    }
}
