/* Which pixels are drawn, and whether they blend. The RDP compares depths loosely, within their
 * slopes, so that the triangles of one surface can add up their coverage of a shared pixel. */
#include "base/bytes.h"
#include "n64/render/rdp_lanes.h"

enum { FARTHEST = 0x3FFFF, MANTISSA_BITS = 11, MAX_SLOPE_CODE = 15, FULL_COVERAGE = 7 };

/* Depth is stored as a count of its leading ones, up to 7, and the 11 bits after the zero. */
PK_INLINE pk_ints dropped_bits(pk_ints exponent)
{
    return pk_max_ints(6 - exponent, (pk_ints){0});
}

PK_INLINE pk_ints compress_depth(pk_ints depth)
{
    pk_ints exponent = 17 - pk_log2_ints((FARTHEST - depth) | 1 << 10);
    return exponent << MANTISSA_BITS | (depth >> dropped_bits(exponent) & 0x7FF);
}

PK_INLINE pk_ints expand_depth(pk_ints stored)
{
    pk_ints exponent = stored >> MANTISSA_BITS;
    pk_ints leading_ones = (FARTHEST + 1) - (pk_splat_int(FARTHEST + 1) >> exponent);
    return leading_ones + ((stored & 0x7FF) << dropped_bits(exponent));
}

/* The logarithm of a power of two. Of any other slope, the codes of its bits run together. */
static int slope_code(uint32_t slope)
{
    int code = 0;
    for (; slope; slope &= slope - 1)
        code |= __builtin_ctz(slope);
    return code;
}

typedef struct depth_lanes {
    pk_ints pixel, depth, coverage, old_coverage, old_slope_code;
    pk_ints overflows; /* the two coverages exceed a pixel, so they are of different surfaces */
    pk_ints may_blend, passes;
} depth_lanes;

static inline uint8_t *hidden_bits_at(const pk_rdp_band *band, uint32_t address)
{
    return band->frame->memory.hidden_bits + address / 2;
}

PK_INLINE void compare_depths(const pk_rdp_band *band, uint32_t slope, depth_lanes *lanes)
{
    const pk_rdp_registers *registers = &band->state->registers;
    uint32_t address = registers->depth_address, mode = registers->mode_low & PK_ZMODE_MASK;
    pk_ints stored = pk_gather_halves(band->frame->memory.bytes + address, lanes->pixel * 2);
    pk_ints hidden = pk_gather_ints(hidden_bits_at(band, address), lanes->pixel) & 3;
    pk_ints old = expand_depth(stored >> 2), depth = lanes->depth;
    pk_ints code = lanes->old_slope_code = (stored & 3) << 2 | hidden;

    /* Near depths are stored coarsely, and get more leeway. */
    pk_ints exponent = stored >> (MANTISSA_BITS + 2);
    code = pk_select_ints(exponent < 3, pk_max_ints(code + 1, 4 - exponent), code);
    code = pk_clamp_ints(code, 31 - __builtin_clz(slope | 1), MAX_SLOPE_CODE);
    pk_ints leeway = pk_splat_int(8) << code;

    pk_ints is_empty = old == FARTHEST, is_in_front = depth < old;
    pk_ints is_not_far_behind = depth - leeway <= old, is_not_far_ahead = depth + leeway >= old;
    lanes->may_blend &= is_not_far_ahead;
    if (mode == PK_ZMODE_DEC)
        lanes->passes = is_not_far_behind & is_not_far_ahead & ~is_empty;
    else if (mode == PK_ZMODE_XLU)
        lanes->passes = is_empty | is_in_front;
    else
        lanes->passes = is_empty | is_in_front | (is_not_far_behind & ~lanes->overflows);
    if (mode == PK_ZMODE_INTER) {
        pk_ints eighths_in_front = ((old >> code) - (depth >> code)) & 15;
        lanes->coverage =
            pk_select_ints(is_in_front & is_not_far_ahead & lanes->overflows,
                           lanes->coverage * eighths_in_front >> 3 & 15, lanes->coverage);
    }
}

PK_INLINE depth_lanes judge(const pk_rdp_band *band, pk_rdp_piece piece, int first)
{
    const pk_rdp_registers *registers = &band->state->registers;
    uint32_t mode = registers->mode_low, address = registers->color_address;
    pk_ints is_used = pk_lane_numbers() < piece.end - first;
    pk_ints samples = pk_load_field(&band->covered, PK_RDP_COVERAGE, first) & is_used;
    depth_lanes lanes = {.pixel = pk_load_field(&band->covered, PK_RDP_PLACE, first) &
                                  PK_RDP_PIXEL_MASK & is_used,
                         .depth = pk_load_field(&band->covered, PK_RDP_DEPTH, first) & is_used,
                         .coverage = samples & PK_RDP_SAMPLES_MASK,
                         .old_coverage = pk_splat_int(FULL_COVERAGE),
                         .old_slope_code = pk_splat_int(MAX_SLOPE_CODE),
                         .passes = is_used};
    if (mode & PK_IM_RD)
        lanes.old_coverage =
            (pk_gather_ints(band->frame->memory.bytes + address, lanes.pixel * 2) >> 6 & 4) |
            (pk_gather_ints(hidden_bits_at(band, address), lanes.pixel) & 3);
    lanes.overflows = (lanes.coverage + lanes.old_coverage) >= 8;
    lanes.may_blend = ~lanes.overflows & pk_mask_of(mode & PK_AA_EN);
    if (mode & PK_Z_CMP)
        compare_depths(band, piece.depth_slope, &lanes);
    lanes.may_blend |= pk_mask_of(mode & PK_FORCE_BL);
    lanes.passes &= mode & PK_AA_EN ? lanes.coverage > 0 : samples >= PK_RDP_FIRST_SAMPLE;
    return lanes;
}

/* Memory holds one less than the count of samples. */
PK_INLINE pk_ints coverage_to_store(uint32_t mode, const depth_lanes *lanes)
{
    pk_ints sum = lanes->coverage + lanes->old_coverage;
    switch (mode & PK_CVG_DST_MASK) {
    case PK_CVG_DST_WRAP:
        return sum & FULL_COVERAGE;
    case PK_CVG_DST_FULL:
        return pk_splat_int(FULL_COVERAGE);
    case PK_CVG_DST_SAVE:
        return lanes->old_coverage;
    default:
        sum = pk_select_ints(lanes->may_blend, sum, lanes->coverage - 1);
        return pk_min_ints(sum & 15, pk_splat_int(FULL_COVERAGE));
    }
}

PK_INLINE void write_memory(const pk_rdp_band *band, const depth_lanes *lanes, pk_ints coverage,
                            int code, uint32_t passing)
{
    const pk_rdp_registers *registers = &band->state->registers;
    uint8_t *bytes = band->frame->memory.bytes;
    int32_t pixels[PK_LANES], values[PK_LANES];
    pk_store_ints(pixels, lanes->pixel);
    pk_store_ints(values, coverage);
    uint8_t *colors = bytes + registers->color_address;
    uint8_t *hidden = hidden_bits_at(band, registers->color_address);
    for (uint32_t rest = passing; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest), pixel = pixels[lane];
        colors[pixel * 2 + 1] = (uint8_t)((colors[pixel * 2 + 1] & ~1) | values[lane] >> 2);
        hidden[pixel] = values[lane] & 3;
    }
    if (!(registers->mode_low & PK_Z_UPD))
        return;
    pk_store_ints(values, compress_depth(lanes->depth) << 2 | code >> 2);
    uint8_t *depths = bytes + registers->depth_address;
    hidden = hidden_bits_at(band, registers->depth_address);
    for (uint32_t rest = passing; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest), pixel = pixels[lane];
        pk_store16(depths + pixel * 2, values[lane]);
        hidden[pixel] = code & 3;
    }
}

/* Moves the pixels that pass to the end of `visible`, with the fields that later stages need. */
PK_INLINE void keep(pk_rdp_band *band, int first, uint32_t passing, pk_ints verdicts)
{
    const pk_rdp_state *state = band->state;
    int first_field = PK_RDP_PLACE, end_field = PK_RDP_TEXTURE, at = band->visible.count;
    if (!state->depth_is_early)
        first_field = PK_RDP_COMBINED_COLOR;
    else if (state->needs_steps)
        end_field = PK_RDP_DEPTH;
    else if (pk_rdp_uses_texels(state))
        end_field = PK_RDP_STEP_ALONG;

    pk_ints order = pk_packing_order(passing);
    for (int field = first_field; field < end_field; field++)
        pk_store_field(&band->visible, field, at,
                       pk_permute_ints(pk_load_field(&band->covered, field, first), order));
    pk_store_field(&band->visible, PK_RDP_VERDICT, at, pk_permute_ints(verdicts, order));
    band->visible.count += __builtin_popcount(passing);
}

static void count_pixels(pk_rdp_band *band, int stepped, int written)
{
    uint32_t mode = band->state->registers.mode_low;
    uint64_t *by_use = band->counts.pixels[band->state->cycles - 1][!!(mode & PK_IM_RD)];
    int with_depth = mode & PK_Z_UPD ? written : 0;
    by_use[PK_RDP_DEPTH_WRITTEN] += with_depth;
    by_use[mode & PK_Z_CMP ? PK_RDP_DEPTH_TESTED : PK_RDP_NO_DEPTH] += stepped - with_depth;
    band->counts.pixels_written += written;
}

void PK_KERNEL(pk_rdp_depth)(pk_rdp_band *band, pk_rdp_piece piece)
{
    int code = slope_code(piece.depth_slope), start = band->visible.count;
    for (int first = piece.first; first < piece.end; first += PK_LANES) {
        depth_lanes lanes = judge(band, piece, first);
        uint32_t passing = pk_mask_bits(lanes.passes);
        if (!passing)
            continue;
        pk_ints coverage = coverage_to_store(band->state->registers.mode_low, &lanes);
        write_memory(band, &lanes, coverage, code, passing);
        pk_ints slope_excess = pk_clamp_ints(code - lanes.old_slope_code, -4, 4) + 4;
        keep(band, first, passing,
             lanes.old_coverage << PK_VERDICT_OLD_COVERAGE |
                 (lanes.overflows & 1 << PK_VERDICT_OVERFLOWS) |
                 (lanes.may_blend & 1 << PK_VERDICT_BLENDS) |
                 coverage >> 2 << PK_VERDICT_COVERAGE_BIT |
                 slope_excess << PK_VERDICT_SLOPE_EXCESS | start << PK_VERDICT_PIECE);
    }
    count_pixels(band, piece.end - piece.first, band->visible.count - start);
}
