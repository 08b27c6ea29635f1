#include "n64/compile/plan_sweep.h"

#include <string.h>

#include "base/index.h"
#include "base/maths.h"

/* A triangle as one of its vertices sees it. */
typedef struct spoke {
    uint32_t triangle, others[2];
} spoke;

/* The states of a triangle's other two corners add up to how many of them are missing, or to LEFT
 * or more if the wall blocks it. */
typedef enum vertex_state { IN_FRONT, MISSING, LEFT = 4 } vertex_state;

typedef struct sweep_vertex {
    uint32_t loaded_at, left_at; /* by the sweep's clock, which counts loads */
    uint32_t cursor;             /* the spokes before it are drawn or blocked */
    uint32_t need;               /* missing corners, over its triangles that can be drawn */
    uint8_t place;               /* in the front */
    bool at_wall;                /* it has a triangle that the wall blocks */
} sweep_vertex;

enum { FRONT_CAPACITY = 2 * PK_MOST_SLOTS };

struct pk_sweeper {
    const pk_patch *patch;
    const uint32_t *first_spokes;
    spoke *spokes;
    sweep_vertex *vertices;
    uint8_t *states;
    bool *drawn;

    pk_sweep_style style;
    pk_random *random;
    uint32_t *order, drawn_count, clock;
    uint16_t bone; /* of the vertex that was worked on last */
    /* Vertices that left the front unfinished, in order. The first `reopened_count` may be loaded
     * again; the rest are the wall. */
    uint32_t *unfinished, unfinished_count, reopened_count;

    int front_count;
    uint32_t front[FRONT_CAPACITY];
    uint32_t ranks[FRONT_CAPACITY]; /* the lowest is worked on next */
};

enum {
    /* Among how many of a vertex's triangles to look for one that a single load completes. */
    SPOKES_TRIED = 8,
    /* For how many widths of the front, in loads, a vertex that was given up blocks triangles. */
    WALL_LIFE = 2,
    /* Vertices at the wall wait as if they missed so many more corners. That end of the front then
     * trails, which keeps the wall thin. */
    WALL_DELAY = 8,
};

pk_sweeper *pk_make_sweeper(pk_arena *arena, const pk_patch *patch)
{
    uint32_t corner_count = 3 * patch->triangle_count;
    pk_groups around = pk_group_by(arena, patch->indices, corner_count, patch->vertex_count);
    pk_sweeper *sweeper = PK_NEW(arena, pk_sweeper, 1);
    *sweeper = (pk_sweeper){.patch = patch,
                            .first_spokes = around.first,
                            .spokes = PK_NEW(arena, spoke, corner_count),
                            .vertices = PK_NEW(arena, sweep_vertex, patch->vertex_count),
                            .states = PK_NEW(arena, uint8_t, patch->vertex_count),
                            .drawn = PK_NEW(arena, bool, patch->triangle_count),
                            .unfinished = PK_NEW(arena, uint32_t, corner_count + PK_MOST_SLOTS)};
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t corner = around.members[i], triangle = corner / 3;
        const uint32_t *corners = &patch->indices[3 * triangle];
        sweeper->spokes[i] =
            (spoke){triangle, {corners[(corner + 1) % 3], corners[(corner + 2) % 3]}};
    }
    return sweeper;
}

static int missing_corners(const pk_sweeper *sweeper, const spoke *triangle)
{
    return sweeper->states[triangle->others[0]] + sweeper->states[triangle->others[1]];
}

static void leave_front(pk_sweeper *sweeper, uint32_t vertex)
{
    int place = sweeper->vertices[vertex].place, last = --sweeper->front_count;
    sweeper->front[place] = sweeper->front[last];
    sweeper->ranks[place] = sweeper->ranks[last];
    sweeper->vertices[sweeper->front[place]].place = place;
    sweeper->states[vertex] = LEFT;
    if (sweeper->vertices[vertex].at_wall)
        sweeper->unfinished[sweeper->unfinished_count++] = vertex;
    sweeper->vertices[vertex].left_at = sweeper->clock;
}

/* A vertex of the front has one missing corner less to wait for. */
static inline void relieve(pk_sweeper *sweeper, uint32_t vertex)
{
    sweep_vertex *record = &sweeper->vertices[vertex];
    sweeper->ranks[record->place] -= sweeper->style.greed;
    if (--record->need == 0)
        leave_front(sweeper, vertex);
}

static void touch_wall(pk_sweeper *sweeper, uint32_t vertex)
{
    sweep_vertex *record = &sweeper->vertices[vertex];
    if (!record->at_wall)
        sweeper->ranks[record->place] += WALL_DELAY * sweeper->style.greed;
    record->at_wall = true;
}

/* Adds a vertex to the front and draws the triangles that it completes. */
static void load(pk_sweeper *sweeper, uint32_t vertex)
{
    sweep_vertex *record = &sweeper->vertices[vertex];
    uint32_t need = 0;
    bool at_wall = false;
    for (uint32_t i = sweeper->first_spokes[vertex]; i < sweeper->first_spokes[vertex + 1]; i++) {
        const spoke *triangle = &sweeper->spokes[i];
        if (sweeper->drawn[triangle->triangle])
            continue;
        int missing = missing_corners(sweeper, triangle);
        if (missing >= LEFT) {
            at_wall = true;
            continue;
        }
        need += missing;
        if (missing == 0) {
            sweeper->drawn[triangle->triangle] = true;
            sweeper->order[sweeper->drawn_count++] = triangle->triangle;
            relieve(sweeper, triangle->others[0]);
            relieve(sweeper, triangle->others[1]);
        } else if (missing == 1) {
            relieve(sweeper, triangle->others[sweeper->states[triangle->others[0]]]);
        }
    }
    int place = sweeper->front_count++;
    *record = (sweep_vertex){.loaded_at = sweeper->clock,
                             .cursor = sweeper->first_spokes[vertex],
                             .need = need,
                             .place = place};
    sweeper->states[vertex] = IN_FRONT;
    sweeper->front[place] = vertex;
    sweeper->ranks[place] = need * sweeper->style.greed + sweeper->clock++ +
                            pk_random_below(sweeper->random, sweeper->style.jitter + 1);
    if (at_wall)
        touch_wall(sweeper, vertex);
    if (need == 0)
        leave_front(sweeper, vertex);
}

/* A vertex at the wall must be loaded again anyway, so it goes for nothing: the most urgent of
 * those, or else the newest vertex, which starts a wall. */
static uint32_t cheapest_to_give_up(const pk_sweeper *sweeper)
{
    uint64_t best = 0;
    for (int place = 0; place < sweeper->front_count; place++) {
        uint32_t vertex = sweeper->front[place];
        const sweep_vertex *record = &sweeper->vertices[vertex];
        uint64_t merit = record->at_wall ? UINT32_MAX - sweeper->ranks[place] : record->loaded_at;
        uint64_t key = merit << 32 | vertex;
        best = key > best ? key : best;
    }
    return (uint32_t)best;
}

/* Moves a vertex from the front into the wall. */
static void give_up(pk_sweeper *sweeper, uint32_t vertex)
{
    sweeper->vertices[vertex].at_wall = true;
    for (uint32_t i = sweeper->vertices[vertex].cursor; i < sweeper->first_spokes[vertex + 1];
         i++) {
        const spoke *triangle = &sweeper->spokes[i];
        if (sweeper->drawn[triangle->triangle] || missing_corners(sweeper, triangle) != 1)
            continue;
        uint32_t neighbour = triangle->others[sweeper->states[triangle->others[0]]];
        touch_wall(sweeper, neighbour);
        relieve(sweeper, neighbour);
    }
    leave_front(sweeper, vertex);
}

/* A new wall that the front soon closes around costs a ring of loads, so it is put off. */
static void narrow_front(pk_sweeper *sweeper)
{
    int width = sweeper->style.width;
    while (sweeper->front_count > width) {
        uint32_t vertex = cheapest_to_give_up(sweeper);
        if (!sweeper->vertices[vertex].at_wall && sweeper->front_count <= width + width / 4)
            return;
        give_up(sweeper, vertex);
    }
}

static uint32_t most_urgent_vertex(const pk_sweeper *sweeper)
{
    uint64_t best = UINT64_MAX;
    for (int place = 0; place < sweeper->front_count; place++) {
        uint64_t key = (uint64_t)sweeper->ranks[place] << 32 | sweeper->front[place];
        best = key < best ? key : best;
    }
    return (uint32_t)best;
}

static uint32_t most_urgent_by_bone(pk_sweeper *sweeper)
{
    const uint16_t *bones = sweeper->patch->bones;
    uint64_t best = UINT64_MAX;
    for (int place = 0; place < sweeper->front_count; place++) {
        uint32_t vertex = sweeper->front[place];
        uint32_t delay = bones[vertex] == sweeper->bone ? 0 : sweeper->style.loyalty;
        uint64_t key = (uint64_t)(sweeper->ranks[place] + delay) << 32 | vertex;
        best = key < best ? key : best;
    }
    sweeper->bone = bones[(uint32_t)best];
    return (uint32_t)best;
}

static const spoke *next_triangle(pk_sweeper *sweeper, uint32_t vertex)
{
    uint32_t *cursor = &sweeper->vertices[vertex].cursor;
    while (sweeper->drawn[sweeper->spokes[*cursor].triangle] ||
           missing_corners(sweeper, &sweeper->spokes[*cursor]) >= LEFT)
        ++*cursor;
    uint32_t end = pk_min(*cursor + SPOKES_TRIED, sweeper->first_spokes[vertex + 1]);
    for (uint32_t i = *cursor; i < end; i++) {
        const spoke *triangle = &sweeper->spokes[i];
        if (missing_corners(sweeper, triangle) == 1 && !sweeper->drawn[triangle->triangle])
            return triangle;
    }
    return &sweeper->spokes[*cursor];
}

static bool wall_has_aged(const pk_sweeper *sweeper)
{
    if (sweeper->reopened_count == sweeper->unfinished_count)
        return false;
    const sweep_vertex *oldest = &sweeper->vertices[sweeper->unfinished[sweeper->reopened_count]];
    return sweeper->clock - oldest->left_at > WALL_LIFE * (uint32_t)sweeper->style.width;
}

/* Takes the oldest vertex out of the wall, so that the front can use it when it comes back. */
static void reopen_vertex(pk_sweeper *sweeper)
{
    uint32_t vertex = sweeper->unfinished[sweeper->reopened_count++];
    sweeper->states[vertex] = MISSING;
    for (uint32_t i = sweeper->first_spokes[vertex]; i < sweeper->first_spokes[vertex + 1]; i++) {
        const spoke *triangle = &sweeper->spokes[i];
        int missing = missing_corners(sweeper, triangle);
        if (missing >= 2 || sweeper->drawn[triangle->triangle])
            continue;
        for (int side = 0; side < 2; side++) {
            uint32_t neighbour = triangle->others[side];
            sweep_vertex *record = &sweeper->vertices[neighbour];
            if (sweeper->states[neighbour] != IN_FRONT)
                continue;
            record->need += missing + 1;
            record->cursor = sweeper->first_spokes[neighbour];
            sweeper->ranks[record->place] += (missing + 1) * sweeper->style.greed;
        }
    }
}

/* Draws until the front is used up. Each turn draws a triangle with at most two loads. */
static void finish_round(pk_sweeper *sweeper)
{
    while (sweeper->front_count) {
        uint32_t vertex =
            sweeper->patch->bones ? most_urgent_by_bone(sweeper) : most_urgent_vertex(sweeper);
        const spoke *triangle = next_triangle(sweeper, vertex);
        for (int side = 0; side < 2; side++)
            if (sweeper->states[triangle->others[side]] == MISSING)
                load(sweeper, triangle->others[side]);
        narrow_front(sweeper);
        while (wall_has_aged(sweeper))
            reopen_vertex(sweeper);
    }
    while (sweeper->reopened_count < sweeper->unfinished_count)
        sweeper->states[sweeper->unfinished[sweeper->reopened_count++]] = MISSING;
}

static bool is_unfinished(const pk_sweeper *sweeper, uint32_t vertex)
{
    for (uint32_t i = sweeper->first_spokes[vertex + 1]; i-- > sweeper->first_spokes[vertex];)
        if (!sweeper->drawn[sweeper->spokes[i].triangle])
            return true;
    return false;
}

/* Takes the front that the kept triangles leave, or as much of it as was used last. */
static void resume(pk_sweeper *sweeper)
{
    uint32_t latest[PK_MOST_SLOTS];
    int count = 0;
    for (uint32_t i = 0; i < sweeper->drawn_count; i++)
        sweeper->drawn[sweeper->order[i]] = true;
    for (uint32_t i = 3 * sweeper->drawn_count; i-- > 0 && count < sweeper->style.width;) {
        uint32_t vertex = sweeper->patch->indices[3 * sweeper->order[i / 3] + i % 3];
        if (sweeper->states[vertex] == MISSING && is_unfinished(sweeper, vertex))
            latest[count++] = vertex;
        sweeper->states[vertex] = LEFT;
    }
    memset(sweeper->states, MISSING, sweeper->patch->vertex_count);
    while (count)
        load(sweeper, latest[--count]);
}

void pk_sweep(pk_sweeper *sweeper, pk_sweep_style style, pk_random *random, uint32_t *order,
              uint32_t kept)
{
    const pk_patch *patch = sweeper->patch;
    sweeper->style = style;
    sweeper->random = random;
    sweeper->order = order;
    sweeper->drawn_count = kept;
    sweeper->clock = sweeper->unfinished_count = sweeper->reopened_count = 0;
    memset(sweeper->drawn, false, patch->triangle_count);
    memset(sweeper->states, MISSING, patch->vertex_count);
    resume(sweeper);
    finish_round(sweeper);

    uint32_t first_undrawn = 0;
    while (sweeper->drawn_count < patch->triangle_count) {
        while (sweeper->drawn[first_undrawn])
            first_undrawn++;
        uint32_t seed = patch->indices[3 * first_undrawn];
        if (sweeper->unfinished_count) {
            seed = sweeper->unfinished[--sweeper->unfinished_count];
            sweeper->reopened_count--;
        }
        load(sweeper, seed);
        finish_round(sweeper);
    }
}
