/* A triangle says nothing to itself, so its sides are reckoned together: a vector holds the costs
 * of as many as it can. */
#include "gx/compile/strip_beliefs_kernel.h"

#include "base/maths.h"
#include "base/vector.h"

enum { ABOUT_START = PK_GX_ABOUT_START, ABOUT_END = PK_GX_ABOUT_END, FAN = PK_GX_FAN };
enum { SIDES_AT_ONCE = PK_LANES / 4, SECOND = PK_LANES /* added to a lane of a second vector */ };

static const float certain = 20, unused_bridge_cost = -1;

#define LANES_FROM(first, a, b, c, d) (first) + (a), (first) + (b), (first) + (c), (first) + (d)
#if PK_SIMD_BYTES == 64
#define FOR_EACH_SIDE(...)                                                              \
    LANES_FROM(0, __VA_ARGS__), LANES_FROM(4, __VA_ARGS__), LANES_FROM(8, __VA_ARGS__), \
        LANES_FROM(12, __VA_ARGS__)
#elif PK_SIMD_BYTES == 32
#define FOR_EACH_SIDE(...) LANES_FROM(0, __VA_ARGS__), LANES_FROM(4, __VA_ARGS__)
#else
#define FOR_EACH_SIDE(...) LANES_FROM(0, __VA_ARGS__)
#endif
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, FOR_EACH_SIDE(__VA_ARGS__))

typedef struct message {
    pk_floats in, out;
} message;

/* The costs of side `first` and those after it, round the triangle. */
PK_INLINE pk_floats sides_from(const pk_gx_costs sides[4], int first)
{
#if PK_SIMD_BYTES == 64
    return (pk_floats)pk_permute_ints(pk_load_ints(sides), (pk_lane_numbers() + 4 * first) % 12);
#elif PK_SIMD_BYTES == 32
    return __builtin_shufflevector(sides[first % 3], sides[(first + 1) % 3], 0, 1, 2, 3, 4, 5, 6,
                                   7);
#else
    return sides[first % 3];
#endif
}

PK_INLINE pk_gx_costs costs_of_side(pk_floats costs, int place)
{
    return (pk_gx_costs){costs[4 * place], costs[4 * place + 1], costs[4 * place + 2],
                         costs[4 * place + 3]};
}

PK_INLINE pk_floats least_of_each_side(pk_floats costs)
{
    costs = pk_min_floats(costs, SHUFFLE(costs, costs, 1, 0, 3, 2));
    return pk_min_floats(costs, SHUFFLE(costs, costs, 2, 3, 0, 1));
}

/* A strip can change its state for one vertex. */
PK_INLINE pk_floats allow_swap(pk_floats costs)
{
    return pk_min_floats(costs, SHUFFLE(costs, costs, ABOUT_END, ABOUT_START, FAN, FAN) + 1);
}

/* What a new path costs in each state. */
PK_INLINE pk_floats cost_to_begin(const pk_gx_patch *patch)
{
    pk_ints is_barred = ((pk_lane_numbers() & 3) == ABOUT_END) & -(int)!patch->is_two_sided;
    return pk_select_floats(is_barred, pk_splat_float(PK_GX_NEVER),
                            pk_splat_float(PK_GX_PATH_COST));
}

/* What a triangle has to say across a side, from what it has heard at the next and the previous. */
PK_INLINE message reckon(const pk_gx_beliefs *own, int first, pk_floats begin, bool is_bridge)
{
    const pk_floats none = pk_splat_float(PK_GX_NEVER);
    const float costs_alone[] = {PK_GX_PATH_COST, unused_bridge_cost};
    message next = {sides_from(own->in, first + 1), sides_from(own->out, first + 1)};
    message previous = {sides_from(own->in, first + 2), sides_from(own->out, first + 2)};
    pk_floats from_next = allow_swap(next.in), from_previous = allow_swap(previous.in);

    /* A turn about the start leads to the side before, and one about the end to the side after. */
    pk_floats out = SHUFFLE(from_next, from_previous, SECOND + ABOUT_END, ABOUT_START, FAN, FAN);
    pk_floats in = SHUFFLE(previous.out, next.out, ABOUT_END, SECOND + ABOUT_START, FAN, FAN);
    pk_floats to_next = SHUFFLE(from_previous, none, SECOND, ABOUT_START, FAN, FAN);
    pk_floats to_previous = SHUFFLE(from_next, none, ABOUT_END, SECOND, SECOND, SECOND);

    pk_floats onward = pk_min_floats(pk_min_floats(to_next, begin) + next.out,
                                     pk_min_floats(to_previous, begin) + previous.out);
    pk_floats ending =
        pk_min_floats(pk_min_floats(next.in, previous.in), pk_splat_float(costs_alone[is_bridge]));
    pk_floats uncrossed = least_of_each_side(pk_min_floats(onward, ending));
    return (message){pk_min_floats(allow_swap(in), pk_splat_float(0)) - uncrossed,
                     pk_min_floats(out, begin) - uncrossed};
}

PK_INLINE pk_floats load_sides(const pk_gx_costs sides[4], int first)
{
    return pk_load_floats((const float *)&sides[first]);
}

void PK_KERNEL(pk_gx_sweep_beliefs)(const pk_gx_patch *shared, pk_gx_beliefs *beliefs,
                                    bool is_inward, float feedback)
{
    const pk_gx_patch patch = *shared;
    pk_floats begin = cost_to_begin(&patch);
    for (uint32_t i = 0; i < patch.triangle_count; i++) {
        uint32_t triangle = is_inward ? patch.triangle_count - 1 - i : i;
        const pk_gx_beliefs *own = &beliefs[triangle];
#pragma GCC unroll 3
        for (int first = 0; first < 3; first += SIDES_AT_ONCE) {
            message said = reckon(own, first, begin, patch.is_bridge[triangle]);
            pk_floats in = said.out + load_sides(own->out_biases, first) +
                           feedback * (said.out + load_sides(own->out, first));
            pk_floats out = said.in + load_sides(own->in_biases, first) +
                            feedback * (said.in + load_sides(own->in, first));
            in = pk_clamp_floats(in, -certain, certain);
            out = pk_clamp_floats(out, -certain, certain);
#pragma GCC unroll 3
            for (int s = first; s < pk_min(first + SIDES_AT_ONCE, 3); s++) {
                uint32_t twin = patch.twins[pk_gx_side(triangle, s)];
                twin = twin == PK_NONE ? pk_gx_side(triangle, 3) : twin;
                pk_gx_beliefs *told = &beliefs[pk_gx_triangle_of(twin)];
                told->in[twin % 4] = costs_of_side(in, s - first);
                told->out[twin % 4] = costs_of_side(out, s - first);
            }
        }
    }
}

void PK_KERNEL(pk_gx_poll_beliefs)(const pk_gx_patch *patch, const pk_gx_beliefs *beliefs,
                                   bool *votes)
{
    pk_floats begin = cost_to_begin(patch);
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        const pk_gx_beliefs *own = &beliefs[triangle];
#pragma GCC unroll 3
        for (int first = 0; first < 3; first += SIDES_AT_ONCE) {
            message said = reckon(own, first, begin, patch->is_bridge[triangle]);
            uint32_t gains =
                pk_mask_bits(pk_min_floats(said.in + load_sides(own->in, first),
                                           said.out + load_sides(own->out, first)) < 0);
            for (int place = 0; place < SIDES_AT_ONCE; place++)
                votes[pk_gx_side(triangle, first + place)] = gains >> 4 * place & 15;
        }
    }
}
