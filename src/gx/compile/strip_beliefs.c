/* Min-sum belief propagation with reinforcement (Braunstein and Zecchina, 2006; Bayati and others,
 * 2008). Once a crossing has a direction and a state, every cost belongs to one triangle. Each
 * triangle tells each neighbour what its own part of the patch would cost in each state, over what
 * it would with no crossing. A growing share of each belief is fed back, until all have settled. */
#include "gx/compile/strip_beliefs.h"

#include "gx/compile/strip_beliefs_kernel.h"
#include "gx/compile/strip_paths.h"

#include <string.h>

static const float largest_noise = 0.02f;

typedef struct network {
    const pk_gx_patch *patch;
    pk_gx_beliefs *beliefs;
} network;

/* A bias on going out by a side is one on coming in by its twin. */
static void add_bias(const network *net, uint32_t side, pk_gx_costs bias)
{
    uint32_t twin = net->patch->twins[side];
    net->beliefs[pk_gx_triangle_of(side)].out_biases[side % 4] += bias;
    net->beliefs[pk_gx_triangle_of(twin)].in_biases[twin % 4] += bias;
}

static void start_messages(const network *net, pk_random *random)
{
    for (uint32_t side = 0; side < pk_gx_side(net->patch->triangle_count, 0); side++) {
        if (net->patch->twins[side] == PK_NONE) {
            pk_gx_beliefs *own = &net->beliefs[pk_gx_triangle_of(side)];
            own->in[side % 4] = own->out[side % 4] = (pk_gx_costs){0} + PK_GX_NEVER;
            continue;
        }
        uint64_t bits = pk_random_bits(random);
        pk_gx_costs draws = {(int16_t)bits, (int16_t)(bits >> 16), (int16_t)(bits >> 32),
                             (int16_t)(bits >> 32)};
        add_bias(net, side, draws * (largest_noise / INT16_MAX));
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
        add_bias(net, twins[side], (pk_gx_costs){0, 0, PK_GX_PATH_COST, PK_GX_PATH_COST});
    }
}

static void decide(const pk_gx_patch *patch, const bool *votes)
{
    memset(patch->links, 0, pk_gx_side(patch->triangle_count, 0));
    for (uint32_t side = 0; side < pk_gx_side(patch->triangle_count, 0); side++) {
        uint32_t twin = patch->twins[side];
        if (twin < side && votes[side] && pk_gx_count_links(patch, pk_gx_triangle_of(side)) < 2 &&
            pk_gx_count_links(patch, pk_gx_triangle_of(twin)) < 2)
            pk_gx_set_link(patch, side, true);
    }
}

/* Sweeps go outwards and inwards by turns, so that one carries news across the whole patch. */
void pk_gx_link_by_beliefs(const pk_job *job, const pk_gx_patch *patch, int sweeps,
                           pk_random *random)
{
    enum { CACHE_LINE_BYTES = 64 };
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t side_count = pk_gx_side(patch->triangle_count, 0);
    uint8_t *memory = pk_allocate(&scratch, patch->triangle_count + 1, sizeof(pk_gx_beliefs));
    network net = {patch, (pk_gx_beliefs *)(memory + -(uintptr_t)memory % CACHE_LINE_BYTES)};
    start_messages(&net, random);
    place_tolls(&net, PK_NEW(&scratch, bool, side_count), random);
    for (int i = 1; i <= sweeps; i++) {
        float progress = (float)i / (float)sweeps;
        PK_DISPATCH(job->instruction_set, pk_gx_sweep_beliefs)
        (patch, net.beliefs, i % 2 == 0, progress * progress * progress);
    }
    bool *votes = PK_NEW(&scratch, bool, side_count);
    PK_DISPATCH(job->instruction_set, pk_gx_poll_beliefs)(patch, net.beliefs, votes);
    decide(patch, votes);
    pk_release(&scratch);
}
