/* A face is drawn as three edges, each of which adds to the count of every pixel on its right. In
 * most views an edge is cancelled by its neighbour's, so only contours are ever drawn. */
#include "passes/simplify_silhouette.h"

#include "passes/simplify_views.h"

enum { VIEWS = 32, SIDE = 192, LANES = 16, BLOCKS = SIDE / LANES };

/* Neighbours in a row. A count may wrap round, which at worst misjudges a pixel. */
typedef uint8_t block __attribute__((vector_size(LANES)));

/* A view whose outlines differ by this share counts double, and worse ones more, up to a limit. */
static const float telling_miss = 0.05f, most_view_weight = 4;

typedef struct view {
    pk_projection projection;
    int wanted_count, differing_count;
    block counts[BLOCKS][SIDE];
    block wanted[BLOCKS][SIDE]; /* all ones where the original covers */
} view;

typedef struct edge {
    uint32_t ends[2]; /* the lower number first */
    pk_vec3 places[2];
    uint32_t slot;
    int8_t counts[VIEWS]; /* of the faces on its left, less those on its right */
} edge;

/* An edge that is left in a view, in pixels. */
typedef struct contour {
    pk_vec2 from, to;
    int count;
    const edge *source;
} contour;

struct pk_silhouettes {
    pk_arena *arena;
    float backs[3][VIEWS]; /* towards each viewer */
    view views[VIEWS];
    PK_LIST(edge) edges; /* of the change */
    uint32_t *slots;     /* a hash table of their numbers, plus one */
    uint32_t slot_mask;
    PK_LIST(contour) contours[VIEWS];
    block changes[BLOCKS][SIDE]; /* of one view's counts; all zero between sweeps */
    uint8_t ramp[2 * SIDE];      /* zeros, and then as many bytes of all ones */
};

void pk_begin_change(pk_silhouettes *state)
{
    for (uint32_t i = 0; i < state->edges.count; i++)
        state->slots[state->edges.items[i].slot] = 0;
    state->edges.count = 0;
}

static edge *find_edge(pk_silhouettes *state, const pk_silhouette_face *face, int low, int high)
{
    uint32_t a = face->points[low], b = face->points[high];
    uint32_t slot = (uint32_t)(((uint64_t)a << 32 | b) * 0x9E3779B97F4A7C15u >> 32);
    for (; state->slots[slot &= state->slot_mask]; slot++) {
        edge *known = &state->edges.items[state->slots[slot] - 1];
        if (known->ends[0] == a && known->ends[1] == b)
            return known;
    }
    PK_PUSH(
        state->arena, &state->edges,
        (edge){.ends = {a, b}, .places = {face->places[low], face->places[high]}, .slot = slot});
    state->slots[slot] = state->edges.count;
    return &state->edges.items[state->edges.count - 1];
}

void pk_change_face(pk_silhouettes *state, const pk_silhouette_face *face, int count)
{
    pk_vec3 normal = pk_cross(pk_subtract(face->places[1], face->places[0]),
                              pk_subtract(face->places[2], face->places[0]));
    int8_t counts[VIEWS], front = (int8_t)count, back = (int8_t)(face->is_two_sided ? -count : 0);
    for (int i = 0; i < VIEWS; i++) {
        float facing = normal.x * state->backs[0][i] + normal.y * state->backs[1][i] +
                       normal.z * state->backs[2][i];
        counts[i] = (int8_t)(facing > 0 ? front : back);
    }
    for (int from = 0; from < 3; from++) {
        int to = from == 2 ? 0 : from + 1;
        if (face->points[from] < face->points[to]) {
            int8_t *sums = find_edge(state, face, from, to)->counts;
            for (int i = 0; i < VIEWS; i++)
                sums[i] = (int8_t)(sums[i] + counts[i]);
        } else {
            int8_t *sums = find_edge(state, face, to, from)->counts;
            for (int i = 0; i < VIEWS; i++)
                sums[i] = (int8_t)(sums[i] - counts[i]);
        }
    }
}

/* Pixels are sampled at whole coordinates. */
static int pixel_after(float coordinate)
{
    return (int)pk_clampf(coordinate + 1, 0, SIDE - 1);
}

static pk_vec2 to_pixels(const view *seen, pk_vec3 place)
{
    pk_vec3 at = pk_project(&seen->projection, place);
    return (pk_vec2){at.x, at.y};
}

static void find_contours(pk_silhouettes *state)
{
    for (int i = 0; i < VIEWS; i++)
        state->contours[i].count = 0;
    for (const edge *at = state->edges.items; at < state->edges.items + state->edges.count; at++) {
        for (int first = 0; first < VIEWS; first += 8) {
            uint64_t counts; /* eight at a time, as most are 0 */
            memcpy(&counts, &at->counts[first], sizeof counts);
            while (counts) {
                int lane = __builtin_ctzll(counts) / 8, i = first + lane;
                counts &= ~(UINT64_C(0xFF) << 8 * lane);
                PK_PUSH(state->arena, &state->contours[i],
                        (contour){to_pixels(&state->views[i], at->places[0]),
                                  to_pixels(&state->views[i], at->places[1]), at->counts[i], at});
            }
        }
    }
}

/* The rows and blocks outside which a change is nothing. */
typedef struct window {
    int first_row, end_row, first_block, end_block;
} window;

static window enclose_contours(const contour *contours, uint32_t count)
{
    pk_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (const contour *at = contours; at < contours + count; at++) {
        low = (pk_vec2){pk_minf(low.x, pk_minf(at->from.x, at->to.x)),
                        pk_minf(low.y, pk_minf(at->from.y, at->to.y))};
        high = (pk_vec2){pk_maxf(high.x, pk_maxf(at->from.x, at->to.x)),
                         pk_maxf(high.y, pk_maxf(at->from.y, at->to.y))};
    }
    return (window){pixel_after(low.y), pixel_after(high.y), pixel_after(low.x) / LANES,
                    pixel_after(high.x) / LANES + 1};
}

static void draw_contour(pk_silhouettes *state, const contour *drawn, window within)
{
    bool rises = drawn->from.y < drawn->to.y;
    pk_vec2 low = rises ? drawn->from : drawn->to, high = rises ? drawn->to : drawn->from;
    block step = (block){0} + (uint8_t)(rises ? -drawn->count : drawn->count);
    float slope = (high.x - low.x) / (high.y - low.y + 1e-9f);
    for (int y = pixel_after(low.y), end = pixel_after(high.y); y < end; y++) {
        const uint8_t *ramp = &state->ramp[SIDE - pixel_after(low.x + ((float)y - low.y) * slope)];
        for (int x = within.first_block; x < within.end_block; x++) {
            block is_to_the_right;
            memcpy(&is_to_the_right, ramp + x * LANES, sizeof is_to_the_right);
            state->changes[x][y] += is_to_the_right & step;
        }
    }
}

/* Returns how many more pixels differ after the change. */
static inline int sweep_view(pk_silhouettes *state, int index, bool makes_change)
{
    const contour *contours = state->contours[index].items;
    uint32_t count = state->contours[index].count;
    if (count == 0)
        return 0;
    window within = enclose_contours(contours, count);
    for (uint32_t i = 0; i < count; i++)
        draw_contour(state, &contours[i], within);
    view *seen = &state->views[index];
    int gain = 0;
    for (int x = within.first_block; x < within.end_block; x++) {
        block wrong_before = {0}, wrong_after = {0}; /* no column has more than 255 */
        for (int y = within.first_row; y < within.end_row; y++) {
            block before = seen->counts[x][y], after = before + state->changes[x][y];
            wrong_before -= (block)(before != 0) ^ seen->wanted[x][y];
            wrong_after -= (block)(after != 0) ^ seen->wanted[x][y];
            state->changes[x][y] = (block){0};
            if (makes_change)
                seen->counts[x][y] = after;
        }
        for (int lane = 0; lane < LANES; lane++)
            gain += wrong_after[lane] - wrong_before[lane];
    }
    return gain;
}

/* A view that shows next to nothing is taken to show two rows. */
static float pixel_price(const view *seen)
{
    float share = 1 / (float)(seen->wanted_count + 2 * SIDE);
    float miss = (float)seen->differing_count * share / telling_miss;
    return share * pk_minf(1 + miss * miss, most_view_weight) / VIEWS;
}

float pk_price_change(pk_silhouettes *state)
{
    find_contours(state);
    float price = 0;
    for (int i = 0; i < VIEWS; i++) {
        int gain = sweep_view(state, i, false);
        price += gain ? (float)gain * pixel_price(&state->views[i]) : 0;
    }
    return price;
}

void pk_make_change(pk_silhouettes *state)
{
    for (int i = 0; i < VIEWS; i++)
        state->views[i].differing_count += sweep_view(state, i, true);
}

void pk_cover_silhouettes(pk_silhouettes *state, const pk_surface *surface)
{
    for (view *seen = state->views; seen < state->views + VIEWS; seen++) {
        seen->differing_count = seen->wanted_count;
        memset(seen->counts, 0, sizeof seen->counts);
    }
    pk_begin_change(state);
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        pk_silhouette_face face = pk_silhouette_face_of(surface, i);
        pk_change_face(state, &face, 1);
    }
    find_contours(state);
    pk_make_change(state);
}

pk_silhouettes *pk_trace_silhouettes(pk_arena *arena, const pk_surface *original)
{
    pk_silhouettes *state = PK_NEW(arena, pk_silhouettes, 1);
    state->arena = arena;
    memset(state->ramp + SIDE, 0xFF, SIDE);
    /* A change has at most five edges for each triangle. */
    while (state->slot_mask < 6 * (uint64_t)original->triangle_count)
        state->slot_mask = 2 * state->slot_mask + 1;
    state->slots = PK_NEW(arena, uint32_t, (size_t)state->slot_mask + 1);
    for (int i = 0; i < VIEWS; i++) {
        state->views[i].projection = pk_aim_projection(original, i, VIEWS, SIDE);
        pk_vec3 back = state->views[i].projection.axes[2];
        state->backs[0][i] = back.x;
        state->backs[1][i] = back.y;
        state->backs[2][i] = back.z;
    }
    pk_cover_silhouettes(state, original);
    for (view *seen = state->views; seen < state->views + VIEWS; seen++) {
        seen->wanted_count = seen->differing_count;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < BLOCKS; x++)
                seen->wanted[x][y] = (block)(seen->counts[x][y] != 0);
    }
    return state;
}

typedef struct cell {
    bool is_covered, is_wanted;
} cell;

static cell cell_of(const view *seen, int x, int y)
{
    return (cell){seen->counts[x / LANES][y][x % LANES], seen->wanted[x / LANES][y][x % LANES]};
}

static cell cell_at(const view *seen, pk_vec2 at, pk_vec2 way, float distance)
{
    return cell_of(seen, pixel_after(at.x + way.x * distance - 0.5f),
                   pixel_after(at.y + way.y * distance - 0.5f));
}

/* How many pixels further out than a place on the outline the original's lies. False if the place
 * is not on the outline. */
static bool measure_gap(const view *seen, pk_vec2 at, pk_vec2 outward, float *gap)
{
    enum { REACH_PIXELS = 3 };
    if (cell_at(seen, at, outward, 1).is_covered)
        return false;
    *gap = 0;
    for (int i = 0; i < REACH_PIXELS; i++) {
        cell beyond = cell_at(seen, at, outward, (float)i + 0.3f);
        if (!beyond.is_wanted)
            break;
        *gap += (float)!beyond.is_covered;
    }
    for (int i = 0; i < REACH_PIXELS; i++) {
        cell within = cell_at(seen, at, outward, -(float)i - 0.3f);
        if (within.is_wanted)
            break;
        *gap -= (float)within.is_covered;
    }
    return true;
}

/* Adds what an edge asks of its ends to their quadrics, which are over displacements. */
static void weigh_contour(const view *seen, const contour *along, pk_quadric *moves)
{
    static const float spacing_pixels = 2;
    pk_vec2 span = {along->to.x - along->from.x, along->to.y - along->from.y};
    float length = sqrtf(span.x * span.x + span.y * span.y) + 1e-9f;
    float turn = (along->count > 0 ? 1.0f : -1.0f) / length;
    pk_vec2 outward = {span.y * turn, -span.x * turn};
    int sample_count = 1 + (int)(length / spacing_pixels);
    float weights[2] = {0}, gaps[2] = {0};
    for (int i = 0; i < sample_count; i++) {
        float share = ((float)i + 0.5f) / (float)sample_count, gap;
        pk_vec2 at = {along->from.x + span.x * share, along->from.y + span.y * share};
        if (!measure_gap(seen, at, outward, &gap))
            continue;
        weights[0] += 1 - share;
        weights[1] += share;
        gaps[0] += (1 - share) * gap;
        gaps[1] += share * gap;
    }
    pk_vec3 slope = pk_add(pk_scale(seen->projection.axes[0], outward.x),
                           pk_scale(seen->projection.axes[1], outward.y));
    float worth = pixel_price(seen) * length / (float)sample_count;
    for (int end = 0; end < 2 && weights[end] > 0; end++)
        pk_add_square(&moves[along->source->ends[end]],
                      (pk_affine){slope, -gaps[end] / weights[end]}, worth * weights[end]);
}

void pk_fit_to_silhouettes(pk_silhouettes *state, pk_surface *surface)
{
    enum { ROUNDS = 3 };
    static const double inertia = 1.4;           /* the evidence that moves a point half way */
    static const float least_step = 0.1f / SIDE; /* any less is likely the noise of sampling */
    for (int round = 0; round < ROUNDS; round++) {
        pk_arena scratch = pk_scratch(state->arena);
        pk_quadric *moves = PK_NEW(&scratch, pk_quadric, surface->point_count);
        pk_cover_silhouettes(state, surface);
        for (int i = 0; i < VIEWS; i++)
            for (uint32_t k = 0; k < state->contours[i].count; k++)
                weigh_contour(&state->views[i], &state->contours[i].items[k], moves);
        for (uint32_t i = 0; i < surface->point_count; i++) {
            moves[i].xx += inertia;
            moves[i].yy += inertia;
            moves[i].zz += inertia;
            pk_vec3 step = pk_quadric_minimum(&moves[i], (pk_vec3){0});
            if (pk_length(step) > least_step)
                surface->points[i] =
                    pk_clamp_to_bounds(pk_add(surface->points[i], step), surface->bounds);
        }
        pk_release(&scratch);
    }
}

/* From a pixel that only one covers to the nearest that the other does, or `enough` if that is
 * more. */
static float distance_across(const view *seen, int x, int y, float enough)
{
    enum { REACH_PIXELS = 12 };
    float width = 1 / pk_length(seen->projection.axes[0]);
    float height = 1 / pk_length(seen->projection.axes[1]), least = INFINITY;
    bool is_wanted = cell_of(seen, x, y).is_wanted;
    for (int i = 0; i <= 2 * REACH_PIXELS && least > enough; i++) {
        int row = y + (i % 2 ? (i + 1) / 2 : -i / 2);
        for (int column = pk_max(x - REACH_PIXELS, 0);
             column <= pk_min(x + REACH_PIXELS, SIDE - 1) && row >= 0 && row < SIDE; column++) {
            cell other = cell_of(seen, column, row);
            pk_vec3 way = {(float)(column - x) * width, (float)(row - y) * height};
            if (is_wanted ? other.is_covered : other.is_wanted)
                least = pk_minf(pk_length(way), least);
        }
    }
    return pk_maxf(least, enough);
}

float pk_outline_distance(pk_silhouettes *state, const pk_surface *surface, float limit)
{
    pk_cover_silhouettes(state, surface);
    float sum = 0;
    for (const view *seen = state->views; seen < state->views + VIEWS; seen++) {
        float greatest = 0;
        for (int i = 0; i < SIDE * SIDE && greatest < limit; i++) {
            cell pixel = cell_of(seen, i % SIDE, i / SIDE);
            if (pixel.is_covered != pixel.is_wanted)
                greatest = distance_across(seen, i % SIDE, i / SIDE, greatest);
        }
        sum += pk_minf(greatest, limit);
    }
    return sum / VIEWS;
}
