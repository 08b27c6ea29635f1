/* Primitives to pixels. Edges are straight, so any row can be worked out directly: each lane takes
 * a row and finds its span, and then the spans are laid end to end with a pixel in each lane. */
#include "n64/render/rdp_lanes.h"

#include "base/maths.h"

enum { QUARTERS = 4, MAX_ROW_PIXELS = 1024 };

/* A row in each lane. */
typedef struct span_lanes {
    pk_ints left[QUARTERS], right[QUARTERS]; /* the covered quarter pixels of each quarter row */
    pk_ints first_x, length;
    pk_ints at_x_zero[PK_RDP_ATTRIBUTES];
    int first_row;
} span_lanes;

/* Whether `attribute` is a texture coordinate that nothing reads. */
PK_INLINE bool is_unused(const pk_rdp_state *state, int attribute)
{
    return attribute >= PK_RDP_S && attribute < PK_RDP_Z && !state->needs_steps &&
           !pk_rdp_uses_texels(state);
}

PK_INLINE pk_ints edge_at(pk_rdp_edge edge, pk_ints quarter_rows)
{
    return pk_sign_extend((pk_ints)(edge.x + (pk_uints)quarter_rows * edge.per_quarter_row), 28);
}

PK_INLINE pk_ints long_edge_at(const pk_rdp_primitive *primitive, pk_ints y)
{
    return edge_at(primitive->long_edge, y - (primitive->extent.top & ~3));
}

PK_INLINE pk_ints short_edge_at(const pk_rdp_primitive *primitive, pk_ints y)
{
    int start = primitive->extent.top & ~3, middle = primitive->extent.middle;
    return pk_select_ints((y >= middle) & pk_mask_of(middle >= start),
                          edge_at(primitive->lower_edge, y - middle),
                          edge_at(primitive->upper_edge, y - start));
}

/* A span holds every pixel that an edge of one of its quarter rows lies in, covered or not. */
PK_INLINE void find_spans(const pk_rdp_primitive *primitive, pk_texel_area scissor, int top,
                          int bottom, span_lanes *spans)
{
    pk_ints first = pk_splat_int(QUARTERS * MAX_ROW_PIXELS), last = pk_splat_int(-1);
    pk_ints reaches_in_from_left = {0}, reaches_in_from_right = {0};
#pragma GCC unroll 4
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
        pk_ints y = (spans->first_row + pk_lane_numbers()) * QUARTERS + quarter;
        pk_ints long_x = long_edge_at(primitive, y), short_x = short_edge_at(primitive, y);
        pk_ints left = primitive->long_edge_is_left ? long_x : short_x;
        pk_ints right = primitive->long_edge_is_left ? short_x : long_x;
        pk_ints left_quarter = left >> 14, right_quarter = right >> 14;
        pk_ints counts = (y >= top) & (y < bottom) & (left_quarter <= right_quarter);

        reaches_in_from_left |= pk_max_ints(left_quarter, right_quarter) >= scissor.left;
        reaches_in_from_right |= pk_min_ints(left_quarter, right_quarter) < scissor.right;
        first = pk_select_ints(counts, pk_min_ints(first, left_quarter), first);
        last = pk_select_ints(counts, pk_max_ints(last, pk_max_ints(right_quarter, (pk_ints){0})),
                              last);
        spans->left[quarter] = pk_max_ints((left + 0x3FFF) >> 14, pk_splat_int(scissor.left));
        spans->right[quarter] =
            pk_min_ints((right + 0x3FFF) >> 14, pk_splat_int(scissor.right)) & counts;
    }
    spans->first_x = pk_clamp_ints(first, scissor.left, scissor.right) >> 2;
    spans->length = (pk_clamp_ints(last, scissor.left, scissor.right) >> 2) - spans->first_x + 1;
    spans->length &= (last >= 0) & reaches_in_from_left & reaches_in_from_right;
}

PK_INLINE uint32_t step_of(const pk_rdp_primitive *primitive, int attribute)
{
    return primitive->planes[attribute].per_x & (attribute == PK_RDP_Z ? ~0u : ~0x1Fu);
}

PK_INLINE uint32_t three_quarters(uint32_t rate)
{
    rate &= ~0x1FFu;
    return rate - (uint32_t)((int32_t)rate >> 2);
}

/* Attributes start where the long edge is outermost in the row, and are moved from there to the
 * corner of that pixel. A 12-bit count of steps leads on to the span's nearer end. */
PK_INLINE void find_attributes(const pk_rdp_state *state, const pk_rdp_primitive *primitive,
                               span_lanes *spans)
{
    bool is_left = primitive->long_edge_is_left;
    bool starts_low = is_left == primitive->long_edge_leans_left;
    pk_ints y = spans->first_row + pk_lane_numbers();
    pk_ints edge = long_edge_at(primitive, y * QUARTERS + (starts_low ? 3 : 0));
    pk_ints last_x = spans->first_x + spans->length - 1;
    pk_uints origin =
        (pk_uints)(is_left ? spans->first_x - ((spans->first_x - (edge >> 16)) & 0xFFF)
                           : last_x + (((edge >> 16) - last_x) & 0xFFF));
    pk_uints rows = (pk_uints)(y - (primitive->extent.top >> 2));
    pk_uints fraction = (pk_uints)edge >> 8 & 255;
#pragma GCC unroll 8
    for (int i = 0; i < PK_RDP_ATTRIBUTES; i++) {
        if (is_unused(state, i))
            continue;
        pk_rdp_plane plane = primitive->planes[i];
        pk_uints value = (plane.start + rows * plane.along_edge) & ~0x1FFu;
        if (starts_low)
            value += three_quarters(plane.along_edge) - three_quarters(plane.per_y);
        value -= fraction * ((uint32_t)((int32_t)plane.per_x >> 8) & ~1u);
        spans->at_x_zero[i] = (pk_ints)((value & ~0x3FFu) - origin * step_of(primitive, i));
    }
}

/* A pixel in each lane. */
typedef struct pixel_lanes {
    pk_ints span, x;
    pk_ints sample_x, sample_y; /* of the first covered sample, in quarters */
} pixel_lanes;

/* Each quarter row has two samples: in quarters 0 and 2 if it is even, else in 1 and 3. */
PK_INLINE pk_ints find_coverage(const span_lanes *spans, pixel_lanes *pixels)
{
    pk_ints count = {0}, samples = pk_splat_int(1 << 8);
#pragma GCC unroll 4
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
        pk_ints left = pk_permute_ints(spans->left[quarter], pixels->span);
        pk_ints right = pk_permute_ints(spans->right[quarter], pixels->span);
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            pk_ints x = pixels->x * QUARTERS + (2 * i + quarter % 2);
            pk_ints is_covered = (~(x - left) & (x - right)) >> 31;
            count -= is_covered;
            samples |= is_covered & 1 << (2 * quarter + i);
        }
    }
    pk_ints first = pk_log2_ints(samples & -samples);
    pixels->sample_y = first >> 1;
    pixels->sample_x = (first & 1) * 2 + (pixels->sample_y & 1);
    return count | (samples & 1) * PK_RDP_FIRST_SAMPLE;
}

PK_INLINE pk_ints attribute_at(const pk_rdp_primitive *primitive, const span_lanes *spans,
                               const pixel_lanes *pixels, int attribute)
{
    return (pk_ints)((pk_uints)pk_permute_ints(spans->at_x_zero[attribute], pixels->span) +
                     (pk_uints)pixels->x * step_of(primitive, attribute));
}

/* Colour and depth are taken at the first covered sample. The result has two bits more than
 * `value >> dropped_bits`, and the rates are cut to `rate_bits`. */
PK_INLINE pk_ints at_first_sample(pk_ints value, pk_rdp_plane plane, const pixel_lanes *pixels,
                                  int dropped_bits, int rate_bits)
{
    int spare = 32 - dropped_bits - rate_bits;
    return (value >> dropped_bits) * 4 +
           pixels->sample_x * ((int32_t)(plane.per_x << spare) >> (32 - rate_bits)) +
           pixels->sample_y * ((int32_t)(plane.per_y << spare) >> (32 - rate_bits));
}

PK_INLINE void store_texture(pk_rdp_band *band, const pk_rdp_primitive *primitive,
                             const span_lanes *spans, const pixel_lanes *pixels, int at)
{
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        pk_store_field(&band->covered, PK_RDP_TEXTURE + i, at,
                       attribute_at(primitive, spans, pixels, PK_RDP_S + i));
        if (!band->state->needs_steps)
            continue;
        uint32_t step = step_of(primitive, PK_RDP_S + i);
        pk_store_field(&band->covered, PK_RDP_STEP_ALONG + i, at,
                       pk_splat_int((int32_t)(primitive->long_edge_is_left ? step : -step)));
        pk_store_field(&band->covered, PK_RDP_STEP_DOWN + i, at,
                       pk_splat_int((int32_t)(primitive->planes[PK_RDP_S + i].per_y & ~0x7FFFu)));
    }
}

PK_INLINE void store_pixels(pk_rdp_band *band, const pk_rdp_primitive *primitive,
                            const span_lanes *spans, pixel_lanes pixels, int at)
{
    pk_ints y = spans->first_row + pixels.span, dither_cell = (y & 3) * 4 + (pixels.x & 3);
    pk_ints number = y * (int32_t)band->state->registers.image_width + pixels.x;
    pk_store_field(&band->covered, PK_RDP_PLACE, at, number | dither_cell << PK_RDP_DITHER_SHIFT);
    pk_store_field(&band->covered, PK_RDP_COVERAGE, at, find_coverage(spans, &pixels));

    pk_ints color = {0};
#pragma GCC unroll 4
    for (int i = 0; i < PK_RDP_CHANNELS; i++) {
        pk_ints value = attribute_at(primitive, spans, &pixels, PK_RDP_RED + i);
        value = at_first_sample(value, primitive->planes[PK_RDP_RED + i], &pixels, 14, 13);
        color |= pk_shift_up(pk_clamp_with_guard(value >> 4, 8), 8 * i);
    }
    pk_store_field(&band->covered, PK_RDP_SHADE_COLOR, at, color);

    pk_ints depth = attribute_at(primitive, spans, &pixels, PK_RDP_Z);
    depth = at_first_sample(depth, primitive->planes[PK_RDP_Z], &pixels, 10, 22);
    pk_store_field(&band->covered, PK_RDP_DEPTH, at, pk_clamp_with_guard(depth >> 5, 18));
    if (!is_unused(band->state, PK_RDP_S))
        store_texture(band, primitive, spans, &pixels, at);
}

static void count_overdraw(const pk_rdp_band *band, pk_rdp_piece piece)
{
    const pk_rdp_frame *frame = band->frame;
    for (int i = piece.first; i < piece.end; i++) {
        uint32_t pixel = band->covered.fields[PK_RDP_PLACE][i] & PK_RDP_PIXEL_MASK;
        if (band->covered.fields[PK_RDP_COVERAGE][i] && pixel < frame->overdraw_pixels)
            frame->overdraw[pixel] += frame->overdraw[pixel] < UINT8_MAX;
    }
}

void PK_KERNEL(pk_rdp_finish)(pk_rdp_band *band)
{
    bool is_early = band->state->depth_is_early;
    PK_KERNEL(pk_rdp_shade)(band->state, is_early ? &band->visible : &band->covered);
    for (int i = 0; i < band->piece_count; i++)
        PK_KERNEL(pk_rdp_depth)(band, band->pieces[i]);
    PK_KERNEL(pk_rdp_blend)(band);
    band->covered.count = band->visible.count = band->piece_count = 0;
}

/* `span_and_x` has each pixel's lane among the spans in its high half, and x in its low one. */
static void add_piece(pk_rdp_band *band, const pk_rdp_primitive *primitive, const span_lanes *spans,
                      const int32_t *span_and_x, int count)
{
    pk_rdp_piece piece = {band->covered.count, band->covered.count + count, primitive->depth_slope};
    for (int i = 0; i < count; i += PK_LANES) {
        pk_ints packed = pk_load_ints(span_and_x + i) & (pk_lane_numbers() < count - i);
        store_pixels(band, primitive, spans, (pixel_lanes){packed >> 16, packed & 0xFFFF},
                     piece.first + i);
    }
    if (band->frame->overdraw)
        count_overdraw(band, piece);
    if (band->state->depth_is_early) {
        PK_KERNEL(pk_rdp_depth)(band, piece);
    } else {
        band->pieces[band->piece_count++] = piece;
        band->covered.count = piece.end;
    }
    if (band->covered.count + band->visible.count >= PK_RDP_BATCH_PIXELS)
        PK_KERNEL(pk_rdp_finish)(band);
}

static void add_spans(pk_rdp_band *band, const pk_rdp_primitive *primitive, const span_lanes *spans)
{
    int32_t span_and_x[PK_RDP_BATCH_PIXELS + PK_LANES];
    int count = 0;
    uint32_t rows = pk_mask_bits(spans->length > 0);
    band->counts.spans += __builtin_popcount(rows);
    for (; rows; rows &= rows - 1) {
        int lane = __builtin_ctz(rows), length = spans->length[lane];
        pk_ints next = (lane << 16 | spans->first_x[lane]) + pk_lane_numbers();
        for (; length > 0; length -= PK_LANES, next += PK_LANES) {
            if (count > PK_RDP_BATCH_PIXELS - PK_LANES) {
                add_piece(band, primitive, spans, span_and_x, count);
                count = 0;
            }
            pk_store_ints(span_and_x + count, next);
            count += pk_min(length, PK_LANES);
        }
    }
    if (count)
        add_piece(band, primitive, spans, span_and_x, count);
}

void PK_KERNEL(pk_rdp_raster)(pk_rdp_band *band, const pk_rdp_primitive *primitive)
{
    pk_texel_area scissor = band->state->registers.scissor;
    int top = pk_max(pk_max(primitive->extent.top, scissor.top), band->first_row * QUARTERS);
    int bottom = pk_min(pk_min(primitive->extent.bottom, scissor.bottom), band->end_row * QUARTERS);
    for (int row = top / QUARTERS; row * QUARTERS < bottom; row += PK_LANES) {
        span_lanes spans;
        spans.first_row = row;
        find_spans(primitive, scissor, top, bottom, &spans);
        find_attributes(band->state, primitive, &spans);
        add_spans(band, primitive, &spans);
    }
}
