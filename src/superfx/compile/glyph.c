/* Simplifying gives a polygon at each level of detail. The promising levels are cut in many ways,
 * the cheapest cuts are ordered, and the letter with the least cost in all (costs.h) wins. */
#include "superfx/compile/glyph.h"

#include "superfx/compile/costs.h"
#include "superfx/compile/faces.h"
#include "superfx/compile/simplify.h"
#include "superfx/compile/trace.h"

enum { MAX_FINALISTS = 96 };

/* Beyond these a letter no longer passes for its shape. */
#define LEAST_OVERLAP 0.25f
enum { MOST_LOST_LOOPS = 2 };

/* A shape is hard if the limits make it cost this much more than it would without them. Its strokes
 * can then only be followed roughly, and a rough stroke must count for more than none. */
#define HARDSHIP 500.0f
#define HARD_BOLDNESS 1.8f

/* At any effort, the runs go on this long while the best letter is plainly unlike its shape. */
enum { MOST_RUNS_IN_NEED = 24 };
#define FAIR_OVERLAP 0.55f
#define FAIR_MISSING_SHARE 0.04f

static const struct work {
    int cuts_per_level, finalists;
    int hard_runs; /* of the simplifier, on a hard shape */
    float margin;  /* how much dearer than the best a cut may be, and yet win by its order */
} work_by_effort[] = {
    [PK_EFFORT_FAST] = {4, 4, 3, 40},
    [PK_EFFORT_NORMAL] = {28, 32, 10, 160},
    [PK_EFFORT_BEST] = {200, MAX_FINALISTS, 60, 260},
};

typedef struct level {
    pk_polygon polygon;
    int lost_loops, reflex_count;
    float misfit;
    float least_cost; /* that any cut of it is likely to have */
    float best_cost;  /* of its cuts so far */
} level;

typedef struct candidate {
    pk_letter letter;
    int lost_loops;
    float cost;
    bool is_compared; /* with the ink, and its cost includes what that showed */
    pk_likeness likeness;
} candidate;

typedef struct search {
    pk_glyph_rules rules;
    struct work work;
    pk_random random;
    pk_ink ink;
    int level_count, finalist_count;
    level levels[PK_CUT_MAX_POINTS];        /* the most promising first */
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
    float least_cost = misfit + (PK_VERTEX_COST + PK_CORNER_COST) * (float)polygon->count +
                       PK_PIECE_COST * (float)reflex / 2;
    return (level){*polygon, simplifier->lost_loops, reflex, misfit, least_cost, INFINITY};
}

static float cost_to_beat(const search *s)
{
    if (s->finalist_count == 0)
        return INFINITY;
    float worst = s->finalist_count == s->work.finalists ? s->finalists[s->finalist_count - 1].cost
                                                         : INFINITY;
    return pk_minf(worst, s->finalists[0].cost + s->work.margin);
}

/* What a level costs with a cut of its own for each reflex corner, if that fits. */
static float plain_cost(const search *s, const level *detail)
{
    int cuts = detail->reflex_count, corners = detail->polygon.count + 2 * cuts;
    if (pk_face_buffer_bytes(cuts + 2, corners) > s->rules.room->face_bytes)
        return INFINITY;
    return detail->least_cost + (PK_PIECE_COST + 2 * PK_CORNER_COST) * (float)cuts;
}

/* Simplifies until a level is sure to be beaten by a finer one. */
static void list_levels(search *s, pk_simplifier simplifier)
{
    float bound = cost_to_beat(s);
    s->level_count = 0;
    do {
        level detail = make_level(&simplifier);
        if (detail.misfit > bound + s->work.margin / 2)
            break;
        bound = pk_minf(bound, plain_cost(s, &detail));
        int place = s->level_count++;
        for (; place > 0 && s->levels[place - 1].least_cost > detail.least_cost; place--)
            s->levels[place] = s->levels[place - 1];
        s->levels[place] = detail;
    } while (pk_simplify_once(&simplifier) && simplifier.lost_loops <= MOST_LOST_LOOPS);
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

static void cut_level(search *s, level *detail, int attempts)
{
    for (int attempt = 0; attempt < attempts && detail->least_cost < cost_to_beat(s); attempt++) {
        candidate entry = {.lost_loops = detail->lost_loops};
        if (!pk_cut_into_pieces(&detail->polygon, s->rules.room, &s->random, &entry.letter,
                                &entry.cost))
            continue;
        float culled = s->rules.views ? pk_choose_first_corners(&entry.letter) : 0;
        entry.cost += detail->misfit + culled + PK_VERTEX_COST * (float)entry.letter.vertex_count +
                      PK_CORNER_COST * (float)pk_count_letter_corners(&entry.letter) +
                      PK_PIECE_COST * (float)entry.letter.piece_count;
        detail->best_cost = pk_minf(detail->best_cost, entry.cost);
        if (entry.cost < cost_to_beat(s))
            enter_finalist(s, &entry);
    }
}

/* A few cuts at each level show which are worth the rest of the work: those that came close, and
 * the coarsest that have not fitted yet. */
static void cut_levels(search *s)
{
    enum { FIRST_CUTS = 3, HOPEFUL_POINTS = 3 };
    int finest_fit = 0;
    for (level *detail = s->levels; detail < s->levels + s->level_count; detail++) {
        int fewest_corners = detail->polygon.count + detail->reflex_count / 4;
        if (fewest_corners <= s->rules.room->points)
            cut_level(s, detail, FIRST_CUTS);
        if (detail->best_cost < INFINITY)
            finest_fit = pk_max(finest_fit, detail->polygon.count);
    }
    for (level *detail = s->levels; detail < s->levels + s->level_count; detail++)
        if (detail->best_cost < INFINITY ? detail->best_cost < cost_to_beat(s) + s->work.margin / 2
                                         : detail->polygon.count <= finest_fit + HOPEFUL_POINTS)
            cut_level(s, detail, s->work.cuts_per_level);
}

/* Simplifies down to the finest polygon that could be cut. */
static bool start_run(const search *s, pk_simplifier *simplifier, const pk_polygon *polygon)
{
    pk_begin_simplifying(simplifier, &s->ink, polygon);
    while (simplifier->polygon.count > s->rules.room->points)
        if (!pk_simplify_once(simplifier) || simplifier->lost_loops > MOST_LOST_LOOPS)
            return false;
    return true;
}

static void compare(const search *s, candidate *entry)
{
    if (entry->is_compared)
        return;
    entry->is_compared = true;
    pk_likeness found = entry->likeness = pk_compare_with_ink(&s->ink, &entry->letter);
    int unpaid_holes = pk_max(found.wrong_holes - entry->lost_loops, 0);
    entry->cost -= s->ink.least_cost * (PK_LOST_LOOP_SHARE * (float)unpaid_holes +
                                        PK_MISSING_STROKE_SHARE * found.missing_share);
}

/* A polygon's cost does not see a stroke that is pinched off or a gap that has closed, and sees too
 * little of a lost stroke. Drawing the pieces does, but takes too long for every cut. So finalists
 * are drawn from the top until the cheapest is one that has been. NULL if there is none. */
static const candidate *find_leader(search *s)
{
    while (s->finalist_count > 0 && !s->finalists[0].is_compared) {
        candidate entry = s->finalists[0];
        memmove(s->finalists, s->finalists + 1, (size_t)--s->finalist_count * sizeof entry);
        compare(s, &entry);
        enter_finalist(s, &entry);
    }
    return s->finalist_count > 0 ? &s->finalists[0] : NULL;
}

static bool is_in_need(search *s)
{
    const candidate *leader = find_leader(s);
    return !leader || leader->lost_loops || leader->likeness.wrong_holes ||
           leader->likeness.overlap < FAIR_OVERLAP ||
           leader->likeness.missing_share > FAIR_MISSING_SHARE;
}

/* In a block's room many pieces are no hardship. */
static bool is_hard(search *s)
{
    return is_in_need(s) ||
           (s->rules.room->points < PK_CUT_MAX_POINTS &&
            s->finalists[0].cost >= s->levels[0].least_cost + HARDSHIP * s->ink.emphasis);
}

static void find_finalists(search *s, const pk_polygon *traced)
{
    pk_simplifier start;
    pk_weigh_ink(&s->ink, 1);
    if (!start_run(s, &start, traced))
        return;
    list_levels(s, start);
    cut_levels(s);
    if (!is_hard(s))
        return;

    pk_weigh_ink(&s->ink, HARD_BOLDNESS);
    if (!start_run(s, &start, traced))
        return;
    s->finalist_count = 0;
    for (int run = 0; run < s->work.hard_runs || (run < MOST_RUNS_IN_NEED && is_in_need(s));
         run++) {
        list_levels(s, start);
        cut_levels(s);
        start.random = &s->random;
    }
}

static const candidate *choose_winner(const pk_job *job, search *s)
{
    const candidate *winner = NULL;
    for (int f = 0; f < s->finalist_count; f++) {
        candidate *entry = &s->finalists[f];
        if (winner && entry->cost >= winner->cost)
            break;
        compare(s, entry);
        if (winner && entry->cost >= winner->cost)
            continue;
        pk_choose_wall_slots(&entry->letter);
        if (s->rules.views)
            entry->cost += PK_MISORDER_COST * pk_choose_orders(job, s->rules.views, &entry->letter);
        if (!winner || entry->cost < winner->cost)
            winner = entry;
    }
    return winner;
}

pk_fitted_glyph pk_fit_glyph(pk_job *job, const pk_figure *figure, const pk_glyph_rules *rules)
{
    pk_arena scratch = pk_scratch(&job->arena);
    search *s = PK_NEW(&scratch, search, 1);
    s->rules = *rules;
    s->work = work_by_effort[rules->effort];
    if (!rules->views) /* no order will overturn the costs of the cuts */
        s->work.margin = work_by_effort[PK_EFFORT_FAST].margin;
    pk_fitted_glyph result = {PK_GLYPH_TOO_INTRICATE};

    pk_draw_ink(figure, &s->ink);
    pk_polygon traced;
    if (pk_trace_ink(&scratch, &s->ink, &traced)) {
        if (traced.count == 0)
            result.outcome = PK_GLYPH_TOO_SMALL;
        else
            find_finalists(s, &traced);
    }
    const candidate *winner = choose_winner(job, s);
    if (winner) {
        pk_likeness found = winner->likeness;
        result = (pk_fitted_glyph){.outcome = found.overlap < LEAST_OVERLAP ? PK_GLYPH_TOO_INTRICATE
                                                                            : PK_GLYPH_FITTED,
                                   .letter = winner->letter,
                                   .overlap = found.overlap,
                                   .missing_share = found.missing_share,
                                   .lost_loops = pk_max(winner->lost_loops, found.wrong_holes)};
    }
    pk_release(&scratch);
    return result;
}
