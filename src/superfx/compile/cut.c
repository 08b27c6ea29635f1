/* Every reflex corner needs a cut. The game holds only some 34 corners, so the best cuts
 * mend two reflex corners at once, and the very best run on in line with a wall: the piece on that
 * side then needs no corner there, as the bar of a T needs none where the stem meets it. */
#include "superfx/compile/cut.h"

#include "superfx/compile/costs.h"

enum {
    MAX_POINTS = PK_CUT_MAX_POINTS + PK_CUT_MAX_CUTS,
    MAX_NODES = PK_CUT_MAX_POINTS + 3 * PK_CUT_MAX_CUTS,
    SHORTEST_EDGE = 3,
};

#define STRAIGHT_TOLERANCE 2.0f /* how far a point may lie from a wall that passes it by */
#define MENDING_GAIN 45.0f
#define LENGTH_COST 0.15f
#define SLIVER_COST 12.0f
#define NOISE 16.0f

/* A corner of a piece in the making, and the edge that leaves it. */
typedef struct node {
    uint8_t point, previous, next;
    bool is_seam;
} node;

typedef struct cutter {
    const pk_letter_room *room;
    pk_random *random;
    pk_vec2 grain; /* cuts that run alike are easier to order, so each attempt favours one way */
    int point_count, node_count, cut_count;
    pk_grid_point points[MAX_POINTS];
    node nodes[MAX_NODES];
} cutter;

typedef struct cut {
    int from, to;     /* nodes */
    bool splits_edge; /* it ends not at `to`, but at `end` on the edge that leaves it */
    pk_grid_point end;
    int mended;
    float cost;
} cut;

typedef enum bend { CONVEX, STRAIGHT, REFLEX } bend;

static pk_grid_point place_of(const cutter *c, int index)
{
    return c->points[c->nodes[index].point];
}

/* A corner may go only where a seam meets a wall. Between two walls it is part of the shape, and a
 * seam that passed it by would leave a crack with no wall behind it. */
static bend bend_at(pk_grid_point before, pk_grid_point at, pk_grid_point after, bool must_stay)
{
    float turn = (float)pk_turn(before, at, after);
    float squared_limit =
        STRAIGHT_TOLERANCE * STRAIGHT_TOLERANCE * (float)pk_alignment(before, after, after);
    bool runs_on = pk_alignment(at, before, after) < 0;
    if (runs_on && !must_stay && turn * turn <= squared_limit)
        return STRAIGHT;
    return turn > 0 || (turn == 0 && runs_on) ? CONVEX : REFLEX;
}

static bend bend_of(const cutter *c, int index)
{
    node n = c->nodes[index];
    return bend_at(place_of(c, n.previous), place_of(c, index), place_of(c, n.next),
                   n.is_seam == c->nodes[n.previous].is_seam);
}

/* Whether the way from a node to `target` starts inside its piece. */
static bool opens_towards(const cutter *c, int index, pk_grid_point target)
{
    pk_grid_point before = place_of(c, c->nodes[index].previous), at = place_of(c, index);
    pk_grid_point after = place_of(c, c->nodes[index].next);
    bool clears_before = pk_turn(before, at, target) > 0,
         clears_after = pk_turn(at, after, target) > 0;
    return pk_turn(before, at, after) > 0 ? clears_before && clears_after
                                          : clears_before || clears_after;
}

static void price_corner(cut *option, pk_grid_point before, pk_grid_point at, pk_grid_point after,
                         bool must_stay)
{
    bend kind = bend_at(before, at, after, must_stay);
    float area = fabsf((float)pk_turn(before, at, after)) / 2;
    option->mended -= kind == REFLEX;
    option->cost += kind == STRAIGHT ? area / 4 - PK_CORNER_COST : 0;
    if (kind == CONVEX && 4 * area < (float)pk_alignment(at, before, after) / 2)
        option->cost += SLIVER_COST;
}

/* Adds what the cut does to the corner at one of its ends. */
static void price_end(const cutter *c, cut *option, int index, pk_grid_point far_end)
{
    node n = c->nodes[index];
    option->mended += bend_of(c, index) == REFLEX;
    price_corner(option, place_of(c, n.previous), place_of(c, index), far_end,
                 c->nodes[n.previous].is_seam);
    price_corner(option, far_end, place_of(c, index), place_of(c, n.next), n.is_seam);
}

static bool is_blocked(const cutter *c, const cut *option)
{
    int from = c->nodes[option->from].point;
    int to = option->splits_edge ? -1 : c->nodes[option->to].point;
    pk_grid_point a = c->points[from], b = option->end;
    for (int n = 0; n < c->node_count; n++) {
        pk_grid_point p = place_of(c, n), q = place_of(c, c->nodes[n].next);
        if (pk_segments_are_apart(a, b, p, q, 1))
            continue;
        if (!(option->splits_edge && n == option->to) && pk_segments_cross(a, b, p, q))
            return true;
        if (c->nodes[n].point != from && c->nodes[n].point != to && pk_squared_gap(p, a, b) < 0.5f)
            return true;
    }
    return false;
}

static void consider(cutter *c, cut option, int least_mended, cut *best)
{
    pk_grid_point start = place_of(c, option.from);
    price_end(c, &option, option.from, option.end);
    if (option.splits_edge)
        option.cost += PK_VERTEX_COST + PK_CORNER_COST;
    else
        price_end(c, &option, option.to, start);
    if (option.mended < least_mended)
        return;
    float length = pk_grid_distance(start, option.end);
    float across =
        c->grain.x * (float)(option.end.y - start.y) - c->grain.y * (float)(option.end.x - start.x);
    option.cost += LENGTH_COST * length - MENDING_GAIN * (float)option.mended +
                   fabsf(across) / length + pk_random_between(c->random, 0, NOISE);
    if (option.cost < best->cost && !is_blocked(c, &option))
        *best = option;
}

/* Considers the cut that runs from a node along `way` to the nearest edge, if that is a wall. */
static void consider_ray(cutter *c, int from, pk_grid_point way, cut *best)
{
    pk_grid_point start = place_of(c, from), ahead = {start.x + way.x, start.y + way.y};
    if (!opens_towards(c, from, ahead))
        return;
    float nearest = INFINITY;
    int hit = -1;
    for (int n = 0; n < c->node_count; n++) {
        pk_grid_point p = place_of(c, n), q = place_of(c, c->nodes[n].next);
        int height = pk_turn(p, q, start), fall = height - pk_turn(p, q, ahead);
        if (height > 0 && fall > 0 && pk_turn(start, ahead, p) <= 0 &&
            pk_turn(start, ahead, q) >= 0 && (float)height < nearest * (float)fall) {
            nearest = (float)height / (float)fall;
            hit = n;
        }
    }
    if (hit < 0 || c->nodes[hit].is_seam)
        return;
    pk_grid_point end = {start.x + pk_round(nearest * (float)way.x),
                         start.y + pk_round(nearest * (float)way.y)};
    if (pk_grid_distance(end, place_of(c, hit)) >= SHORTEST_EDGE &&
        pk_grid_distance(end, place_of(c, c->nodes[hit].next)) >= SHORTEST_EDGE &&
        opens_towards(c, from, end))
        consider(c, (cut){from, hit, true, end}, 1, best);
}

static cut choose_cut(cutter *c, int from, int least_mended)
{
    cut best = {.cost = INFINITY};
    pk_grid_point at = place_of(c, from);
    for (int to = 0; to < c->node_count; to++)
        if ((least_mended < 2 || bend_of(c, to) == REFLEX) &&
            opens_towards(c, from, place_of(c, to)) && opens_towards(c, to, at))
            consider(c, (cut){from, to, false, place_of(c, to)}, least_mended, &best);
    if (least_mended >= 2)
        return best;
    pk_grid_point before = place_of(c, c->nodes[from].previous);
    pk_grid_point after = place_of(c, c->nodes[from].next);
    const pk_grid_point ways[] = {{at.x - before.x, at.y - before.y},
                                  {at.x - after.x, at.y - after.y},
                                  {1, 0},
                                  {-1, 0},
                                  {0, 1},
                                  {0, -1}};
    for (size_t w = 0; w < PK_COUNT(ways); w++)
        consider_ray(c, from, ways[w], &best);
    return best;
}

static void link_nodes(cutter *c, int from, int to)
{
    c->nodes[from].next = (uint8_t)to;
    c->nodes[to].previous = (uint8_t)from;
}

/* Adds a node after `index`, which takes over the edge that left it. */
static int insert_node(cutter *c, int index, int point)
{
    int added = c->node_count++;
    c->nodes[added] = (node){.point = (uint8_t)point, .is_seam = c->nodes[index].is_seam};
    link_nodes(c, added, c->nodes[index].next);
    link_nodes(c, index, added);
    return added;
}

static void make_cut(cutter *c, cut chosen)
{
    if (chosen.splits_edge) {
        c->points[c->point_count] = chosen.end;
        chosen.to = insert_node(c, chosen.to, c->point_count++);
    }
    int from_twin = insert_node(c, chosen.from, c->nodes[chosen.from].point);
    int to_twin = insert_node(c, chosen.to, c->nodes[chosen.to].point);
    link_nodes(c, chosen.from, to_twin);
    link_nodes(c, chosen.to, from_twin);
    c->nodes[chosen.from].is_seam = c->nodes[chosen.to].is_seam = true;
    c->cut_count++;
}

/* Visits the reflex corners in a random order, and makes each one's best cut. */
static void cut_reflex_corners(cutter *c, int least_mended)
{
    uint8_t queue[MAX_NODES] = {0};
    int count = 0;
    for (int n = 0; n < c->node_count; n++)
        if (bend_of(c, n) == REFLEX) {
            uint32_t place = pk_random_below(c->random, (uint32_t)count + 1);
            queue[count++] = queue[place];
            queue[place] = (uint8_t)n;
        }
    for (int i = 0; i < count && c->cut_count < c->room->cuts; i++) {
        if (bend_of(c, queue[i]) != REFLEX)
            continue;
        cut best = choose_cut(c, queue[i], least_mended);
        if (best.cost < INFINITY)
            make_cut(c, best);
    }
}

/* Unlinks the straight corners, and marks each with the node whose wall now passes it by. */
static float drop_straight_corners(cutter *c, int *passed_by)
{
    bool was_straight[MAX_NODES] = {0};
    for (int n = 0; n < c->node_count; n++)
        was_straight[n] = bend_of(c, n) == STRAIGHT;
    float misfit = 0;
    for (int n = 0; n < c->node_count; n++) {
        node dropped = c->nodes[n];
        pk_grid_point before = place_of(c, dropped.previous), after = place_of(c, dropped.next);
        if (!was_straight[n] || c->nodes[dropped.next].next == dropped.previous ||
            bend_at(before, place_of(c, n), after, false) != STRAIGHT)
            continue;
        misfit += fabsf((float)pk_turn(before, place_of(c, n), after)) / 2;
        link_nodes(c, dropped.previous, dropped.next);
        c->nodes[dropped.previous].is_seam = false;
        for (int other = 0; other < c->node_count; other++)
            if (other == n || passed_by[other] == n)
                passed_by[other] = dropped.previous;
    }
    return misfit;
}

/* Moves each point that a wall passes by onto or into that wall's piece, so no slit is left.
 * Returns whether any moved. */
static bool close_slits(cutter *c, const int *passed_by)
{
    bool moved = false;
    for (int n = 0; n < c->node_count; n++) {
        if (passed_by[n] < 0)
            continue;
        pk_grid_point a = place_of(c, passed_by[n]), b = place_of(c, c->nodes[passed_by[n]].next);
        pk_grid_point *point = &c->points[c->nodes[n].point];
        bool is_steep = (b.y - a.y) * (b.y - a.y) > (b.x - a.x) * (b.x - a.x);
        for (int steps = 0; steps < 4 && pk_turn(a, b, *point) < 0; steps++, moved = true) {
            point->x += is_steep ? (b.y > a.y ? -1 : 1) : 0;
            point->y += is_steep ? 0 : (b.x > a.x ? 1 : -1);
        }
    }
    return moved;
}

/* `vertices` holds one more than each point's index in the letter, or 0 before it has one. */
static bool add_piece(const cutter *c, int first, bool *is_taken, uint8_t *vertices,
                      pk_letter *letter)
{
    if (letter->piece_count == c->room->pieces)
        return false;
    pk_letter_piece *piece = &letter->pieces[letter->piece_count++];
    for (int n = first; !is_taken[n]; n = c->nodes[n].next) {
        node corner = c->nodes[n];
        pk_grid_point at = place_of(c, n);
        if (piece->corner_count == PK_LETTER_MAX_CORNERS || !pk_is_within_reach(at) ||
            bend_at(place_of(c, corner.previous), at, place_of(c, corner.next), true) != CONVEX)
            return false;
        if (!vertices[corner.point]) {
            if (letter->vertex_count == PK_GLYPH_MAX_VERTICES)
                return false;
            letter->vertices[letter->vertex_count] = (pk_letter_vertex){(int8_t)at.x, (int8_t)at.y};
            vertices[corner.point] = ++letter->vertex_count;
        }
        piece->corners[piece->corner_count] = vertices[corner.point] - 1;
        piece->slots[piece->corner_count++] = corner.is_seam ? PK_SLOT_HIDDEN : PK_SLOT_FIRST_WALL;
        is_taken[n] = true;
    }
    return true;
}

static bool collect_pieces(cutter *c, pk_letter *letter, float *misfit)
{
    int passed_by[MAX_NODES];
    memset(passed_by, -1, sizeof passed_by);
    *misfit = drop_straight_corners(c, passed_by);
    close_slits(c, passed_by);
    if (close_slits(c, passed_by)) /* closing one has opened another */
        return false;
    *letter = (pk_letter){0};
    bool is_taken[MAX_NODES] = {0};
    uint8_t vertices[MAX_POINTS] = {0};
    for (int n = 0; n < c->node_count; n++)
        if (passed_by[n] < 0 && !is_taken[n] && !add_piece(c, n, is_taken, vertices, letter))
            return false;
    return pk_face_buffer_bytes(letter->piece_count, pk_count_letter_corners(letter)) <=
           c->room->face_bytes;
}

bool pk_cut_into_pieces(const pk_polygon *polygon, const pk_letter_room *room, pk_random *random,
                        pk_letter *letter, float *misfit)
{
    static const pk_vec2 grains[] = {{0, 0}, {NOISE, 0}, {0, NOISE}};
    cutter c = {.room = room,
                .random = random,
                .grain = grains[pk_random_below(random, PK_COUNT(grains))],
                .point_count = polygon->count,
                .node_count = polygon->count};
    for (int p = 0; p < polygon->count; p++) {
        c.points[p] = polygon->points[p];
        c.nodes[p] = (node){(uint8_t)p, polygon->previous[p], polygon->next[p]};
    }
    cut_reflex_corners(&c, 2);
    cut_reflex_corners(&c, 1);
    cut_reflex_corners(&c, 0);
    cut_reflex_corners(&c, 1);
    return collect_pieces(&c, letter, misfit);
}
