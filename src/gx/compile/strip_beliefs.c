/* Min-sum belief propagation with reinforcement (Braunstein and Zecchina, 2006; Bayati and others,
 * 2008). Once a crossing has a direction and a state, every cost belongs to one triangle. Each
 * triangle tells each neighbour what its own part of the patch would cost in each state, over what
 * it would with no crossing. A growing share of each belief is fed back, until all have settled. */
#include "gx/compile/strip_beliefs.h"

#include "base/vector.h"
#include "gx/compile/strip_paths.h"

/* The lanes of a vector. A strip's state is the turn that it can take next at no cost. The last
 * lane only repeats the one before it. */
enum { ABOUT_START, ABOUT_END, FAN };

/* Costs here are in vertices. */
static const float never = 1000, certain = 20;
static const float path_cost = 2.03f, unused_bridge_cost = -1;
static const float largest_noise = 0.02f;

typedef struct message {
    pk_floats in, out; /* for a path that comes into the triangle by this side, or goes out */
} message;

typedef struct network {
    const pk_gx_patch *patch;
    pk_floats begin;   /* what a new path costs in each state */
    message *heard;    /* by each side */
    pk_floats *biases; /* on going out by each side: tolls, and noise that breaks ties */
} network;

#define SHUFFLE __builtin_shufflevector

static pk_floats least_in_all_lanes(pk_floats costs)
{
    costs = pk_min_floats(costs, SHUFFLE(costs, costs, 1, 0, 3, 2));
    return pk_min_floats(costs, SHUFFLE(costs, costs, 2, 3, 0, 1));
}

/* A strip can change its state for one vertex. */
static pk_floats allow_swap(pk_floats costs)
{
    return pk_min_floats(costs, SHUFFLE(costs, costs, ABOUT_END, ABOUT_START, FAN, FAN) + 1);
}

/* What a triangle has to say across a side, from what it has heard at the next and the previous.
 * `alone` is its cost as a path of its own. */
PK_INLINE message reckon(message next, message previous, pk_floats begin, pk_floats alone)
{
    const pk_floats none = pk_splat_float(never);
    enum { SECOND = 4 }; /* added to a lane of the second vector */
    pk_floats from_next = allow_swap(next.in), from_previous = allow_swap(previous.in);

    /* A turn about the start leads to the side before, and one about the end to the side after. */
    pk_floats out = SHUFFLE(from_next, from_previous, SECOND + ABOUT_END, ABOUT_START, FAN, FAN);
    pk_floats in = SHUFFLE(previous.out, next.out, ABOUT_END, SECOND + ABOUT_START, FAN, FAN);
    pk_floats to_next = SHUFFLE(from_previous, none, SECOND, ABOUT_START, FAN, FAN);
    pk_floats to_previous = SHUFFLE(from_next, none, ABOUT_END, SECOND, SECOND, SECOND);

    pk_floats onward = pk_min_floats(pk_min_floats(to_next, begin) + next.out,
                                     pk_min_floats(to_previous, begin) + previous.out);
    pk_floats ending = pk_min_floats(pk_min_floats(next.in, previous.in), alone);
    pk_floats uncrossed = least_in_all_lanes(pk_min_floats(onward, ending));
    return (message){pk_min_floats(allow_swap(in), pk_splat_float(0)) - uncrossed,
                     pk_min_floats(out, begin) - uncrossed};
}

PK_INLINE message reckon_side(const network *net, uint32_t triangle, uint32_t s)
{
    const message *heard = &net->heard[pk_gx_side(triangle, 0)];
    float alone = net->patch->is_bridge[triangle] ? unused_bridge_cost : path_cost;
    return reckon(heard[(s + 1) % 3], heard[(s + 2) % 3], net->begin, pk_splat_float(alone));
}

PK_INLINE void tell_neighbour(const network *net, uint32_t triangle, uint32_t s, float feedback)
{
    uint32_t side = pk_gx_side(triangle, s), twin = net->patch->twins[side];
    if (twin == PK_NONE)
        return;
    message said = reckon_side(net, triangle, s), heard = net->heard[side];
    pk_floats in = said.out + net->biases[side] + feedback * (said.out + heard.out);
    pk_floats out = said.in + net->biases[twin] + feedback * (said.in + heard.in);
    net->heard[twin] =
        (message){pk_clamp_floats(in, -certain, certain), pk_clamp_floats(out, -certain, certain)};
}

/* Sweeps go outwards and inwards by turns, so that one carries news across the whole patch. */
static void sweep(const network *net, bool is_inward, float feedback)
{
    uint32_t count = net->patch->triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = is_inward ? count - 1 - i : i;
        tell_neighbour(net, triangle, 0, feedback);
        tell_neighbour(net, triangle, 1, feedback);
        tell_neighbour(net, triangle, 2, feedback);
    }
}

static void start_messages(const network *net, pk_random *random)
{
    for (uint32_t side = 0; side < pk_gx_side(net->patch->triangle_count, 0); side++) {
        if (net->patch->twins[side] == PK_NONE) {
            net->heard[side] = (message){pk_splat_float(never), pk_splat_float(never)};
            continue;
        }
        uint64_t bits = pk_random_bits(random);
        pk_ints draws = {(int16_t)bits, (int16_t)(bits >> 16), (int16_t)(bits >> 32),
                         (int16_t)(bits >> 32)};
        net->biases[side] = pk_to_floats(draws) * (largest_noise / INT16_MAX);
    }
}

/* A fan could close on itself round its vertex, and so never pay for a beginning. So at each inner
 * vertex one edge, picked at random, charges fans for one. */
static void place_tolls(const network *net, bool *is_seen, pk_random *random)
{
    const uint32_t *twins = net->patch->twins;
    for (uint32_t first = 0; first < pk_gx_side(net->patch->triangle_count, 0); first++) {
        if (is_seen[first] || twins[first] == PK_NONE)
            continue;
        uint32_t side = first, count = 0;
        for (; side != PK_NONE && !is_seen[side]; side = twins[pk_gx_previous_side(side)], count++)
            is_seen[side] = true;
        if (side != first)
            continue;
        for (uint32_t steps = pk_random_below(random, count); steps > 0; steps--)
            side = twins[pk_gx_previous_side(side)];
        net->biases[twins[side]] += (pk_floats){0, 0, path_cost, path_cost};
    }
}

static void decide(const network *net)
{
    const pk_gx_patch *patch = net->patch;
    memset(patch->links, 0, pk_gx_side(patch->triangle_count, 0));
    for (uint32_t side = 0; side < pk_gx_side(patch->triangle_count, 0); side++) {
        uint32_t twin = patch->twins[side], triangle = pk_gx_triangle_of(side);
        if (twin > side)
            continue;
        message said = reckon_side(net, triangle, side % 4), heard = net->heard[side];
        if (least_in_all_lanes(pk_min_floats(said.in + heard.in, said.out + heard.out))[0] < 0 &&
            pk_gx_count_links(patch, triangle) < 2 &&
            pk_gx_count_links(patch, pk_gx_triangle_of(twin)) < 2)
            pk_gx_set_link(patch, side, true);
    }
}

void pk_gx_link_by_beliefs(const pk_arena *parent, const pk_gx_patch *patch, int sweeps,
                           pk_random *random)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t side_count = pk_gx_side(patch->triangle_count, 0);
    pk_floats begin = {path_cost, patch->is_two_sided ? path_cost : never, path_cost, path_cost};
    network net = {patch, begin, PK_NEW(&scratch, message, side_count),
                   PK_NEW(&scratch, pk_floats, side_count)};
    start_messages(&net, random);
    place_tolls(&net, PK_NEW(&scratch, bool, side_count), random);
    for (int i = 1; i <= sweeps; i++) {
        float progress = (float)i / (float)sweeps;
        sweep(&net, i % 2 == 0, progress * progress * progress);
    }
    decide(&net);
    pk_release(&scratch);
}
