/* Which pixels are drawn, and whether they blend. The RDP compares depths loosely, within their
 * slopes, so that the triangles of one surface can add up their coverage of a shared pixel. */
#include "n64/render/rdp_lanes.h"
#include "n64/render/rdp_memory.h"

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
    uint32_t used; /* a bit for each lane */
    pk_ints pixel, depth, coverage, old_color, old_coverage, old_slope_code;
    pk_ints overflows; /* the two coverages exceed a pixel, so they are of different surfaces */
    pk_ints may_blend, passes;
} depth_lanes;

PK_INLINE void compare_depths(const pk_rdp_band *band, uint32_t slope, depth_lanes *lanes)
{
    const pk_rdp_registers *registers = &band->state->registers;
    uint32_t mode = registers->mode_low & PK_ZMODE_MASK;
    pk_rdp_image image = pk_rdp_image_at(&band->frame->memory, registers->depth_address);
    pk_ints both = pk_read_pixels(image, lanes->pixel, lanes->used, true);
    pk_ints stored = both & 0xFFFF, hidden = both >> PK_HIDDEN_SHIFT;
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
    uint32_t mode = registers->mode_low;
    pk_ints is_used = pk_lane_numbers() < piece.end - first;
    pk_ints samples = pk_load_field(&band->covered, PK_RDP_COVERAGE, first) & is_used;
    depth_lanes lanes = {.pixel = pk_load_field(&band->covered, PK_RDP_PLACE, first) &
                                  PK_RDP_PIXEL_MASK & is_used,
                         .depth = pk_load_field(&band->covered, PK_RDP_DEPTH, first) & is_used,
                         .coverage = samples & PK_RDP_SAMPLES_MASK,
                         .old_coverage = pk_splat_int(FULL_COVERAGE),
                         .old_slope_code = pk_splat_int(MAX_SLOPE_CODE),
                         .used = pk_mask_bits(is_used),
                         .passes = is_used};
    pk_rdp_image image = pk_rdp_image_at(&band->frame->memory, registers->color_address);
    lanes.old_color = pk_read_pixels(image, lanes.pixel, lanes.used, true);
    if (mode & PK_IM_RD)
        lanes.old_coverage = (lanes.old_color & 1) << 2 | lanes.old_color >> PK_HIDDEN_SHIFT;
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

/* What a vector of pixels leaves in memory, and tells the blender. */
typedef struct outcome {
    pk_ints pixel, color, depth, verdict;
    uint32_t passing;
} outcome;

PK_INLINE void find_outcome(uint32_t mode, const depth_lanes *lanes, int code, outcome *result)
{
    pk_ints coverage = coverage_to_store(mode, lanes);
    pk_ints slope_excess = pk_clamp_ints(code - lanes->old_slope_code, -4, 4) + 4;
    result->pixel = lanes->pixel;
    result->color = (lanes->old_color & 0xFFFE) | coverage >> 2 | (coverage & 3) << PK_HIDDEN_SHIFT;
    result->depth = compress_depth(lanes->depth) << 2 | (code >> 2 | (code & 3) << PK_HIDDEN_SHIFT);
    result->verdict = lanes->old_coverage << PK_VERDICT_OLD_COVERAGE |
                      (lanes->overflows & 1 << PK_VERDICT_OVERFLOWS) |
                      (lanes->may_blend & 1 << PK_VERDICT_BLENDS) |
                      coverage >> 2 << PK_VERDICT_COVERAGE_BIT |
                      slope_excess << PK_VERDICT_SLOPE_EXCESS;
    result->passing = pk_mask_bits(lanes->passes);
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

/* All reads come before all writes, because a read stalls behind a write to its neighbours. */
void PK_KERNEL(pk_rdp_depth)(pk_rdp_band *band, pk_rdp_piece piece)
{
    const pk_rdp_registers *registers = &band->state->registers;
    uint32_t mode = registers->mode_low;
    int code = slope_code(piece.depth_slope), start = band->visible.count, count = 0;
    outcome outcomes[PK_RDP_BATCH_PIXELS / PK_LANES];
    for (int first = piece.first; first < piece.end; first += PK_LANES) {
        depth_lanes lanes = judge(band, piece, first);
        find_outcome(mode, &lanes, code, &outcomes[count++]);
    }

    pk_rdp_image colors = pk_rdp_image_at(&band->frame->memory, registers->color_address);
    pk_rdp_image depths = pk_rdp_image_at(&band->frame->memory, registers->depth_address);
    for (int i = 0; i < count; i++) {
        const outcome *result = &outcomes[i];
        if (!result->passing)
            continue;
        pk_write_pixels(colors, result->pixel, result->passing, result->color, true);
        if (mode & PK_Z_UPD)
            pk_write_pixels(depths, result->pixel, result->passing, result->depth, true);
        keep(band, piece.first + i * PK_LANES, result->passing,
             result->verdict | start << PK_VERDICT_PIECE);
    }
    count_pixels(band, piece.end - piece.first, band->visible.count - start);
}
