/* Of two walls that both face the eye, only one can ever hide the other, so one order serves every
 * view (Schumacker and others, 1969). Three or more can form a cycle, which is broken where the
 * least is hidden. */
#include "superfx/format/wall_order.h"

#include <float.h>

enum { SAMPLES = 4 };

typedef struct segment {
    float x, y, run_x, run_y;
} segment;

static segment segment_of(const pk_letter *letter, pk_wall wall)
{
    pk_letter_vertex from = letter->vertices[wall.from], to = letter->vertices[wall.to];
    return (segment){from.x, from.y, to.x - from.x, to.y - from.y};
}

/* A measure of the lines of sight that enter `near` from outside and go on to the outside of
 * `far`. Long ones count for little, since a prism is thin. */
static float amount_hidden(segment near, segment far)
{
    float amount = 0;
    for (int i = 0; i < SAMPLES; i++)
        for (int k = 0; k < SAMPLES; k++) {
            float s = (i + 0.5f) / SAMPLES, t = (k + 0.5f) / SAMPLES;
            float x = near.x + s * near.run_x - (far.x + t * far.run_x);
            float y = near.y + s * near.run_y - (far.y + t * far.run_y);
            float near_facing = near.run_y * x - near.run_x * y;
            float far_facing = far.run_y * x - far.run_x * y;
            float squared_length = x * x + y * y;
            if (near_facing > 0 && far_facing > 0)
                amount += near_facing * far_facing / (squared_length * squared_length);
        }
    return amount;
}

static int list_walls(const pk_letter *letter, pk_wall *walls)
{
    int count = 0;
    for (int p = 0; p < letter->piece_count; p++) {
        const pk_letter_piece *piece = &letter->pieces[p];
        for (int i = 0; i < piece->corner_count; i++)
            if (piece->slots[i] != PK_SLOT_HIDDEN)
                walls[count++] = (pk_wall){piece->slots[i], piece->corners[i],
                                           piece->corners[(i + 1) % piece->corner_count]};
    }
    return count;
}

int pk_order_walls(const pk_letter *letter, pk_wall walls[PK_GLYPH_MAX_WALLS])
{
    pk_wall given[PK_GLYPH_MAX_WALLS];
    int count = list_walls(letter, given);
    float hides[PK_GLYPH_MAX_WALLS][PK_GLYPH_MAX_WALLS];
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            hides[a][b] =
                a == b ? 0
                       : amount_hidden(segment_of(letter, given[a]), segment_of(letter, given[b]));

    bool is_placed[PK_GLYPH_MAX_WALLS] = {0};
    for (int step = 0; step < count; step++) {
        int farthest = 0;
        float least = FLT_MAX;
        for (int a = 0; a < count; a++) {
            float hidden = 0;
            for (int b = 0; b < count; b++)
                hidden += is_placed[b] ? 0 : hides[a][b];
            if (!is_placed[a] && hidden < least)
                least = hidden, farthest = a;
        }
        is_placed[farthest] = true;
        walls[step] = given[farthest];
    }
    return count;
}
