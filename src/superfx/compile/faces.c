#include "superfx/compile/faces.h"

#include "superfx/format/grid.h"

#include <stdlib.h>

/* A triangle of this height is as likely as not to flip or flatten when its corners are rounded to
 * pixels, taken over all poses. */
#define DOUBTFUL_HEIGHT 2.0f
#define SQUARED_TOUCHING_GAP 6.0f

static float cull_risk(const pk_letter *letter, const pk_letter_piece *piece, int first)
{
    pk_grid_point a = pk_piece_corner(letter, piece, first),
                  b = pk_piece_corner(letter, piece, first + 1);
    pk_grid_point c = pk_piece_corner(letter, piece, first + 2);
    int squared_base =
        pk_max(pk_alignment(a, c, c), pk_max(pk_alignment(b, a, a), pk_alignment(b, c, c)));
    float turn = (float)pk_turn(a, b, c);
    return 1 / (1 + turn * turn / (DOUBTFUL_HEIGHT * DOUBTFUL_HEIGHT * (float)squared_base));
}

/* The front cap is tested on a piece's first three corners, and the back cap on its last three. */
static float choose_first_corner(const pk_letter *letter, pk_letter_piece *piece)
{
    int count = piece->corner_count, best = 0, twice_area = 0;
    float least_risk = INFINITY;
    for (int c = 0; c < count; c++) {
        float risk = (cull_risk(letter, piece, c) + cull_risk(letter, piece, c + count - 3)) / 2;
        if (risk < least_risk) {
            least_risk = risk;
            best = c;
        }
        twice_area += pk_turn((pk_grid_point){0, 0}, pk_piece_corner(letter, piece, c),
                              pk_piece_corner(letter, piece, c + 1));
    }
    pk_letter_piece old = *piece;
    for (int c = 0; c < count; c++) {
        piece->corners[c] = old.corners[(best + c) % count];
        piece->slots[c] = old.slots[(best + c) % count];
    }
    return least_risk * (float)twice_area / 2;
}

float pk_choose_first_corners(pk_letter *letter)
{
    float area = 0;
    for (int p = 0; p < letter->piece_count; p++)
        area += choose_first_corner(letter, &letter->pieces[p]);
    return area;
}

typedef struct wall {
    pk_grid_point from, to;
    uint8_t *slot;
} wall;

/* The cosine of the angle between the wall and a line. */
static float likeness(wall w, pk_grid_point way)
{
    int along = (w.to.x - w.from.x) * way.x + (w.to.y - w.from.y) * way.y;
    return (float)abs(along) /
           (pk_grid_distance(w.from, w.to) * pk_grid_distance((pk_grid_point){0, 0}, way));
}

static bool meet_at_an_angle(wall a, wall b)
{
    const float in_line = 0.99f;
    float gap =
        pk_minf(pk_minf(pk_squared_gap(a.from, b.from, b.to), pk_squared_gap(a.to, b.from, b.to)),
                pk_minf(pk_squared_gap(b.from, a.from, a.to), pk_squared_gap(b.to, a.from, a.to)));
    return gap < SQUARED_TOUCHING_GAP &&
           likeness(a, (pk_grid_point){b.to.x - b.from.x, b.to.y - b.from.y}) < in_line;
}

/* The walls before `index` have their slots. */
static void choose_slot(const wall *walls, int index)
{
    /* The way that each slot's walls run: across the X and Y of its light, as near as may be. */
    static const pk_grid_point ways[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    float scores[PK_COUNT(ways)];
    for (size_t s = 0; s < PK_COUNT(ways); s++)
        scores[s] = likeness(walls[index], ways[s]);
    for (int w = 0; w < index; w++)
        if (meet_at_an_angle(walls[index], walls[w]))
            scores[*walls[w].slot - PK_SLOT_FIRST_WALL] -= 1;
    size_t best = 0;
    for (size_t s = 1; s < PK_COUNT(ways); s++)
        if (scores[s] > scores[best])
            best = s;
    *walls[index].slot = (uint8_t)(PK_SLOT_FIRST_WALL + best);
}

/* Long walls show most, so they choose first. */
void pk_choose_wall_slots(pk_letter *letter)
{
    wall walls[PK_GLYPH_MAX_WALLS];
    int count = 0;
    for (int p = 0; p < letter->piece_count; p++) {
        pk_letter_piece *piece = &letter->pieces[p];
        for (int c = 0; c < piece->corner_count; c++) {
            if (piece->slots[c] == PK_SLOT_HIDDEN)
                continue;
            wall added = {pk_piece_corner(letter, piece, c), pk_piece_corner(letter, piece, c + 1),
                          &piece->slots[c]};
            float length = pk_grid_distance(added.from, added.to);
            int place = count++;
            for (;
                 place > 0 && pk_grid_distance(walls[place - 1].from, walls[place - 1].to) < length;
                 place--)
                walls[place] = walls[place - 1];
            walls[place] = added;
        }
    }
    for (int w = 0; w < count; w++)
        choose_slot(walls, w);
}
