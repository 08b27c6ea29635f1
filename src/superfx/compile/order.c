/* In each view, each two pieces have a better and a worse order, and a lead of one over the other.
 * Selectors are good if the views that share a key agree, so that their leads add up and do not
 * cancel. The keys come from the game's own arithmetic, rounding and all. */
#include "superfx/compile/order.h"

#include "base/random.h"
#include "superfx/compile/order_kernel.h"

#define EYE_DISTANCE (PK_SFX_FOCAL_PIXELS * 256.0f / PK_GAME_SCALE)

typedef struct planner {
    pk_instruction_set instruction_set;
    int pair_count, face_count;
    struct pair {
        uint8_t first, second;
    } pairs[PK_PAIR_COUNT]; /* those whose order ever matters */
    /* How much less is wrong if the pair's first piece is painted first, and not second. */
    float leads[PK_VIEW_COUNT][PK_PAIR_COUNT];
    float cost_if_undecided; /* the sum over views and pairs of the mean of both orders */
    uint8_t passes[PK_LETTER_MAX_FACES][PK_VIEW_COUNT];
    bool is_wall[PK_LETTER_MAX_FACES];
} planner;

/* A lattice, sorted by the eye's bearing so that the views in one vector see the same walls. */
const pk_views *pk_make_views(pk_arena *arena)
{
    enum { LATTICE_STRIDE = 99, BEARINGS = 16 };
    pk_views *views = PK_NEW(arena, pk_views, 1);
    pk_game_pose poses[PK_VIEW_COUNT];
    int bearings[PK_VIEW_COUNT];
    for (int v = 0; v < PK_VIEW_COUNT; v++) {
        /* Half a turn about X gives the same views again, mirrored. */
        pk_game_pose pose = poses[v] = pk_make_game_pose(
            (uint8_t)(v / 2 + v % 2 * 128), (uint8_t)(v * LATTICE_STRIDE), PK_GAME_SCALE);
        double angle = atan2(-64.0 * pose.minus_sin_x, pose.minus_sin_y * pose.cos_x);
        bearings[v] = (int)((angle / (2 * PK_PI) + 1) * BEARINGS) % BEARINGS;
    }
    for (int bearing = 0, count = 0; bearing < BEARINGS; bearing++)
        for (int v = 0; v < PK_VIEW_COUNT; v++) {
            if (bearings[v] != bearing)
                continue;
            pk_game_pose pose = views->poses[count] = poses[v];
            views->eye_x[count] = EYE_DISTANCE / 4096 * (float)(pose.minus_sin_y * pose.cos_x);
            views->eye_y[count] = EYE_DISTANCE / 64 * (float)-pose.minus_sin_x;
            views->eye_z[count++] = EYE_DISTANCE / 4096 * fabsf((float)(pose.cos_y * pose.cos_x));
        }
    return views;
}

static void measure_pair(planner *plan, const pk_views *views, const pk_letter *letter, int first,
                         int second)
{
    float first_last[PK_VIEW_COUNT] = {0}, second_last[PK_VIEW_COUNT] = {0}, total = 0;
    PK_DISPATCH(plan->instruction_set, pk_measure_occlusion)
    (views, letter, first, second, first_last);
    PK_DISPATCH(plan->instruction_set, pk_measure_occlusion)
    (views, letter, second, first, second_last);
    for (int v = 0; v < PK_VIEW_COUNT; v++) {
        plan->leads[v][plan->pair_count] = first_last[v] - second_last[v];
        total += first_last[v] + second_last[v];
    }
    plan->cost_if_undecided += total / 2;
    if (total > 0)
        plan->pairs[plan->pair_count++] = (struct pair){(uint8_t)first, (uint8_t)second};
}

static void run_cull_tests(planner *plan, const pk_views *views, const pk_letter *letter)
{
    pk_letter_faces unpacked;
    pk_unpack_letter(letter, &unpacked);
    plan->face_count = unpacked.count;
    for (int f = 0; f < unpacked.count; f++)
        plan->is_wall[f] = unpacked.faces[f].slot != PK_SLOT_CAP;
    for (int v = 0; v < PK_VIEW_COUNT; v++) {
        pk_game_point points[2 * PK_LETTER_MAX_VERTICES];
        pk_project_as_game(letter, &views->poses[v], points);
        for (int f = 0; f < unpacked.count; f++)
            plan->passes[f][v] = pk_passes_cull_test(&unpacked.faces[f], points);
    }
}

static void sum_leads(const planner *plan, const uint8_t *selectors,
                      float sums[PK_LETTER_ORDERS][PK_PAIR_COUNT])
{
    const uint8_t *a = plan->passes[selectors[0]], *b = plan->passes[selectors[1]];
    const uint8_t *c = plan->passes[selectors[2]];
    uint8_t keys[PK_VIEW_COUNT];
    for (int v = 0; v < PK_VIEW_COUNT; v++)
        keys[v] = (uint8_t)(4 * a[v] + 2 * b[v] + c[v]);
    PK_DISPATCH(plan->instruction_set, pk_sum_by_key)(plan->leads[0], plan->pair_count, keys, sums);
}

/* What the selectors would gain if each pair could have its way under every key. */
static float agreement(const planner *plan, const uint8_t *selectors)
{
    float sums[PK_LETTER_ORDERS][PK_PAIR_COUNT], totals[PK_LETTER_ORDERS] = {0}, total = 0;
    sum_leads(plan, selectors, sums);
    for (int p = 0; p < plan->pair_count; p++)
        for (int key = 0; key < PK_LETTER_ORDERS; key++)
            totals[key] += fabsf(sums[key][p]);
    for (int key = 0; key < PK_LETTER_ORDERS; key++)
        total += totals[key];
    return total;
}

/* Replaces one selector at a time by the best wall, until none can be bettered. */
static float improve_selectors(const planner *plan, uint8_t *selectors)
{
    float best = -1;
    for (int s = 0, unchanged = 0; unchanged < PK_LETTER_SELECTORS;
         s = (s + 1) % PK_LETTER_SELECTORS) {
        uint8_t trial[PK_LETTER_SELECTORS] = {selectors[0], selectors[1], selectors[2]};
        unchanged++;
        for (trial[s] = 0; trial[s] < plan->face_count; trial[s]++) {
            float gain = plan->is_wall[trial[s]] ? agreement(plan, trial) : -1;
            if (gain > best) {
                best = gain;
                selectors[s] = trial[s];
                unchanged = 1;
            }
        }
    }
    return best;
}

static void choose_selectors(const planner *plan, uint8_t *selectors)
{
    pk_random random = {0};
    float best = improve_selectors(plan, selectors);
    for (int start = 0; start < 3; start++) {
        uint8_t trial[PK_LETTER_SELECTORS];
        for (int s = 0; s < PK_LETTER_SELECTORS; s++)
            trial[s] = (uint8_t)pk_random_below(&random, (uint32_t)plan->face_count);
        float gain = improve_selectors(plan, trial);
        if (gain > best) {
            best = gain;
            memcpy(selectors, trial, sizeof trial);
        }
    }
}

/* The order that follows the most lead, by dynamic programming over the sets of pieces that have
 * been painted. Returns the lead that it follows, less the lead that it goes against. */
static float choose_order(const planner *plan, const float *leads, int piece_count, uint8_t *order)
{
    enum { MAX_SETS = 1 << PK_LETTER_MAX_PIECES };
    float lead_over[PK_LETTER_MAX_PIECES][PK_LETTER_MAX_PIECES] = {0};
    for (int p = 0; p < plan->pair_count; p++) {
        lead_over[plan->pairs[p].first][plan->pairs[p].second] = leads[p];
        lead_over[plan->pairs[p].second][plan->pairs[p].first] = -leads[p];
    }
    float gains[MAX_SETS], gains_of_adding[MAX_SETS][PK_LETTER_MAX_PIECES];
    uint8_t last_pieces[MAX_SETS] = {0};
    unsigned all = (1u << piece_count) - 1;
    gains[0] = 0;
    memset(gains_of_adding[0], 0, sizeof *gains_of_adding);
    for (unsigned set = 1; set <= all; set++) {
        for (int p = 0; p < PK_LETTER_MAX_PIECES; p++)
            gains_of_adding[set][p] =
                gains_of_adding[set & (set - 1)][p] + lead_over[__builtin_ctz(set)][p];
        gains[set] = -INFINITY;
        for (unsigned rest = set; rest; rest &= rest - 1) {
            int piece = __builtin_ctz(rest);
            float gain = gains[set ^ 1u << piece] + gains_of_adding[set][piece];
            if (gain >= gains[set]) {
                gains[set] = gain;
                last_pieces[set] = (uint8_t)piece;
            }
        }
    }
    for (unsigned set = all; set; set ^= 1u << last_pieces[set])
        order[--piece_count] = last_pieces[set];
    return gains[all];
}

float pk_choose_orders(const pk_job *job, const pk_views *views, pk_letter *letter)
{
    planner plan = {job->instruction_set};
    for (int second = 1; second < letter->piece_count; second++)
        for (int first = 0; first < second; first++)
            measure_pair(&plan, views, letter, first, second);
    memset(letter->selectors, 0, sizeof letter->selectors);
    if (plan.pair_count > 0) {
        run_cull_tests(&plan, views, letter);
        choose_selectors(&plan, letter->selectors);
    }
    float sums[PK_LETTER_ORDERS][PK_PAIR_COUNT], cost = plan.cost_if_undecided;
    sum_leads(&plan, letter->selectors, sums);
    for (int key = 0; key < PK_LETTER_ORDERS; key++)
        cost -= choose_order(&plan, sums[key], letter->piece_count, letter->orders[key]) / 2;
    return cost / (EYE_DISTANCE * PK_VIEW_COUNT);
}
