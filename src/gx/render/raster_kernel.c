/* A triangle is walked in stamps of one vector. Every four lanes are a quad of 2 x 2 pixels, which
 * share a level of detail as they do on the console. Coverage comes from corners that are snapped
 * to 16ths of a pixel, but varyings from the exact ones. Only texture coordinates are corrected for
 * perspective: depth and colours are linear on the screen. */
#include "gx/render/raster.h"

#include "gx/render/fragments.h"

enum { STAMP_WIDTH = PK_LANES > 4 ? 4 : 2, STAMP_HEIGHT = PK_LANES / STAMP_WIDTH };
enum { WIDTH = PK_GX_EFB_WIDTH, BAND_PIXELS = WIDTH * PK_GX_BAND_ROWS };
enum { PADDED_VARYINGS = (PK_GX_MOST_VARYINGS + PK_LANES - 1) / PK_LANES * PK_LANES };

/* Where in a pixel its varyings are taken. */
#define PIXEL_CENTRE 0.495f

#define OPAQUE 0xFF000000u

/* Coverage */

PK_INLINE pk_ints lane_x(void)
{
    return (pk_lane_numbers() & 1) | (pk_lane_numbers() >> 1 & 2);
}

PK_INLINE pk_ints lane_y(void)
{
    return (pk_lane_numbers() >> 1 & 1) | (pk_lane_numbers() >> 2 & 2);
}

/* Pixels from `first` up to `end`. */
typedef struct extent {
    int first, end;
} extent;

PK_INLINE extent extent_of(const int16_t corners[3], int stamp_side)
{
    int first = pk_gx_first_pixel(pk_min(corners[0], pk_min(corners[1], corners[2])));
    int end = pk_gx_first_pixel(pk_max(corners[0], pk_max(corners[1], corners[2])));
    return (extent){first & -stamp_side, end};
}

typedef struct stamp {
    int x, y;
    pk_ints covered;
} stamp;

/* Visits the stamps of `rows` in which the triangle covers a pixel. A sample that lies exactly on
 * an edge belongs to the triangle below it or to its right. */
PK_INLINE void walk(const pk_gx_triangle *triangle, extent rows,
                    void (*visit)(void *context, stamp at), void *context)
{
    extent across = extent_of(triangle->x, STAMP_WIDTH),
           down = extent_of(triangle->y, STAMP_HEIGHT);
    down = (extent){pk_max(down.first, rows.first), pk_min(down.end, rows.end)};
    pk_pairs samples = pk_make_pairs(lane_x() * PK_GX_SUBPIXELS, lane_y() * PK_GX_SUBPIXELS);
    pk_ints edges[3];
    int right_steps[3], down_steps[3];
    for (int i = 0; i < 3; i++) {
        int x = triangle->x[i], y = triangle->y[i];
        int per_x = triangle->y[(i + 1) % 3] - y, per_y = x - triangle->x[(i + 1) % 3];
        bool owns_edge = (per_x > 0) | ((per_x == 0) & (per_y > 0));
        int corner = per_x * (across.first * PK_GX_SUBPIXELS + PK_GX_SAMPLE_SUBPIXEL - x) +
                     per_y * (down.first * PK_GX_SUBPIXELS + PK_GX_SAMPLE_SUBPIXEL - y);
        pk_ints slopes = pk_splat_int((per_x & 0xFFFF) + per_y * 0x10000);
        edges[i] = pk_dot_pairs(samples, (pk_pairs)slopes) + (corner - !owns_edge);
        right_steps[i] = per_x * PK_GX_SUBPIXELS * STAMP_WIDTH;
        down_steps[i] = per_y * PK_GX_SUBPIXELS * STAMP_HEIGHT;
    }
    for (int y = down.first; y < down.end; y += STAMP_HEIGHT) {
        pk_ints a = edges[0], b = edges[1], c = edges[2];
        for (int x = across.first; x < across.end; x += STAMP_WIDTH) {
            pk_ints covered = ~(a | b | c) >> 31;
            if (pk_any(covered))
                visit(context, (stamp){x, y, covered});
            a += right_steps[0];
            b += right_steps[1];
            c += right_steps[2];
        }
        for (int i = 0; i < 3; i++)
            edges[i] += down_steps[i];
    }
}

typedef struct tally {
    uint32_t quads;
    uint8_t *overdraw;
} tally;

PK_INLINE void count_stamp(void *context, stamp at)
{
    tally *counts = context;
    uint32_t lanes = pk_mask_bits(at.covered), pairs = lanes | lanes >> 1;
    counts->quads += __builtin_popcount((pairs | pairs >> 2) & 0x1111);
    for (; counts->overdraw && lanes; lanes &= lanes - 1) {
        pk_ints pixels = (at.y + lane_y()) * WIDTH + at.x + lane_x();
        uint8_t *count = &counts->overdraw[pixels[__builtin_ctz(lanes)]];
        *count += *count < UINT8_MAX;
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the tally */
uint32_t PK_KERNEL(pk_gx_count_quads)(const pk_gx_triangle *triangle, uint8_t *overdraw)
{
    tally counts = {0, overdraw};
    walk(triangle, (extent){0, PK_GX_EFB_HEIGHT}, count_stamp, &counts);
    return counts.quads;
}

/* Writing pixels */

typedef struct painter {
    pk_job *job;
    const pk_gx_shading *shading;
    int top;
    pk_rgba *colors; /* the band's */
    int32_t takes_w[PADDED_VARYINGS];
    float origin[PADDED_VARYINGS], per_x[PADDED_VARYINGS], per_y[PADDED_VARYINGS];
    pk_gx_column depths[BAND_PIXELS / PK_GX_QUEUE]; /* stamp by stamp */
    pk_gx_fragments queue;
} painter;

static inline int32_t *depth_at(painter *band, unsigned x, unsigned y)
{
    unsigned inner_x = x % STAMP_WIDTH, inner_y = y % STAMP_HEIGHT;
    unsigned lane = (inner_x & 1) | (inner_y & 1) << 1 | (inner_x & 2) << 1 | (inner_y & 2) << 2;
    return (int32_t *)band->depths + (y - inner_y) * WIDTH + (x - inner_x) * STAMP_HEIGHT + lane;
}

/* From 0 to 256. */
static inline uint32_t blend_weight(int factor, uint32_t alpha)
{
    uint32_t weight = factor & GX_BL_SRCALPHA ? alpha : 0;
    weight ^= factor % 2 * 255;
    return weight + (weight >> 7);
}

static inline uint32_t blend(const pk_gx_shading *shading, uint32_t source, uint32_t destination)
{
    uint32_t source_weight = blend_weight(shading->source_factor, source >> 24);
    uint32_t destination_weight = blend_weight(shading->destination_factor, source >> 24);
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t sum = (source >> shift & 255) * source_weight +
                       (destination >> shift & 255) * destination_weight;
        result |= (uint32_t)pk_min((int)(sum >> 8), 255) << shift;
    }
    return result;
}

/* One fragment at a time, since several in the queue may be of the same pixel. */
static void write_tested(painter *band, const pk_gx_column colors)
{
    const pk_gx_shading *shading = band->shading;
    for (int i = 0; i < band->queue.count; i++) {
        uint32_t color = (uint32_t)colors[i], pixel = (uint32_t)band->queue.pixels[i], behind;
        if (!shading->alpha_passes[color >> 24])
            continue;
        if (shading->writes_depth_late) {
            int32_t *depth = depth_at(band, pixel % WIDTH, pixel / WIDTH);
            if (band->queue.depths[i] > *depth)
                continue;
            *depth = band->queue.depths[i];
        }
        memcpy(&behind, &band->colors[pixel], sizeof behind);
        color = (shading->blends ? blend(shading, color, behind) : color) | OPAQUE;
        memcpy(&band->colors[pixel], &color, sizeof color);
    }
}

static void empty_queue(painter *band)
{
    int count = band->queue.count;
    if (!count)
        return;
    pk_gx_column colors;
    PK_KERNEL(pk_gx_shade)(band->job, band->shading, &band->queue, colors);
    if (band->shading->tests_alpha || band->shading->blends) {
        write_tested(band, colors);
    } else {
        pk_rgba *picture = band->colors;
        for (int i = 0; i < count; i++)
            memcpy(&picture[band->queue.pixels[i]], &(uint32_t){colors[i] | OPAQUE},
                   sizeof *picture);
    }
    band->queue.count = 0;
}

/* Varyings */

/* Finds the plane of each varying. Texture coordinates are first divided by w. */
PK_INLINE void find_planes(painter *band, const float *const corners[3])
{
    float x1 = corners[1][PK_GX_X] - corners[0][PK_GX_X],
          y1 = corners[1][PK_GX_Y] - corners[0][PK_GX_Y];
    float x2 = corners[2][PK_GX_X] - corners[0][PK_GX_X],
          y2 = corners[2][PK_GX_Y] - corners[0][PK_GX_Y];
    float area = x1 * y2 - x2 * y1;
    for (int first = 0; first < pk_gx_varying_count(band->shading); first += PK_LANES) {
        pk_floats values[3];
        for (int i = 0; i < 3; i++)
            values[i] =
                pk_load_floats(corners[i] + first) *
                pk_select_floats(pk_load_ints(band->takes_w + first),
                                 pk_splat_float(corners[i][PK_GX_INVERSE_W]), pk_splat_float(1));
        pk_floats rise1 = values[1] - values[0], rise2 = values[2] - values[0];
        pk_store_floats(band->origin + first, values[0]);
        pk_store_floats(band->per_x + first, (rise1 * y2 - rise2 * y1) / area);
        pk_store_floats(band->per_y + first, (rise2 * x1 - rise1 * x2) / area);
    }
}

/* A stamp's pixels, from the triangle's first corner, and the way of the visible ones to the queue.
 */
typedef struct pixel_lanes {
    pk_floats x, y;
    pk_ints order;
    int queued;
} pixel_lanes;

PK_INLINE pk_floats interpolate(const painter *band, const pixel_lanes *at, int varying)
{
    return band->origin[varying] + band->per_x[varying] * at->x + band->per_y[varying] * at->y;
}

PK_INLINE void enqueue(const pixel_lanes *at, pk_gx_column column, pk_ints values)
{
    pk_store_ints(column + at->queued, pk_permute_ints(values, at->order));
}

PK_INLINE pk_floats in_quad(pk_floats values, int pixel)
{
    return (pk_floats)pk_permute_ints((pk_ints)values, (pk_lane_numbers() & ~3) + pixel);
}

/* How many texels a quad steps along one of the texture's axes. */
PK_INLINE pk_floats footprint(pk_floats coordinate, bool is_diagonal)
{
    pk_floats first = in_quad(coordinate, 0);
    pk_floats across = (pk_floats)((pk_ints)(in_quad(coordinate, 1) - first) & INT32_MAX);
    pk_floats down = (pk_floats)((pk_ints)(in_quad(coordinate, 2) - first) & INT32_MAX);
    return is_diagonal ? across + down : pk_max_floats(across, down);
}

PK_INLINE pk_ints to_texel_fractions(pk_floats coordinate)
{
    return pk_to_ints(
        pk_clamp_floats(coordinate * (float)(1 << PK_GX_TEXEL_FRACTION_BITS), -0x1p30f, 0x1p30f));
}

/* The logarithm is a float's exponent, and its first four bits stand for the fraction. */
PK_INLINE pk_ints to_lod(pk_floats texels)
{
    return (((pk_ints)texels & INT32_MAX) >> 19) - 127 * 16;
}

PK_INLINE void enqueue_lookups(painter *band, const pixel_lanes *at)
{
    const pk_gx_shading *shading = band->shading;
    pk_floats w = 1 / interpolate(band, at, PK_GX_INVERSE_W);
    for (int i = 0; i < shading->sampler_count; i++) {
        const pk_gx_sampler *sampler = &shading->samplers[i];
        int first = pk_gx_first_coordinate(shading) + 3 * sampler->coordinate;
        pk_floats scale = w / (interpolate(band, at, first + 2) * w);
        pk_floats s = interpolate(band, at, first) * scale;
        pk_floats t = interpolate(band, at, first + 1) * scale;
        bool is_diagonal = pk_gx_unpack(PK_BP_DIAGONAL_LOD, sampler->mode);
        pk_gx_lookups *lookups = &band->queue.lookups[i];
        enqueue(at, lookups->s, to_texel_fractions(s));
        enqueue(at, lookups->t, to_texel_fractions(t));
        enqueue(at, lookups->lod,
                to_lod(pk_max_floats(footprint(s, is_diagonal), footprint(t, is_diagonal))));
    }
}

PK_INLINE void enqueue_channel(painter *band, const pixel_lanes *at, int channel)
{
    pk_uints color = {0};
    for (int i = 0; i < 4; i++) {
        pk_floats value = interpolate(band, at, PK_GX_FIRST_COLOR + 4 * channel + i);
        color |= (pk_uints)pk_to_ints(pk_clamp_floats(value, 0, 255)) << 8 * i;
    }
    enqueue(at, band->queue.channels[channel], (pk_ints)color);
}

/* Depths only ever come nearer, so a pixel that fails now would fail a late test too. */
PK_INLINE void paint_stamp(void *context, stamp at)
{
    painter *band = context;
    const pk_gx_shading *shading = band->shading;
    pixel_lanes lanes = {pk_to_floats(at.x + lane_x()) - band->origin[PK_GX_X] + PIXEL_CENTRE,
                         pk_to_floats(at.y + lane_y()) - band->origin[PK_GX_Y] + PIXEL_CENTRE};
    int row = at.y - band->top;
    int32_t *depths = (int32_t *)band->depths + row * WIDTH + at.x * STAMP_HEIGHT;
    pk_ints nearest = pk_load_ints(depths);
    pk_ints depth =
        pk_to_ints(pk_clamp_floats(interpolate(band, &lanes, PK_GX_Z), 0, PK_GX_FAR_DEPTH));
    pk_ints passes = shading->tests_depth ? at.covered & (depth <= nearest) : at.covered;
    uint32_t visible = pk_mask_bits(passes);
    if (!visible)
        return;
    lanes.order = pk_packing_order(visible);
    lanes.queued = band->queue.count;
    if (shading->writes_depth_early)
        pk_store_ints(depths, pk_select_ints(passes, depth, nearest));
    else
        enqueue(&lanes, band->queue.depths, depth);
    enqueue(&lanes, band->queue.pixels, lane_y() * WIDTH + lane_x() + (row * WIDTH + at.x));
    for (int channel = 0; channel < shading->channel_count; channel++)
        enqueue_channel(band, &lanes, channel);
    if (shading->sampler_count)
        enqueue_lookups(band, &lanes);
    band->queue.count = lanes.queued + __builtin_popcount(visible);
    if (band->queue.count > PK_GX_QUEUE - PK_LANES)
        empty_queue(band);
}

static void change_shading(painter *band, const pk_gx_shading *shading)
{
    empty_queue(band);
    band->shading = shading;
    for (int i = 0; i < PADDED_VARYINGS; i++)
        band->takes_w[i] = -(i >= pk_gx_first_coordinate(shading));
    PK_KERNEL(pk_gx_load_constants)(shading, &band->queue);
}

void PK_KERNEL(pk_gx_draw_band)(pk_job *job, const pk_gx_screen_geometry *geometry, int number,
                                pk_rgba background, pk_rgba *picture)
{
    painter band;
    band.job = job;
    band.shading = NULL;
    band.top = number * PK_GX_BAND_ROWS;
    band.colors = picture + band.top * WIDTH;
    band.queue.count = 0;
    int32_t clear_color;
    memcpy(&clear_color, &background, sizeof clear_color);
    for (int i = 0; i < BAND_PIXELS; i += PK_LANES) {
        pk_store_ints(band.colors + i, pk_splat_int(clear_color));
        pk_store_ints((int32_t *)band.depths + i, pk_splat_int(PK_GX_FAR_DEPTH));
    }
    for (uint32_t part = 0; part < geometry->parts.count; part++) {
        pk_gx_triangles triangles = geometry->parts.items[part].bands[number];
        for (uint32_t i = 0; i < triangles.count; i++) {
            const pk_gx_triangle *triangle = &triangles.items[i];
            const pk_gx_shading *shading = geometry->draws.items[triangle->draw].shading;
            if (shading != band.shading)
                change_shading(&band, shading);
            find_planes(&band, triangle->corners);
            walk(triangle, (extent){band.top, band.top + PK_GX_BAND_ROWS}, paint_stamp, &band);
        }
    }
    empty_queue(&band);
}
