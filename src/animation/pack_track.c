#include "animation/pack_track.h"

static void put_bits(pk_bit_writer *out, uint32_t value, uint32_t width)
{
    out->pending = out->pending << width | value;
    for (out->pending_count += width; out->pending_count >= 8; out->pending_count -= 8)
        pk_put8(&out->bytes, (uint32_t)(out->pending >> (out->pending_count - 8)));
}

void pk_flush_bits(pk_bit_writer *out)
{
    put_bits(out, 0, -out->pending_count % 8);
}

static uint32_t width_of(uint32_t value)
{
    return value ? 32 - (uint32_t)__builtin_clz(value) : 0;
}

static uint32_t signed_width_of(int32_t value)
{
    return value ? 1 + width_of((uint32_t)(value < 0 ? ~value : value)) : 0;
}

static void put_sized(pk_bit_writer *out, uint32_t value)
{
    put_bits(out, width_of(value), PK_WIDTH_BITS);
    put_bits(out, value, width_of(value));
}

static void put_signed(pk_bit_writer *out, int32_t value, uint32_t width)
{
    put_bits(out, (uint32_t)value + pk_field_bias(width), width);
}

uint32_t pk_common_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A key of the curve as it would be stored. */
typedef struct rounded_key {
    uint32_t tick;
    int32_t steps[3];
    pk_value value;
} rounded_key;

/* Rounding is then within the tolerance even at a cell's corner: half a diagonal is 0.866 steps,
 * and a rotation's projection is a quarter of its angle or more. */
static uint32_t choose_step(const pk_track_goal *goal, const pk_curve *curve)
{
    bool is_rotation = goal->channel == PK_ROTATION;
    float largest = is_rotation ? 2 : 1e-20f;
    for (uint32_t i = 0; i < curve->count && !is_rotation; i++)
        for (int k = 0; k < 3; k++)
            largest = pk_maxf(largest, fabsf(curve->items[i].value.parts[k]));
    float wanted = pk_minf(goal->tolerance * (is_rotation ? 0.28f : 1.12f), largest / 4);
    pk_float_bits step = {.real = pk_maxf(wanted, largest / (1 << (PK_MAX_FIELD_BITS - 3)))};
    return step.bits >> PK_STEP_SHIFT;
}

/* A rotation keeps the sign of the one before it, for small differences, until its projection
 * would run away. */
static rounded_key *round_keys(pk_arena *arena, pk_channel channel, const pk_curve *curve,
                               float step)
{
    const float least_w = -0.5f;
    rounded_key *keys = PK_NEW(arena, rounded_key, curve->count);
    pk_value before = {{0, 0, 0, 1}};
    for (uint32_t i = 0; i < curve->count; i++) {
        pk_value value = curve->items[i].value;
        float factor = 1 / step;
        if (channel == PK_ROTATION) {
            float sign = pk_dot_values(value, before) < 0 ? -1 : 1;
            before = value =
                pk_weigh_values(value, sign * value.parts[3] < least_w ? -sign : sign, value, 0);
            factor /= 1 + value.parts[3];
        }
        keys[i].tick = curve->items[i].tick;
        for (int k = 0; k < 3; k++)
            keys[i].steps[k] = pk_round(value.parts[k] * factor);
        pk_decode_key(keys[i].steps, step, channel == PK_ROTATION, keys[i].value.parts);
    }
    return keys;
}

static bool holds_from(const pk_track_goal *goal, const pk_curve *curve, uint32_t first,
                       pk_value value)
{
    for (uint32_t low = first, high = curve->count; low < high; low++, high--)
        if (!pk_values_are_near(goal->channel, curve->items[low].value, value, goal->tolerance) ||
            !pk_values_are_near(goal->channel, curve->items[high - 1].value, value,
                                goal->tolerance))
            return false;
    return true;
}

static bool spans(const pk_track_goal *goal, const pk_curve *curve, const rounded_key *keys,
                  uint32_t from, uint32_t to)
{
    uint32_t ticks = keys[to].tick - keys[from].tick;
    float rate = ticks ? 1 / (float)ticks : 0;
    for (uint32_t i = from + 1; i < to; i++) {
        pk_value mixed = pk_mix_values(goal->channel, keys[from].value, keys[to].value,
                                       (float)(keys[i].tick - keys[from].tick) * rate);
        if (!pk_values_are_near(goal->channel, mixed, curve->items[i].value, goal->tolerance))
            return false;
    }
    return true;
}

/* The search doubles its stride and then halves it, so a span of n keys costs n log n. */
static uint32_t farthest_key(const pk_track_goal *goal, const pk_curve *curve,
                             const rounded_key *keys, uint32_t from)
{
    uint32_t to = from + 1, stride = 1;
    for (bool grows = true; stride > 0; stride = grows ? stride * 2 : stride / 2) {
        if (to + stride < curve->count && spans(goal, curve, keys, from, to + stride))
            to += stride;
        else
            grows = false;
    }
    return to;
}

/* Moves the kept keys to the front, and returns how many there are. */
static uint32_t reduce_keys(const pk_track_goal *goal, const pk_curve *curve, rounded_key *keys)
{
    uint32_t count = 1;
    for (uint32_t at = 0;
         at + 1 < curve->count && !holds_from(goal, curve, at + 1, keys[at].value);) {
        at = farthest_key(goal, curve, keys, at);
        keys[count++] = keys[at];
    }
    return count;
}

static void put_later_keys(pk_bit_writer *out, const rounded_key *keys, uint32_t count,
                           uint32_t frame_ticks)
{
    uint32_t gap_ticks = 0, longest = 0, widths[4] = {0};
    for (uint32_t i = 1; i < count; i++) {
        uint32_t gap = keys[i].tick - keys[i - 1].tick;
        gap_ticks = pk_common_divisor(gap, gap_ticks);
        longest = gap > longest ? gap : longest;
        for (int k = 0; k < 3; k++)
            widths[k] = pk_max(widths[k], signed_width_of(keys[i].steps[k] - keys[i - 1].steps[k]));
    }
    /* A unit of its own must save more than it takes to state. */
    if (!gap_ticks || (gap_ticks % frame_ticks == 0 &&
                       (width_of(gap_ticks / frame_ticks) - 1) * count < 2 * PK_WIDTH_BITS + 4))
        gap_ticks = frame_ticks;
    widths[3] = pk_max(1, width_of(longest / gap_ticks));

    put_bits(out, gap_ticks != frame_ticks, 1);
    if (gap_ticks != frame_ticks)
        put_sized(out, gap_ticks);
    for (int k = 0; k < 4; k++)
        put_bits(out, widths[k], PK_WIDTH_BITS);
    for (uint32_t i = 1; i < count; i++) {
        for (int k = 0; k < 3; k++)
            put_signed(out, keys[i].steps[k] - keys[i - 1].steps[k], widths[k]);
        put_bits(out, (keys[i].tick - keys[i - 1].tick) / gap_ticks, widths[3]);
    }
}

bool pk_pack_track(pk_arena *scratch, pk_bit_writer *out, const pk_track_goal *goal,
                   const pk_curve *curve)
{
    static const uint32_t stored_channels[] = {[PK_TRANSLATION] = PK_TRANSLATION_TRACK,
                                               [PK_ROTATION] = PK_ROTATION_TRACK,
                                               [PK_SCALE] = PK_SCALE_TRACK};
    if (holds_from(goal, curve, 0, goal->rest))
        return false;
    uint32_t step = choose_step(goal, curve), width = 0;
    rounded_key *keys =
        round_keys(scratch, goal->channel, curve, pk_real_of(step << PK_STEP_SHIFT));
    uint32_t count = reduce_keys(goal, curve, keys);

    put_bits(out, goal->bone, PK_BONE_BITS);
    put_bits(out, stored_channels[goal->channel], PK_CHANNEL_BITS);
    put_bits(out, step, PK_STEP_BITS);
    for (int k = 0; k < 3; k++)
        width = pk_max(width, signed_width_of(keys[0].steps[k]));
    put_bits(out, width, PK_WIDTH_BITS);
    for (int k = 0; k < 3; k++)
        put_signed(out, keys[0].steps[k], width);
    put_sized(out, count - 1);
    if (count > 1)
        put_later_keys(out, keys, count, goal->frame_ticks);
    return true;
}
