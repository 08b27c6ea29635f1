/* Simplifying gives a polygon at each level of detail. The promising levels are cut in many ways,
 * the cheapest cuts are ordered, and the letter with the least cost in all (costs.h) wins. */
#include "superfx/compile/glyph.h"

#include "superfx/compile/costs.h"
#include "superfx/compile/cut.h"
#include "superfx/compile/faces.h"
#include "superfx/compile/simplify.h"
#include "superfx/compile/trace.h"

enum { MAX_FINALISTS = 96 };

/* Beyond these a letter no longer passes for its shape. */
#define LEAST_OVERLAP 0.3f
enum { MOST_LOST_LOOPS = 2 };

static const struct work {
    int cuts_per_level, finalists;
    float margin; /* how much dearer than the best a cut may be, and yet win by its order */
} work_by_effort[] = {
    [PK_EFFORT_FAST] = {6, 4, 20},
    [PK_EFFORT_NORMAL] = {24, 16, 60},
    [PK_EFFORT_BEST] = {200, MAX_FINALISTS, 150},
};

typedef struct level {
    pk_polygon polygon;
    int lost_loops;
    float misfit;
    float least_cost; /* that any cut of it is likely to have */
} level;

typedef struct candidate {
    pk_letter letter;
    int lost_loops;
    float cost;
} candidate;

typedef struct search {
    struct work work;
    int level_count, finalist_count;
    level levels[PK_CUT_MAX_POINTS];
    candidate finalists[MAX_FINALISTS + 1]; /* the cheapest first */
} search;

static level make_level(const pk_simplifier *simplifier)
{
    const pk_polygon *polygon = &simplifier->polygon;
    int reflex = 0;
    for (int p = 0; p < polygon->count; p++)
        reflex += pk_turn(polygon->points[polygon->previous[p]], polygon->points[p],
                          polygon->points[polygon->next[p]]) < 0;
    float misfit = pk_measure_misfit(simplifier);
    return (level){*polygon, simplifier->lost_loops, misfit,
                   misfit + (PK_VERTEX_COST + PK_CORNER_COST) * (float)polygon->count +
                       PK_PIECE_COST * (float)reflex / 2};
}

static float cost_to_beat(const search *s)
{
    if (s->finalist_count == 0)
        return INFINITY;
    float worst = s->finalist_count == s->work.finalists ? s->finalists[s->finalist_count - 1].cost
                                                         : INFINITY;
    return pk_minf(worst, s->finalists[0].cost + s->work.margin);
}

/* The same pieces come up again and again, listed in other ways but at the same cost. */
static void enter_finalist(search *s, const candidate *entry)
{
    int place = 0;
    for (; place < s->finalist_count && s->finalists[place].cost < entry->cost + 1e-3f; place++)
        if (s->finalists[place].cost > entry->cost - 1e-3f)
            return;
    memmove(&s->finalists[place + 1], &s->finalists[place],
            (size_t)(s->finalist_count - place) * sizeof *entry);
    s->finalists[place] = *entry;
    s->finalist_count = pk_min(s->finalist_count + 1, s->work.finalists);
}

static void cut_level(search *s, const level *detail, int attempts, pk_random *random)
{
    for (int attempt = 0; attempt < attempts && detail->least_cost < cost_to_beat(s); attempt++) {
        candidate entry = {.lost_loops = detail->lost_loops};
        if (!pk_cut_polygon(&detail->polygon, random, &entry.letter, &entry.cost))
            continue;
        entry.cost += detail->misfit + pk_choose_first_corners(&entry.letter) +
                      PK_VERTEX_COST * (float)entry.letter.vertex_count +
                      PK_CORNER_COST * (float)pk_count_letter_corners(&entry.letter) +
                      PK_PIECE_COST * (float)entry.letter.piece_count;
        if (entry.cost < cost_to_beat(s))
            enter_finalist(s, &entry);
    }
}

/* A first cut or two at each level shows when simplifying has gone too far, and which levels are
 * worth the rest of the work. */
static void find_finalists(search *s, const pk_ink *ink, const pk_polygon *traced)
{
    pk_random random = {0};
    pk_simplifier simplifier;
    pk_begin_simplifying(&simplifier, ink, traced);
    do {
        if (simplifier.polygon.count > PK_CUT_MAX_POINTS)
            continue;
        level *detail = &s->levels[s->level_count++];
        *detail = make_level(&simplifier);
        cut_level(s, detail, 2, &random);
        if (s->finalist_count > 0 && detail->least_cost > s->finalists[0].cost + 2 * s->work.margin)
            break;
    } while (pk_simplify_once(&simplifier) && simplifier.lost_loops <= MOST_LOST_LOOPS);
    for (int l = s->level_count - 1; l >= 0; l--)
        cut_level(s, &s->levels[l], s->work.cuts_per_level, &random);
}

static const candidate *choose_winner(const pk_job *job, search *s, const pk_views *views)
{
    const candidate *winner = NULL;
    for (int f = 0; f < s->finalist_count; f++) {
        candidate *entry = &s->finalists[f];
        if (winner && entry->cost >= winner->cost)
            break;
        pk_choose_wall_slots(&entry->letter);
        entry->cost += PK_MISORDER_COST * pk_choose_orders(job, views, &entry->letter);
        if (!winner || entry->cost < winner->cost)
            winner = entry;
    }
    return winner;
}

pk_fitted_glyph pk_fit_glyph(pk_job *job, const pk_figure *figure, const pk_views *views,
                             pk_effort effort)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_ink *ink = PK_NEW(&scratch, pk_ink, 1);
    search *s = PK_NEW(&scratch, search, 1);
    s->work = work_by_effort[effort];
    pk_fitted_glyph result = {PK_GLYPH_TOO_INTRICATE};

    pk_draw_ink(figure, ink);
    pk_polygon traced;
    if (pk_trace_ink(&scratch, ink, &traced)) {
        if (traced.count == 0)
            result.outcome = PK_GLYPH_TOO_SMALL;
        else
            find_finalists(s, ink, &traced);
    }
    const candidate *winner = choose_winner(job, s, views);
    if (winner) {
        float overlap = pk_measure_overlap(ink, &winner->letter);
        result =
            (pk_fitted_glyph){overlap < LEAST_OVERLAP ? PK_GLYPH_TOO_INTRICATE : PK_GLYPH_FITTED,
                              winner->letter, overlap, winner->lost_loops};
    }
    pk_release(&scratch);
    return result;
}
